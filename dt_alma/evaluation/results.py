"""What an evaluation found. Every return here is what the engine derived, never what a model wrote."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from statistics import fmean
from typing import TYPE_CHECKING, Any

from dt_alma.support.returns import Return

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class PlayedStep:
    action: str
    valid: bool
    reward: Return
    added: list[str]
    removed: list[str]


@dataclass(frozen=True)
class Completion:
    """What a model wrote in free mode, and how much of it was true."""

    text: str
    well_formed: bool
    states: int
    """The states, and so the returns, that it had to write: one for each step after the first."""
    states_right: int
    returns_right: int
    unseen_states: int = 0
    """Those of `states` into which a clause entered that the model was never shown."""
    unseen_states_right: int = 0


@dataclass
class Rollout:
    target: Return | None
    episode: int
    achieved: Return
    actions: int
    """Those of the policy, which at a new start leaves out the opening."""
    valid_actions: int
    hit: bool
    """The exact target, with every action valid."""
    text: str | None
    """The engine's states and returns with the policy's actions, as paper text; None if too long."""
    steps: list[PlayedStep]
    inferences: int
    """Its cost in engine steps."""
    feasible: bool | None = None
    regret: Return | None = None
    """The optimum less the return achieved, where the optimum is known."""
    target_in_data: bool | None = None
    in_training: bool | None = None
    """Whether the training set holds this very trajectory."""
    replay: Return | None = None
    """What repeating the stored trajectory with the nearest return earns."""
    completion: Completion | None = None
    with_search: Return | None = None
    search_engine_steps: int | None = None
    goal: str | None = None
    lost_at: int | None = None
    """The time of the first action that was invalid or put a feasible target out of reach."""


@dataclass(frozen=True)
class Share:
    count: int
    of: int

    @property
    def percent(self) -> str:
        # Rounded down, so that one miss never reads as 100%.
        return f"{1000 * self.count // self.of / 10:g}%"

    def __str__(self) -> str:
        return f"{self.count:,} of {self.of:,} ({self.percent})"


@dataclass(frozen=True)
class BaselineScore:
    hits: list[bool]
    """One for each of a start's rollouts."""
    engine_steps: int


@dataclass(frozen=True)
class NewStart:
    number: int
    opening: list[str]
    """The random actions that led to it."""
    in_data: bool | None
    """Whether the training data holds this state: the same clauses at the same time, in any order."""
    is_extra: bool
    """Drawn only because the data lacks it, and so counted only among such states."""
    is_exact: bool
    """Whether exact search found its targets, as against sampling, which may miss some."""
    reachable: int
    """How many returns could have been asked for. Of very many, only some are."""
    rollouts: list[Rollout]
    """One for each target, lowest first."""
    baselines: dict[str, BaselineScore]


def hits_of(starts: Sequence[NewStart], baseline: str | None = None, *, best: bool = False) -> Share:
    """The hits of the policy or of a baseline, over all targets or over each start's best."""
    hits: list[bool] = []
    for start in starts:
        its_hits = start.baselines[baseline].hits if baseline else [each.hit for each in start.rollouts]
        hits += its_hits[-1:] if best else its_hits
    return Share(sum(hits), len(hits))


def engine_steps_of(starts: Sequence[NewStart], baseline: str | None = None) -> float:
    """The mean for one rollout."""
    if baseline:
        return sum(start.baselines[baseline].engine_steps for start in starts) / hits_of(starts).of
    return fmean(each.inferences for start in starts for each in start.rollouts)


def _written(rollouts: Sequence[Rollout]) -> dict[str, Share]:
    written = [each.completion for each in rollouts if each.completion]
    states = sum(each.states for each in written)
    return {
        "well_formed": Share(sum(each.well_formed for each in written), len(written)),
        "states_right": Share(sum(each.states_right for each in written), states),
        "returns_right": Share(sum(each.returns_right for each in written), states),
        "unseen_states_right": Share(
            sum(each.unseen_states_right for each in written), sum(each.unseen_states for each in written)
        ),
    }


