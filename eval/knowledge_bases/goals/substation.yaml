kb: substation.pl
reward: {goal: "supplied(waterworks)"}
steps: 24
