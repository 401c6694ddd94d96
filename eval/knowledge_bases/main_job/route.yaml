kb: route.pl
reward: {count: right}
