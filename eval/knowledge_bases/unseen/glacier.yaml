kb: glacier.pl
steps: 20
reward: {count: date}
ration: [resolution]
observations:
  2: ["report(brittle, thin)"]
  9: ["report(silty, thick)"]
  14: ["report(clear, thin)"]
