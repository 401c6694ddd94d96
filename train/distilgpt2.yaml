# A short fine-tuning of distilgpt2, sized for a CPU. Raise max_steps if it misses its targets.
#   accelerate launch train.py runs/k/dataset --out runs/distilgpt2 --recipe train/distilgpt2.yaml
model: distilbert/distilgpt2
batch_size: 8
max_steps: 360
