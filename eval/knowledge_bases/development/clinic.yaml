kb: clinic.pl
steps: 12
reward: {count: result}
observations:
  6: ["sample(raw, ada)", "sample(raw, ben)"]
  8: ["sample(raw, cleo)", "sample(raw, dev)", "sample(raw, eve)"]
