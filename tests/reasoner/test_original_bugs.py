"""The right behaviour for each of ALMA 2.0's bugs, numbered as in docs/results/alma.md."""

import pytest
from engine_helpers import K, believed, clause, distrusted, play

from dt_alma.api.reasoning import reason
from dt_alma.logic.parsing import parse
from dt_alma.reasoner.reasoner import Reasoner
from dt_alma.support.errors import DtAlmaError
from dt_alma.tasks.task import Task


def test_b1_a_literal_pairs_with_every_complementary_literal():
    assert {"p(a)", "p(b)"} <= believed(play("or(p(a), p(b)). not(p(X)).", "step"))


def test_b2_or_is_distributed_until_nothing_changes():
    assert believed(play("or(a, or(b, and(c, d))).")) == {"a \\/ b \\/ c", "a \\/ b \\/ d"}


def test_b3_duplicates_ignore_the_order_of_alike_literals():
    assert len(believed(play("if(and(e(X, Y), e(Y, Z)), t(X)). if(and(e(B, C), e(A, B)), t(A))."))) == 1


def test_b4_identical_literals_merge_wherever_they_stand():
    assert believed(play("or(p(X), or(p(a), p(X))).")) == {"p(X) \\/ p(a)"}


def test_b5_each_use_of_a_fact_has_its_own_variables():
    session = play("p(X). q(X). fif(and(p(a), and(p(b), and(p(A), q(B)))), r(A, B)).", "step")
    assert "r(X, Y)" in believed(session)


def test_b6_an_assertion_is_support():
    session = play("p. q. fif(p, q).", "step", "add distrust(quote(p)).", "step")
    assert distrusted(session) == {"p"}


def test_b6_a_circle_is_not_support():
    session = play("p. fif(p, q). fif(q, r). fif(r, q).", "step 4", "add distrust(quote(p)).", "step")
    assert distrusted(session) == {"p", "q", "r"}


def test_b7_forward_rules_differ_by_the_signs_of_their_premises():
    assert len(believed(play("fif(and(p, not(q)), r). fif(and(not(p), q), r)."))) == 2


def test_b8_not_equal_compares_terms():
    session = play("p(f(a)). p(f(b)). fif(and(p(X), not_equal(X, f(a))), q(X)).", "step")
    assert {"q(f(a))", "q(f(b))"} & believed(session) == {"q(f(b))"}


def test_b8_acquired_unifies_the_time():
    rules = "fif(acquired(quote(p), 0), written). fif(and(t(T), acquired(quote(q), T)), bound(T))."
    session = play(rules + " p.", "add q.", "step", "add t(0). t(1).", "step 2")
    assert {"written", "bound(0)", "bound(1)"} & believed(session) == {"written", "bound(1)"}


def test_b9_a_backward_search_gets_past_its_first_goal():
    assert "q" in believed(play("p. bif(p, q).", "bs q.", "step 3"))


def test_b10_comments_spaces_and_empty_files_are_accepted():
    assert believed(play("if (a, % here\n not (b)). % no newline")) == {"~a \\/ ~b"}
    assert believed(play("% nothing\n")) == set()


@pytest.mark.parametrize(
    "sentence", ["and(a, b, c).", "not(a, b).", "if(a, fif(b, c)).", "fif(or(a, b), c)."]
)
def test_b10_a_misused_connective_is_reported(sentence):
    with pytest.raises(DtAlmaError, match=r"1:\d+: `(and|not|fif|or)` "):
        play(sentence)


@pytest.mark.parametrize("command", ["add fif(p, q).", "add reinstate(quote(fif(p, q)), 1)."])
def test_b11_a_distrusted_forward_rule_can_come_back(command):
    session = play("fif(p, q).", "add distrust(quote(fif(p, q))).", "step", "add p.", command, "step 3")
    assert {"p -f-> q", "q"} <= believed(session)


def test_b12_the_queue_loses_no_pair():
    reasoner, pairs = Reasoner(parse(K), cheap_match=True), []
    for _ in range(3):
        agenda = reasoner.agenda
        agenda.admit([0.5] * len(agenda.buffered()))
        pairs.append(len(queued := agenda.pop_best(width=1_000)))
        reasoner.step(queued)
    assert (pairs, len(reasoner.beliefs.believed) - 1) == ([4, 20, 240], 181)


def test_b12_the_queue_drops_the_pairs_of_a_deleted_clause():
    reasoner = Reasoner(parse(K))
    reasoner.agenda.admit([0.5] * 4)
    reasoner.delete([clause("l(a)")])
    assert [len(each.premises[0].literals) for each in reasoner.agenda.pop_best(width=4)] == [2, 2]


@pytest.mark.parametrize("steps", [0, 1, 2])
def test_b13_there_is_exactly_one_clock(steps):
    clauses = play(K, f"step {steps}").state()["believed"]
    assert [text for text in clauses if text.startswith("now")] == [f"now({steps})"]


def test_b14_distinct_variables_print_differently():
    wide = clause(f"p({', '.join(f'A{n}' for n in range(30))})")
    assert len(set(wide.text[2:-1].split(", "))) == 30


def test_b15_the_reward_counts_symbols_in_ground_facts_and_every_step_is_recorded():
    kb = "p. if(p, off(f(a), ff)). if(p, q(f(X))). if(and(p, r), s(f(a)))."
    session = reason(Task(kb=kb, reward={"count": "f"}), steps=5, policy="breadth-first")
    assert [move.reward for move in session.episode.moves] == [1, 0, 0, 0, 0]
