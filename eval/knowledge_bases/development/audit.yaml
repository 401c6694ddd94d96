kb: audit.pl
steps: 18
reward: {count: fraud}
