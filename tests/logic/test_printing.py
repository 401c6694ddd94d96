import pickle
import unicodedata

import pytest
from damage import damaged
from engine_helpers import applied, clause, formulas_over, literals, nested, quickly
from hypothesis import assume, given
from hypothesis import strategies as st

from dt_alma.logic.clauses import Clause
from dt_alma.logic.names import text_of_name
from dt_alma.logic.parsing import parse
from dt_alma.logic.reading import read_clause
from dt_alma.logic.terms import compound
from dt_alma.support.errors import DtAlmaError, LimitError

inner_terms = st.sampled_from(["a", "X", "Y", "`X", "`Y", "f(`Z)", "quote(r(Y, `X, ``X))"])
quotations = applied("quote", formulas_over(applied("p", inner_terms), max_leaves=3))
any_literals = literals | applied("says", st.sampled_from(["X", "a"]), quotations)
conjunctions = st.lists(any_literals, min_size=1, max_size=3).map(lambda parts: nested("and", parts))
formulas = formulas_over(any_literals, max_leaves=5)
forward_rules = applied("fif", conjunctions, conjunctions | applied("fif", conjunctions, conjunctions))
sentences = formulas | applied("bif", formulas, formulas) | forward_rules


@quickly
@given(sentences)
def test_printing_then_reading_or_pickling_is_the_identity(sentence):
    for each in parse(sentence + "."):
        assert read_clause(str(each)) is each
        assert read_clause(each.text) is each
        assert pickle.loads(pickle.dumps(each)) is each


pieces = (
    st.sampled_from([*"'\\\n\u0303 ;>_X7~\"`,?", "not", "or", "quote", "T", "-->", "[]"]) | st.characters()
)


@quickly
@given(st.lists(pieces, max_size=4).map("".join))
def test_any_text_is_a_name_that_prints_and_reads_back(text):
    assume(text != "[]")  # It is the empty list, quoted or not, and so names no predicate.
    name = "'" + "".join(f"\\U{ord(each):08X}" for each in text) + "'"
    fact = clause(f"not({name}({name}, {name}(X)))")
    assert text_of_name(fact.body[0].args[0].name) == unicodedata.normalize("NFC", text)
    assert len(fact.variables) == 1
    assert clause(f"not({str(fact)[1:]})") is fact
    for each in (fact, clause(f"fif({name}, p(quote(or({name}, not({name}(a))))))")):
        assert read_clause(str(each)) is each is read_clause(each.text)


def test_a_leading_underscore_changes_neither_a_trajectorys_text_nor_its_order():
    assert clause("or(p('_x'), or(p(a), p(7)))").text == "p(7) or p(_x) or p(a)"


@pytest.mark.parametrize(
    ("sentence", "listed", "in_trajectories"),
    [
        ("if(and(q(A), p(A)), or(s, r))", "p(X) /\\ q(X) --> r \\/ s", "p(X) and q(X) --> r or s"),
        ("or(not(q), not(p))", "~p \\/ ~q", "not(p) or not(q)"),
        ("or(p(a, b), p(b))", "p(b) \\/ p(a, b)", "p(b) or p(a, b)"),
        ("distrusted(quote(not(p(a))), 3)", 'distrusted("~p(a)", 3)', 'distrusted("not(p(a))", 3)'),
    ],
)
def test_the_two_notations(sentence, listed, in_trajectories):
    assert (str(clause(sentence)), clause(sentence).text) == (listed, in_trajectories)


def test_almas_longer_arrow_and_numbered_variables_are_read():
    assert read_clause("l(X0) ---> l(f(X0))") is clause("if(l(X), l(f(X)))")


@pytest.mark.parametrize(
    "text", ["", "p -->", "not(X)", 'not("p")', "T -f-> p", "T", "?p -f-> q", "p --> (q)"]
)
def test_text_that_no_clause_prints_as_is_refused(text):
    with pytest.raises(DtAlmaError, match=r"<text>:1:\d+: "):
        read_clause(text)


def test_a_term_too_long_to_write_is_refused():
    doubled = compound("a")
    for _ in range(64):
        doubled = compound("f", (doubled, doubled))
    with pytest.raises(LimitError, match="1,000,000 symbols"):
        str(Clause.fact(doubled))


def test_damaged_clause_text_is_refused_or_reads_as_a_clause_that_prints_back():
    texts = [
        'p(X) /\\ ~q("r(`X, Y) --> s & t") -f-> u /\\ (v(Y) -f-> ~w(X, Y))',
        "p(X) and q(X) --> r(X) or ?not(s(X))",
        'T -b-> p("T -b-> q") \\/ r',
    ]
    extras = ["not", "and", "T", "F", "X", "`", "(", ")", "?", "~", '"', "[]", "-->", "-f->", "&", "not(X)"]
    read = 0
    for text in damaged(texts, extras, 4_000, piece=r"\w+|-[-fb]-?>|/\\|\\/|\S| "):
        try:
            found = read_clause(text)
        except DtAlmaError:
            continue
        assert read_clause(str(found)) is found is read_clause(found.text), text
        read += 1
    assert read > 100
