# Fine-tune distilgpt2 on a laptop.
#   accelerate launch train.py runs/k/dataset --out runs/distilgpt2 --recipe train/distilgpt2.yaml
model: distilbert/distilgpt2
batch_size: 8
max_steps: 400
