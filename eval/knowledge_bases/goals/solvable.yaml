kb: solvable.pl
reward: {goal: "solvable(wreath(gl23, f21))"}
steps: 38
