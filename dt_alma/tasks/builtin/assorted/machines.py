"""Rules that carry terms from state to state and build on them, so that there is no end to what follows."""

from collections.abc import Sequence
from dataclasses import dataclass

from dt_alma.tasks.builtin.assorted.draft import GOLD, Draft, atom

_VARIABLES = ("X", "Y", "Z")


@dataclass(frozen=True)
class State:
    """A predicate, or one mode of a predicate whose first argument names the mode."""

    predicate: str
    mode: tuple[str, ...]
    arity: int

    def holding(self, terms: Sequence[str]) -> str:
        return atom(self.predicate, [*self.mode, *terms])


class Machine:
    """Connected states. `richness` is the share of gold in what its rules build."""

    def __init__(self, draft: Draft, size: int, richness: float) -> None:
        self.draft, self.richness = draft, richness
        arity, shared = 1 + draft.weighted(6, 3, 1), draft.name("p") if draft.chance(0.3) else None
        self.states = [
            State(shared, (draft.name("c"),), arity)
            if shared
            else State(draft.name("p"), (), arity if draft.chance(0.85) else draft.rng.randint(1, 3))
            for _ in range(size)
        ]
        self._repeats = draft.chance(0.2)
        self._fuel = draft.name("f") if draft.chance(0.15) else None
        rng, states = draft.rng, self.states
        for place in range(1, size):
            self.connect(
                states[place - 1] if draft.chance(0.65) else rng.choice(states[:place]), states[place]
            )
        if size > 1 and draft.chance(0.8):
            self.connect(states[-1], rng.choice(states[:-1]))
        for _ in range(rng.randint(1 + (size == 1), 2 + arity)):
            source = rng.choice(states)
            self.connect(source, source if draft.chance(0.4) else rng.choice(states))
        if shared and draft.chance(0.4):
            in_any_mode = State(shared, ("M",), arity)
            self.connect(in_any_mode, rng.choice([in_any_mode, *states]))

    def first_fact(self) -> str:
        draft, state = self.draft, self.states[0]
        terms = [draft.wrapped(draft.name("c"), draft.weighted(10, 1, 1), 0.7) for _ in range(state.arity)]
        if self._fuel:
            for _ in range(draft.rng.randint(0, 5)):
                terms[0] = f"{self._fuel}({terms[0]})"
        return state.holding(terms)

    def connect(self, source: State, target: State, *others: str, extra: Sequence[str] = ()) -> None:
        """A rule between two states. Its `others` premises bind the `extra` variables."""
        draft, rng = self.draft, self.draft.rng
        variables = list(_VARIABLES[: source.arity])
        patterns, layers = variables[:], draft.weighted(3, 9, 4, 1.5, 0.5)
        if draft.chance(0.4 if self._fuel else 0.03):
            patterns[0] = f"{self._fuel or GOLD}(X)"
            layers += 1
        elif source.arity > 1 and draft.chance(0.04):
            patterns[1] = variables[1] = "X"
        terms = self._moved(variables, target.arity)
        for variable in extra:
            place = rng.randrange(target.arity)
            terms[place] = f"pair({terms[place]}, {variable})" if draft.chance(0.8) else variable
        if self._fuel and patterns[0] == "X" and draft.chance(0.3):
            terms[0] = f"{self._fuel}({terms[0]})"
        elif source == target and terms == variables:
            layers = max(1, layers)
        place = rng.randrange(target.arity)
        for _ in range(layers):
            place = rng.randrange(target.arity) if draft.chance(0.2) else place
            terms[place] = self._built_on(terms[place])
        draft.add(target.holding(terms), source.holding(patterns), *others)

    def join(self, other: "Machine") -> None:
        """A rule of this machine that needs a state of the other too, and may take in what that holds."""
        rng = self.draft.rng
        source, partner = rng.choice(self.states), rng.choice(other.states)
        variables = ["U", "V", "W"][: partner.arity]
        extra = variables[:1] if self.draft.chance(0.85) else []
        self.connect(source, rng.choice([source, *self.states]), partner.holding(variables), extra=extra)

    def _moved(self, variables: list[str], arity: int) -> list[str]:
        """The variables in their new places: kept, swapped, merged, repeated or dropped."""
        draft, rng = self.draft, self.draft.rng
        terms = rng.sample(variables, len(variables)) if draft.chance(0.3) else variables[:]
        while len(terms) > arity:
            last = terms.pop()
            terms[0] = f"pair({terms[0]}, {last})" if draft.chance(0.6) else terms[0]
        while len(terms) < arity:
            terms.append(rng.choice(variables) if draft.chance(0.5) else draft.name("c"))
        place = rng.randrange(arity)
        if draft.chance(0.35 if self._repeats else 0.02):
            again = rng.choice(variables)
            terms[place] = f"pair({terms[place]}, {again})" if arity == 1 or draft.chance(0.5) else again
        elif draft.chance(0.04):
            terms[place] = draft.name("c")
        return terms

    def _built_on(self, term: str) -> str:
        if self.draft.chance(0.1):
            return f"pair({GOLD if self.draft.chance(self.richness) else 'nil'}, {term})"
        return self.draft.wrapped(term, 1, self.richness)


def add_machines(draft: Draft) -> None:
    """One that runs from the start, and perhaps others: beside it, feeding it, or richer but locked."""
    rng = draft.rng
    first = Machine(draft, 1 + draft.weighted(5, 4, 4, 2, 1, 0.6), rng.choice((0.35, 0.5, 0.65)))
    draft.add(first.first_fact())
    if draft.chance(0.05):
        first.join(first)
    if draft.chance(0.18):
        draft.chain_to(key := draft.name("p"), rng.randint(1, 3))
        first.richness = 1
        first.connect(rng.choice(first.states), rng.choice(first.states), key)
    for _ in range(draft.weighted(5, 5, 1)):
        role = rng.choice(("locked", "locked", "feeding", "feeding", "beside", "idle", "downstream"))
        richness = {"locked": 0.95, "downstream": 0.9, "idle": 0}.get(role, 0.6)
        other = Machine(draft, 1 + draft.weighted(6, 3, 1), richness)
        if role == "locked":
            if draft.chance(0.6):
                state = rng.choice(other.states)
                terms = [draft.wrapped("X", rng.randint(2, 5), 1), *_VARIABLES[1 : state.arity]]
                draft.add(state.holding(terms), state.holding(_VARIABLES[: state.arity]))
            draft.lock(other.first_fact())
        elif role == "downstream":
            first.connect(rng.choice(first.states), other.states[0])
        else:
            draft.add(other.first_fact())
        if role == "feeding":
            first.join(other)
