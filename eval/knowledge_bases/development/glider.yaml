kb: glider.pl
steps: 9
reward: {count: photo}
