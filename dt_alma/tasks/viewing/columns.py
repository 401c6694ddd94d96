"""The columns of a view. Each row is a token: a belief, an inference, the goal, or waiting.

Saved pointer models read these columns, so any change to them needs a new format version.
"""

from enum import IntEnum
from itertools import count

ARGUMENTS = 4
PREMISES = 3
LINKS = 4
"""How many arguments of a literal, body literals of a clause and premises of an inference are shown."""


class Role(IntEnum):
    PADDING = 0
    BELIEF = 1
    CANDIDATE = 2
    """A legal inference, shown by its conclusion."""
    GOAL = 3
    WAIT = 4


_columns = count()


def _one() -> int:
    return next(_columns)


def _several(width: int) -> slice:
    taken = [_one() for _ in range(width)]
    return slice(taken[0], taken[-1] + 1)


# What the token is doing there.
ROLE = _one()
BORN = _one()
"""The step at which it came into view."""
GAIN = _one()
"""The reward for making the inference."""
PREMISE_WORTH = _one()
USE = _several(7)
"""Rules from it to a reward; whether it is forward, backward, no news; its premises, facts and their size."""
DISTANCE, IS_KNOWN = USE.start, USE.start + 3
PREMISE_IDS = _several(LINKS)
ROLE_COLUMNS = PREMISE_IDS.stop

# Its clause. Identities and signatures mean nothing but by being equal, and 0 is none or a variable.
ID = _one()
WORTH = _one()
"""What a fact like its head would be worth."""
BODY_WORTH = _one()
HEAD_SIZE = _one()
SHAPE = _several(12)
"""Counts, such as of literals, variables and repetitions."""
IS_FACT, BODY_LENGTH = SHAPE.start, SHAPE.start + 3
HEAD = _several(1 + ARGUMENTS)
"""A signature: the predicate, and the outermost symbol of each argument."""
BODY = _several(PREMISES * (1 + ARGUMENTS))
ARGUMENT_WORTHS = _several(ARGUMENTS)
ARGUMENT_SIZES = _several(ARGUMENTS)
COPIES = _several(PREMISES * ARGUMENTS)
"""For each argument of the body, how many copies of it the head holds."""

# What the reasoner's look ahead makes of an option. See `planning.Outlook`.
OUTLOOK = _several(4)
PLANNED, RATE, PAYOFF, ROUTE_STEPS = range(OUTLOOK.start, OUTLOOK.stop)
BEGINS_PLAN = _one()
FORESIGHT = _several(3)
"""The same for all options: whether the look saw all, how far play has strayed, and the plan's steps."""

# Where it stands in a proof search. All 0 in the reasoner.
SEARCH = _several(28)
COLUMNS = SEARCH.stop

# The situation, which all tokens share.
STEP, STEPS_LEFT, AIMS_AT_BEST, RETURN_TO_GO, UNIT, EXPECTS_OBSERVATIONS, HAS_GOAL, STEPS_TO_GO = range(8)
"""The last is how many steps the goal is to be reached in, or 0 to leave that to the network."""
