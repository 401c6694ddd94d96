# The generalist that comes with the package. On two cores:
#   accelerate launch --config_file train/accelerate/two_processes.yaml \
#     -m dt_alma improve assorted --recipe train/generalist.yaml --out runs/generalist
model: new
rounds: 190
episodes: 96
blind: 0.8
aiming: 20
proofs: 48
updates: 44
batch_size: 128
learning_rate: 0.004
