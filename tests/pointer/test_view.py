"""The view and what the network makes of it, with an untrained network: no skill is tested here."""

import re
from random import Random

import numpy as np
import pytest
import torch

import dt_alma
from dt_alma.pointer.policy import PointerPolicy
from dt_alma.pointer.relations import relations_of
from dt_alma.pointer.saving import network_to_train
from dt_alma.pointer.scoring import logits_of
from dt_alma.tasks.viewing import columns
from dt_alma.tasks.viewing.candidates import LOOKS_A_STEP
from dt_alma.tasks.viewing.columns import Role
from dt_alma.tasks.viewing.view import MOST_OPTIONS, MOST_TOKENS, Viewer, view_of, viewer_of

MAP = """at(hall). way(hall, stair). way(stair, loft). way(hall, yard). lies(loft, gem(gem(a))).
fif(and(at(X), way(X, Y)), at(Y)). fif(and(at(X), lies(X, Y)), got(Y))."""


@pytest.fixture(scope="module")
def network():
    return network_to_train("new", seed=0)


def start(kb, steps=6, **task):
    task = {"reward": {"count": "gem"}} | task
    return dt_alma.start_episodes(dt_alma.Task(kb=kb, steps=steps, **task), [0])[0]


def rows_of(view, role):
    return view.tokens[view.tokens[:, columns.ROLE] == role]


def foreseen(episode):
    return set(map(str, viewer_of(episode)._foresight.planner.foreseen))


def by_conclusion(view, column):
    return {str(each.conclusions[0]): view.tokens[at, column] for at, each in enumerate(view.options)}


def test_every_option_shown_is_legal_and_the_view_is_bounded():
    for episode in dt_alma.start_episodes(dt_alma.load_task("assorted", steps=8), range(40)):
        while not episode.done:
            view = view_of(episode)
            assert set(view.options) <= set(episode.options) and 0 < len(view.options) <= MOST_OPTIONS
            assert len(view.tokens) <= MOST_TOKENS
            assert np.isfinite(view.tokens).all()
            episode.step(episode.rng.choice(view.options))


def test_a_candidate_shows_the_reward_that_it_earns():
    episode = start("p(gem(a)). if(p(X), p(gem(X))). if(p(X), q(X, X)).")
    assert by_conclusion(view_of(episode), columns.GAIN) == {
        "p(gem(gem(a)))": 2,
        "q(gem(a), gem(a))": 2,
        "p(X) --> q(gem(X), gem(X))": 0,
    }


def test_worth_flows_through_repeated_variables_and_stops_at_a_clash():
    view = view_of(start("p(on, gem(gem(a))). if(p(on, X), q(gem(X), X)). if(p(off, X), r(X))."))
    relations = relations_of(torch.tensor(view.tokens[None]), torch.tensor(view.situation[None]))
    is_stated = (view.tokens[:, columns.ROLE] == Role.BELIEF) & (view.tokens[:, columns.IS_FACT] == 1)
    (fact,) = np.flatnonzero(is_stated)
    assert relations.feeds[0, fact].sum() == 1
    assert relations.worth_if_fed[0, fact].max() == 5


def test_forward_rules_are_looked_along_and_paid_for():
    episode = start(MAP)
    view = view_of(episode)
    assert by_conclusion(view, columns.PAYOFF) == {"at(stair)": 2, "at(yard)": 0}
    assert by_conclusion(view, columns.ROUTE_STEPS) == {"at(stair)": 3, "at(yard)": 0}
    assert episode.cost == 4 and len(episode.state) == 7


@pytest.mark.parametrize("time", [1, 3])
def test_no_observation_is_foreseen(time):
    sooner, later = (
        view_of(start(MAP, observations={time: [f"lies(yard, {treasure})"]}))
        for treasure in ("dust", "gem(b)")
    )
    assert np.array_equal(sooner.tokens, later.tokens)


def test_no_prospect_gives_a_test_query_away():
    episode = start(MAP, reward={}, queries=["at(yard)"], test_queries=["at(loft)"])
    assert "at(loft)" not in foreseen(episode) and "at(yard)" in foreseen(episode)


