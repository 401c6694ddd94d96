kb: syllabus.pl
steps: 18
reward: {python: "syllabus.py:score"}
