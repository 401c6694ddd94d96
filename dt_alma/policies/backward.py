"""Backward chaining as a policy: work out what the goal needs, and derive only that."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dt_alma.logic.implications import implications
from dt_alma.logic.indexing import AtomIndex
from dt_alma.logic.terms import Term
from dt_alma.logic.unification import unify
from dt_alma.policies.policy import Policy
from dt_alma.reasoner.agenda import Queue
from dt_alma.tasks.episode import Choice, Episode, Option
from dt_alma.tasks.subgoals import Subgoals


class Backward(Policy):
    """The prover resolves from goals to subgoals itself, and `in_proofs` picks among them.

    The reasoner only goes forwards. There this policy finds the subgoals, paying an engine step for each
    resolvent, and takes the smallest conclusion that meets one. If none does, `otherwise` chooses.
    """

    calculus = "backward"

    def __init__(self, in_proofs: Policy, otherwise: Policy) -> None:
        self.in_proofs, self.otherwise = in_proofs, otherwise

    def choose(self, episodes: Sequence[Episode]) -> Sequence[Choice]:
        if episodes[0].engine == "prover":
            return self.in_proofs.choose(episodes)
        return [self._wanted(episode) or self.otherwise.choose([episode])[0] for episode in episodes]

    def _wanted(self, episode: Episode) -> Option | None:
        if self not in episode.notes:
            episode.notes[self] = _Plan(Subgoals(episode.denials, episode.initial), Queue(), AtomIndex())
        plan: _Plan = episode.notes[self]
        subgoals, queue, offered = plan.subgoals, plan.queue, plan.offered
        for move in episode.moves[plan.moves_read :]:
            derived = move.conclusions
            # A derived rule says nothing that its parents do not, so it would only repeat their subgoals.
            subgoals.believe(each for each in move.change.added if each.is_fact or each not in derived)
        plan.moves_read = len(episode.moves)

        agenda, wanted = episode.agenda, list[Option]()
        episode.look_at(new := queue.newcomers(agenda))
        for option in new:
            for positive, atom in _concluded(option):
                offered.add(positive, atom, (option, atom))
                if subgoals.want(positive, atom):
                    wanted.append(option)
            if any(each.is_goal for each in option.conclusions):
                wanted.append(option)
        for positive, subgoal in subgoals.advance():
            meeting = offered.candidates(positive, subgoal)
            wanted += [
                each for each, atom in meeting if each in agenda.pending and unify(subgoal, atom) is not None
            ]
        episode.budget.spent += subgoals.take_resolvents()
        queue.add(agenda, wanted, [sum(clause.size for clause in each.conclusions) for each in wanted])
        return queue.first(agenda, episode.is_news)


@dataclass
class _Plan:
    subgoals: Subgoals
    queue: Queue[Option]
    """The options that meet a subgoal."""
    offered: AtomIndex[tuple[Option, Term]]
    """Every option, under what it concludes."""
    moves_read: int = 0


def _concluded(option: Option) -> Iterator[tuple[bool, Term]]:
    """The literals that an option derives, at once or once more premises are met, renamed apart."""
    for clause in (each for rule in option.conclusions for each in implications(rule)):
        body, head = clause.apart
        yield from ((bool(head), atom) for atom in head or body)
