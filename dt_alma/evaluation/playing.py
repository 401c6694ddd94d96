"""The policy under test, played in the mode that was asked for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dt_alma.evaluation.judging import judged, play_completion
from dt_alma.evaluation.results import Completion, Rollout
from dt_alma.evaluation.settings import EvaluateSettings
from dt_alma.policies.policy import Policy, roll_out
from dt_alma.support.progress import Progress
from dt_alma.tasks.episode import Played
from dt_alma.tasks.reasoner_episode import ReasonerEpisode
from dt_alma.tasks.task import Task
from dt_alma.trajectories.formats import FORMATS
from dt_alma.trajectories.outgrowing import require_modest_clauses
from dt_alma.trajectories.seen_states import SeenStates

if TYPE_CHECKING:
    from dt_alma.transformer.saving import Model


def play_out(
    policy: Policy,
    episodes: Sequence[Played],
    watch: Callable[[Sequence[Played]], None] | None = require_modest_clauses,
) -> Sequence[Played]:
    """`roll_out`, with a bar of steps for an evaluation that is one long batch."""

    def after_step(playing: Sequence[Played]) -> None:
        if watch:
            watch(playing)
        bar.update()

    steps = max((episode.steps_left for episode in episodes), default=0)
    with Progress("Playing", steps, "steps", stride=1) as bar:
        return roll_out(policy, episodes, after_step)


@dataclass(frozen=True)
class Player:
    policy: Policy
    model: Model | None
    """If the policy is a text model."""
    task: Task
    settings: EvaluateSettings

    @property
    def seen(self) -> SeenStates | None:
        return self.model.experience.states if self.model else None

    def play(self, episodes: Sequence[ReasonerEpisode], numbers: Sequence[int]) -> list[Rollout]:
        """Finish the episodes, and judge the steps that this took."""
        openings = [len(episode.moves) for episode in episodes]
        completions = self._complete(episodes) if self.settings.mode == "free" else []
        play_out(self.policy, episodes)
        rollouts = list(map(judged, episodes, numbers, openings))
        for rollout, completion in zip(rollouts, completions, strict=False):
            rollout.completion = completion
        return rollouts

    def _complete(self, episodes: Sequence[ReasonerEpisode]) -> list[Completion]:
        from dt_alma.transformer.completing import complete

        assert self.model
        written, text_format = (
            complete(self.model, episodes, self.settings.temperature),
            FORMATS[self.model.layout.format],
        )
        return [
            play_completion(text, text_format, episode, first_time, self.seen)
            for (text, first_time), episode in zip(written, episodes, strict=True)
        ]
