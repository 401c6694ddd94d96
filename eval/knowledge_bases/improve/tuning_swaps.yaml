kb: tuning_swaps.pl
steps: 11
reward: {count: s}
