"""The pointer model's view, with a fixed rule in the place of its network: what that network has to beat."""

from collections.abc import Sequence

import numpy as np

from dt_alma.policies.policy import Policy
from dt_alma.tasks.episode import Choice, Episode
from dt_alma.tasks.viewing.columns import AIMS_AT_BEST, BEGINS_PLAN, GAIN, PLANNED, RETURN_TO_GO
from dt_alma.tasks.viewing.view import view_of


class FollowingPlans(Policy):
    """The option after which most is planned, or what is nearest to the target."""

    def choose(self, episodes: Sequence[Episode]) -> list[Choice]:
        return list(map(self._choose, episodes))

    def _choose(self, episode: Episode) -> Choice:
        tokens, situation, options = view_of(episode)
        rows = tokens[: len(options)]
        merits = rows[:, PLANNED]
        if not situation[AIMS_AT_BEST]:
            merits = -np.abs(merits - situation[RETURN_TO_GO])
        return options[np.lexsort((rows[:, GAIN], rows[:, BEGINS_PLAN], merits))[-1]]
