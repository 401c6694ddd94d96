import pytest

from dt_alma.policies.budget import Budget, PayingGreedy, fresh_options, likely_options
from dt_alma.policies.searches import beam_search, random_search, uct
from dt_alma.policies.unlearned import unlearned_policy
from dt_alma.tasks.episode import Episode, start_episodes
from dt_alma.tasks.loading import load_task
from dt_alma.tasks.task import Task

# One step earns 1 at once. Two that earn nothing open the way to 5.
DETOUR = Task(
    kb="a. fif(a, p(s(x))). fif(a, b). fif(b, c). fif(c, q(s(s(s(s(s(x))))))). fif(a, d). fif(d, e).",
    reward={"count": "s"},
    ration=["forward"],
    steps=3,
)
SEARCHES = {
    "random": lambda start, budget: random_search(start, budget, unlearned_policy("uniform")),
    "beam": beam_search,
    "beam with playouts": lambda start, budget: beam_search(
        start, budget, PayingGreedy(budget, focused=True)
    ),
    "narrow beam": lambda start, budget: beam_search(
        start, budget, PayingGreedy(budget, focused=True, facts_only=True), narrow=True
    ),
    "narrow uct": lambda start, budget: uct(
        start, budget, PayingGreedy(budget, focused=True), 0.5, narrow=True
    ),
    "uct": lambda start, budget: uct(start, budget, PayingGreedy(budget, focused=False), 0.5),
}


def start(task, seed=0):
    return start_episodes(task, [0], seed=seed)[0]


def returns(search, task, limit, seed=0):
    return [episode.total for episode in SEARCHES[search](start(task, seed), Budget(limit))]


@pytest.mark.parametrize("search", SEARCHES)
def test_a_search_finds_the_detour(search):
    assert max(returns(search, DETOUR, 600)) == 5


@pytest.mark.parametrize("search", SEARCHES)
def test_a_search_pays_for_every_step_and_preview(search, monkeypatch):
    calls = []
    for name in ("step", "preview"):
        real = getattr(Episode, name)
        monkeypatch.setattr(Episode, name, lambda *given, real=real: calls.append(real) or real(*given))
    budget = Budget(1_000)
    episodes = list(SEARCHES[search](start(load_task("k")), budget))
    assert 900 < len(calls) == budget.spent <= 1_000
    assert all(episode.done and all(move.valid for move in episode.moves) for episode in episodes)


@pytest.mark.parametrize("search", SEARCHES)
def test_the_seed_decides_a_search(search):
    first, again, other = (returns(search, load_task("k"), 500, seed) for seed in (1, 1, 2))
    assert first == again != other


def test_uct_comes_to_prefer_the_best_branch():
    assert returns("uct", DETOUR, 3_000)[-100:].count(5) > 90


@pytest.mark.parametrize(("limit", "total"), [(1_000, 21), (6, None)])
def test_lookahead_is_greedy_while_it_can_pay_and_finishes_when_it_cannot(limit, total):
    budget = Budget(limit)
    (episode,) = budget.play(PayingGreedy(budget, focused=False), [start(load_task("k"))])
    assert episode.done and budget.spent <= limit
    assert total is None or episode.total == total


def test_focus_makes_lookahead_cheaper():
    focused, wide = Budget(1_000), Budget(1_000)
    for budget in (focused, wide):
        budget.play(PayingGreedy(budget, focused=budget is focused), [start(load_task("k"))])
    assert focused.spent < wide.spent / 2


@pytest.mark.parametrize(("facts_only", "previews"), [(False, 3), (True, 1)])
def test_lookahead_can_leave_out_pairs_of_rules(facts_only, previews):
    episode = start(Task(kb="a. if(a, b). if(b, c). if(c, d).", reward={"goal": "d"}))
    budget = Budget(100)
    PayingGreedy(budget, focused=True, facts_only=facts_only).choose([episode])
    assert budget.spent == previews


def test_the_likely_options_are_all_the_fresh_ones_and_three_others():
    episode = start(load_task("k"))
    assert set(likely_options(episode)) == set(episode.options)
    for _ in range(3):
        episode.step(episode.legal[-1])
    likely, fresh = set(likely_options(episode)), set(fresh_options(episode))
    assert fresh < likely < set(episode.options) and len(likely - fresh) == 3
