"""The optimum of the task `k` at horizons that exact search cannot reach.

python eval/k_optimum.py            6 to 20 steps
python eval/k_optimum.py 10 12      only these

A step makes one clause from two different ones, and adds their counts of `f`. No count is ever
better for being smaller, so a step does at best one of two things:

compose   the two best rules, (a, b), into a new one: they become (a + b, a), and nothing is earned
apply     the best rule to the best fact, x: it becomes x + a, and earns x + a

Composing and then applying earns no less than the other order, and leaves the same rules and no
smaller a fact. So all c compositions come first. From (1, 0) they give the Fibonacci number F(c + 1),
and the other m steps earn F(c + 1) (1 + 2 + ... + m).

That is an upper bound. The engine plays the plan to show that it is attained, and where exact search
can finish, it must agree.
"""

from studies import flags, print_table

import dt_alma
from dt_alma.logic.clauses import Clause
from dt_alma.tasks.reasoner_episode import ReasonerEpisode

SEARCHABLE = 6


def bound(steps: int, compositions: int) -> int:
    """
    >>> [bound(10, compositions) for compositions in (5, 6, 7)]
    [120, 130, 126]
    """
    best, second = 1, 0
    for _ in range(compositions):
        best, second = best + second, best
    applications = steps - compositions
    return best * applications * (applications + 1) // 2


def played(steps: int, compositions: int) -> int:
    """What the engine derives under the plan."""
    episode = ReasonerEpisode(dt_alma.load_task("k").problem(), steps)
    fact, best, second = episode.initial

    def resolvent(*premises: Clause) -> Clause:
        (inference,) = (each for each in episode.legal if each.premises == premises)
        episode.step(inference)
        return inference.conclusions[0]

    for _ in range(compositions):
        best, second = resolvent(best, second), best
    while not episode.done:
        fact = resolvent(fact, best)
    return episode.total


def row(steps: int) -> list[object]:
    optimum, compositions = max((bound(steps, count), count) for count in range(steps))
    checks = {"play": played(steps, compositions)}
    if steps <= SEARCHABLE:
        checks["exact search"] = dt_alma.optimum(dt_alma.load_task("k", steps=steps)).optimum
    if set(checks.values()) != {optimum}:
        raise SystemExit(f"at {steps} steps the bound is {optimum}, but the engine gives {checks}")
    return [steps, f"{optimum:,}", compositions, " and ".join(checks)]


def main() -> None:
    parser = flags(__doc__)
    parser.add_argument("horizons", nargs="*", type=int, default=[6, 7, 8, 9, 10, 12, 16, 20])
    horizons = parser.parse_args().horizons
    if not all(1 <= steps <= 24 for steps in horizons):
        parser.error("a horizon must be from 1 to 24")
    print_table(["Steps", "Optimum", "Compositions", "Confirmed by"], map(row, horizons))


if __name__ == "__main__":
    main()
