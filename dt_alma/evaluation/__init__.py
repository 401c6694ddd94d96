"""Judging a policy against the engine, and showing the result."""
