"""The Policy interface, the one rollout loop, policies that need no learning, and search."""
