# A larger dataset that is rich in high returns.
#   dt-alma generate k --steps 10 --recipe data/near_greedy.yaml --out runs/near_greedy
episodes: 40000
policy: epsilon-greedy
epsilon: 0.5
format: compact
workers: 2
