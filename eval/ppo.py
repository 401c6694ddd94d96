"""Stable-Baselines3's MaskablePPO beside `improve`, at equal processor time on each task.

python eval/ppo.py                            the tasks of eval/knowledge_bases/unseen
python eval/ppo.py cycles mine --seeds 0      any that are named, which may be development tasks

PPO reads the same view and shortlist as the pointer model, but starts from nothing, while the time that
it took to train the generalist is not counted against `improve`.
"""

import json
from functools import cache
from pathlib import Path
from statistics import fmean
from time import process_time
from typing import Any

import torch
from generalist import UNSEEN, Run, generalist, measure, task_named
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize
from studies import flags, print_table, run_all

from dt_alma import Task
from dt_alma.support.files import write_whole
from dt_alma.tasks.environment import TaskEnvironment

ENVIRONMENTS = 8
SETTINGS = {"n_steps": 32, "batch_size": 128, "n_epochs": 4, "learning_rate": 3e-3, "ent_coef": 0.01}
"""Of six that were tried for 8 s on cycles, mine and stack, these gave the best greedy policies."""


def new_agent(task: Task, seed: int, settings: dict[str, Any]) -> MaskablePPO:
    """Returns are undiscounted, as the other methods' are."""
    environments = make_vec_env(lambda: TaskEnvironment(task, observation="view"), ENVIRONMENTS, seed)
    scaled = VecNormalize(environments, norm_obs=False, gamma=1)
    return MaskablePPO("MultiInputPolicy", scaled, gamma=1, seed=seed, device="cpu", **settings)


@cache
def warm_up() -> None:
    """The first use of a library loads parts of it, which is no more a part of its time than the import."""
    torch.set_num_threads(1)
    generalist()
    new_agent(task_named("k6"), 0, SETTINGS).learn(1)


def greedy_return(agent: MaskablePPO, task: Task) -> float:
    environment = TaskEnvironment(task, observation="view")
    (observation, info), terminated = environment.reset(seed=0), False
    while not terminated:
        action, _ = agent.predict(observation, action_masks=info["action_mask"], deterministic=True)
        observation, _, terminated, _, info = environment.step(action)
    return float(environment.episode.total)


def train_ppo(task: Task, seconds: float, seed: int, settings: dict[str, Any]) -> Run:
    """An update that is under way when the time is up is finished, so PPO may get a little more."""
    began, returns = process_time(), []

    def has_time(loop: dict[str, Any], _: object) -> bool:
        returns.extend(info["episode"]["r"] for info in loop["infos"] if "episode" in info)
        return process_time() - began < seconds

    agent = new_agent(task, seed, settings).learn(2**62, callback=has_time)
    unaided = greedy_return(agent, task)
    run = {"return": max([unaided, *returns]), "unaided": unaided, "episodes": len(returns)}
    return run | {"seconds": process_time() - began}


def contest(out: Path, name: str, seed: int) -> dict[str, Run]:
    warm_up()
    runs = {method: measure(out, name, method, 0, seed, {}) for method in ("generalist", "improve")}
    path = out / f"{name}-ppo-{seed}.json"
    if not path.exists():
        write_whole(path, json.dumps(train_ppo(task_named(name), runs["improve"]["seconds"], seed, SETTINGS)))
    return runs | {"ppo": json.loads(path.read_text())}


COLUMNS = {
    "Generalist, one rollout": ("generalist", "return"),
    "`improve`, best found": ("improve", "return"),
    "`improve`, unaided": ("improve", "unaided"),
    "PPO, best found": ("ppo", "return"),
    "PPO, greedy": ("ppo", "unaided"),
    "PPO's episodes": ("ppo", "episodes"),
    "`improve`'s seconds": ("improve", "seconds"),
    "PPO's seconds": ("ppo", "seconds"),
}
DUELS = [
    ("`improve`, best found", "PPO, best found"),
    ("`improve`, unaided", "PPO, greedy"),
    ("Generalist, one rollout", "PPO, greedy"),
]


def main() -> None:
    parser = flags(__doc__, "ppo")
    parser.add_argument("names", nargs="*", default=list(UNSEEN))
    options = parser.parse_args()
    if varying := [name for name in options.names if task_named(name).varies]:
        parser.error(f"a best return means nothing where the problems vary: {', '.join(varying)}")
    jobs = [(options.out, name, seed) for name in options.names for seed in options.seeds]
    results = iter(run_all(contest, jobs, options.jobs))
    means = {}
    for name in options.names:
        seeds = [next(results) for _ in options.seeds]
        means[name] = {
            heading: fmean(runs[method][key] for runs in seeds) for heading, (method, key) in COLUMNS.items()
        }
    print(f"Means over seeds {', '.join(map(str, options.seeds))}.\n")
    rows = [[name, *(f"{round(value, 1):,.10g}" for value in row.values())] for name, row in means.items()]
    print_table(["Task", *COLUMNS], rows)
    for ours, theirs in DUELS:
        leads = [row[ours] - row[theirs] for row in means.values()]
        above, below = sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads)
        print(f"{ours} against {theirs}: above on {above}, level on {leads.count(0)}, below on {below}.")


if __name__ == "__main__":
    main()
