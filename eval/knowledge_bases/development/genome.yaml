kb: genome.pl
steps: 16
reward: {count: gene}
