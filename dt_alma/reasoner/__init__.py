"""The Active Logic machine: beliefs in time, potential inferences, and the step. Knows nothing of rewards."""
