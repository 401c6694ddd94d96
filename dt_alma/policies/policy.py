"""What every policy is, and the loop that all of them are played by."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path

from dt_alma.tasks.episode import Choice, Episode


class Policy(ABC):
    """A batch of episodes in, one choice each out. Random draws come from `episode.rng`."""

    cheap_match = False
    """Whether its episodes should also offer the pairs that will fail to unify."""
    batch_size = 16
    """How many episodes to play together. A few stay in the processor's cache; a network wants more."""
    follows_target = False
    """Whether it aims at `episode.target`."""
    folder: Path | None = None
    """Where `load_policy` read it from."""

    @abstractmethod
    def choose(self, episodes: Sequence[Episode]) -> Sequence[Choice]: ...


def roll_out(
    policy: Policy, episodes: Sequence[Episode], after_step: Callable[[Sequence[Episode]], None] | None = None
) -> Sequence[Episode]:
    """Play `episodes` to their ends, in step with each other, and return them."""
    playing = episodes
    while playing := [episode for episode in playing if not episode.done]:
        for episode, choice in zip(playing, policy.choose(playing), strict=True):
            episode.step(choice)
        if after_step:
            after_step(playing)
    return episodes
