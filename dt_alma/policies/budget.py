"""Counting engine steps, so that search and learning are compared at equal cost."""

from collections.abc import Iterator, Sequence

from dt_alma.policies.policy import Policy, roll_out
from dt_alma.reasoner.inference import Inference
from dt_alma.tasks.episode import Choice, Episode

Option = Inference | None

# In a large knowledge base, looking at everything would spend a whole budget on a few episodes.
_MOST_PREVIEWS = 256
_MOST_BRANCHES = 32
_STALE_BRANCHES = 3


class Budget:
    """Every step and every preview made through it costs one engine step, memoised or not."""

    def __init__(self, limit: int) -> None:
        self.limit, self.spent = limit, 0

    @property
    def left(self) -> int:
        return self.limit - self.spent

    def step(self, episode: Episode, choice: Choice) -> None:
        self.spent += 1
        episode.step(choice)

    def preview(self, episode: Episode, option: Option) -> int:
        self.spent += 1
        return episode.preview(option)

    def play(self, policy: Policy, episodes: Sequence[Episode]) -> Sequence[Episode]:
        return roll_out(policy, episodes, self._charge)

    def _charge(self, stepped: Sequence[Episode]) -> None:
        self.spent += len(stepped)


class PayingGreedy(Policy):
    """One-step lookahead that pays for each preview, and keeps back what its episodes need to finish.

    If `focused`, it looks first at the inferences that use what the last step derived, and at the
    others only if none of those earns anything. With `facts_only`, those others must have a fact among
    their premises, as two rules seldom give a new fact. Ties are broken at random.
    """

    def __init__(self, budget: Budget, *, focused: bool, facts_only: bool = False) -> None:
        self.budget, self.focused, self.facts_only = budget, focused, facts_only

    def choose(self, episodes: Sequence[Episode]) -> list[Choice]:
        kept_back = sum(episode.steps_left for episode in episodes)
        return [self._choose(episode, kept_back) for episode in episodes]

    def _choose(self, episode: Episode, kept_back: int) -> Choice:
        rewards: dict[Option, int] = {}
        for options in self._in_turn(episode):
            unseen = [option for option in options if option not in rewards]
            affordable = min(len(unseen), _MOST_PREVIEWS, self.budget.left - kept_back)
            for option in episode.rng.sample(unseen, affordable):
                rewards[option] = self.budget.preview(episode, option)
            if max(rewards.values(), default=0) > 0:
                break
        if not rewards:
            return episode.rng.choice(episode.options)
        best = max(rewards.values())
        return episode.rng.choice([option for option, reward in rewards.items() if reward == best])

    def _in_turn(self, episode: Episode) -> Iterator[Sequence[Option]]:
        if self.focused:
            yield fresh_options(episode)
        yield list(filter(_uses_a_fact, episode.options)) if self.facts_only else episode.options


def _uses_a_fact(option: Option) -> bool:
    return option is None or any(premise.is_fact for premise in option.premises)


def fresh_options(episode: Episode) -> list[Option]:
    """The legal inferences that use a clause which the last step added."""
    added = set(episode.moves[-1].change.added if episode.moves else ())
    return [each for each in episode.legal if not added.isdisjoint(each.premises)]


def likely_options(episode: Episode) -> list[Option]:
    """The fresh options and a few of the others, drawn at random.

    Most of the others were on offer a step earlier too, so a search meets them in another order.
    """
    fresh = dict.fromkeys(fresh_options(episode))
    stale = [option for option in episode.options if option not in fresh]
    wanted = ((list(fresh), _MOST_BRANCHES), (stale, _STALE_BRANCHES if fresh else _MOST_BRANCHES))
    return [each for options, most in wanted for each in episode.rng.sample(options, min(most, len(options)))]
