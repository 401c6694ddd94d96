kb: strata.pl
reward: {goal: "postdates(bath_house, withdrawal)"}
steps: 22
