"""Learned guidance: a network that ranks clauses for a goal, trained on the prover's own searches."""
