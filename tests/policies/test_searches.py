import pytest

from dt_alma.policies.narrowing import ThriftyGreedy, fresh_options, likely_options
from dt_alma.policies.policy import roll_out
from dt_alma.policies.searches import beam_search, uct
from dt_alma.tasks.budget import Budget
from dt_alma.tasks.loading import load_task
from dt_alma.tasks.reasoner_episode import ReasonerEpisode, start_episodes
from dt_alma.tasks.task import Task

# One step earns 1 at once. Two that earn nothing open the way to 5.
DETOUR = Task(
    kb="a. fif(a, p(s(x))). fif(a, b). fif(b, c). fif(c, q(s(s(s(s(s(x))))))). fif(a, d). fif(d, e).",
    reward={"count": "s"},
    ration=["forward"],
    steps=3,
)
SEARCHES = {
    "beam": beam_search,
    "beam with playouts": lambda start: beam_search(start, ThriftyGreedy(focused=True)),
    "narrow beam": lambda start: beam_search(
        start, ThriftyGreedy(focused=True, facts_only=True), narrow=True
    ),
    "narrow uct": lambda start: uct(start, ThriftyGreedy(focused=True), 0.5, narrow=True),
    "uct": lambda start: uct(start, ThriftyGreedy(focused=False), 0.5),
}


def start(task, limit=1_000, seed=0):
    (episode,) = start_episodes(task, [0], seed=seed)
    episode.budget = Budget(limit)
    return episode


def returns(search, task, limit, seed=0):
    return [episode.total for episode in SEARCHES[search](start(task, limit, seed))]


@pytest.mark.parametrize("search", SEARCHES)
def test_a_search_finds_the_detour(search):
    assert max(returns(search, DETOUR, 600)) == 5


@pytest.mark.parametrize("search", SEARCHES)
def test_a_search_pays_for_every_step_and_preview(search, monkeypatch):
    calls = []
    for name in ("step", "preview"):
        real = getattr(ReasonerEpisode, name)
        monkeypatch.setattr(
            ReasonerEpisode, name, lambda *given, real=real: calls.append(real) or real(*given)
        )
    episodes = list(SEARCHES[search](first := start(load_task("k"))))
    assert 900 < len(calls) == first.cost <= 1_000
    assert all(episode.done and all(move.valid for move in episode.moves) for episode in episodes)


@pytest.mark.parametrize("search", SEARCHES)
def test_the_seed_decides_a_search(search):
    first, again, other = (returns(search, load_task("k"), 500, seed) for seed in (1, 1, 2))
    assert first == again != other


def test_uct_comes_to_prefer_the_best_branch():
    assert returns("uct", DETOUR, 3_000)[-100:].count(5) > 90


@pytest.mark.parametrize(("limit", "total"), [(1_000, 21), (6, None)])
def test_lookahead_is_greedy_while_it_can_pay_and_finishes_when_it_cannot(limit, total):
    (episode,) = roll_out(ThriftyGreedy(focused=False), [start(load_task("k"), limit)])
    assert episode.done and episode.cost <= limit
    assert total is None or episode.total == total


def test_focus_makes_lookahead_cheaper():
    focused, wide = (
        roll_out(ThriftyGreedy(focused=each), [start(load_task("k"))])[0] for each in (True, False)
    )
    assert focused.cost < wide.cost / 2


@pytest.mark.parametrize(("facts_only", "previews"), [(False, 3), (True, 1)])
def test_lookahead_can_leave_out_pairs_of_rules(facts_only, previews):
    episode = start(Task(kb="a. if(a, b). if(b, c). if(c, d).", reward={"goal": "d"}))
    ThriftyGreedy(focused=True, facts_only=facts_only).choose([episode])
    assert episode.cost == previews


def test_the_likely_options_are_all_the_fresh_ones_and_three_others():
    episode = start(load_task("k"))
    assert set(likely_options(episode)) == set(episode.options)
    for _ in range(3):
        episode.step(episode.legal[-1])
    likely, fresh = set(likely_options(episode)), set(fresh_options(episode))
    assert fresh < likely < set(episode.options) and len(likely - fresh) == 3
