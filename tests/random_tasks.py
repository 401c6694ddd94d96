"""Small random knowledge bases and tasks that use every kind of rule."""

from engine_helpers import nested

from dt_alma.reasoner.inference import Method
from dt_alma.tasks.task import Task


def random_literal(rng, terms="abXY"):
    atom = f"{rng.choice('pqr')}({rng.choice(terms)})"
    return f"not({atom})" if rng.random() < 0.2 else atom


def random_sentence(rng, longest_if=1):
    """With one premise to an `if`, resolvents cannot grow, so any number of classical steps is safe."""
    rule = rng.choice(["if", "fif", "fif", None, None, None])
    if rule is None:
        return random_literal(rng, "aabbX") + "."
    count = rng.randint(1, longest_if if rule == "if" else 2)
    premises = [random_literal(rng) if rng.random() < 0.9 else "now(X)" for _ in range(count)]
    return f"{rule}({nested('and', premises)}, {random_literal(rng)})."


def random_task(rng):
    def quoted():
        return f"quote({random_literal(rng, 'ab')})"

    extras = [
        f"bif({random_literal(rng)}, {random_literal(rng)}).",
        f"fif({random_literal(rng)}, {rng.choice(['true', 'distrust'])}({quoted()})).",
        f"if({random_literal(rng)}, update({quoted()}, {quoted()})).",
        f"fif(and({random_literal(rng)}, {rng.choice(['pos_int', 'neg_int'])}({quoted()})), p(c)).",
        "fif(contradicting(P, N, T), reinstate(P, T)).",
    ]
    return Task(
        kb=" ".join([random_sentence(rng) for _ in range(7)] + rng.sample(extras, rng.randint(0, 3))),
        reward={"count": "a"},
        observations={rng.randint(1, 4): [random_sentence(rng)] for _ in range(rng.randint(0, 2))},
        search=[random_literal(rng) for _ in range(rng.randint(0, 1))],
        ration=rng.sample(list(Method), rng.randint(1, 3)),
    )
