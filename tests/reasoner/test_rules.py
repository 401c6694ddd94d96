"""Forward rules and backward search."""

from engine_helpers import believed, clause, play

from dt_alma.logic.parsing import parse
from dt_alma.reasoner.inference import Method
from dt_alma.reasoner.language import read_literal
from dt_alma.reasoner.reasoner import Reasoner


def arrivals(session):
    beliefs = session.reasoner.beliefs
    return {str(each): beliefs.times[index] for each, index in beliefs.believed.items()}


def test_each_combination_of_facts_fires_once():
    session = play("p(a). fif(and(p(X), p(Y)), q(X, Y)).", "step", "del q(a, a).", "add p(b).", "step 3")
    assert {text for text in believed(session) if text[0] == "q"} == {"q(a, b)", "q(b, a)", "q(b, b)"}


def test_a_partial_match_goes_with_its_fact_or_its_rule():
    for removal in ("del p.", "update p. s.", "del fif(and(p, q), r).", "add distrust(quote(p))."):
        assert "r" not in believed(play("p. fif(and(p, q), r).", "step", removal, "add q.", "step 3"))
    assert "r" in believed(play("p. fif(and(p, q), r).", "step", "add q.", "step 3"))


def test_a_partial_match_on_the_clock_lasts_one_step():
    session = play("fif(and(now(T), q), r(T)).", "step 5", "add q.", "step 2")
    assert {text for text in believed(session) if text[0] == "r"} == {"r(6)"}


def test_rationed_forward_rules_wait_to_be_chosen():
    reasoner = Reasoner(
        parse("p(a). p(b). fif(p(X), and(q(X), r(X))). if(p(a), s)."), rationed=[Method.FORWARD]
    )
    first, second = reasoner.agenda.pending
    assert first.text == "p(X) -f-> q(X) and r(X); p(a)"
    assert list(map(str, reasoner.step([second]).added)) == ["s", "q(b)", "r(b)"]
    reasoner.delete([clause("p(a)")])
    assert not reasoner.agenda.pending


def test_a_proof_of_n_resolutions_arrives_n_steps_after_the_first_goal():
    session = play("a(1). b(2). bif(a(X), b(X)). bif(b(X), c(X)).", "step", "bs c(W).", "step 6")
    assert (arrivals(session)["c(2)"], arrivals(session)["c(1)"]) == (4, 5)
    assert "b(1)" not in believed(session)
    assert session.idle


def test_a_search_can_ask_for_a_negative_literal():
    assert "~p(a)" in believed(play("not(q(a)). bif(p(X), q(X)).", "bs not(p(W)).", "step 3"))


def test_a_search_reasons_by_cases_through_its_earlier_goals():
    assert "r" in believed(play("bif(not(p), q). bif(p, r). bif(q, r).", "bs r.", "step 5"))


def test_goals_with_different_answers_are_not_combined():
    session = play("bif(not(p(a)), p(b)).", "bs p(W).", "step 5")
    assert believed(session) == {"T -b-> p(a) \\/ p(b)"}


def test_a_search_ends_on_circular_rules():
    assert play("bif(p, q). bif(q, p).", "bs p.", "step 6").idle


def test_a_goal_never_meets_a_clause_that_comes_after_it_or_was_deleted():
    assert "q" not in believed(play("bif(p, q).", "bs q.", "step 2", "add p.", "step 3"))
    assert "q" not in believed(play("p. bif(p, q).", "bs q.", "step 2", "del p.", "step 3"))
    assert "q" in believed(play("bif(p, q).", "bs q.", "step", "add p.", "step 3"))


def test_a_search_asked_again_starts_afresh():
    assert "q" in believed(play("bif(p, q).", "bs q.", "step 3", "add p.", "bs q.", "step 3"))


def test_rationed_backward_inferences_wait_to_be_chosen():
    kb = parse("p(a). bif(p(X), q(X)). bif(r(X), q(X)).")
    reasoner = Reasoner(kb, questions=[read_literal("q(W)")], rationed=[Method.BACKWARD])
    useful, useless = reasoner.agenda.pending
    assert useful.text == "p(X) -b-> q(X); q(X) --> ?q(X)"
    assert list(map(str, reasoner.step([useful]).added)) == ["p(X) --> ?q(X)"]
    assert reasoner.step([list(reasoner.agenda.pending)[-1]]).added == [clause("q(a)")]
    assert list(reasoner.agenda.pending) == [useless]


def test_overlapping_questions_never_offer_two_inferences_with_one_text():
    questions = map(read_literal, ["q(X)", "q(a)"])
    reasoner = Reasoner(parse("bif(p, q(a)). bif(r, p)."), questions=questions, rationed=[Method.BACKWARD])
    reasoner.step()
    assert [each.text for each in reasoner.agenda.pending] == ["r -b-> p; p --> ?q(a)"]
