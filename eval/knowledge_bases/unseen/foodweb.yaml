kb: foodweb.pl
steps: 14
reward: {count: warning}
