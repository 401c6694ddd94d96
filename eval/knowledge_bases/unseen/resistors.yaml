kb: resistors.pl
steps: 9
reward: {python: "resistors.py:score"}
