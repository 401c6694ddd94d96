kb: tower.pl
reward: {count: gold}
