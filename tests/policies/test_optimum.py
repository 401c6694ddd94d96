from weakref import WeakSet

import pytest

import dt_alma
from dt_alma.policies.lookahead import Lookahead
from dt_alma.policies.optimum import find_optimum
from dt_alma.reasoner.reasoner import Reasoner


def every_return(episode):
    if episode.done:
        return {episode.total}
    children = [(child := episode.copy(), child.step(option))[0] for option in episode.options]
    return set().union(*map(every_return, children))


@pytest.mark.parametrize(
    "task",
    [
        dt_alma.load_task("k", steps=4),
        dt_alma.Task(
            kb="p(s(a)). if(p(X), q(s(X))). not(q(s(s(a)))). fif(q(X), r(X)).", reward={"count": "s"}, steps=4
        ),
        dt_alma.Task(kb="if(p(X), p(s(X))).", observations={2: ["p(a)"]}, reward={"count": "s"}, steps=5),
        dt_alma.Task(
            kb="p(a). p(b). if(p(X), q(X)). fif(q(X), r(s(X))). fif(r(X), t(s(X))).",
            reward={"count": "s"},
            steps=4,
        ),
        dt_alma.Task(
            kb="p(a). p(b). fif(p(X), q(X)). fif(and(q(X), neg_int(quote(q(b)))), r(s)).",
            reward={"count": "s"},
            ration=["forward"],
            steps=3,
        ),
        dt_alma.Task(kb="a. if(a, b). if(b, c). if(a, d).", reward={"goal": "c"}, steps=3),
    ],
)
def test_merging_states_loses_no_return(task):
    assert dt_alma.optimum(task).reachable == sorted(every_return(dt_alma.start_episodes(task, [0])[0]))


def test_the_papers_target_of_22_is_impossible():
    found = dt_alma.optimum("k")
    assert (found.optimum, found.reachable, found.feasible(22)) == (21, list(range(22)), False)


def test_a_spent_budget_is_unknown_and_not_infeasible():
    found = dt_alma.optimum("k", budget=1000)
    assert (found.optimum, found.feasible(22)) == (None, None)
    assert found.engine_steps <= 1000


@pytest.mark.parametrize(("target", "expected"), [(None, 6), (4, 4)])
def test_lookahead_turns_chance_into_a_plan(target, expected):
    (episode,) = dt_alma.start_episodes(dt_alma.load_task("k", steps=3), [0])
    episode.target = target
    search = Lookahead(dt_alma.load_policy("random"), 200)
    dt_alma.roll_out(search, [episode])
    assert (episode.total, episode.cost) == (expected, 200 * (3 + 2 + 1) + 3)


def test_forward_inferences_made_in_any_order_are_one_state():
    kb = "".join(f"p({number}). " for number in range(10)) + "fif(p(X), q(X))."
    assert (
        dt_alma.optimum(
            dt_alma.Task(kb=kb, reward={"count": "q"}, ration=["forward"], steps=7), budget=6000
        ).optimum
        == 7
    )


def test_an_unknown_optimum_is_told_early_and_holds_few_episodes(monkeypatch):
    kb = "e(a, b). e(b, c). e(c, d). if(e(X, Y), t(X, Y)). if(and(t(X, Y), t(Y, Z)), t(X, Z))."
    (start,) = dt_alma.start_episodes(dt_alma.Task(kb=kb, reward={"count": "t"}, steps=6), [0])
    alive, counts, copy = WeakSet(), [], Reasoner.copy

    def counted(reasoner):
        alive.add(twin := copy(reasoner))
        counts.append(len(alive))
        return twin

    monkeypatch.setattr(Reasoner, "copy", counted)
    assert find_optimum(start, 20_000).reachable is None
    assert len(counts) < 2_500
    assert max(counts) < 10


def test_a_budget_that_is_no_number_is_refused():
    with pytest.raises(dt_alma.DtAlmaError, match="`budget` must be a number"):
        dt_alma.optimum("k", budget="5")
