kb: polymer.pl
steps: 13
reward: {count: styrene}