def test_a_python_reward_is_felt_before_the_predicate_that_it_pays_for():
    code = """
def score(clause):
    if not clause.is_fact or clause.literal.name != "sold":
        return 0
    return {"ruby": 7, "slag": -2}[clause.literal.args[0].name]
"""
    kb = "mine. if(mine, dug(ruby)). if(mine, dug(slag)). if(mine, dug(moss)). if(dug(X), sold(X))."
    view = view_of(start(kb, reward={"python": "prices.py:score"}, code={"prices.py": code}))
    worths = by_conclusion(view, columns.WORTH)
    # The function fails on moss, which is its user's affair only if moss is ever sold.
    assert [worths[f"dug({each})"] for each in ("ruby", "slag", "moss")] == [7, -2, 0]


def disguised(kb, rng):
    """Other names, in another alphabetical order, and the sentences shuffled."""
    words = sorted(set(re.findall(r"\b[a-z]\w*", kb)) - {"if", "fif", "and"})
    names = dict(
        zip(words, rng.sample([f"n{number}" for number in range(len(words))], len(words)), strict=True)
    )
    sentences = re.sub(r"\b[a-z]\w*", lambda word: names.get(word[0], word[0]), kb).split(".")[:-1]
    return ".".join(rng.sample(sentences, len(sentences))) + ".", names


DISGUISED = [
    MAP,
    "a(x). b(y). if(and(a(X), b(Y)), a(f(X, Y))). if(b(Y), b(gem(Y))). if(a(X), c(X, X)).",
    "m(on, z). if(m(on, X), m(off, gem(X))). if(m(off, X), m(on, X)). if(m(M, X), m(M, w(X))).",
]


@pytest.mark.parametrize("kb", DISGUISED)
def test_names_and_the_order_of_sentences_change_no_logit(network, kb):
    def logits(episode):
        # Where a look ahead cannot see all, its ties fall by the order of the sentences.
        episode.notes[Viewer] = Viewer(episode, looks_ahead=kb == MAP)
        steps = []
        for _ in range(3):
            view = view_of(episode)
            row = logits_of(network, [view])[0, : len(view.options)].detach()
            steps += row.sort().values.tolist()
            episode.step(view.options[row.argmax()])
        return steps

    for seed in range(3):
        other, names = disguised(kb, Random(seed))
        assert logits(start(other, reward={"count": names["gem"]})) == pytest.approx(
            logits(start(kb)), abs=1e-4
        )


@pytest.mark.parametrize("kb", DISGUISED)
def test_names_and_the_order_of_sentences_change_no_planned_return(kb):
    episodes = [start(kb)]
    for seed in range(3):
        other, names = disguised(kb, Random(seed))
        episodes.append(start(other, reward={"count": names["gem"]}))
    assert len({each.total for each in dt_alma.roll_out(dt_alma.load_policy("planner"), episodes)}) == 1


def test_the_scale_of_a_reward_changes_no_logit(network):
    def logits(price):
        code = {"r.py": f"score = lambda clause: clause.is_fact * {price} * str(clause).count('gem')"}
        episode = start(MAP, reward={"python": "r.py:score"}, code=code)
        return logits_of(network, [view_of(episode)])[0, :2].tolist()

    assert logits(0.001) == pytest.approx(logits(1000), abs=1e-4)


@pytest.mark.parametrize("arrow", ["if", "fif"])
def test_the_one_useful_inference_is_shown_among_thousands_for_a_bounded_cost(network, arrow):
    noise = [f"near(a{number})." for number in range(3_000)]
    noise.insert(1_500, f"p(a). {arrow}(p(X), p(gem(X))). {arrow}(near(X), seen(X)).")
    episode = start(" ".join(noise))
    assert by_conclusion(view_of(episode), columns.GAIN)["p(gem(a))"] == 1
    first = episode.cost
    dt_alma.roll_out(PointerPolicy(network), [episode])
    assert first < 260 and episode.cost - first <= 6 * LOOKS_A_STEP


def test_a_long_episode_goes_on_finding_news_after_its_first_stock_is_used_up():
    episode = start(" ".join(f"p(a{n})." for n in range(400)) + " if(p(X), gem(X)).", steps=400)
    while not episode.done:
        episode.step(view_of(episode).options[0])
    assert episode.total == 400


