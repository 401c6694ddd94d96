from random import Random

import clingo
import pytest
from horn_programs import LISTS, NUMBERS, ask, chain, random_atom, random_program, values

from dt_alma.logic.clauses import Clause
from dt_alma.logic.terms import compound, negation, variable
from dt_alma.policies.loading import load_policy
from dt_alma.policies.policy import Portfolio, roll_out
from dt_alma.policies.ranked import Ranked, oldest
from dt_alma.policies.rankings import Smallest, shuffled
from dt_alma.proving.clause_set import ClauseSet
from dt_alma.proving.loading import problem_from_text
from dt_alma.proving.prover import prove, search_for_proof
from dt_alma.proving.settings import ProveSettings
from dt_alma.proving.tabling import TabledSearch


def clingos_answers(program, goal):
    names = ", ".join(dict.fromkeys(letter for letter in goal if letter.isupper()))
    control = clingo.Control(["--warn=none"])
    control.add("base", [], f"{program} answer({names}) :- {goal}.")
    control.ground([("base", [])])
    symbols = [atom.symbol for atom in control.symbolic_atoms]
    return {tuple(map(str, each.arguments)) for each in symbols if each.name == "answer"}


@pytest.mark.parametrize(
    ("policy", "programs"),
    [(load_policy("auto"), 60), (Ranked(shuffled, calculus="tabled"), 25), (load_policy("mix"), 10)],
)
def test_random_datalog_has_the_answers_that_clingo_finds(policy, programs):
    statuses = []
    for seed in range(programs):
        rng = Random(seed)
        ours, theirs = random_program(rng)
        for goal in (random_atom(rng, arguments) for arguments in (NUMBERS, [*"AB_", *NUMBERS], [*"AB"])):
            expected = clingos_answers(theirs, goal)
            one, every = ask(ours, goal, policy), ask(ours, goal, policy, all_answers=True)
            assert one.status == every.status == ("proved" if expected else "saturated"), (seed, goal)
            assert not expected or tuple(one.answer.values()) in expected, (seed, goal)
            assert (values(every), len(every.answers), every.complete) == (expected, len(expected), True)
            statuses.append(one.status)
    assert min(statuses.count("proved"), statuses.count("saturated")) > programs / 3


@pytest.mark.parametrize("with_functions", [False, True])
def test_constraints_negative_goals_and_open_facts_agree_with_the_given_clause_search(with_functions):
    rng, statuses = Random(0), []
    terms = [compound("a"), compound("b"), variable(0), variable(1), variable(2)]
    terms += [compound("f", (each,)) for each in terms[1:4] if with_functions]
    settings, forward = ProveSettings(budget=150, time_limit=1e6), load_policy("mix")

    def atom():
        name, arity = rng.choice([("p", 1), ("q", 1), ("r", 2), ("s", 2)])
        return compound(name, tuple(rng.choices(terms, k=arity)))

    for _ in range(200):
        shapes = [(0, 1)] * 3 + [(rng.randint(1, 2), 1) for _ in range(5)] + [(2, 0)] * rng.randint(0, 1)
        clauses = [Clause.of([atom() for _ in range(body)], [atom()] * head) for body, head in shapes]
        goal = Clause.fact(negation(atom()) if rng.random() < 0.4 else atom()).literal
        problem = ClauseSet.of("random", clauses, goal)
        assert problem.program
        ours, theirs = prove(problem, settings, load_policy("backward")), prove(problem, settings, forward)
        assert {ours.status, theirs.status} != {"proved", "saturated"}, (clauses, goal)
        assert with_functions or ours.status != "budget"
        statuses.append((ours.status, theirs.status))
    assert min(statuses.count((status, status)) for status in ("proved", "saturated")) > 30


@pytest.mark.parametrize("body", ["path(X, Z), edge(Z, Y)", "edge(X, Z), path(Z, Y)"])
@pytest.mark.parametrize(
    ("goal", "count"), [("n0, n1200", 1), ("n0, n0", 0), ("n0, Y", 1200), ("X, n1200", 1200)]
)
def test_a_chain_longer_than_the_recursion_limit_costs_a_few_inferences_a_link(body, goal, count):
    problem = problem_from_text(f"{chain(1200)} path(X, Y) :- edge(X, Y) ; {body}.", f"path({goal})")
    search = search_for_proof(
        problem if count < 2 else problem.for_every_answer(), load_policy("auto"), 6_000
    )
    assert search.ending == ("refuted" if count == 1 else "saturated")
    assert len(search.answers) + search.finished == count


