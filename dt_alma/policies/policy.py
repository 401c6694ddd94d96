"""What every policy is, and the loop that all of them are played by."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from dt_alma.support.errors import DtAlmaError
from dt_alma.tasks.episode import Choice, Episode, Played
from dt_alma.tasks.reasoner_episode import ReasonerEpisode, start_episodes
from dt_alma.tasks.task import Task


class Policy(ABC):
    """A batch of episodes in, one choice each out, for the reasoner and the prover alike.

    Choosing changes no episode. Random draws come from `episode.rng`, and what a policy has worked out
    about an episode goes in `episode.notes`.
    """

    cheap_match = False
    """Whether the reasoner should also offer it the pairs that will fail to unify."""
    calculus = "forward"
    """Which literals the prover resolves on for it. `tabled` is `backward` where the clauses are not Horn."""
    prover: "Policy | None" = None
    """What takes its place in the prover."""
    on_horn_queries: "Policy | None" = None
    """What takes its place in the prover, for a query to a knowledge base of Horn clauses."""
    batch_size = 16
    """How many episodes to play together. A few stay in the processor's cache; a network wants more."""
    follows_target = False
    """Whether it aims at `episode.target`."""
    made_for_proofs = False
    """Whether a task with goals is given to it in the prover, unless the user says otherwise."""
    is_deterministic = False
    """Whether it is known to play a problem the same way every time."""
    shuns_workers = False
    """Whether it must stay in this process, as neither a pool of threads nor a GPU survives a fork."""
    folder: Path | None = None
    """Where `load_policy` read it from."""
    kind: str | None = None
    """That of the folder."""

    @abstractmethod
    def choose(self, episodes: Sequence[Episode]) -> Sequence[Choice]: ...

    def searching(self, samples: int) -> "Policy":
        """A search that it guides, which tries so many ways on at each step."""
        raise DtAlmaError("--search needs a decision transformer, such as `generalist`, to guide it")

    def queued(self, episode: Episode) -> int:
        """How many options it has kept in mind, once it has chosen. The 2021 paper plots this."""
        return len(episode.agenda.pending)

    def start(
        self, task: Task, numbers: Iterable[int], *, seed: int = 0, held_out: bool = False
    ) -> list[ReasonerEpisode]:
        """`start_episodes`, with the inferences on offer that this policy expects."""
        return start_episodes(task, numbers, seed=seed, held_out=held_out, cheap_match=self.cheap_match)


class Portfolio(Policy):
    """Policies that each run a proof search of their own, side by side, with a share of the work.

    Where there is only one episode to play, the first of them plays it.
    """

    made_for_proofs = True

    def __init__(self, shares: dict[Policy, int]) -> None:
        self.shares = shares

    def choose(self, episodes: Sequence[Episode]) -> Sequence[Choice]:
        return next(iter(self.shares)).choose(episodes)


def roll_out(
    policy: Policy, episodes: Sequence[Played], after_step: Callable[[Sequence[Played]], None] | None = None
) -> Sequence[Played]:
    """Play `episodes` to their ends, in step with each other, and return them."""
    playing = episodes
    while playing := [episode for episode in playing if not episode.done]:
        for episode, choice in zip(playing, policy.choose(playing), strict=True):
            episode.step(choice)
        if after_step:
            after_step(playing)
    return episodes
