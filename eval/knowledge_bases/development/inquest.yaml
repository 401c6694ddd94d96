kb: inquest.pl
steps: 14
reward: {count: finding}
