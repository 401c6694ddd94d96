"""Goals on which direction alone is not enough: most ways back from them are dead ends."""

from collections.abc import Sequence
from itertools import product

from dt_alma.tasks.builtin.assorted.draft import Draft, atom

SHALLOWEST, DEEPEST = 2, 15
_VARIABLES = ("X", "Y", "Z")


def add_goal(draft: Draft, depth: int | None = None) -> str:
    """Add Horn sentences, and return a literal that follows by about `depth` rules, one on top of another."""
    kinds = (_planted, _layers, _tangle, _classes, _routes, _kinship, _terms, _sums)
    return kinds[draft.weighted(5, 6, 2, 2, 5, 5, 2, 1)](
        draft, depth or draft.rng.randint(SHALLOWEST, DEEPEST)
    )


def _planted(draft: Draft, depth: int) -> str:
    """One proof, with rival rules at each of its steps."""
    plot = _Plot(draft, depth)
    values = draft.rng.sample(plot.values, draft.weighted(2, 5, 3))
    name = plot.relation(values, depth, holds=True, rivals=plot.rivals)
    if values and draft.chance(0.25):
        values[-1] = "X"
    return plot.literal(name, values)


class _Plot:
    """Relations made to hold of given values, or to fail for them at the far end of a chain of rules."""

    def __init__(self, draft: Draft, depth: int) -> None:
        self.draft, self.rng = draft, draft.rng
        self.values = [draft.name("c") for _ in range(self.rng.randint(5, 16))]
        self.rivals = self.rng.uniform(0.8, min(6, 1 + 14 / depth))
        """For each subgoal of the proof, on average."""
        self._longest_rival = self.rng.randint(1, max(2, min(5, 16 // depth)))
        self._joining = self.rng.choice((0, 0.2, 0.5))
        self._emptiness = self.rng.choice((0, 0.3, 0.7))
        """The share of failures that need no look at the arguments."""
        self._mode = draft.name("r") if draft.chance(0.2) else None
        self._failing: dict[tuple[str, ...], list[str]] = {}

    def literal(self, name: str, args: Sequence[str]) -> str:
        """In some knowledge bases a relation is a constant, as in RDF."""
        return atom(self._mode, [*args, name]) if self._mode else atom(name, args)

    def relation(self, values: Sequence[str], depth: int, *, holds: bool, rivals: float = 0.3) -> str:
        failing = self._failing.setdefault(tuple(values), [])
        if failing and not holds and self.draft.chance(0.25):
            return self.rng.choice(failing)
        name = self.draft.name("p")
        if not holds:
            failing.append(name)
        if not depth:
            self._state(name, values, holds)
            return name
        self._rule(name, values, depth, holds, rivals)
        for _ in range(int(self.rng.uniform(0, 2 * rivals) + self.rng.random())):
            is_detour = holds and depth < 4 and self.draft.chance(0.12)
            length = depth + self.rng.randint(1, 4) if is_detour else self.rng.randint(1, self._longest_rival)
            self._rule(name, values, length, is_detour, 0.15)
        return name

    def _state(self, name: str, values: Sequence[str], holds: bool) -> None:
        if not holds and self.draft.chance(self._emptiness):
            return
        rows = [
            self.rng.choices(self.values, k=len(values)) for _ in range(self.rng.randint(int(not holds), 2))
        ]
        for row in [each for each in rows if each != list(values)] + [list(values)] * holds:
            self.draft.add(self.literal(name, row))

    def _rule(self, name: str, values: Sequence[str], depth: int, holds: bool, rivals: float) -> None:
        """One premise carries on the chain. Beside it may stand a table that leads to it, and a check."""
        draft, rng, head = self.draft, self.rng, _VARIABLES[: len(values)]
        passed, body = rng.sample(list(zip(head, values, strict=True)), len(values)), []
        check_fails = not holds and depth < 3 and draft.chance(0.25)
        if passed and draft.chance(self._joining * (1 if holds else 0.4)):
            variable, value = passed.pop()
            table, reached = draft.name("p"), rng.sample(self.values, rng.randint(1, 5))
            order = rng.choice((1, -1))
            for row in [(value, each) for each in reached] + [rng.sample(self.values, 2)]:
                draft.add(self.literal(table, row[::order]))
            body.append(self.literal(table, (variable, "W")[::order]))
            passed.append(("W", reached[0]))
        elif len(passed) == 2 and draft.chance(0.2):
            body.append(self._premise([passed.pop()], rng.randint(0, min(2, depth - 1)), True))
        if check_fails or draft.chance(0.25):
            length = min(depth - 1, draft.weighted(5, 2, 1))
            body.append(self._premise(passed[: rng.randint(1, 2)], length, not check_fails))
        body.append(self._premise(passed, depth - 1, holds or check_fails, rivals))
        draft.add(self.literal(name, head), *rng.sample(body, len(body)))

    def _premise(self, passed: list[tuple[str, str]], depth: int, holds: bool, rivals: float = 0.3) -> str:
        name = self.relation([value for _, value in passed], depth, holds=holds, rivals=rivals)
        return self.literal(name, [variable for variable, _ in passed])


def _layers(draft: Draft, depth: int) -> str:
    """Properties defined at random from those of the layer below. Nothing marks the rules that succeed."""
    rng, values = draft.rng, [draft.name("c") for _ in range(draft.rng.randint(3, 9))]
    width, joining = rng.randint(2, 3 + 12 // depth), rng.choice((0, 0, 0.15, 0.4))
    holders = {draft.name("p"): set(rng.sample(values, rng.randint(1, 3))) for _ in range(width + 3)}
    tables = {
        draft.name("r"): [rng.choices(values, k=2) for _ in range(size * len(values))] for size in (1, 2)
    }
    for name, members in holders.items():
        for value in sorted(members):
            draft.add(atom(name, [value]))
    for name, rows in tables.items() if joining else ():
        for row in rows:
            draft.add(atom(name, row))
    layer = list(holders)
    for _ in range(depth):
        below, earlier, layer = layer, list(holders), [draft.name("p") for _ in range(width)]
        for name in layer:
            holders[name] = set()
            for _ in range(rng.randint(2, 4)):
                first = rng.choice(below)
                body, members = [f"{first}(X)"], holders[first]
                if draft.chance(joining):
                    table = rng.choice(list(tables))
                    body = [f"{table}(X, Y)", f"{first}(Y)"]
                    members = {source for source, target in tables[table] if target in members}
                # The more a rule would let through, the likelier a further premise, lest all hold of all.
                for other in rng.sample(earlier, 2):
                    if members and draft.chance(0.1 + 1.5 * len(members) / len(values)):
                        body, members = [*body, f"{other}(X)"], members & holders[other]
                draft.add(f"{name}(X)", *dict.fromkeys(body))
                holders[name] |= members
    name = next(each for each in reversed(holders) if holders[each])
    return atom(name, [rng.choice(sorted(holders[name])) if draft.chance(0.9) else "X"])


def _tangle(draft: Draft, depth: int) -> str:
    """Rules at random among a few atoms, with cycles. They are propositions, or have one argument."""
    rng, values = draft.rng, [draft.name("c") for _ in range(draft.weighted(5, 0, 2, 2, 1))]
    has, takes = draft.name("r"), [draft.name("r") for _ in range(3)]
    shape = "{}(X)" if values else rng.choice(("{}", has + "({})"))
    as_table = shape.startswith(has) and draft.chance(0.6)
    for length, table in enumerate(takes if as_table else (), 1):
        needs = _VARIABLES[:length]
        draft.add(f"{has}(W)", atom(table, ["W", *needs]), *map(shape.format, needs))

    def add_rule(head: str, *body: str) -> None:
        if as_table:
            draft.add(atom(takes[len(body) - 1], [each[len(has) + 1 : -1] for each in (head, *body)]))
        else:
            draft.add(head, *body)

    chain = [shape.format(draft.name("p")) for _ in range(depth + 1)]
    given, false = ([shape.format(draft.name("p")) for _ in range(rng.randint(2, most))] for most in (4, 10))
    for fact in (chain[0], *given, *false):
        subjects = [each for each in values[1:] if draft.chance(0.4)]
        for value in subjects + (values[:1] or ["X"]) * (fact not in false):
            draft.add(fact.replace("X", value))
    for level in range(1, depth + 1):
        others = rng.sample(given + chain[: min(2, level - 1)], draft.weighted(3, 2, 1))
        add_rule(chain[level], chain[level - 1], *others)
    everything = chain + given + false
    for _ in range(rng.randint(depth + 4, 3 * depth + 16)):
        head = rng.choice(chain[1:] + false)
        # A premise that is false, or no shallower than the head, keeps the goal as deep as it was.
        brake = rng.choice(false + chain[max(0, chain.index(head) - 2) :] if head in chain else false)
        if head not in (body := dict.fromkeys([brake, *rng.sample(everything, draft.weighted(3, 3, 2))])):
            add_rule(head, *rng.sample(list(body), len(body)))
    return chain[-1].replace("X", values[0] if values else "")


def _classes(draft: Draft, depth: int) -> str:
    """A hierarchy, as rules or as a table. The goal asks for a member of its root, or for one's relative."""
    rng, style = draft.rng, draft.weighted(3, 1, 2)
    member, below, related, wanted = (draft.name("r") for _ in range(4))
    classes = [draft.name("p") for _ in range(depth + rng.randint(6, 30))]

    def is_in(thing: str, kind: str) -> str:
        return atom(member, [thing, kind]) if style else atom(kind, [thing])

    for place, kind in enumerate(classes[1:], 1):
        parents = [place - 1] if place < depth else rng.choices(range(place), k=1 + draft.chance(0.15))
        for parent in parents:
            if style == 2:
                draft.add(atom(below, [kind, classes[parent]]))
            else:
                draft.add(is_in("X", classes[parent]), is_in("X", kind))
    if style == 2:
        draft.add(is_in("X", "Z"), is_in("X", "Y"), atom(below, ["Y", "Z"]))
    thing, owner, *others = (draft.name("c") for _ in range(rng.randint(6, 14)))
    draft.add(is_in(thing, classes[depth - 1]))
    for other in others[3:]:
        for kind in rng.sample(classes[depth:], rng.randint(1, 3)):
            draft.add(is_in(other, kind))
    if draft.chance(0.5):
        return is_in(thing, classes[0])
    for other in (thing, *others[: rng.randint(1, 4)]):
        draft.add(atom(related, [owner, other]))
    draft.add(f"{wanted}(X)", atom(related, ["X", "Y"]), is_in("Y", classes[0]))
    return atom(wanted, [rng.choice((owner, owner, "X"))])


def _routes(draft: Draft, depth: int) -> str:
    """Recursion over a graph with side roads, cycles, several kinds of edge and perhaps closed nodes."""
    rng, path, is_open = draft.rng, draft.name("r"), draft.name("r")
    kinds = [draft.name("r") for _ in range(1 + draft.weighted(4, 2, 1))]
    nodes = [draft.name("c") for _ in range(depth + rng.randint(5, 12 + 2 * depth))]
    levels, edges = list(range(depth + 1)), [(place, place + 1) for place in range(depth)]
    for place in range(depth + 1, len(nodes)):
        other = rng.randrange(place) if draft.chance(0.6) else place - 1
        levels.append(levels[other])
        edges.append(rng.choice([(other, place), (place, other)]))
    for _ in range(rng.randint(0, len(nodes))):
        source, target = rng.sample(range(len(nodes)), 2)
        if levels[target] <= levels[source] + 1:
            edges.append((source, target))
    is_two_way, labels = draft.chance(0.2), [draft.name("c") for _ in range(4)] * draft.chance(0.25)
    for number, (source, target) in enumerate(edges):
        ends = [nodes[source], nodes[target]][:: rng.choice((1, -1)) if is_two_way else 1]
        label = [rng.choice(labels[: 3 if number < depth else 4])] if labels else []
        draft.add(atom(rng.choice(kinds), ends + label))
    guard = [f"{is_open}(Y)"] * draft.chance(0.25)
    for place, node in enumerate(nodes if guard else ()):
        if place <= depth or draft.chance(0.5):
            draft.add(atom(is_open, [node]))
    for allowed in labels[:3]:
        draft.add(atom(is_open, [allowed]))
    if is_two_way or labels or draft.chance(0.25):
        link = draft.name("r")
        for kind, pair in product(kinds, (["X", "Y"], ["Y", "X"])[: 1 + is_two_way]):
            body = [atom(kind, [*pair, "Z"]), f"{is_open}(Z)"] if labels else [atom(kind, pair)]
            draft.add(f"{link}(X, Y)", *body)
        kinds = [link]
    start, end, style = nodes[0], nodes[depth], draft.weighted(4, 3, 1, 3, 2)
    for kind in kinds:
        edge = f"{kind}(X, Y)"
        head, *body = [
            (f"{path}(X, Z)", edge, f"{path}(Y, Z)"),
            (f"{path}(Z, Y)", f"{path}(Z, X)", edge),
            (f"{path}(X, Z)", f"{path}(X, Y)", f"{path}(Y, Z)"),
            (f"{path}(Y)", f"{path}(X)", edge),
            (f"{path}(Y, via(X, Z))", f"{path}(X, Z)", edge),
        ][style]
        draft.add(head, *body, *guard)
        if style < 3:
            draft.add(f"{path}(X, Y)", edge)
    if style >= 3:
        draft.add(atom(path, [start, "nil"][: style - 2]))
        return atom(path, [end, "X"][: style - 2])
    if draft.chance(0.7):
        return atom(path, [start, end])
    draft.add(atom(marked := draft.name("r"), [end]))
    draft.add(f"{(wanted := draft.name('r'))}(X)", f"{path}(X, Y)", f"{marked}(Y)")
    return atom(wanted, [start])


def _kinship(draft: Draft, depth: int) -> str:
    """Relations that compose, invert and filter a few shared tables, some recursively."""
    kin = _Kin(draft)
    start, end, wanted = draft.name("c"), draft.name("c"), kin.relations[-1]
    kin.known += start, end
    kin.plant(wanted, start, end, depth)
    true = len(draft.sentences)
    for _ in range(draft.rng.randint(3, 9)):
        pair = [draft.rng.choice((start, end, *kin.known[-6:], draft.rng.choice(kin.known))), draft.name("c")]
        relation, (first, second) = draft.rng.choice(kin.relations), draft.rng.sample(pair, 2)
        kin.plant(relation, first, second, draft.rng.randint(0, 3))
    draft.sentences[true:] = [each for each in draft.sentences[true:] if draft.chance(0.85)]
    return kin.literal(wanted, start, end if draft.chance(0.9) else "X")


class _Kin:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.rng = draft, draft.rng
        self.relations = [draft.name("r") for _ in range(self.rng.randint(2, 4))]
        self.known: list[str] = []
        self._rules: dict[str, list[tuple[list[tuple[str, int]], str | None]]] = {}
        """Each is a chain of relations with their directions, and perhaps a property of its first stop."""
        self._mode = draft.name("r") if draft.chance(0.2) else None
        properties, turning = [draft.name("p") for _ in range(2)], self.rng.choice((0, 0.15, 0.4))
        for _ in range(self.rng.randint(2, 6)):
            name = draft.name("r")
            for number in range(self.rng.randint(2, 4)):
                chain = [self.rng.choice(self.relations[-4:]) for _ in range(1 + draft.weighted(4, 4, 1))]
                if number and len(chain) > 1 and draft.chance(0.5):
                    chain[self.rng.choice((0, -1))] = name
                steps = [(each, -1 if each != name and draft.chance(turning) else 1) for each in chain]
                self._add_rule(name, steps, self.rng.choice(properties) if draft.chance(0.25) else None)
            self.relations.append(name)

    def literal(self, name: str, first: str, second: str) -> str:
        return atom(self._mode, [first, name, second]) if self._mode else atom(name, [first, second])

    def plant(self, name: str, start: str, end: str, depth: int) -> None:
        """Facts from which it follows, by a proof that is deep along one branch."""
        if name not in self._rules:
            self.draft.add(self.literal(name, start, end))
            return
        rules = self._rules[name]
        looping = [rule for rule in rules if (name, 1) in rule[0]] if depth > 3 else []
        steps, check = self.rng.choice(looping or rules) if depth > 0 else rules[0]
        stops = [start, *(self.draft.name("c") for _ in steps[1:]), end]
        self.known += stops[1:-1]
        deepest = max(steps, key=lambda step: self.relations.index(step[0]))
        for place, step in enumerate(steps):
            first, second = stops[place : place + 2][:: step[1]]
            self.plant(step[0], first, second, depth - 1 if step is deepest else 0)
        if check:
            self.draft.add(atom(check, [stops[1]]))

    def _add_rule(self, name: str, steps: list[tuple[str, int]], check: str | None) -> None:
        self._rules.setdefault(name, []).append((steps, check))
        stops = [*"XYZW"[: len(steps) + 1]]
        body = [self.literal(each, *stops[at : at + 2][::way]) for at, (each, way) in enumerate(steps)]
        self.draft.add(self.literal(name, "X", stops[-1]), *body, *([f"{check}(Y)"] if check else []))


def _sums(draft: Draft, depth: int) -> str:
    """Recursion on numerals or lists, which can run in several directions, as Prolog's `append` does."""
    rng, joined, wanted, leaves = draft.rng, draft.name("r"), draft.name("p"), draft.name("p")
    cell, items = (
        ("up({1})", [""]) if draft.chance(0.4) else ("pair({0}, {1})", [draft.name("c") for _ in "abc"])
    )

    def term(length: int) -> str:
        return cell.format(rng.choice(items), term(length - 1)) if length else "nil"

    whole = rest = term(rng.randint(0, 2))
    for _ in range(depth - 1):
        whole = cell.format(rng.choice(items), whole)
    draft.add(f"{joined}(nil, X, X)")
    draft.add(atom(joined, [cell.format("W", "X"), "Y", cell.format("W", "Z")]), f"{joined}(X, Y, Z)")
    draft.add(f"{leaves}({rest})")
    draft.add(f"{wanted}(Z)", f"{joined}(X, Y, Z)", f"{leaves}(Y)")
    for _ in range(rng.randint(2, 5)):
        draft.add(f"{(other := draft.name('p'))}({draft.name('f')}({term(rng.randint(0, 3))}))")
        grown = cell.format(rng.choice(items), "Z")
        body = [f"{joined}(X, Y, Z)", f"{joined}(Z, X, Y)", f"{joined}(X, Z, Y)", f"{wanted}({grown})"]
        draft.add(f"{wanted}(Z)", rng.choice(body), f"{other}({rng.choice('XYZ')})")
    return f"{wanted}({whole})"


def _terms(draft: Draft, depth: int) -> str:
    """States that wrap a term as they pass it on. Some rules unwrap it, so their subgoals grow for ever."""
    rng, seed = draft.rng, draft.name("c")
    states = [draft.name("p") for _ in range(rng.randint(2, 3 + depth))]
    symbols = [draft.name("f") for _ in range(rng.randint(1, 3))]
    shapes = ["{}", *(f"{symbol}({{}})" for symbol in symbols)]
    if draft.chance(0.3):
        shapes += [f"pair({draft.name('c')}, {{}})" for _ in range(2)]
    state, term = states[0], seed
    draft.add(f"{state}({seed})")
    for step in range(depth):
        following = states[step + 1] if step + 1 < len(states) else rng.choice(states)
        shape = rng.choice(shapes[following == state :])
        draft.add(atom(following, [shape.format("X")]), f"{state}(X)")
        state, term = following, shape.format(term)
    strays = [draft.name("p") for _ in range(rng.randint(2, 6))]
    for stray in strays:
        if draft.chance(0.6):
            draft.add(atom(stray, [rng.choice(shapes).format(rng.choice((seed, draft.name("c"))))]))
    for _ in range(rng.randint(4, 6 + 2 * depth)):
        head, premise = rng.choice(states + strays), rng.choice(strays + states[: rng.randint(0, 2)])
        inner = rng.choice(shapes) if draft.chance(0.3) else "{}"
        if head != premise:
            draft.add(atom(head, [rng.choice(shapes).format("X")]), atom(premise, [inner.format("X")]))
    return atom(state, [term])
