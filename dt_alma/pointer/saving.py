"""A pointer model as a folder, and that folder as a policy."""

from pathlib import Path
from typing import Any

import msgspec

from dt_alma.learning.device import new_network
from dt_alma.learning.saving import load_weights, save_network
from dt_alma.pointer.network import PointerNetwork
from dt_alma.pointer.policy import PointerPolicy
from dt_alma.pointer.settings import NEW, Shape
from dt_alma.policies.loading import GENERALIST, POINTER, policy_folder
from dt_alma.policies.unlearned import UNLEARNED
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.kinds import POINTER_WEIGHTS
from dt_alma.support.manifest import MANIFEST, parse_manifest, read_manifest
from dt_alma.tasks.cards import fenced, task_section
from dt_alma.tasks.task import Task


def save_pointer(
    folder: Path, network: PointerNetwork, task: Task | None, trained: str, **record: Any
) -> None:
    """`trained` ends a sentence of the card. `record` needs `settings` and `history`."""
    card = [
        "A decision transformer that points at inferences",
        "It reads clauses without their names, and picks one legal inference a step, to earn a target "
        f"return or the best that it can. It plays on any knowledge base, and was trained {trained}.",
        fenced("dt-alma reason TASK --policy FOLDER\ndt-alma evaluate FOLDER greedy --task TASK"),
        *([task_section(task)] if task else []),
    ]
    shape = msgspec.structs.asdict(network.shape)
    record |= {"task": task.to_dict()} if task else {}
    save_network(network, folder / POINTER_WEIGHTS, POINTER, card, shape=shape, **record)


def load_network(folder: Path) -> PointerNetwork:
    shape = read_manifest(folder, POINTER).entry("shape", Shape)
    network = new_network(lambda: PointerNetwork(shape))
    load_weights(network, folder / POINTER_WEIGHTS)
    return network


def network_to_train(model: str, seed: int, shape: Shape | None = None) -> PointerNetwork:
    """A saved one, or for `new` an untrained one of this `shape`."""
    if model == NEW:
        return new_network(lambda: PointerNetwork(shape or Shape()), seed)
    if model in UNLEARNED:
        raise DtAlmaError(f"`{model}` has no network to train; name a pointer model, such as `{GENERALIST}`")
    return load_network(policy_folder(model))


def open_policy(folder: Path, *, temperature: float = 0.0, **_: object) -> PointerPolicy:
    policy = PointerPolicy(load_network(folder), temperature)
    settings = parse_manifest(folder / MANIFEST).entry("settings", dict)
    policy.made_for_proofs = settings.get("engine") == "prover"
    policy.is_deterministic = not temperature
    policy.shuns_workers = not next(policy.network.parameters()).is_cpu
    return policy