@dataclass(frozen=True)
class NewStarts:
    starts: list[NewStart]
    is_guided: bool

    @property
    def drawn(self) -> list[NewStart]:
        """The fair sample, less any start from which there was nothing to ask for."""
        return [each for each in self.starts if each.rollouts and not each.is_extra]

    @property
    def unseen(self) -> list[NewStart]:
        return [each for each in self.starts if each.rollouts and each.in_data is False]

    @property
    def summary(self) -> dict[str, Share]:
        rollouts = [rollout for start in self.drawn for rollout in start.rollouts]
        everything = [rollout for start in self.starts for rollout in start.rollouts]
        actions = sum(each.actions for each in rollouts)
        wasted = sum(len(each.steps) - each.lost_at for each in rollouts if each.lost_at is not None)
        known = [each.in_data for each in self.drawn if each.in_data is not None]
        shares = {
            "hits": hits_of(self.drawn),
            "best_hits": hits_of(self.drawn, best=True),
            "states_in_data": Share(sum(known), len(known)),
            "hits_on_unseen_states": hits_of(self.unseen),
            "valid_actions": Share(
                sum(each.valid_actions for each in rollouts), 0 if self.is_guided else actions
            ),
            "action_quality": Share(actions - wasted, actions),
            **_written(rollouts),
            # Clauses that it never saw are rare, so the extra starts count here too.
            "unseen_states_right": _written(everything)["unseen_states_right"],
        }
        return {name: share for name, share in shares.items() if share.of}

    def to_dict(self) -> dict[str, Any]:
        summary = {name: asdict(share) for name, share in self.summary.items()}
        return {"summary": summary, "starts": list(map(asdict, self.starts))}


@dataclass(frozen=True)
class Evaluation:
    task: str
    steps: int
    policy: str
    mode: str | None
    """None for a policy that is no text model."""
    seed: int
    targets: list[Rollout]
    optimum: Return | None
    baselines: dict[str, float]
    """The mean return of each unlearned policy whose clauses stay small enough to play."""
    data_returns: dict[Return, int]
    history: list[dict[str, float]]
    new_starts: NewStarts | None = None
    on_new_problems: bool = False
    """Whether each episode is on a test problem of a family or a query set."""
    is_model: bool = False
    """Whether the policy is a decision transformer."""
    provenance: dict[str, str] = field(default_factory=dict)
    """For the report: what it takes to repeat this, by heading."""

    @property
    def mean_return(self) -> float:
        return fmean(rollout.achieved for rollout in self.targets)

    @property
    def unaimed_return(self) -> float | None:
        """The mean of the rollouts that had no target, if there are any."""
        returns = [each.achieved for each in self.targets if each.target is None]
        return fmean(returns) if returns else None

    @property
    def infeasible(self) -> list[Return]:
        return sorted(
            {each.target for each in self.targets if each.feasible is False and each.target is not None}
        )

    @property
    def summary(self) -> dict[str, Share]:
        """The shares that apply to this evaluation. A target known to be infeasible is no miss."""
        aimed = [each for each in self.targets if each.target is not None and each.feasible is not False]

        def hits(keep: Callable[[Rollout], object]) -> Share:
            return Share(
                sum(each.hit for each in aimed if keep(each)), sum(bool(keep(each)) for each in aimed)
            )

        shares = {
            "hits_in_data": hits(lambda each: each.target_in_data),
            "hits_outside_data": hits(lambda each: each.target_in_data is False),
            "hits": hits(lambda each: each.target_in_data is None),
            "valid_actions": Share(
                sum(each.valid_actions for each in self.targets),
                # Guided actions are valid by construction, which is no achievement to report.
                sum(each.actions for each in self.targets if self.mode != "guided"),
            ),
            **_written(self.targets),
            "rollouts_in_training": Share(
                sum(bool(each.in_training) for each in self.targets),
                sum(each.in_training is not None for each in self.targets),
            ),
        }
        return {name: share for name, share in shares.items() if share.of}

    def to_dict(self) -> dict[str, Any]:
        summary = {name: asdict(share) for name, share in self.summary.items()}
        values = asdict(replace(self, new_starts=None))
        del values["new_starts"], values["on_new_problems"], values["is_model"], values["provenance"]
        if self.new_starts:
            values["new_starts"] = self.new_starts.to_dict()
        return {"summary": summary | {"mean_return": self.mean_return}, **values}

    def to_frame(self) -> pandas.DataFrame:
        """A row for each rollout."""
        import pandas

        return pandas.DataFrame([{"policy": self.policy, **asdict(each)} for each in self.targets])
