"""Knowledge bases that are mostly facts or ground rules: maps to walk, recipes to follow, tables to join."""

from itertools import pairwise

from dt_alma.tasks.builtin.assorted.draft import Draft, atom


def add_map(draft: Draft, places: int) -> None:
    """Places and ways between them. Treasure lies about, or is gathered along the ways, some behind doors."""
    rng, names = draft.rng, [draft.name("c") for _ in range(places)]
    depths, ways = [0], []
    for place in range(1, places):
        parent = place - 1 if draft.chance(0.45) else rng.randrange(place)
        depths.append(depths[parent] + 1)
        ways.append((names[parent], names[place]))
    carries = draft.chance(0.35)
    for _ in range(rng.randint(int(carries), 1 + places // 3)):
        source, target = rng.sample(names, 2)
        ways.append((source, target))
    if carries:
        _add_journey(draft, names[0], ways)
        return
    draft.add(f"at({names[0]})")
    draft.add("at(Y)", "at(X)", "way(X, Y)")
    draft.add("got(Y)", "at(X)", "lies(X, Y)")
    if doors := rng.sample(ways, min(len(ways), draft.weighted(3, 2, 1))):
        draft.add("at(Y)", "at(X)", "door(X, Y, K)", "got(K)")
    for source, target in ways:
        if (source, target) in doors:
            key = draft.name("c")
            draft.add(f"door({source}, {target}, {key})")
            draft.add(f"lies({rng.choice(names)}, {key})")
        else:
            draft.add(f"way({source}, {target})")
    for place in rng.choices(range(1, places), k=rng.randint(2, 1 + places)):
        draft.things.append(thing := draft.name("c"))
        draft.add(f"lies({names[place]}, {draft.wrapped(thing, rng.randint(1, 1 + 2 * depths[place]), 1)})")


def _add_journey(draft: Draft, start: str, ways: list[tuple[str, str]]) -> None:
    draft.add(f"at({start}, nil)")
    if draft.chance(0.5):
        draft.add("at(Y, pair(T, B))", "at(X, B)", "way(X, Y, T)")
        for source, target in ways:
            draft.add(f"way({source}, {target}, {draft.treasure(draft.weighted(4, 4, 2, 1, 1))})")
        return
    kinds = [draft.name("way") for _ in range(draft.rng.randint(1, 3))]
    for layers, kind in enumerate(kinds, int(len(kinds) == 1)):
        draft.add(f"at(Y, {draft.wrapped('B', layers, 1)})", "at(X, B)", f"{kind}(X, Y)")
    for way in ways:
        draft.add(atom(draft.rng.choice(kinds), way))
    if draft.chance(0.5):
        place = draft.rng.choice(ways)[1]
        draft.add(f"at({place}, {draft.wrapped('B', draft.rng.randint(1, 3), 1)})", f"at({place}, B)")


def add_recipes(draft: Draft, goods: int) -> None:
    """Goods made from one to three others. Those that take longest are mostly worth most."""
    rng, as_table = draft.rng, draft.chance(0.25)
    made, efforts = [draft.name("c") for _ in range(rng.randint(1, 3))], dict[str, set[str]]()
    for good in made:
        draft.add(f"has({good})")
    raw = made[:]
    for _ in range(goods):
        stock = raw if draft.chance(0.3) else made[-4:] if draft.chance(0.5) else made
        needs = rng.sample(stock, min(len(stock), 1 + draft.weighted(6, 4, 1)))
        effort = {each for need in needs for each in efforts.get(need, ())}
        worth = 0 if draft.chance(0.5) else rng.randint(1, 2 + 2 * len(effort))
        draft.things.append(thing := draft.name("c"))
        made.append(good := draft.wrapped(thing, min(worth, 14), 1))
        efforts[good] = effort | {good}
        if as_table:
            draft.add(atom(f"takes{len(needs)}", [good, *needs]))
        else:
            draft.add(f"has({good})", *(f"has({need})" for need in needs))
    for needs in (["X"], ["X", "Y"], ["X", "Y", "Z"]) if as_table else ():
        draft.add("has(G)", *(f"has({each})" for each in needs), atom(f"takes{len(needs)}", ["G", *needs]))


def add_tables(draft: Draft, rules: int) -> None:
    """Relations over a few constants, and rules that join them into new ones, some recursively."""
    rng = draft.rng
    draft.things += (plain := [draft.name("c") for _ in range(rng.randint(3, 6))])
    values = [draft.wrapped(each, draft.weighted(5, 2, 1, 1, 0.5), 1) for each in plain]
    relations = [draft.name("r") for _ in range(rng.randint(2, 3))]
    for relation in relations:
        for _ in range(rng.randint(2, 5)):
            draft.add(atom(relation, rng.sample(values, 2)))
    for _ in range(rules):
        first, second = rng.choice(relations[-2:]), rng.choice(relations)
        body = rng.choice(
            [
                (f"{first}(X, Y)", f"{second}(Y, Z)"),
                (f"{first}(Y, X)", f"{second}(Y, Z)"),
                (f"{first}(X, Y)", f"{second}(Y, W)", f"{rng.choice(relations)}(W, Z)"),
                (f"{first}(Z, X)",),
            ]
        )
        if draft.chance(0.75):
            relations.append(draft.name("r"))
            draft.add(f"{relations[-1]}(X, {draft.wrapped('Z', draft.weighted(5, 2, 1, 1), 1)})", *body)
        else:
            draft.add(f"{first}(X, Z)", *body)


def add_pipelines(draft: Draft) -> None:
    """Items that pass through stages and pay at the end, and chores that pay a little at once."""
    rng, chore = draft.rng, draft.name("p")
    for _ in range(rng.randint(1, 2)):
        shared = draft.name("p") if draft.chance(0.5) else None
        stages = [
            atom(shared, [draft.name("c"), "X"]) if shared else atom(draft.name("p"), ["X"])
            for _ in range(rng.randint(1, 4))
        ]
        tools = [draft.name("p")] if draft.chance(0.35) else []
        for tool in tools:
            (draft.lock if draft.chance(0.4) else draft.add)(tool)
        for stage, following in pairwise(stages):
            draft.add(following, stage)
        draft.add(f"{draft.name('p')}(X, {draft.treasure(rng.randint(2, 7))})", stages[-1], *tools)
        if draft.chance(0.5):
            draft.add(f"{draft.name('p')}({draft.wrapped('X', 1, 0.6)})", rng.choice(stages))
        is_late = draft.chance(0.5)
        for _ in range(rng.randint(2, 6)):
            draft.things.append(thing := draft.name("c"))
            draft.add(stages[0].replace("X", draft.wrapped(thing, draft.weighted(6, 1, 1), 1)))
            if is_late and draft.chance(0.85):
                draft.late.append(draft.sentences[-1])
    draft.add(f"{draft.name('p')}({draft.wrapped('X', 1, 1)})", f"{chore}(X)")
    for _ in range(rng.randint(2, 8)):
        draft.add(f"{chore}({draft.name('c')})")


def add_plots(draft: Draft) -> None:
    """Plots that can each be put to one use, which takes it away. Some uses pay only beside others."""
    rng = draft.rng
    plots = [draft.name("c") for _ in range(rng.randint(2, 5))]
    draft.things += (names := [draft.name("c") for _ in range(rng.randint(2, 4))])
    uses = [draft.wrapped(name, rng.randint(0, 4), 1) for name in names]
    for plot, neighbour in pairwise([*plots, None]):
        draft.add(f"free({plot})")
        if neighbour:
            draft.add(f"near({plot}, {neighbour})")
    for use in uses:
        draft.add(f"use({use})")
    draft.add("update(quote(free(`P)), quote(put(`P, `U)))", "free(P)", "use(U)")
    for _ in range(rng.randint(1, 3)):
        needs = [f"put(P, {rng.choice(uses)})"]
        needs += ["near(P, Q)", f"put(Q, {rng.choice(uses)})"] if draft.chance(0.6) else []
        draft.add(f"{draft.name('p')}(P, {draft.treasure(rng.randint(2, 9))})", *needs)
