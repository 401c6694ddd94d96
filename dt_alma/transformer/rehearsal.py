"""A trial of training on a few trajectories, which tells at once what cannot work or will take hours."""

import time
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from statistics import fmean
from typing import Any

import numpy as np

from dt_alma.learning.device import best_device
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.files import explained
from dt_alma.support.processes import process_count
from dt_alma.support.progress import notice
from dt_alma.support.ranges import within_ranges
from dt_alma.tasks.episode import WAIT
from dt_alma.tasks.reasoner_episode import start_episodes
from dt_alma.tasks.task import Task
from dt_alma.trajectories.record import Step, from_step, step_at
from dt_alma.trajectories.sets import TASK_NUMBER, TrajectorySet
from dt_alma.transformer.building import build_network, open_base
from dt_alma.transformer.decoders import PlainDecoder
from dt_alma.transformer.examples import TEXT_COLUMNS, RowOutOfContext, Trajectories, Trajectory
from dt_alma.transformer.objective import collate, summed_loss
from dt_alma.transformer.probing import is_causal
from dt_alma.transformer.settings import MAX_CONTEXT, TrainSettings
from dt_alma.transformer.sizing import defaults_for
from dt_alma.transformer.transcript import Window

_ROWS = 4
_ROWS_GLANCED_AT = 256
_STEPS = 32
_TOKENS_TIMED = 2_048
_STATES_WORTH_COMPACTING = 3
_LONG_SECONDS = 20 * 60
_LONGEST_TEXT_TRIED = 1_024
_GRAPH_HEURISTIC = "`dt-alma heuristic --network graph`, which does not read states as text"


def rehearse_task(task: Task, episodes: int, settings: TrainSettings, *, is_covering: bool = False) -> None:
    """Before there is a dataset. An episode in which nothing changes is the least that one could hold."""
    (episode,) = start_episodes(task, [0], seed=settings.seed)
    first = step_at(episode, 0, 0)._replace(action=WAIT)
    later = [Step(number, 0, (), (), WAIT) for number in range(1, min(task.steps, _STEPS))]
    try:
        _rehearse({0: Trajectory([first, *later], task)}, episodes, [task], settings, is_covering)
    except RowOutOfContext as fault:
        raise too_long(task.name, fault) from None


def rehearse_dataset(dataset: TrajectorySet, settings: TrainSettings) -> None:
    """On the first few rows of each task."""
    is_withheld, taken = within_ranges(settings.withhold), Counter[int]()
    trajectories = {}
    for number, row in enumerate(dataset.rows("return", "opening", *TEXT_COLUMNS)):
        if taken[row[TASK_NUMBER]] < _ROWS and not is_withheld(row["return"]):
            taken[row[TASK_NUMBER]] += 1
            steps = dataset.steps(number, row)
            steps = from_step(min(row["opening"], len(steps) - 1), steps)[:_STEPS]
            trajectories[number] = Trajectory(steps, dataset.tasks[row[TASK_NUMBER]])
        if len(trajectories) == _ROWS * len(dataset.tasks):
            break
    try:
        if trajectories:
            is_covering = any(row["opening"] for row in islice(dataset.rows("opening"), _ROWS_GLANCED_AT))
            _rehearse(trajectories, dataset.size, dataset.tasks, settings, is_covering)
    except RowOutOfContext as fault:
        raise too_long(dataset.place(fault.row), fault) from None


def too_long(place: str, fault: RowOutOfContext) -> DtAlmaError:
    return DtAlmaError(
        f"{place}: {fault}; use a model with a longer context, fewer steps, a smaller knowledge base, "
        f"or {_GRAPH_HEURISTIC}"
    )


def _rehearse(
    trajectories: Trajectories,
    episodes: int,
    tasks: Sequence[Task],
    settings: TrainSettings,
    is_covering: bool,
) -> None:
    """The tokenizer is spent on these few texts alone, so what does not fit here will not fit later."""
    for row, ((first, *_), _) in trajectories.items():
        # It takes a merge to save a clause its token. Learning from so long a text would only be slow.
        if len(first.added) - settings.vocabulary > MAX_CONTEXT:
            cause = (
                f"step 0 holds {len(first.added):,} clauses but no model reads over {MAX_CONTEXT:,} tokens"
            )
            raise RowOutOfContext(cause, row)
    base, settings = open_base(settings)
    settings = defaults_for(tasks, settings, episodes, is_covering=is_covering)
    with explained(f"{settings.model or 'a new GPT-2'}: this network cannot be trained on trajectories"):
        network, layout, windows = build_network(
            base, settings, tasks, trajectories, list(trajectories), fewest_uses=1
        )
        if settings.model:
            network = _as_reloaded(network).to(best_device())
            _require_playable(network, layout.context, settings.model)
        examples = [window for each in windows.values() for window in each]
        seconds = _seconds_to_train(network.to(best_device()), examples, settings)
    if seconds > _LONG_SECONDS:
        duration = f"{seconds / 3600:,.1f} hours" if seconds > 3600 else f"{seconds / 60:.0f} minutes"
        may_be_compact = settings.format == "paper" and not base.layout and _repeats_its_state(examples[0])
        compact = "--format compact, " if may_be_compact else ""
        notice(
            f"Training may take roughly {duration} here, for {settings.max_steps:,} updates. "
            f"Quicker: fewer --max-steps, {compact}or {_GRAPH_HEURISTIC}."
        )


def _repeats_its_state(window: Window) -> bool:
    """Compact text spends more tokens on a state, so it gains only where a window holds several."""
    actions = np.count_nonzero(np.diff(window.in_action.astype(int)) == 1)
    return bool(actions >= _STATES_WORTH_COMPACTING)


def _as_reloaded(network: Any) -> Any:
    """Built again from its config, as it will be when it is opened to play."""
    config = type(network.config).from_dict(network.config.to_dict())
    return type(network).from_pretrained(None, config=config, state_dict=network.state_dict())


def _require_playable(network: Any, context: int, name: str) -> None:
    if not is_causal(network):
        raise DtAlmaError(
            f"{name}: not a causal language model: its output for a token depends on the tokens after it, "
            "so it would learn to copy its answers; choose a model that reads left to right, such as GPT-2"
        )
    length = min(context, _LONGEST_TEXT_TRIED)
    with explained(f"{name}: this network cannot read {length:,} tokens (try a lower `context`)"):
        PlainDecoder(network, 1).feed([[0] * length])


def _seconds_to_train(network: Any, examples: list[Window], settings: TrainSettings) -> float:
    """From one timed pass, forward and back, over examples of the mean length."""
    assert settings.max_steps and settings.batch_size
    longest = max(examples, key=lambda window: len(window.tokens))
    length = round(fmean(len(window.tokens) for window in examples))
    per_process = settings.batch_size // process_count()
    rows = int(np.clip(_TOKENS_TIMED // length, 1, per_process // settings.accumulation))

    def seconds_for(rows: int, length: int) -> float:
        batch = collate([Window(longest.tokens[:length], longest.in_action[:length])] * rows)
        start = time.perf_counter()
        loss = summed_loss(network, {name: each.to(network.device) for name, each in batch.items()}, 1.0)
        loss.backward()
        loss.item()  # Waits for a GPU to finish.
        return time.perf_counter() - start

    network.train()
    seconds_for(1, 2)  # The first pass pays for setting up.
    return seconds_for(rows, length) / rows * per_process * settings.max_steps
