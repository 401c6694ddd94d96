"""A network that `dt-alma heuristic` trained for the reasoner, as a ranking of clauses.

It scores inferences, so a clause gets the priority of the resolution that made it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from dt_alma.heuristics.network import PriorityNetwork, State, priorities
from dt_alma.proving.agenda import Scorer
from dt_alma.proving.derivation import Step
from dt_alma.proving.problem import Problem
from dt_alma.reasoner.inference import Inference, Method
from dt_alma.tasks.rewards import Goal, Reward
from dt_alma.tasks.task import DEFAULT_STEPS


@dataclass(frozen=True)
class Borrowed:
    network: PriorityNetwork

    def __call__(self, problem: Problem) -> Scorer:
        self.network.require_readable(formula.clause for formula in problem.formulas)
        asked = problem.asked
        # A proof has no horizon, but the network expects one.
        state = State(problem.axioms, Goal(asked.literal) if asked else Reward(), DEFAULT_STEPS)

        @torch.no_grad()
        def score(steps: Sequence[Step]) -> list[float]:
            made = {
                step: Inference(Method.RESOLUTION, tuple(each.clause for each in step.parents), step.places)
                for step in steps
                if step.rule == "resolution"
            }
            given = priorities(self.network([self.network.read(list(made.values()), state)])) if made else []
            ranks = dict(zip(made, given, strict=True))
            return [ranks.get(step, 0.0) for step in steps]

        return score
