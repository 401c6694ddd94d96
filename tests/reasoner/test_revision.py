from engine_helpers import believed, clause, distrusted, play

CLASH = "p. not(p). fif(p, q)."


def test_a_contradiction_is_recorded_with_the_facts_as_stored():
    assert believed(play("p(a). not(p(X)).", "step")) == {
        'contra_event("p(a)", "~p(X)", 1)',
        'contradicting("p(a)", "~p(X)", 1)',
        'distrusted("p(a)", 1)',
        'distrusted("~p(X)", 1)',
    }


def test_a_clause_can_enter_and_fall_in_one_step():
    assert distrusted(play(CLASH, "step")) == {"p", "~p", "q"}


def test_distrust_does_not_pass_through_a_deleted_clause():
    session = play("p. fif(p, q). fif(q, r).", "step 2", "del q.", "add distrust(quote(p)).", "step")
    assert distrusted(session) == {"p"}


def test_reinstating_brings_a_copy_one_step_later_and_derives_its_descendants_again():
    session = play(CLASH, "step", "add reinstate(quote(p), 1).", "step")
    assert 'handled("contradicting("p", "~p", 1)", 2)' in believed(session)
    assert not {"p", 'contradicting("p", "~p", 1)'} & (believed(session) | distrusted(session) - {"p"})
    session.advance()
    assert {"p", "q"} & believed(session) == {"p"}
    session.advance()
    assert {"p", "q"} <= believed(session) & distrusted(session)


def test_a_reinstated_clause_keeps_its_derivations():
    commands = ["step 2", "add reinstate(quote(q), 2).", "step 2", "add distrust(quote(p)).", "step"]
    assert 'distrusted("q", 5)' in believed(play("p. fif(p, q). not(q).", *commands))


def test_reinstating_both_sides_together_is_itself_a_contradiction():
    session = play(CLASH, "step", "add reinstate(quote(not(p)), 1). reinstate(quote(p), 1).", "step 2")
    assert 'contra_event("reinstate("p", 1)", "reinstate("~p", 1)", 2)' in believed(session)
    assert {"p", "~p", 'contradicting("p", "~p", 1)'} & believed(session) == {'contradicting("p", "~p", 1)'}


def test_distrust_takes_every_match_and_only_matches():
    kb = "p(a). p(b). p(X). not(p(c, c))."
    assert distrusted(play(kb + " distrust(quote(p(`X))).")) == {"p(a)", "p(b)"}
    assert distrusted(play(kb + " distrust(quote(p(Y))).")) == {"p(X)"}


def test_a_directive_acts_once():
    assert "p" in believed(play("p. distrust(quote(p)).", "add p. distrust(quote(p)).", "step 2"))


def test_an_update_fact_swaps_clauses_in_the_step_it_enters():
    kb = "at(hall). fif(at(hall), cold). fif(cold, update(quote(at(hall)), quote(at(den))))."
    session = play(kb, "step 2")
    assert {"at(hall)", "cold"} <= distrusted(session)
    assert "at(den)" in believed(session)


def test_an_update_fact_needs_its_clause_to_be_believed():
    assert "q" not in believed(play("update(quote(p), quote(q)).", "step"))


def test_true_adds_its_clauses_a_step_later_as_its_children():
    session = play("", "add true(quote(and(p(X), if(q, r)))).", "step")
    assert "p(X)" not in believed(session)
    session = play("true(quote(and(p(X), if(q, r)))).", "step")
    assert {"p(X)", "q --> r"} <= believed(session)
    session.reasoner.add([clause("distrust(quote(true(quote(and(p(X), if(q, r))))))")])
    session.advance()
    assert {"p(X)", "q --> r"} <= distrusted(session)


def test_a_change_is_the_net_effect_of_a_step():
    renewal = "update(quote(p), quote(p))."
    (move,) = play("", f"add p. {renewal}").advance()
    assert clause("p") in move.change.added
    assert move.change.removed == []
    session = play("p. if(and(p, q), r).", f"add {renewal} distrust(quote(p)).")
    (move,) = session.advance()
    assert move.change.removed == [clause("p")]
    session.reasoner.add([clause("q")])
    session.advance(3)
    assert "r" not in believed(session)
