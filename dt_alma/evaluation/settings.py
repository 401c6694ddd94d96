"""Settings for an evaluation."""

from dataclasses import dataclass
from typing import Literal

from dt_alma.policies.optimum import DEFAULT_BUDGET
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.ranges import Numbers, parse_ranges
from dt_alma.support.settings import Settings, setting
from dt_alma.tasks.episode import MAX_SEED, PROOF_BUDGET

BEST = "best"
START_BUDGET = 250_000
QUICK_BUDGET = 20_000
RUN_STARTS = 60


@dataclass(frozen=True, kw_only=True)
class EvaluateSettings(Settings):
    targets: Numbers = setting(
        "",
        f"Returns to ask for, such as 0..22, or `{BEST}`.  [default: the data's, the optimum, one more; "
        f"for a pointer model `{BEST}`, and each reachable return if exact search finishes]",
    )
    mode: Literal["closed", "free", "guided"] = setting(
        "closed",
        "A text model writes each action (closed), the whole text (free), or picks a legal action (guided).",
    )
    episodes: int | None = setting(
        None,
        "Rollouts for each target and policy.  "
        "[default: each test query; 100 for a family or a comparison; else 1]",
        at_least=1,
        at_most=1_000_000,
    )
    starts: int = setting(
        0,
        "Also take some random steps this many times, and ask for every return that is still reachable.",
        at_least=0,
        at_most=100_000,
    )
    openings: Numbers = setting(
        "", "How many random steps a new start takes, such as 2..4.  [default: the horizon's middle third]"
    )
    temperature: float = setting(0.0, "How freely the model samples.", at_least=0, at_most=100)
    search: int = setting(
        0,
        "A model also plays with this many lookahead rollouts a step. In a comparison it plays only so.",
        at_least=0,
    )
    engine: Literal["auto", "reasoner", "prover"] = setting(
        "auto",
        "Where a task's goals are sought. Auto is the prover if `auto` plays, or what was trained on proofs.",
    )
    budget: int | None = setting(
        None,
        f"Engine steps for each proof search, or for the exact search for feasible returns.  "
        f"[default: {PROOF_BUDGET:,}; {DEFAULT_BUDGET:,}, or {START_BUDGET:,} from a new start, "
        f"or {QUICK_BUDGET:,} beside a pointer model's `{BEST}` alone]",
        at_least=0,
    )
    time_limit: float = setting(30.0, "Most seconds for each proof search.", at_least=0)
    seed: int = setting(
        0, "Seeds sampling, the baselines and a family's problems.", at_least=0, at_most=MAX_SEED
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.targets != BEST:
            parse_ranges(self.targets)
        if parse_ranges(self.openings) and not self.starts:
            raise DtAlmaError("`openings` are those of new starts; say how many with `starts`")
