kb: perfume.pl
steps: 11
reward: {count: drop}
ration: [resolution, forward]
