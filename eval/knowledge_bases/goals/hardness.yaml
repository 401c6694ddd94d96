kb: hardness.pl
reward: {goal: "hard_for(knapsack, np)"}
steps: 14
