kb: distance.pl
family: distance
steps: 400
reward: {count: g}
