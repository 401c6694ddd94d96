# The default model on a GPU, where an update of 64 trajectories costs no more than one of 16.
#   dt-alma run --recipe train/gpu.yaml --out runs/k-gpu
batch_size: 64
max_steps: 1000
