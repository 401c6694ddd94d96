kb: handshake.pl
reward: {goal: "knows(order)"}
steps: 34
