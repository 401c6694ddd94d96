kb: darkroom.pl
steps: 15
reward: {count: print}
