kb: juggling.pl
steps: 10
reward: {count: trick}
step_cost: 1.5
