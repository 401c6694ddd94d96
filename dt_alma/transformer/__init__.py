"""The 2022 paper: a language model that reads trajectories and writes the next action."""
