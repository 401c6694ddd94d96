kb: pathway.pl
reward: {goal: "available(f6p)"}
steps: 8
