kb: kitchen.pl
reward: {count: salted}
