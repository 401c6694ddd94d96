kb: bindery.pl
steps: 14
reward: {count: leaf}
ration: [resolution, forward]
