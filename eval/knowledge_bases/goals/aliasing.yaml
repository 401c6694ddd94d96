kb: aliasing.pl
reward: {goal: "points_to(logged, o_token)"}
steps: 20
