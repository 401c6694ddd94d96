# The Q-learning of the 2021 paper's section 6, which counts its "iterations" here as episodes:
#   dt-alma heuristic k --steps 10 --recipe train/heuristic_paper.yaml --out runs/paper
method: dqn
network: mlp

# 1,000,000 episodes, learning after every 100 and copying to the target network after every 300.
rounds: 10000
episodes: 100
target_rounds: 3

# ε falls from 1 to 0.1 over 300,000 episodes; every other choice is the best scored.
exploration_share: 0.3
final_epsilon: 0.1
temperature: 0

# Plain one-step Q-learning.
discount: 0.99
trace_decay: 0
weight_decay: 0

# The paper gives no batch size, learning rate or size of replay, so those keep their defaults.

# A day, so that the time limit does not cut the schedule short.
time_limit: 86400
