"""Settings of the prover and of its training. Kept apart so that `--help` imports nothing heavy."""

from dataclasses import dataclass
from typing import Literal

from dt_alma.policies.unlearned import UNLEARNED
from dt_alma.support.settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class ProveSettings(Settings):
    budget: int | None = setting(None, "Most inferences for each goal; unlimited if not given.", at_least=0)
    time_limit: float = setting(30.0, "Most seconds to search for each goal.", at_least=0)
    policy: str = setting(
        "auto",
        f"{', '.join(UNLEARNED)}, generalist, or the folder of a pointer model, a guide or a heuristic.",
    )
    seed: int = setting(0, "Seeds the random policy, and the draw from a task that is a family.", at_least=0)
    all_answers: bool = setting(False, "List every answer, and say whether the list is complete.")


@dataclass(frozen=True, kw_only=True)
class GuideSettings(Settings):
    rounds: int = setting(10, "Times to search and then learn.", at_least=1)
    round_inferences: int = setting(
        40_000, "A round's searching ends after this many inferences, or every problem once.", at_least=1
    )
    budget: int = setting(2_000, "Inferences for most searches; some get 3 or 9 times as many.", at_least=1)
    calculus: Literal["forward", "ordered"] = setting("forward", "Which literals may be resolved on.")
    hindsight: int = setting(16, "Most new goals to take from the facts that one search derived.", at_least=0)
    noise: float = setting(1.0, "Randomness in the ranking while exploring.", at_least=0)
    updates: int = setting(200, "Gradient steps in a round.", at_least=1)
    batch_size: int = setting(24, "Proofs in a gradient step.", at_least=1)
    learning_rate: float = setting(3e-3, "At the start; it falls to a tenth.", at_least=0, at_most=1)
    width: int = setting(32, "Numbers in a node's vector.", at_least=1, at_most=1024)
    layers: int = setting(4, "Rounds of message passing within a clause.", at_least=1, at_most=32)
    seed: int = setting(0, "Seeds the weights and the exploration.", at_least=0, at_most=2**32)
