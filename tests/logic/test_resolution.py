import pickle
import subprocess
import sys
from itertools import product

import pytest
from engine_helpers import applied, clause, nested, quickly, term, terms
from hypothesis import given
from hypothesis import strategies as st

from dt_alma.logic.reading import read_clause
from dt_alma.logic.resolution import resolve
from dt_alma.logic.terms import compound, rename, substitute
from dt_alma.logic.unification import match, unify


def both(left, right):
    """Two terms that share their variables."""
    return term(f"pair({left}, {right})").args


def resolvents(positive, negative):
    places = product(range(len(positive.head)), range(len(negative.body)))
    return [found for head, body in places if (found := resolve(positive, head, negative, body))]


def test_the_occurs_check_leaves_no_resolvent():
    assert resolvents(clause("p(X, X)"), clause("not(p(Y, f(Y)))")) == []


def test_premises_are_renamed_apart():
    assert resolve(clause("p(X)"), 0, clause("not(p(f(X)))"), 0).is_empty
    rule = clause("if(l(X), l(f(X)))")
    assert resolvents(rule, rule) == [clause("if(l(X), l(f(f(X))))")]


def test_a_unifier_is_applied_in_full():
    left, right = both("p(a, X, f(g(Y)))", "p(Z, f(Z), f(U))")
    assert list(map(repr, substitute([left, right], unify(left, right)))) == ["p(a, f(a), f(g(Y)))"] * 2


def test_only_one_pair_of_literals_is_cancelled():
    found = resolvents(clause("or(p, q)"), clause("or(not(p), not(q))"))
    assert set(found) == {clause("if(p, p)"), clause("if(q, q)")}


def test_atoms_without_arguments_resolve():
    assert str(resolve(clause("rain"), 0, clause("if(rain, wet)"), 0)) == "wet"


@pytest.mark.parametrize(
    ("left", "right", "unifies"),
    [
        ("quote(p(X))", "quote(p(Y))", True),
        ("quote(p(X))", "quote(p(a))", False),
        ("quote(p(X, X))", "quote(p(X, Y))", False),
        ("quote(p(`X))", "quote(p(a))", True),
        ("quote(p(`X))", "quote(p(Y))", False),
        ("quote(p(`X))", "quote(p(quote(q(Y))))", True),
        ("quote(p(`X))", "quote(not(p(a)))", False),
        ("X", "quote(p(Y))", True),
    ],
)
def test_a_local_variable_matches_only_a_local_variable(left, right, unifies):
    assert (unify(*both(left, right)) is not None) == unifies


@quickly
@given(terms, terms)
def test_a_unifier_is_found_whenever_there_is_one_and_is_most_general(left, right):
    pair = compound("pair", both(left, right))
    bindings = unify(*pair.args)
    if bindings is not None:
        assert len(set(substitute(pair.args, bindings))) == 1
    for values in product(map(term, ["a", "b", "f(a)", "g(a, a)"]), repeat=len(pair.variables)):
        one, other = rename(pair.args, dict(zip(pair.variables, values, strict=True)))
        if one is other:
            assert bindings is not None
            assert match([(substitute(pair.args, bindings)[0], one)]) is not None


def test_shared_subterms_do_not_make_unification_exponential():
    count = 200
    left = f"p({', '.join(f'X{n + 1}' for n in range(count))})"
    right = f"p({', '.join(f'f(X{n}, X{n})' for n in range(count))})"
    assert len(unify(*both(left, right))) == count


simple_terms = st.sampled_from(["a", "X", "Y", "f(X)", "f(a)"])
simple_atoms = applied("p", simple_terms) | applied("q", simple_terms, simple_terms)
simple_literals = st.lists(simple_atoms | applied("not", simple_atoms), max_size=2)


def holds(checked, world):
    """Whether a clause is true in a model of two things."""

    def value(each, assignment):
        if each in assignment:
            return assignment[each]
        return world[(each.name, *(value(arg, assignment) for arg in each.args))]

    assignments = (
        dict(zip(checked.variables, values, strict=True))
        for values in product([False, True], repeat=len(checked.variables))
    )
    return all(any(value(atom, each) == sign for sign, atom, _ in checked.literals) for each in assignments)


SYMBOLS = [
    (name, *args)
    for name, arity in {"a": 0, "f": 1, "p": 1, "q": 2}.items()
    for args in product([False, True], repeat=arity)
]
WORLDS = [dict(zip(SYMBOLS, values, strict=True)) for values in product([False, True], repeat=len(SYMBOLS))]


@quickly
@given(simple_terms, simple_terms, simple_literals, simple_literals)
def test_every_resolvent_is_entailed_by_its_parents(one, other, more, others):
    parents = clause(nested("or", [f"p({one})", *more])), clause(nested("or", [f"not(p({other}))", *others]))
    models = [world for world in WORLDS if all(holds(parent, world) for parent in parents)]
    for resolvent in resolvents(*parents):
        assert all(holds(resolvent, world) for world in models)


def test_a_rule_resolved_with_itself_passes_the_recursion_limit():
    rule = clause("if(l(X), l(f(X)))")
    for _ in range(11):
        rule = resolve(rule, 0, rule, 0)
    assert str(rule) == "l(X) --> l(" + "f(" * 2048 + "X" + ")" * 2049
    assert read_clause(str(rule)) is rule


def test_terms_ten_thousand_deep_parse_unify_print_and_cross_processes():
    def deep(inner):
        return "l(" + "f(" * 10_000 + inner + ")" * 10_001

    fact = resolve(clause(deep("a")), 0, clause(f"if({deep('X')}, says(quote({deep('`X')})))"), 0)
    assert str(fact) == f'says("{deep("a")}")'
    echo = "import pickle, sys; sys.stdout.buffer.write(pickle.dumps(pickle.load(sys.stdin.buffer)))"
    child = subprocess.run([sys.executable, "-c", echo], input=pickle.dumps(fact), capture_output=True)
    assert pickle.loads(child.stdout) is fact
