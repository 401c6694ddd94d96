kb: chorale.pl
steps: 11
reward: {python: "chorale.py:score"}
