kb: subtyping.pl
reward: {goal: "accepts(on_click, rebuild)"}
steps: 44
