"""Does language pretraining help? distilgpt2 against its own network from scratch at equal updates,
and against the small default and the stock tokenizer at equal time.

    python eval/pretraining.py runs/k
"""

import json
import time
from pathlib import Path

from matplotlib.figure import Figure
from studies import flags, print_table
from transformer_speed import PRETRAINED, our_training

import dt_alma

BATCH = 8


def arm(dataset: Path, folder: Path, seed: int, **settings: object) -> dict:
    record = folder.with_suffix(".json")
    if not record.exists():
        start = time.perf_counter()
        dt_alma.train(dataset, folder, seed=seed, save_every=10**6, overwrite=True, **settings)
        seconds = time.perf_counter() - start
        evaluation = dt_alma.evaluate(folder, budget=0)
        shares = [str(evaluation.summary[name]) for name in ("hits_in_data", "valid_actions")]
        row = {
            "updates": settings["max_steps"],
            "seconds": seconds,
            "shares": shares,
            "history": evaluation.history,
        }
        record.write_text(json.dumps(row))
    return json.loads(record.read_text())


def arms(dataset: Path, out: Path, seed: int, updates: int) -> dict[str, dict]:
    large = {"model": PRETRAINED, "batch_size": BATCH, "max_steps": updates}
    pretrained = arm(dataset, out / f"pretrained-{seed}", seed, **large)

    def at_equal_time(name: str, timed_updates: int, **settings: object) -> dict:
        folder = out / f"{name}-{seed}"
        if not folder.with_suffix(".json").exists():
            rate = our_training(dataset, timed_updates, **settings)[0]
            settings["max_steps"] = max(1, round(pretrained["seconds"] * rate / settings["batch_size"]))
        return arm(dataset, folder, seed, **settings)

    return {
        "distilgpt2, pretrained": pretrained,
        "distilgpt2 from scratch, equal updates": arm(
            dataset, out / f"scratch-{seed}", seed, pretrained=False, **large
        ),
        "The small default, equal time": at_equal_time("small", 50, batch_size=16),
        "distilgpt2, stock tokenizer, equal time": at_equal_time(
            "stock", 2, model=PRETRAINED, tokenizer="stock", batch_size=2
        ),
    }


def last_validation(result: dict) -> str:
    return f"{[entry['eval_loss'] for entry in result['history'] if 'eval_loss' in entry][-1]:.2f}"


def main() -> None:
    parser = flags(__doc__, "pretraining")
    parser.add_argument("run", type=Path, help="the folder that `dt-alma run` wrote for k")
    parser.add_argument("--updates", type=int, default=150)
    parser.set_defaults(seeds=[0])
    options = parser.parse_args()
    results = {
        seed: arms(options.run / "dataset", options.out, seed, options.updates) for seed in options.seeds
    }
    print_table(
        ["Model", "Seed", "Updates", "Seconds", "Hits", "Valid actions", "Validation loss"],
        [
            [
                name,
                seed,
                f"{each['updates']:,}",
                f"{each['seconds']:.0f}",
                *each["shares"],
                last_validation(each),
            ]
            for seed, by_name in results.items()
            for name, each in by_name.items()
        ],
    )
    figure = Figure(figsize=(6.5, 3.6), layout="constrained")
    axes = figure.subplots()
    # The stock tokenizer's loss is over other tokens, so it cannot share these axes.
    for name, each in list(results[options.seeds[0]].items())[:3]:
        points = [entry for entry in each["history"] if "loss" in entry]
        seconds = [entry["step"] / each["updates"] * each["seconds"] for entry in points]
        axes.plot(seconds, [entry["loss"] for entry in points], label=name, linewidth=1)
    axes.set(xlabel="Seconds", ylabel="Training loss", yscale="log")
    axes.legend(frameon=False, fontsize=8)
    figure.savefig(options.out / "pretraining.png", dpi=110)


if __name__ == "__main__":
    main()
