kb: trees.pl
steps: 9
reward: {count: fork}
