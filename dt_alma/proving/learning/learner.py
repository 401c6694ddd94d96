"""A guide's rounds: search, note what was proved, and learn to rank those proofs first."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from random import Random

import torch
from torch import Tensor

from dt_alma.learning.device import new_network
from dt_alma.learning.loop import Learner
from dt_alma.learning.tape import Tape
from dt_alma.policies.ranked import Ranked, Ranking, Scorer, oldest
from dt_alma.policies.rankings import Relevant, Smallest
from dt_alma.proving.clause_set import ClauseSet
from dt_alma.proving.learning.examples import Example, examples_from, ranking_loss
from dt_alma.proving.learning.network import ClauseNetwork, Guide
from dt_alma.proving.learning.notebook import Notebook
from dt_alma.proving.problem_sets import by_axioms
from dt_alma.proving.search import ProofSearch
from dt_alma.proving.settings import GuideSettings
from dt_alma.support.memory import no_cycle_collection
from dt_alma.tasks.budget import Budget
from dt_alma.tasks.episode import Episode

_ROUNDS_OF_EXAMPLES = 4


class GuideLearner(Learner):
    network: ClauseNetwork
    nothing_to_learn = (
        "there is nothing to learn from: the searches proved nothing, or had no choice to make; "
        "raise --budget or give other problems"
    )

    def __init__(self, problems: Sequence[ClauseSet], settings: GuideSettings) -> None:
        self.settings, self.seed, self.updates_per_round = settings, settings.seed, settings.updates
        self.rounds = self.rounds_remembered = settings.rounds
        self.network = new_network(lambda: ClauseNetwork(settings.width, settings.layers), settings.seed)
        self.optimiser = torch.optim.AdamW(self.network.parameters(), fused=True)
        self._notebooks = {axioms: Notebook(group) for axioms, group in by_axioms(problems).items()}
        self._problems = Random(settings.seed).sample(problems, len(problems))
        self._examples: deque[list[list[Example]]] = deque(maxlen=_ROUNDS_OF_EXAMPLES)
        """For each recent round, the examples from each of its searches."""
        self._searches = self._inferences = 0

    @no_cycle_collection()
    def play(self, round_number: int, tape: Tape) -> None:
        settings, rng, found = self.settings, Random(f"{self.seed} play {round_number}"), []
        # Some picks are left to goal relevance, or the network would only ever see what it likes.
        leader = _Noisy(Guide(self.network) if round_number else Smallest(-1), settings.noise)
        picks: dict[Ranking, int] = {leader: 6, Relevant(0.9): 2}
        policy = Ranked(picks if round_number else picks | {oldest: 2})
        end = self._inferences + settings.round_inferences
        for _ in self._problems:
            (search,) = tape.play(policy, [self._next_search(rng)])
            notebook = self._notebooks[search.problem.knowledge.as_set]
            notebook.record(search, settings.hindsight)
            if examples := examples_from(search, notebook.draw(settings.batch_size, rng), rng):
                found.append(examples)
            self._inferences += search.cost
            if self._inferences >= end:
                break
        if found:
            self._examples.append(found)

    def loss(self, rng: Random) -> Tensor | None:
        searches, size = [search for each in self._examples for search in each], self.settings.batch_size
        batch: list[Example] = []
        while searches and len(batch) < size:
            examples = rng.choice(searches)
            batch += rng.sample(examples, min(len(examples), 1 + size // 3))
        return ranking_loss(self.network, batch[:size]) if batch else None

    def learning_rate(self, share_done: float) -> float:
        """It falls to a tenth, and a round has the rate of its middle."""
        return self.settings.learning_rate * (1 - 0.9 * (share_done + 0.5 / self.rounds))

    def trial(self, rounds_done: int) -> dict[str, float]:
        return {
            "solved": sum(len(notebook.posed) for notebook in self._notebooks.values()),
            "hindsight_goals": sum(len(notebook.found) for notebook in self._notebooks.values()),
            "inferences": self._inferences,
        }

    def _next_search(self, rng: Random) -> ProofSearch:
        """It has no time limit, so that the guide does not depend on the machine's speed."""
        problem = self._problems[self._searches % len(self._problems)]
        self._searches += 1
        factor = 9 if self._searches % 16 == 0 else 3 if self._searches % 4 == 0 else 1
        search = ProofSearch(problem, self.settings.calculus, Budget(factor * self.settings.budget))
        search.seed = rng.getrandbits(62)
        return search


@dataclass(frozen=True)
class _Noisy:
    """Gumbel noise, so that searches from the same axioms go different ways."""

    ranking: Ranking
    scale: float

    def __call__(self, episode: Episode) -> Scorer:
        scorer, draw = self.ranking(episode), episode.rng.expovariate
        return lambda options: [score + self.scale * log(draw(1)) for score in scorer(options)]
