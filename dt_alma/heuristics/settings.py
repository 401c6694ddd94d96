"""What `dt-alma heuristic` can be told."""

from dataclasses import dataclass
from typing import Literal

from dt_alma.support.errors import DtAlmaError
from dt_alma.support.settings import Settings, setting
from dt_alma.tasks.episode import MAX_SEED


@dataclass(frozen=True, kw_only=True)
class HeuristicSettings(Settings):
    """Training goes in rounds: play some episodes, then make some updates."""

    method: Literal["supervised", "dqn"] = setting(
        "dqn", "supervised learns which pairs unify; dqn learns which inferences lead to reward."
    )
    network: Literal["mlp", "graph"] = setting(
        "mlp", "mlp is the paper's network; graph ignores names, has no node limit and can read the state."
    )
    seed: int = setting(0, "Seed of the weights and of the episodes.", at_least=0, at_most=MAX_SEED)

    rounds: int = setting(100, "Rounds of playing and learning.", at_least=1)
    episodes: int | None = setting(
        None, "Episodes played in a round.  [default: enough for about 300 steps]", at_least=1
    )
    updates: int = setting(16, "Gradient steps in a round.", at_least=1)
    batch_size: int = setting(128, "Inferences in a gradient step.", at_least=2)
    learning_rate: float = setting(
        3e-3, "Adam's learning rate, which falls over the second half.", at_least=0, at_most=1
    )
    weight_decay: float = setting(
        1e-3, "mlp: L2 penalty, which keeps seldom-seen inputs quiet.", at_least=0, at_most=1
    )
    time_limit: float = setting(
        300.0, "Stop after the round that passes this time, and keep the best network so far.", at_least=0
    )

    threshold: float | None = setting(
        None, "θ: only priorities below it are queued.  [default: 0.7 supervised, 1 dqn]", at_least=1e-9
    )
    width: int = setting(1, "T: how many inferences the saved heuristic makes in a step.", at_least=1)

    min_steps: int | None = setting(
        None, "dqn: train on every horizon from this one up to --steps.", at_least=1
    )
    discount: float | None = setting(
        None,
        "dqn: weight of the next step's value.  [default: 0.5 for mlp, 0.98 for graph]",
        at_least=0,
        at_most=1,
    )
    trace_decay: float = setting(
        0.7,
        "dqn: λ, how far a target follows the rewards really earned; 0 is one step.",
        at_least=0,
        at_most=1,
    )
    final_epsilon: float = setting(
        0.1, "dqn: the chance of a random choice falls linearly from 1 to this.", at_least=0, at_most=1
    )
    exploration_share: float = setting(
        0.3, "dqn: the share of the rounds over which that chance falls.", at_least=0, at_most=1
    )
    temperature: float = setting(
        0.1,
        "dqn: other choices are drawn by a softmax of the scores over this; 0 takes the best.",
        at_least=0,
    )
    target_rounds: int = setting(1, "dqn: rounds between copies to the target network.", at_least=1)
    replay_rounds: int = setting(30, "dqn: how many rounds' episodes are kept for replay.", at_least=1)

    sees_steps_left: bool = setting(True, "dqn, graph: tell the network how many steps are left.")
    hindsight: bool = setting(
        True, "dqn, graph, goal tasks: also learn each derived fact's derivation as if it had been the goal."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.min_steps and self.method != "dqn":
            raise DtAlmaError("`min_steps` is for --method dqn: whether a pair unifies has no horizon")
