"""Which network a run trains, and why. It loads no torch."""

from typing import NamedTuple

from dt_alma.api.networks import POINTER_MODEL, TEXT_MODEL, Network, draws_horizons, network_of
from dt_alma.pointer.train_settings import recorded_settings
from dt_alma.tasks.reasoner_episode import start_episodes
from dt_alma.tasks.task import Task
from dt_alma.transformer.settings import TrainSettings

MOST_SYMBOLS = 256
"""In a state. With its punctuation a symbol takes about two tokens, so the usual context holds two states."""
_PROBLEMS_PLAYED = 8
_MOST_STEPS_PLAYED = 256


class Chosen(NamedTuple):
    network: Network
    reason: str


def choose_network(task: Task, settings: TrainSettings, mode: str = "closed") -> Chosen:
    """What the user asked for; or else a text model, if it can do the job.

    >>> from dt_alma.tasks.loading import load_task
    >>> choose_network(load_task("distance"), TrainSettings(format="compact")).reason
    '--format asks for one'
    """
    if settings.network or settings.model:
        flag = "--network" if settings.network else "--model"
        return Chosen(network_of(settings), f"{flag} asks for one")
    if flags := _text_flags(settings, mode):
        return Chosen(TEXT_MODEL, f"{flags[0]} asks for one")
    if draws_horizons(task):
        return Chosen(POINTER_MODEL, "the family draws its horizons, which a text model is not told")
    if (symbols := _largest_state(task)) > MOST_SYMBOLS:
        reason = f"a state reaches {symbols:,} symbols, and a text model suits at most {MOST_SYMBOLS}"
        return Chosen(POINTER_MODEL, reason)
    return Chosen(TEXT_MODEL, "the task's states are small enough to read as text")


def _text_flags(settings: TrainSettings, mode: str) -> list[str]:
    """A size counts as one, since the generalist's is fixed."""
    shared = recorded_settings(TrainSettings()).keys() - {"layers", "width"}
    flags = [
        f"--{'no-' * (value is False)}{name.replace('_', '-')}"
        for name, value in settings.changed().items()
        if name not in shared
    ]
    return flags if mode == "closed" else [*flags, "--mode"]


def _largest_state(task: Task) -> int:
    """Its symbols, in breadth-first play that stops as soon as there are too many."""
    largest = 0
    for number in range(_PROBLEMS_PLAYED if task.varies else 1):
        (episode,) = start_episodes(task, [number])
        for _ in range(_MOST_STEPS_PLAYED):
            largest = max(largest, sum(clause.size for clause in episode.state))
            if largest > MOST_SYMBOLS:
                return largest
            if episode.done:
                break
            episode.step(episode.options[0])
    return largest
