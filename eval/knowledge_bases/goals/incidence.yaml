kb: incidence.pl
reward: {goal: "perpendicular(od, fe)"}
steps: 14
