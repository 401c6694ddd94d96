kb: ontology.pl
reward: {goal: "is_a(valve_endocarditis, heart_disease)"}
steps: 14
