def score(clause):
    """The square of the number of different chords in a piece, less three for each chord that it repeats."""
    if not clause.is_fact or clause.variables or clause.literal.name != "piece":
        return 0
    chords, rest = [], clause.literal.args[1]
    while rest.args:
        chord, rest = rest.args
        chords.append(chord.name)
    different = len(set(chords))
    return different**2 - 3 * (len(chords) - different)
