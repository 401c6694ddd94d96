kb: embassy.pl
steps: 10
reward: {count: clause}
step_cost: 0.5
