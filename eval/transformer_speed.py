"""Trajectories a second, as ratios in one run: fine-tuning, the two formats, and closed-mode evaluation.

python eval/transformer_speed.py runs/paper
"""

import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np
import torch
import transformers
from studies import flags, print_table

import dt_alma
from dt_alma.trajectories.actions import choice_named
from dt_alma.trajectories.dataset import Dataset
from dt_alma.trajectories.formats import ACTION_END, PaperFormat
from dt_alma.trajectories.record import step_at
from dt_alma.transformer.policy import TransformerPolicy
from dt_alma.transformer.saving import Model, load_model
from dt_alma.transformer.trainer import TrajectoryTrainer
from dt_alma.transformer.training import prepare

PRETRAINED = "distilbert/distilgpt2"
REPEATS = 5
VARIATIONS = {"": {}, ", batches of 64": {"batch_size": 64}, ", 300 tokens": {"vocabulary": 300}}


class Stopwatch(transformers.TrainerCallback):
    """Times `updates` updates after the first, which pays for allocations, and then stops the run."""

    def __init__(self, updates: int) -> None:
        self.updates, self.times = updates, []

    def on_step_end(self, args, state, control, **kwargs) -> None:
        self.times.append(time.perf_counter())
        if len(self.times) > self.updates:
            control.should_training_stop = True
        control.should_save = control.should_evaluate = False


def rate_of(trainer: transformers.Trainer, updates: int) -> float:
    watch = Stopwatch(updates)
    trainer.add_callback(watch)
    trainer.train()
    return updates * trainer.args.train_batch_size / (watch.times[-1] - watch.times[0])


def our_training(dataset: Path, updates: int, settings: dt_alma.TrainSettings) -> tuple[float, float, float]:
    """Trajectories a second, tokens a trajectory, and the share of tokens that are padding."""
    plan = prepare(Dataset(dataset), replace(settings, max_steps=128))
    lengths = np.array([len(each.tokens) for each in plan.examples]).reshape(-1, plan.settings.batch_size)
    with tempfile.TemporaryDirectory() as folder:
        trainer = TrajectoryTrainer(plan.model, plan.examples, [], plan.settings, Path(folder))
        return rate_of(trainer, updates), lengths.mean(), 1 - lengths.mean() / lengths.max(axis=1).mean()


def stock_training(dataset: Path, updates: int) -> tuple[float, float, float]:
    """The usual recipe: stock tokenizer, paper text, plain Trainer, its batch of 8."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(PRETRAINED)
    tokenizer.pad_token = tokenizer.eos_token
    examples = [tokenizer(row["text"], truncation=True) for row in Dataset(dataset).rows("text")][:800]
    lengths = np.array([len(each["input_ids"]) for each in examples]).reshape(-1, 8)
    with tempfile.TemporaryDirectory() as folder:
        trainer = transformers.Trainer(
            transformers.AutoModelForCausalLM.from_pretrained(PRETRAINED),
            transformers.TrainingArguments(folder, disable_tqdm=True, dataloader_pin_memory=False),
            transformers.DataCollatorForLanguageModeling(tokenizer, mlm=False),
            examples,
        )
        trainer.remove_callback(transformers.PrinterCallback)
        return rate_of(trainer, updates), lengths.mean(), 1 - lengths.mean() / lengths.max(axis=1).mean()


def generate_once_per_action(model: Model, ends: list[int], episode: dt_alma.Episode) -> None:
    """The obvious evaluation loop: one episode at a time, the whole text again for every action."""
    tokenizer, writer, text = model.layout.tokenizer, PaperFormat(episode.horizon), ""
    while not episode.done:
        text += writer.prompt(step_at(episode, len(episode.moves), episode.target - episode.total))
        inputs = tokenizer(text, return_tensors="pt").to(model.network.device)
        output = model.network.generate(**inputs, max_new_tokens=model.layout.action_room, eos_token_id=ends)
        action = ACTION_END.split(tokenizer.decode(output[0, inputs["input_ids"].shape[1] :]))[0]
        text += writer.spell(episode.step(choice_named(action, episode)).action)


def evaluation_rates(folder: Path, rollouts: int) -> tuple[float, float]:
    model, task = load_model(folder), dt_alma.load_task("k")
    tokenizer = model.layout.tokenizer
    ends = [token for token in range(len(tokenizer)) if ACTION_END.search(tokenizer.decode([token]))]
    loops = (
        lambda episodes: dt_alma.roll_out(TransformerPolicy(model), episodes),
        lambda episodes: [generate_once_per_action(model, ends, episode) for episode in episodes],
    )
    rates, returns = ([], []), set()
    for _ in range(REPEATS):
        for play, its_rates in zip(loops, rates, strict=True):
            episodes, start = aimed(task, rollouts), time.perf_counter()
            play(episodes)
            its_rates.append(rollouts / (time.perf_counter() - start))
            returns.add(tuple(episode.total for episode in episodes))
    if len(returns) > 1:
        raise SystemExit("the two loops played differently, so their times cannot be compared")
    return median(rates[0]), median(rates[1])


def aimed(task: dt_alma.Task, count: int) -> list[dt_alma.Episode]:
    episodes = dt_alma.start_episodes(task, range(count))
    for number, episode in enumerate(episodes):
        episode.target = number % 23
    return episodes


def main() -> None:
    parser = flags(__doc__)
    parser.add_argument("run", type=Path, help="the folder that `dt-alma run --policy random` wrote")
    run = parser.parse_args().run
    dataset = run / "dataset"
    pairs = {
        "Fine-tuning distilgpt2, against stock": (
            our_training(dataset, 8, dt_alma.TrainSettings(model=PRETRAINED)),
            stock_training(dataset, 2),
        )
    }
    with tempfile.TemporaryDirectory() as folder:
        longer = dt_alma.generate(dt_alma.load_task("k", steps=12), Path(folder, "dataset"))
        for steps, rows in ((6, dataset), (12, longer)):
            for label, settings in VARIATIONS.items():
                compact, paper = (
                    our_training(rows, 40, dt_alma.TrainSettings(format=name, **settings))
                    for name in ("compact", "paper")
                )
                pairs[f"Compact against paper format, {steps} steps{label}"] = compact, paper
    rows = [
        [
            name,
            f"{ours[0]:.3g}",
            f"{theirs[0]:.3g}",
            f"{ours[0] / theirs[0]:.1f}",
            f"{ours[1]:.0f}, {theirs[1]:.0f}",
            f"{ours[2]:.0%}, {theirs[2]:.0%}",
        ]
        for name, (ours, theirs) in pairs.items()
    ]
    for rollouts in (23, 115):
        ours, theirs = evaluation_rates(run / "model", rollouts)
        name = f"Closed mode against `generate` per action, {rollouts} rollouts"
        rows.append([name, f"{ours:.0f}", f"{theirs:.3g}", f"{ours / theirs:.1f}", "", ""])
    print(f"Threads: {torch.get_num_threads()}\n")
    print_table(
        ["Comparison", "Trajectories a second, the first", "The second", "Ratio", "Tokens each", "Padding"],
        rows,
    )


if __name__ == "__main__":
    main()
