kb: allotment.pl
steps: 15
reward: {python: "allotment.py:score"}
