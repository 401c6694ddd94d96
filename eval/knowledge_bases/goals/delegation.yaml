kb: delegation.pl
reward: {goal: "may(key7, read, scans)"}
steps: 24
