kb: k.pl
steps: 6
reward: {count: f}
