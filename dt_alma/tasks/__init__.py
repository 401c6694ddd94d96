"""A task is a knowledge base, a reward, a horizon and observations. An episode is one attempt at it."""
