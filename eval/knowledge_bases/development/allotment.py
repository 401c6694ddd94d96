PRICES = {
    "sown": {"marrow": 4, "bean": 1, "maize": 1, "compost": -2},
    "picked": {"bean": 5, "maize": 3},
    "second_crop": {"bean": 5, "maize": 3},
    "preserved": {"bean": 2, "maize": 4},
}


def score(clause):
    if not clause.is_fact or clause.literal.name not in PRICES:
        return 0
    return PRICES[clause.literal.name][clause.literal.args[1].name]
