"""Texts with slips in them, for testing that a reader refuses what it cannot read and never crashes."""

import re
from random import Random


def damaged(texts, extras, count, piece=r"\w+|\W"):
    """Copies of `texts` with one or two slips each: pieces lost or replaced, or a stray one added."""
    rng = Random(0)
    for _ in range(count):
        pieces = re.findall(piece, rng.choice(texts))
        for _ in range(rng.randint(1, 2)):
            place = rng.randrange(len(pieces))
            pieces[place : place + rng.randint(0, 3)] = rng.sample(extras + pieces, rng.randint(0, 1))
        yield "".join(pieces)
