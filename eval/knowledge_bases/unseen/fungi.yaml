kb: fungi.pl
steps: 12
reward: {count: portion}
