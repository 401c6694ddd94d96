"""The knowledge base as ALMA lists it: numbered clauses with their parents and children."""

from dt_alma.reasoner.beliefs import Beliefs


def listing(beliefs: Beliefs) -> list[str]:
    """One line for each clause that is believed or distrusted, in order of entry.

    >>> from dt_alma.reasoner.language import read_knowledge
    >>> from dt_alma.reasoner.reasoner import Reasoner
    >>> reasoner = Reasoner(read_knowledge("rain. if(rain, wet)."))
    >>> _ = reasoner.step()
    >>> print(*listing(reasoner.beliefs), sep="\\n")
    0: rain (children: 3)
    1: rain --> wet (children: 3)
    3: wet (parents: [0, 1])
    4: now(1)
    """
    return [_line(beliefs, index) for index in range(len(beliefs.clauses)) if beliefs.on_record(index)]


def _line(beliefs: Beliefs, index: int) -> str:
    # Derivations that differed only in a deleted parent, such as the clock, now read the same.
    derivations = dict.fromkeys(str(list(parents)) for parents in beliefs.derivations(index) if parents)
    links = {"parents": derivations, "children": map(str, beliefs.children(index))}
    notes = [f"{name}: {text}" for name, items in links.items() if (text := ", ".join(items))]
    line = f"{index}: {beliefs.clauses[index]}" + (f" ({', '.join(notes)})" if notes else "")
    return f"{line} [distrusted at {beliefs.distrusted[index]}]" if index in beliefs.distrusted else line
