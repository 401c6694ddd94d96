"""Horn programs, fixed and random, and a short way to ask them."""

from dt_alma.proving.loading import problem_from_text
from dt_alma.proving.prover import prove
from dt_alma.proving.settings import ProveSettings

ARITIES = {"p": 1, "q": 2, "r": 2, "s": 3}
NUMBERS = ["-2", "0", "9", "10"]
IN_CLINGO = {"<": "<", ">=": ">=", "=<": "<=", "=\\=": "!=", "==": "=", "\\=": "!="}
LISTS = """
append([], L, L).  append([H|T], L, [H|R]) :- append(T, L, R).
reverse([], []).  reverse([H|T], R) :- reverse(T, S), append(S, [H], R).
member(X, [X|_]).  member(X, [_|T]) :- member(X, T).
plus(z, Y, Y).  plus(s(X), Y, s(Z)) :- plus(X, Y, Z).
fib(z, z).  fib(s(z), s(z)).  fib(s(s(N)), F) :- fib(s(N), A), fib(N, B), plus(A, B, F).
"""


def ask(knowledge, goal, policy=None, **settings):
    return prove(problem_from_text(knowledge, goal), ProveSettings(time_limit=1e6, **settings), policy)


def values(outcome):
    return {tuple(answer.values()) for answer in outcome.answers}


def chain(length):
    return " ".join(f"edge(n{node}, n{node + 1})." for node in range(length))


def random_atom(rng, arguments):
    name = rng.choice(list(ARITIES))
    return f"{name}({', '.join(rng.choices(arguments, k=ARITIES[name]))})"


def random_program(rng):
    """As Prolog writes it, and as clingo does."""
    facts = " ".join(random_atom(rng, NUMBERS) + "." for _ in range(14))
    ours, theirs = [facts], [facts]
    for _ in range(6):
        head, body = random_atom(rng, [*"XXYY", rng.choice(NUMBERS)]), ""
        while not {"X", "Y"} <= set(body):
            atoms = [random_atom(rng, [*"XXYYZ_", rng.choice(NUMBERS)]) for _ in range(rng.randint(1, 3))]
            body = ", ".join(atoms)
        left, right = rng.sample(["X", "Y", rng.choice(NUMBERS)], 2)
        operators = rng.choices(list(IN_CLINGO), k=rng.random() < 0.4)
        ours.append(f"{head} :- {''.join(f'{left} {each} {right}, ' for each in operators)}{body}.")
        theirs.append(
            f"{head} :- {''.join(f'{left} {IN_CLINGO[each]} {right}, ' for each in operators)}{body}."
        )
    return "\n".join(ours), "\n".join(theirs)
