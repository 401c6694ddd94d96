kb: sentence.pl
reward: {goal: "s(0, 9)"}
steps: 20
