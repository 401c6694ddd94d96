"""Self-improvement: explore from an archive of the best trajectories, train on it, and repeat."""
