"""First-order terms and clauses: building, unifying, reading and printing. Knows nothing of time."""
