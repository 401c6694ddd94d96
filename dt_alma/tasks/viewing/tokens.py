"""A clause in a role, as one row of a view."""

from array import array
from collections.abc import Hashable, Sequence
from random import Random
from typing import NamedTuple

from dt_alma.logic.clauses import Clause
from dt_alma.reasoner.inference import BY_RULE, Inference, Method
from dt_alma.tasks.episode import Option
from dt_alma.tasks.viewing.appraising import Appraiser
from dt_alma.tasks.viewing.columns import COLUMNS, LINKS, ROLE_COLUMNS, Role
from dt_alma.tasks.viewing.describing import Describer, Description
from dt_alma.tasks.viewing.distances import Distances
from dt_alma.tasks.viewing.effects import Effects
from dt_alma.tasks.viewing.shortlisting import in_turns

_PREMISES_OF_A_TABLE = 128
_BYTES_OF_A_NUMBER = array("f").itemsize


class Token(NamedTuple):
    row: bytes
    clause: Clause
    described: Description
    born: int
    rank: tuple[float, ...]
    """The lowest are shown first."""
    option: Option | None
    gain: float
    news: tuple[Clause, ...]
    """Those of its option's conclusions that were not believed when the token was made."""

    def kind(self) -> Hashable:
        return self.described.signatures


class TokenMaker(NamedTuple):
    """For one step of one episode."""

    step: int
    appraise: Appraiser
    describe: Describer
    distance: Distances
    effects: Effects

    def token(
        self,
        role: Role,
        clause: Clause,
        option: Option | None = None,
        gain: float = 0,
        news: tuple[Clause, ...] = (),
    ) -> Token:
        described, distance = self.describe(clause), self.distance(clause)
        premise_worth, effort, use = 0.0, [], []
        if isinstance(option, Inference):
            # A forward rule comes before its facts, and they are what tell its inferences apart.
            premises = list(map(self.describe, reversed(option.premises)))
            premise_worth = max([each.worth for each in premises])
            facts = sum([each.is_fact for each in option.premises])
            effort = [len(premises), facts, sum([each.size for each in option.premises])]
            use = [option.method is BY_RULE, option.method is Method.BACKWARD, not news, *effort]
            use += [each.identity for each in premises[:LINKS]]
        numbers = [role, self.step, gain, premise_worth, distance, *use]
        row = array("f", numbers + [0] * (ROLE_COLUMNS - len(numbers))).tobytes() + described.numbers
        row = row.ljust(COLUMNS * _BYTES_OF_A_NUMBER, b"\0")
        rank = (distance, -described.worth, -self.step, clause.size, -premise_worth, *effort)
        return Token(row, clause, described, self.step, rank, option, gain, news)

    def chief(self, conclusions: Sequence[Clause]) -> Clause:
        """The one that stands for an inference with several: the richest, then the nearest to a reward."""
        if len(conclusions) == 1:
            return conclusions[0]
        return min(conclusions, key=lambda each: (-self.describe(each).worth, self.distance(each), each.size))

    def waiting(self) -> bytes:
        return array("f", [Role.WAIT, self.step, *[0] * (COLUMNS - 2)]).tobytes()

    def foremost(self, options: Sequence[Option], most: int) -> list[Option]:
        """Judged by their premises alone, since reading a conclusion costs an engine step."""
        premises = {premise for option in options for premise in option.premises}
        if len(premises) > _PREMISES_OF_A_TABLE:
            # Neighbours in a table often conclude the same, so ties are drawn, and anew at each step.
            options = Random(self.step).sample(options, len(options))
        facets = {premise: self._facets(premise) for premise in premises}

        def kind(option: Option) -> Hashable:
            return tuple([facets[premise][0] for premise in option.premises])

        def rank(option: Option) -> tuple[float, ...]:
            distance, worth, size = 0, 0.0, 0
            for premise in option.premises:
                _, its_distance, its_worth = facets[premise]
                distance, worth, size = distance + its_distance, worth + its_worth, size + premise.size
            return distance, -worth, size

        return in_turns(options, most, kind=kind, rank=rank)

    def prominence(self, belief: Clause) -> tuple[float, ...]:
        """For choosing among more beliefs than could be described. The lowest go first."""
        return self.distance(belief), belief.is_fact, -self._facets(belief)[2], belief.size

    def _facets(self, clause: Clause) -> tuple[Hashable, int, float]:
        """Its kind, its distance and its worth."""
        if clause.is_fact:
            return clause.literal.name, 0, self.appraise.worth(clause.literal)
        worth = self.effects[clause].adds
        return tuple([atom.name for atom in clause.head + clause.body]), self.distance(clause), worth
