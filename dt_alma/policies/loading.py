"""Policies from what users name: one of the list, a saved folder, or one on the Hub."""

import difflib
import importlib
from pathlib import Path
from typing import Literal

from dt_alma.policies.covering import COVERING
from dt_alma.policies.policy import Policy
from dt_alma.policies.unlearned import DEFAULT_EPSILON, UNLEARNED, EpsilonGreedy
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.hub_names import download, hub_name
from dt_alma.support.manifest import read_manifest
from dt_alma.support.paths import as_path

GENERALIST = "generalist"
"""The pointer model that comes with the package."""
PLANNER = "planner"
"""The baseline that is told all that a pointer model is."""
LEMMAS = "lemmas"
"""The one named policy that is made from training problems, which only `evaluate` has."""

TEXT, POINTER = "model", "pointer model"
"""The kinds of decision transformer, as their folders name them."""

LOADERS = {
    TEXT: "dt_alma.transformer.policy",
    POINTER: "dt_alma.pointer.saving",
    "heuristic": "dt_alma.heuristics.saving",
    "proof guide": "dt_alma.proving.learning.saving",
}
"""For each kind of folder, the module whose `open_policy` reads it. They are named, as all load torch."""


def policy_name(source: object) -> str:
    """What records and tables call it."""
    if not isinstance(source, Policy):
        return str(source)
    return GENERALIST if is_generalist(source) else str(source.folder or type(source).__name__)


def is_generalist(policy: Policy) -> bool:
    return policy.folder == policy_folder(GENERALIST)


def load_policy(
    source: str | Path | Policy,
    *,
    mode: Literal["closed", "guided"] = "guided",
    temperature: float = 0.0,
    epsilon: float = DEFAULT_EPSILON,
) -> Policy:
    """`mode` and `temperature` are for transformers, `epsilon` for epsilon-greedy. No saved code is run."""
    if isinstance(source, Policy):
        return source
    if isinstance(source, str) and source in UNLEARNED:
        return EpsilonGreedy(epsilon) if source == "epsilon-greedy" else UNLEARNED[source]()
    if source == LEMMAS:
        raise DtAlmaError(f"`{LEMMAS}` learns from training problems, so it plays only in `dt-alma evaluate`")
    if source == COVERING:
        raise DtAlmaError(f"`{COVERING}` searches for whole episodes, so it serves only `generate` and `run`")
    folder = policy_folder(source)
    kind = read_manifest(folder, *LOADERS)["kind"]
    loader = importlib.import_module(LOADERS[kind])
    policy: Policy = loader.open_policy(folder, mode=mode, temperature=temperature)
    policy.folder, policy.kind = folder, kind
    policy.shuns_workers |= kind != POINTER
    return policy


def with_search(model: Policy, samples: int) -> Policy:
    """Its search, under its own name."""
    search = model.searching(samples)
    search.folder, search.kind, search.is_deterministic = model.folder, model.kind, model.is_deterministic
    return search


def policy_folder(source: str | Path) -> Path:
    if source == GENERALIST:
        return Path(__file__).parents[1] / "pointer" / GENERALIST
    name = hub_name(source)
    folder = download(name, "model") if name else as_path(source, "a policy")
    if not folder.exists():
        known = [GENERALIST, *UNLEARNED]
        hints = [f"; did you mean `{each}`?" for each in difflib.get_close_matches(str(source), known, 1)]
        raise DtAlmaError(
            f"{source}: no such folder, nor a built-in policy ({', '.join(known)}){''.join(hints)}"
        )
    return folder
