kb: newsroom.pl
steps: 20
reward: {count: scoop}
observations:
  9: ["says(clerk, bribes)", "says(driver, dumping)"]
  14: ["not(reliable(gossip))"]
