kb: crystal.pl
steps: 8
reward: {count: layer}
