kb: grocer.pl
steps: 13
reward: {count: coin}
