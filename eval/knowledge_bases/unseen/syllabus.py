"""Credits for courses, theses and honours. Foundations carry none."""

ELECTIVES = dict.fromkeys(("pottery", "rowing", "astronomy", "rhetoric", "botany", "drawing"), 2)
ADVANCED = {"epigraphy": 3, "numerics": 5, "statistics": 6, "quantum": 7, "learning": 9, "philology": 20}
COURSES = ELECTIVES | ADVANCED | {"probability": 1, "mechanics": 1, "algorithms": 1}
THESES = {"climate": 10, "vision": 16, "optics": 30}
HONOURS = 12


def score(clause):
    if not clause.is_fact:
        return 0
    fact = clause.literal
    if fact.name == "passed":
        return COURSES.get(fact.args[0].name, 0)
    if fact.name == "thesis":
        return THESES.get(fact.args[0].name, 0)
    return HONOURS if fact.name == "honours" else 0
