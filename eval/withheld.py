"""Returns kept out of training, inside the data's range and above it: generalising against memorising.

The controls are replay of the nearest stored trajectory, and a clone of the best tenth of the
data that is never shown a return.

    python eval/withheld.py
"""

import dataclasses
from pathlib import Path
from statistics import fmean

from studies import flags, print_table, run_all

import dt_alma
from dt_alma.support.folders import result_folder
from dt_alma.support.kinds import DATASET
from dt_alma.support.plots import GREY, look, panels
from dt_alma.tasks.reasoner_episode import ReasonerEpisode
from dt_alma.tasks.rewards import Reward
from dt_alma.trajectories.dataset import Dataset, as_batch, write_dataset
from dt_alma.trajectories.experience import Scripted
from dt_alma.trajectories.formats import PaperFormat, read_steps

INSIDE, ABOVE = [4, 7, 11, 14], [18, 19, 20, 21]
TARGETS = INSIDE + ABOVE
FOCUS = {"Transformer": None, "Transformer, `--focus 0`": 0.0}
CLONE = "Clone of the best tenth"

Played = dict[str, list[tuple[int, bool]]]
"""For each player, the return achieved at each of TARGETS, and whether that was a hit."""


def conditioned(player: str, folder: Path, seed: int) -> Played:
    model = folder / f"focus-{FOCUS[player]}"
    if not model.exists():
        withhold = ",".join(map(str, TARGETS))
        dt_alma.train(
            folder / "dataset", model, seed=seed, withhold=withhold, focus=FOCUS[player], overwrite=True
        )
    rollouts = dt_alma.evaluate(model, targets=TARGETS, budget=0).targets
    return {
        player: [(each.achieved, each.hit) for each in rollouts],
        "Replay": [(each.replay, each.replay == each.target) for each in rollouts],
    }


def cloned(folder: Path, seed: int) -> Played:
    task, model = dt_alma.load_task("k"), folder / "clone"
    if not model.exists():
        rows = [
            row
            for row in Dataset(folder / "dataset").rows("text", "return", "actions")
            if row["return"] not in TARGETS
        ]
        best = sorted(rows, key=lambda row: row["return"])[-len(rows) // 10 :]
        with result_folder(folder / "best", DATASET, overwrite=True) as partial:
            write_dataset(partial, [as_batch([without_returns(row, task.steps) for row in best])], task, {})
        dt_alma.train(folder / "best", model, seed=seed, balance=False, focus=0.0, overwrite=True)
    # It plays where nothing is rewarded, so that it sees only zeros. The real task then scores its actions.
    blind = ReasonerEpisode(dataclasses.replace(task.problem(), reward=Reward()), task.steps)
    blind.target = 0
    dt_alma.roll_out(dt_alma.load_policy(model, mode="closed"), [blind])
    real = ReasonerEpisode(task.problem(), task.steps)
    dt_alma.roll_out(Scripted({real: [move.action for move in blind.moves]}), [real])
    return {
        CLONE: [
            (real.total, real.total == target and all(move.valid for move in real.moves))
            for target in TARGETS
        ]
    }


def without_returns(row: dict, horizon: int) -> tuple:
    text = PaperFormat.write([step._replace(return_to_go=0) for step in read_steps(row["text"])], horizon)
    return text, row["return"], [], row["actions"], False, None, 0


def play(player: str, folder: Path, seed: int) -> Played:
    return cloned(folder, seed) if player == CLONE else conditioned(player, folder, seed)


def main() -> None:
    options = flags(__doc__, "withheld").parse_args()
    folders = {seed: options.out / str(seed) for seed in options.seeds}
    for seed, folder in folders.items():
        dt_alma.generate("k", folder / "dataset", policy="random", seed=seed, overwrite=True)
    jobs = [(player, folder, seed) for player in (*FOCUS, CLONE) for seed, folder in folders.items()]
    results: dict[str, dict[int, list[tuple[int, bool]]]] = {}
    for (_, _, seed), played in zip(jobs, run_all(play, jobs, options.jobs), strict=True):
        for player, outcomes in played.items():
            results.setdefault(player, {})[seed] = outcomes

    def cells(player: str, targets: list[int]) -> list[str]:
        tried = [
            (target, *each[TARGETS.index(target)]) for each in results[player].values() for target in targets
        ]
        error = fmean(abs(target - achieved) for target, achieved, _ in tried)
        return [f"{sum(hit for *_, hit in tried)} of {len(tried)}", f"{error:.1f}"]

    print_table(
        ["Policy", "Hits inside", "Mean error inside", "Hits above", "Mean error above"],
        [[player, *cells(player, INSIDE), *cells(player, ABOVE)] for player in results],
    )
    figure, (axes,) = panels(1, width=6.5)
    axes.plot(TARGETS, TARGETS, color=GREY, alpha=0.3)
    for place, (player, by_seed) in enumerate(results.items()):
        means = [
            fmean(achieved for achieved, _ in at_target) for at_target in zip(*by_seed.values(), strict=True)
        ]
        axes.plot(TARGETS, means, "o_^x"[place], color=look(place)["color"], label=player.replace("`", ""))
    axes.set(xlabel="Requested return, withheld from training", ylabel="Mean return achieved", xticks=TARGETS)
    axes.legend(frameon=False, fontsize=8)
    figure.savefig(options.out / "withheld.png", dpi=110)


if __name__ == "__main__":
    main()
