"""Random tasks, broad on purpose: what the generalist learns from.

Datasets name a problem by its seed, so a released version of this family must never draw differently.
"""

from collections import defaultdict
from collections.abc import Callable
from random import Random
from typing import Any

from dt_alma.logic.clauses import Clause
from dt_alma.tasks.builtin.assorted.draft import DROSS, GOLD, Draft, Sentence
from dt_alma.tasks.builtin.assorted.goals import add_goal
from dt_alma.tasks.builtin.assorted.machines import add_machines
from dt_alma.tasks.builtin.assorted.worlds import add_map, add_pipelines, add_plots, add_recipes, add_tables
from dt_alma.tasks.rewards import Count

# Rules that resolve with each other grow by half at each step, so those problems are kept shorter.
_HORIZONS = {
    "if": [*range(3, 17), *range(5, 15), *range(6, 13), *range(7, 13)],
    "fif": [*range(3, 31), *range(5, 17), *range(5, 17), *range(7, 15), *range(7, 15)],
}
_HORIZONS_OF_DOUBLING = 7, 11
"""Any longer, and the best play would be whatever just stays within the limit on a clause's size."""
_CURVES: list[Callable[[float], float]] = [
    lambda amount: min(amount, 6),
    lambda amount: min(amount, 30) ** 2,
    lambda amount: amount * (amount >= 4),
    lambda amount: amount * (amount % 2 == 0),
]
"""Rewards that are no sums: capped, squared, from a threshold on, and for even amounts."""
_SHARE_OF_GOALS = 0.04


def draw(rng: Random) -> dict[str, Any]:
    draft = Draft(rng)
    if draft.chance(_SHARE_OF_GOALS):
        return _with_goal(draft)
    is_endless = draft.chance(0.72)
    arrow = "if" if draft.chance(0.85 if is_endless else 0.5) else "fif"
    steps = rng.choice(_HORIZONS[arrow])
    if is_endless:
        add_machines(draft)
    else:
        _add_world(draft, arrow, steps if arrow == "fif" else steps // 2)
    if is_endless and arrow == "if" and any(each.copies_a_term for each in draft.sentences):
        steps = min(steps, rng.randint(*_HORIZONS_OF_DOUBLING))
    drawn: dict[str, Any] = {"steps": steps, "ration": ["resolution" if arrow == "if" else "forward"]}
    if draft.chance(0.12 if is_endless else 0.35):
        drawn["score"] = _priced(draft)
    texts = [sentence.text(arrow) for sentence in dict.fromkeys(draft.sentences)]
    if is_endless and arrow == "if" and draft.chance(0.12):
        texts = _with_forward_rules(draft, drawn["ration"])
    rng.shuffle(texts)
    observations = defaultdict(list)
    for text in [sentence.text(arrow) for sentence in draft.late]:
        texts.remove(text)
        observations[rng.randint(1 + steps // 4, max(1, 2 * steps // 3))].append(text)
    for _ in range(min(len(texts) - 2, draft.weighted(16, 3, 1))):
        observations[rng.randint(1, max(1, 2 * steps // 3))].append(texts.pop())
    return drawn | {"kb": "".join(f"{text}.\n" for text in texts), "observations": dict(observations)}


def _with_goal(draft: Draft) -> dict[str, Any]:
    rng, arrow = draft.rng, draft.rng.choice(("if", "fif"))
    goal = add_goal(draft, rng.randint(2, 15 if arrow == "fif" else 7))
    ration = ["forward"] if arrow == "fif" else ["resolution", "backward"][: 1 + draft.chance(0.25)]
    texts = [f"{sentence.text(arrow)}.\n" for sentence in dict.fromkeys(draft.sentences)]
    return {"kb": "".join(rng.sample(texts, len(texts))), "goal": goal, "steps": 30, "ration": ration}


def _add_world(draft: Draft, arrow: str, reach: int) -> None:
    """One that is too large to be used up in `reach` inferences."""
    rng, kind = draft.rng, draft.weighted(3, 3, 2, 4 if arrow == "if" else 1, 0 if arrow == "if" else 1.5)
    if kind == 0:
        add_map(draft, rng.randint(3 + reach // 2, 5 + reach))
    elif kind == 1:
        add_recipes(draft, rng.randint(3 + reach, 6 + 3 * reach // 2))
    elif kind == 2:
        add_tables(draft, rng.randint(2, 5))
    else:
        (add_pipelines if kind == 3 else add_plots)(draft)
    if draft.chance(0.15):
        add_machines(draft)


def _with_forward_rules(draft: Draft, ration: list[str]) -> list[str]:
    """Some rules become forward ones, to be chosen as well. Or one fires for free, into a dead end."""
    sentences = list(dict.fromkeys(draft.sentences))
    if draft.chance(0.5):
        ration.append("forward")
        return [sentence.text(draft.rng.choice(("if", "fif"))) for sentence in sentences]
    premise = draft.rng.choice([each.body[0] for each in sentences if each.body and "X" in each.body[0]])
    free = Sentence(f"sold({draft.wrapped('X', draft.weighted(1, 2, 1), 1)})", (premise,))
    return [*(sentence.text("if") for sentence in sentences), free.text("fif")]


def _priced(draft: Draft) -> Callable[[Clause], float]:
    """A reward as users write them in Python: prices and costs, perhaps in the facts of a few predicates."""
    rng, unit = draft.rng, draft.rng.choice((1, 1, 1, 0.5, 5))
    prices = {GOLD: rng.randint(1, 3), rng.choice(DROSS): rng.choice((-3, -2, -1, -1, 1, 2))}
    if draft.things and draft.chance(0.7):
        prices = {thing: rng.choice((-3, -2, -1, 0, 0, 1, 2, 3, 5, 8, 13, 25)) for thing in draft.things}
    counts = {Count(symbol): price for symbol, price in prices.items() if price}
    predicates = sorted({each.head.partition("(")[0] for each in draft.sentences if each.body})
    paying = rng.sample(predicates, rng.randint(1, len(predicates))) if draft.chance(0.4) else predicates

    curve = rng.choice(_CURVES) if draft.chance(0.3) else float

    def score(clause: Clause) -> float:
        if not (clause.is_fact and clause.literal.name in paying):
            return 0
        return unit * curve(sum([price * count.worth(clause) for count, price in counts.items()]))

    return score
