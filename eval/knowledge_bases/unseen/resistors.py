"""A boxed network sells at the price that the order list gives for its resistance."""

from fractions import Fraction

PRICES = {1: 1, 2: 1, 4: 2, 6: 1, 13: 5, 14: 9, 20: 14}


def resistance(network):
    """Each series joint adds one resistor to the rest, and each parallel joint has two equal halves."""
    total, share = Fraction(0), Fraction(1)
    while network.name != "ohms":
        if network.name == "parallel":
            share /= 2
        else:
            total += share * int(network.args[0].args[0].name)
        network = network.args[1]
    return total + share * int(network.args[0].name)


def score(clause):
    if clause.is_fact and clause.literal.name == "boxed":
        return PRICES.get(resistance(clause.literal.args[0]), 0)
    return 0
