"""Lessons in hitting targets, from hindsight."""

from collections.abc import Sequence

from dt_alma.pointer.lessons import Lesson
from dt_alma.pointer.network import PointerNetwork
from dt_alma.pointer.policy import PointerPolicy, fork_with_viewer
from dt_alma.policies.policy import roll_out
from dt_alma.policies.searches import fork
from dt_alma.policies.unlearned import EpsilonGreedy
from dt_alma.support.returns import as_return
from dt_alma.tasks.episode import Choice, Episode
from dt_alma.tasks.reasoner_episode import ReasonerEpisode
from dt_alma.tasks.viewing.view import View, view_of, viewer_of

_TARGETS_OF_A_PROBLEM = 8
_AIMLESS_EPISODES = 2
"""They come upon returns that nobody would aim at, such as negative ones."""
_UNIFORM = EpsilonGreedy(1)


class _Remembering(PointerPolicy):
    def choose(self, episodes: Sequence[Episode]) -> list[Choice]:
        preferences = self.preferences(episodes, self.temperature)
        for episode, (view, *_) in zip(episodes, preferences, strict=True):
            episode.notes.setdefault(self, []).append(view)
        return [each.options[0] for each in preferences]


def lessons_in_aiming(network: PointerNetwork, starts: Sequence[ReasonerEpisode]) -> list[Lesson]:
    """Aim at returns up to the best. A miss is a hit on what it did earn, unless that was hit on purpose."""
    bests = roll_out(PointerPolicy(network), list(map(fork_with_viewer, starts)))
    attempts = [_aimed(start, float(best.total)) for start, best in zip(starts, bests, strict=True)]
    player, lessons = _Remembering(network, temperature=1), []
    roll_out(player, [episode for group in attempts for episode in group])
    for start, group in zip(starts, attempts, strict=True):
        aimless = roll_out(_UNIFORM, [fork(start) for _ in range(_AIMLESS_EPISODES)])
        in_order = [*aimless, *sorted(group, key=lambda each: each.total == each.target)]
        for episode in {each.total: each for each in in_order}.values():
            views = (
                episode.notes[player] if episode.total == episode.target else _in_hindsight(start, episode)
            )
            lessons += [
                Lesson.of(view, {move.choice: 1})
                for view, move in zip(views, episode.moves, strict=True)
                if len(view.options) > 1 and move.choice in view.options
            ]
    return lessons


def _in_hindsight(start: Episode, played: Episode) -> list[View]:
    """The views that it would have had, had it aimed at what it earned."""
    episode, views = fork_with_viewer(start), []
    episode.target = played.total
    for move in played.moves:
        views.append(view_of(episode))
        episode.step(move.choice)
    return views


def _aimed(start: ReasonerEpisode, best: float) -> list[Episode]:
    unit, rng = viewer_of(start).unit, start.rng
    least = -float(start.step_cost) * start.steps_left
    span, power = (best - least) / unit * 1.05 + 0.5, rng.choice((1, 1, 2))
    shares = [
        ((turn + rng.random()) / _TARGETS_OF_A_PROBLEM) ** power for turn in range(_TARGETS_OF_A_PROBLEM)
    ]
    episodes = []
    for units in sorted({round(share * span) for share in shares}):
        episodes.append(fork_with_viewer(start))
        episodes[-1].target = as_return(least + units * unit)
    return episodes