def test_no_later_conclusion_of_a_prospect_gives_a_test_query_away():
    kb = MAP.replace("at(Y))", "and(left(X), at(Y)))")
    episode = start(kb, reward={}, queries=["at(yard)"], test_queries=["at(loft)"])
    assert "at(loft)" not in foreseen(episode) and "at(yard)" in foreseen(episode)


def gains(view):
    return sorted(rows_of(view, Role.CANDIDATE)[:, columns.GAIN])


@pytest.mark.parametrize("conclusions", ["and(busy, got(X))", "and(got(X), busy)"])
def test_inferences_that_share_one_of_their_conclusions_are_all_shown(conclusions):
    episode = start(f"lies(gem). lies(gem(gem)). lies(gem(gem(gem))). fif(lies(X), {conclusions}).")
    assert gains(view_of(episode)) == [1, 2, 3]
    episode.step(episode.legal[0])
    assert gains(view_of(episode)) == [2, 3]


def test_a_candidate_earns_no_more_for_a_conclusion_that_has_come_another_way():
    episode = start("a. b. fif(a, got(gem(gem))). fif(b, and(got(gem(gem)), got(gem))).")
    assert gains(view_of(episode)) == [2, 3]
    episode.step(episode.legal[0])
    assert gains(view_of(episode)) == [1]


@pytest.mark.parametrize("rule", ["fif(key, and(open, got(gem)))", "fif(key, fif(open, got(gem)))"])
def test_a_reward_is_found_in_any_conclusion_of_a_forward_rule(rule):
    view = view_of(start(f"open. fif(open, key). {rule}."))
    assert by_conclusion(view, columns.DISTANCE) == {"key": 1}
    assert by_conclusion(view, columns.PAYOFF) == {"key": 1}


def test_each_contradiction_shows_what_it_would_take_away():
    # It fails on the empty clause, which is never believed.
    code = {"r.py": "score = lambda clause: {'p': 1, 'q': 2}.get(clause.literal.name, 0)"}
    episode = start("p. not(p). q. not(q).", reward={"python": "r.py:score"}, code=code)
    assert gains(view_of(episode)) == [-2, -1]


def test_a_directive_shows_what_it_would_take_away_and_what_fell_is_news_again():
    episode = start("a. p(gem). fif(a, distrust(quote(p(gem)))). fif(a, p(gem)).")
    assert gains(view_of(episode)) == [-1, 0]
    episode.step(episode.legal[0])
    assert gains(view_of(episode)) == [1]


def test_looking_ahead_stops_at_a_join_that_would_open_too_many(monkeypatch):
    tables = " ".join(f"a(c{number}). b(c{number})." for number in range(60))
    kb = tables + " fif(a(X), ready(X)). fif(and(ready(X), b(Y)), gem(X, Y))."
    assert view_of(start(kb)).tokens[:, columns.PAYOFF].any()
    monkeypatch.setattr("dt_alma.tasks.viewing.prospects._MOST_OPENED", 500)
    view = view_of(start(kb))
    assert not view.tokens[:, columns.PAYOFF].any() and len(view.options) == MOST_OPTIONS - 1


@pytest.mark.parametrize("target", [1e39, -1e300])
def test_a_target_beyond_single_precision_leaves_the_logits_finite(network, target):
    episode = start(MAP)
    episode.target = target
    assert logits_of(network, [view_of(episode)])[0, :2].isfinite().all()


def test_a_search_pays_for_every_step_that_it_tries(network):
    episode = start("p(a). p(b). p(c). if(p(X), gem(X)).", steps=2)
    PointerPolicy(network).searching(3).choose([episode])
    assert episode.cost == 3 + 3 * 2


def test_a_sorted_table_of_rows_that_conclude_the_same_hides_no_other_conclusion():
    rows = " ".join(f"sale(shop{shop}, day{day})." for shop in range(10) for day in range(100))
    episode = start(rows + " fif(sale(X, Y), gem(X)).", steps=10)
    while not episode.done:
        episode.step(view_of(episode).options[0])
    assert episode.total == 10
