# Fine-tune GPT-2 on a GPU.
#   accelerate launch train.py runs/k/dataset --out runs/gpt2 --recipe train/gpt2.yaml
model: openai-community/gpt2
batch_size: 64
max_steps: 1500
