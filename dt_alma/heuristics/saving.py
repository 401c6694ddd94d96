"""A heuristic's folder: its weights, its θ and T, and the task and settings that made it."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from dt_alma.heuristics.graph_network import GraphNetwork
from dt_alma.heuristics.mlp import PaperNetwork
from dt_alma.heuristics.policy import Heuristic
from dt_alma.heuristics.settings import HeuristicSettings
from dt_alma.learning.device import new_network
from dt_alma.learning.loop import History
from dt_alma.learning.saving import load_weights, save_network
from dt_alma.support.files import loading
from dt_alma.support.kinds import HEURISTIC_WEIGHTS
from dt_alma.support.manifest import read_manifest
from dt_alma.tasks.cards import fenced, task_section
from dt_alma.tasks.task import Task

_NETWORKS = {"mlp": PaperNetwork, "graph": GraphNetwork}
_LEARNED = {"supervised": "whether a pair of clauses will unify", "dqn": "which inferences lead to reward"}


class _Record(msgspec.Struct):
    """The entries of the manifest that playing needs."""

    network: Literal["mlp", "graph"]
    shape: dict[str, Any]
    threshold: Annotated[float, msgspec.Meta(gt=0)]
    width: Annotated[int, msgspec.Meta(ge=1)]
    cheap_match: bool


def save_heuristic(
    heuristic: Heuristic, folder: Path, task: Task, settings: HeuristicSettings, history: History
) -> None:
    card = [
        "A priority heuristic for Active Logic",
        f"This {settings.network} network learned {_LEARNED[settings.method]} in the task below. "
        f"It gives each inference a priority, and a step makes the best T = {heuristic.width} of those below "
        f"θ = {heuristic.threshold:g}:",
        fenced("dt-alma evaluate FOLDER\ndt-alma reason TASK --policy FOLDER --steps N"),
        task_section(task),
    ]
    network, queue = heuristic.network, (heuristic.threshold, heuristic.width, heuristic.cheap_match)
    record = msgspec.structs.asdict(_Record(settings.network, network.shape(), *queue))
    record |= {"task": task.to_dict(), "settings": asdict(settings), "history": history}
    save_network(network, folder / HEURISTIC_WEIGHTS, "heuristic", card, **record)


def open_policy(folder: Path, **_: object) -> Heuristic:
    manifest = read_manifest(folder, "heuristic")
    with loading(folder, "heuristic, which is damaged"):
        record = msgspec.convert(dict(manifest), _Record)
        network = new_network(lambda: _NETWORKS[record.network](**record.shape))
    load_weights(network, folder / HEURISTIC_WEIGHTS)
    return Heuristic(network, threshold=record.threshold, width=record.width, cheap_match=record.cheap_match)
