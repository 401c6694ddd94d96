"""The look ahead and its plans, followed with no network."""

import pytest

import dt_alma
from dt_alma.tasks.viewing import columns
from dt_alma.tasks.viewing.view import view_of


def planned(kb, steps, target=None, **task):
    task = {"reward": {"count": "gem"}} | task
    (episode,) = dt_alma.start_episodes(dt_alma.Task(kb=kb, steps=steps, **task), [0])
    episode.target = target
    return dt_alma.roll_out(dt_alma.load_policy("planner"), [episode])[0]


@pytest.mark.parametrize("arrow", ["if", "fif"])
@pytest.mark.parametrize(("steps", "best"), [(2, 2), (3, 5), (4, 6)])
def test_a_long_route_is_taken_only_if_it_fits(arrow, steps, best):
    kb = "a. c(x). c(y). c(z). if(a, b). if(b, d). if(d, gem(gem(gem(gem(gem))))). if(c(X), gem(X))."
    assert planned(kb.replace("if(", f"{arrow}("), steps).total == best


def test_a_partly_applied_rule_is_used_again():
    kb = "key. box(a). box(b). box(c). box(d). if(and(key, box(X)), gem(X))."
    assert planned(kb, 5).total == 4


def test_rules_are_joined_into_a_loop_that_pays_at_every_step():
    assert planned("p(a). if(p(X), q(X)). if(q(X), p(gem(X))).", 5).total >= 10


def test_what_an_update_uses_up_is_planned_for_only_once():
    kb = """free. key.
        fif(free, update(quote(free), quote(small(gem)))). fif(free, update(quote(free), quote(seed))).
        fif(seed, tree(gem(gem(gem))))."""
    (episode,) = dt_alma.start_episodes(dt_alma.Task(kb=kb, steps=4, reward={"count": "gem"}), [0])
    assert view_of(episode).tokens[:, columns.PLANNED].max() == 3
    assert planned(kb, 4).total == 3


def test_what_a_free_rule_adds_is_credited_to_the_step_that_sets_it_off():
    kb = "a. if(a, b(gem)). if(a, c). fif(c, e(gem(gem(gem))))."
    (episode,) = dt_alma.start_episodes(dt_alma.Task(kb=kb, steps=3, reward={"count": "gem"}), [0])
    view = view_of(episode)
    payoffs = {
        str(each.conclusions[0]): view.tokens[at, columns.PAYOFF] for at, each in enumerate(view.options)
    }
    assert payoffs["c"] == 3


def test_an_observation_brings_a_new_plan():
    kb = "p(a). if(p(X), p(f(X))). if(sun, a). if(a, b). if(b, gem(gem))."
    assert planned(kb, 6, observations={2: ["sun"]}).total == 2


@pytest.mark.parametrize("target", [0, 3, 5, 8, 10])
def test_a_target_is_made_up_of_routes(target):
    prizes = " ".join(f"if(s, p{n}({'gem(' * n}x{')' * n}))." for n in (2, 3, 5))
    assert planned(f"s. q(a). if(q(X), q(f(X))). {prizes}", 3, target).total == target


@pytest.mark.parametrize("arrow", ["if", "fif"])
def test_a_goal_is_reached_by_its_shortest_derivation_without_paying_for_the_other_facts(arrow):
    edges = " ".join(f"edge(n{n}, n{n + 1})." for n in range(2_000))
    kb = f"{edges} {arrow}(and(edge(X, Y), edge(Y, Z)), two(X, Z)). {arrow}(two(X, Y), near(X, Y))."
    episode = planned(kb, 10, reward={"goal": "near(n700, n702)"})
    assert episode.finished and len(episode.moves) == {"if": 3, "fif": 2}[arrow] and episode.cost < 150


FILLER = " ".join(f"m(c{number})." for number in range(300)) + " if(m(X), k(gem, X))."


@pytest.mark.parametrize(
    ("kb", "steps", "best"),
    [
        # An unasked conclusion takes time, though no choice.
        (f"a. if(a, c). if(c, d). if(d, h). fif(h, w(gem(gem(gem(gem(gem(gem))))))). {FILLER}", 3, 3),
        # What is used up gives its worth back.
        (
            "p(gem(gem(gem))). k. fif(k, update(quote(p(gem(gem(gem)))), quote(q(gem(gem))))). fif(k, gem).",
            1,
            1,
        ),
        # An inference is one step, whoever else concludes the same.
        ("a. fif(a, and(u(gem), v(gem(gem)))). fif(a, v(gem(gem))).", 1, 3),
        # The allowance is less than a step for each round.
        ("a. p(x). if(p(X), p(f(X))). if(a, b). if(b, d). if(d, gem(gem)).", 200, 2),
    ],
)
def test_plans_count_what_the_engine_will_pay(kb, steps, best):
    assert planned(kb, steps).total == best


def scored(source):
    return {"reward": {"python": "r.py:score"}, "code": {"r.py": f"score = lambda clause: {source}"}}


def test_a_loss_that_follows_unasked_is_planned_for():
    kb = "a. if(a, bait). if(a, ok). fif(bait, trap). p(a). if(p(X), p(f(X)))."
    episode = planned(kb, 3, **scored("{'bait': 2, 'ok': 1, 'trap': -10}.get(str(clause), 0)"))
    assert [move.reward for move in episode.moves] == [1, 0, 2]


def test_a_reward_need_not_score_what_lies_past_the_horizon():
    reward = scored("[0, 1, 2, 3][str(clause).count('s(')] * clause.is_fact + ('k(' in str(clause))")
    assert planned(f"n(z). fif(n(X), n(s(X))). {FILLER}", 3, **reward).total == 9


def test_thousands_of_unasked_conclusions_are_not_planned_one_by_one():
    boxes = " ".join(f"box(b{number})." for number in range(3_000))
    episode = planned(f"{boxes} fif(and(key, box(X)), gem(X)). a. if(a, key). if(a, z).", 3)
    assert episode.total == 3_000 and episode.cost < 500


def test_the_steps_to_go_are_those_asked_for_or_those_that_a_target_implies():
    task = dt_alma.Task(kb="a. if(a, b). if(b, c). if(c, d).", steps=8, reward={"goal": "d"}, step_cost=0.1)
    episodes = left_open, asked, aimed = dt_alma.start_episodes(task, range(3))
    asked.steps_asked, aimed.target = 3, 0.5
    for episode in episodes:
        episode.step(episode.legal[0])
    told = [view_of(each.copy()).situation[columns.STEPS_TO_GO] for each in (left_open, asked, aimed)]
    assert told == [0, 2, 4]