@pytest.mark.parametrize(
    "rule", ["bif(and(t(X, Y), t(Y, Z)), t(X, Z)).", "if(and(t(X, Y), t(Y, Z)), t(X, Z))."]
)
def test_cycles_end_with_rules_of_any_kind(rule):
    knowledge = f"t(a, b). t(b, c). t(c, a). t(d, a). {rule}"
    assert ask(knowledge, "t(a, d)").status == "saturated"
    assert values(ask(knowledge, "t(d, X)", all_answers=True)) == {("a",), ("b",), ("c",)}


def test_a_transitive_rule_does_not_close_the_whole_chain():
    knowledge = f"{chain(200)} path(X, Y) :- edge(X, Y) ; path(X, Z), path(Z, Y)."
    assert ask(knowledge, "path(n0, n200)", budget=2_500).status == "proved"


def test_a_short_proof_is_found_behind_a_long_failure():
    rules = "far(Y) :- edge(Y, Z), far(Z). g :- far(n0). g :- edge(n0, X), edge(X, _)."
    assert ask(f"{chain(500)} {rules}", "g", budget=100).status == "proved"


def test_a_negative_goal_does_not_try_every_negative_fact():
    knowledge = "".join(f"not(flies(n{each})). " for each in range(200)) + "if(bird(X), flies(X))."
    assert ask(knowledge, "not(bird(n150))", budget=5).status == "proved"


def test_facts_that_the_goal_does_not_need_cost_nothing():
    rules = "boss(n7). top(X) :- edge(Y, X), edge(Z, Y), boss(Z)."
    costs = {ask(f"{chain(length)} {rules}", "top(X)").inferences for length in (10, 500)}
    assert costs == {4}


@pytest.mark.parametrize(
    ("goal", "answers"),
    [
        ("append(X, Y, [a, 'B'])", {("[]", "[a, 'B']"), ("[a]", "['B']"), ("[a, 'B']", "[]")}),
        ("append([a], T, L)", {("_G1", "[a|_G1]")}),
        ("append([a], [b], [b, a])", set()),
        ("reverse([1, 2.50, c], R)", {("[c, 2.50, 1]",)}),
        ("member(X, [a, b, a])", {("a",), ("b",)}),
        ("fib(s(s(s(s(s(z))))), F)", {("s(s(s(s(s(z)))))",)}),
    ],
)
def test_prolog_programs_are_run(goal, answers):
    outcome = ask(LISTS, goal, all_answers=True, budget=300)
    assert (values(outcome), outcome.complete) == (answers, True)


def test_an_endless_list_of_answers_is_not_called_complete():
    outcome = ask(LISTS, "member(a, L)", all_answers=True, budget=60)
    assert (outcome.status, outcome.complete, outcome.inferences) == ("proved", False, 60)
    assert {("[a|_G1]",), ("[_G1, a|_G2]",)} < values(outcome)


def test_an_answer_that_is_an_instance_of_another_is_left_out():
    assert values(ask("p(a, b). p(a, _). p(c, d).", "p(X, Y)", all_answers=True)) == {
        ("a", "_G1"),
        ("c", "d"),
    }


def test_subgoals_that_never_end_hide_neither_a_proof_nor_saturation():
    endless = "q(X) :- q(f(X)). q(X) :- r(X), s(X), t(X). r(a). s(a). t(a)."
    assert ask(endless, "q(a)", policy=load_policy("backward"), budget=200).status == "proved"
    assert ask(endless, "q(b)", budget=200).status == "saturated"
    broken = endless + " not(and(r(X), s(X)))."
    assert ask(broken, "q(b)", policy=load_policy("backward"), budget=200).status == "proved"


