kb: shunting.pl
steps: 17
reward: {count: coal}
