from random import Random

import pytest
from engine_helpers import clause

from dt_alma.logic.indexing import AtomIndex
from dt_alma.logic.unification import unify


def random_term(rng, depth):
    if depth == 0 or rng.random() < 0.5:
        return rng.choice(["a", "b", "c", "X", "Y"])
    return f"{rng.choice('fg')}({', '.join(random_term(rng, depth - 1) for _ in range(rng.randint(1, 2)))})"


def random_fact(rng):
    return clause(f"p({', '.join(random_term(rng, 3) for _ in range(3))})")


@pytest.mark.parametrize("seed", range(5))
def test_the_index_never_loses_a_unifiable_atom_and_keeps_their_order(seed):
    rng, index, filed = Random(seed), AtomIndex(), {}
    for number in range(300):
        filed[number] = random_fact(rng).head[0]
        index.add(True, filed[number], number)
        if rng.random() < 0.3:
            gone = rng.choice(list(filed))
            assert index.discard(True, filed.pop(gone), gone)
        if rng.random() < 0.02:
            index = index.copy()
        query = random_fact(rng).apart[1][0]
        found = list(index.candidates(True, query))
        assert found == sorted(set(found) & set(filed))
        assert {each for each, atom in filed.items() if unify(atom, query) is not None} <= set(found)
        assert not list(index.candidates(False, query))


def filled(atoms):
    index = AtomIndex()
    for text in atoms:
        index.add(True, clause(text).head[0], text)
    return lambda query: list(index.candidates(True, clause(query).head[0]))


def test_a_join_on_two_arguments_meets_only_its_results():
    candidates = filled(f"cell({x}, {y}, empty)" for x in range(30) for y in range(30))
    assert candidates("cell(3, 4, What)") == ["cell(3, 4, empty)"]


def test_atoms_open_at_different_places_do_not_hide_each_other():
    candidates = filled(text for n in range(100) for text in (f"edge({n}, X)", f"edge(X, {n})"))
    assert candidates("edge(3, 4)") == ["edge(3, X)", "edge(X, 4)"]


def test_symbols_below_the_arguments_narrow_the_search():
    candidates = filled(f"holds(at({n}, X))" for n in range(100))
    assert candidates("holds(at(7, Y))") == ["holds(at(7, X))"]