def test_a_tabled_search_that_is_lost_takes_little_from_the_others():
    detachment = "t(Y) :- t(i(X, Y)), t(X). t(i(X, i(Y, X))). t(i(i(X, i(Y, Z)), i(i(X, Y), i(X, Z))))."
    goal, without_tables = "t(i(i(a, i(a, b)), i(a, b)))", Portfolio(load_policy("auto").shares)
    alone, beside = ask(detachment, goal, without_tables), ask(detachment, goal)
    assert alone.status == beside.status == "proved"
    assert beside.inferences < 1.25 * alone.inferences + 20


@pytest.mark.parametrize("policy", ["auto", "mix"])
@pytest.mark.parametrize(
    ("knowledge", "goal", "szs", "answer"),
    [
        ("big(X) :- X > 9.", "big(10)", "Theorem", {}),
        ("big(X) :- X > 9.", "big(9.0)", "CounterSatisfiable", None),
        ("big(X) :- X > 9.", "big(many)", "CounterSatisfiable", None),
        ("big(X) :- X > 9.", "big(X)", "GaveUp", None),
        ("big(X) :- X > 9. n(1). n(2). n(0xA). q(X) :- big(X), n(X).", "q(N)", "Theorem", {"N": "0xA"}),
        ("big(X) :- X > 9. n(1). n(2). n(3). q(X) :- big(X), n(X).", "q(N)", "CounterSatisfiable", None),
        ("v(1.50). v(1e5). w(1.5). same(X) :- X =:= Y, v(X), w(Y).", "same(X)", "Theorem", {"X": "1.50"}),
        ("v(f(1)). v(a). flat(X) :- X \\= f(_), v(X).", "flat(X)", "Theorem", {"X": "a"}),
        ("v(f(1)). flat(X) :- X \\= f(_), v(X).", "flat(X)", "CounterSatisfiable", None),
        ("flat(X) :- X \\= f(_).", "flat(f(Y))", "CounterSatisfiable", None),
        ("other(X) :- dif(X, f(a)).", "other(f(Y))", "GaveUp", None),
        ("any(_). other :- any(X), X \\= a.", "other", "GaveUp", None),
        ("or(p(1), p(2)). small :- p(X), X < 3.", "small", "Theorem", {}),
        ("or(p(1), p(5)). small :- p(X), X < 3.", "small", "CounterSatisfiable", None),
        ("'<'(b, a). if('<'(X, Y), less(X)).", "less(X)", "Theorem", {"X": "b"}),
        ("not(wet). if(rain, wet).", "not(rain)", "Theorem", {}),
        ("not(wet(sand)). if(rain(X), wet(X)).", "not(rain(Where))", "Theorem", {"Where": "sand"}),
        ("not(wet). if(rain, wet).", "rain", "CounterSatisfiable", None),
        ("not(wet). rain. if(rain, wet).", "pigs(X)", "Theorem", {"X": "_G1"}),
        ("or(p(a), p(b)).", "p(X)", "Theorem", None),
        ("or(q, r). if(q, p(a)). if(r, p(X)).", "p(X)", "Theorem", {"X": "a"}),
    ],
)
def test_statuses_and_answers(policy, knowledge, goal, szs, answer):
    one, every = (ask(knowledge, goal, load_policy(policy), all_answers=each) for each in (False, True))
    assert (one.szs, one.answer) == (every.szs, every.answer) == (szs, answer)
    assert every.complete == (szs != "GaveUp")


def test_a_policy_pays_once_for_each_conclusion_that_it_reads_or_makes():
    problem = problem_from_text(f"{chain(5)} out(X) :- edge(X, _).", "out(X)")
    blind, looking = (
        search_for_proof(problem, Ranked(ranking, calculus="tabled", looks=looks), None)
        for ranking, looks in ((oldest, False), (Smallest(), True))
    )
    assert [(each.finished, len(each.moves), each.cost) for each in (blind, looking)] == [
        (True, 2, 2),
        (True, 2, 6),
    ]


def test_a_copy_goes_its_own_way_through_many_partners():
    problem = problem_from_text(f"{chain(40)} out(X) :- edge(X, _).", "out(X)").for_every_answer()
    search = TabledSearch(problem)
    search.step(search.options[0])
    before, twin = (search.state, search.legal), search.copy()
    roll_out(load_policy("uniform"), [twin])
    assert (search.state, search.legal) == before
    roll_out(load_policy("uniform"), [search])
    assert len(search.answers) == 40 and set(search.state) == set(twin.state)
