"""Settings for self-improvement. Kept free of torch, so that `--help` is quick."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

import msgspec

from dt_alma.policies.loading import GENERALIST
from dt_alma.support.settings import Settings, setting
from dt_alma.tasks.episode import MAX_SEED, PROOF_BUDGET

NEW = "new"
HEADS = 4
_FOR_ONE_PROBLEM = {"budget": 30_000, "rounds": 25, "episodes": 1, "updates": 12, "batch_size": 32}
_FOR_MANY = {"rounds": 30, "episodes": 32, "updates": 12, "batch_size": 128}


class Shape(msgspec.Struct, frozen=True):
    width: Annotated[int, msgspec.Meta(ge=HEADS, le=1_024, multiple_of=HEADS)] = 64
    layers: Annotated[int, msgspec.Meta(ge=3, le=32)] = 5


def _varying(name: str) -> str:
    if _FOR_MANY.get(name) == _FOR_ONE_PROBLEM[name]:
        return f"  [default: {_FOR_MANY[name]:,}]"
    many = f"{_FOR_MANY[name]:,}" if name in _FOR_MANY else "none"
    return f"  [default: {_FOR_ONE_PROBLEM[name]:,}; {many} for a family or queries]"


@dataclass(frozen=True, kw_only=True)
class ImproveSettings(Settings):
    model: str = setting(GENERALIST, f"The pointer model to start from, or `{NEW}` for an untrained one.")
    budget: int | None = setting(None, "The most engine steps to spend." + _varying("budget"), at_least=1)
    rounds: int | None = setting(
        None, "The most turns of playing and then training." + _varying("rounds"), at_least=1, at_most=100_000
    )
    episodes: int | None = setting(
        None, "Episodes that a round searches." + _varying("episodes"), at_least=1, at_most=10_000
    )
    branches: int = setting(4, "Other options that the search tries at each step.", at_least=1, at_most=24)
    aiming: int = setting(
        0, "Short problems on which a round also practises hitting targets.", at_least=0, at_most=10_000
    )
    proofs: int = setting(
        0, "Drawn goals on which a round also practises driving the prover.", at_least=0, at_most=10_000
    )
    blind: float = setting(
        0.0,
        "The share of episodes that are played with no plans in view, at first. It falls to a fifth.",
        at_least=0,
        at_most=1,
    )
    updates: int | None = setting(
        None,
        "Updates in a round. 0 switches learning off." + _varying("updates"),
        at_least=0,
        at_most=100_000,
    )
    batch_size: int | None = setting(
        None, "Lessons in an update." + _varying("batch_size"), at_least=1, at_most=65_536
    )
    learning_rate: float = setting(1e-3, "Peak learning rate.", at_least=0, at_most=1)
    engine: Literal["auto", "reasoner", "prover"] = setting(
        "auto", "Where goals are sought. Auto is the prover for a folder or a JSON file of problems."
    )
    inferences: int = setting(PROOF_BUDGET, "The most for each proof search.", at_least=1)
    seed: int = setting(0, "The same seed gives the same model.", at_least=0, at_most=MAX_SEED)

    def completed(self, *, has_many_problems: bool) -> Self:
        return self.with_defaults(_FOR_MANY if has_many_problems else _FOR_ONE_PROBLEM)
