"""Sharing work between processes: local workers, or those that `accelerate launch` started."""

import atexit
import gc
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from operator import length_hint
from typing import Any, TypeVar

from dt_alma.support.errors import DtAlmaError

Item = TypeVar("Item")
Result = TypeVar("Result")


def process_count() -> int:
    """How many processes the launcher started; 1 without one."""
    return int(os.environ.get("WORLD_SIZE", "1"))


def process_number() -> int:
    return int(os.environ.get("RANK", "0")) if process_count() > 1 else 0


def is_main() -> bool:
    """Whether this is the process that prints and writes."""
    return process_number() == 0


@cache
def launcher_state() -> Any:
    # Imported late: accelerate loads torch, which takes seconds.
    import torch

    # Its functions keep the group as a default argument, for ever, if it is imported once there is one.
    import torch.distributed.nn.functional
    from accelerate import PartialState
    from accelerate.utils import get_distributed_backend

    # Processes cannot work together on some accelerators, such as Apple's, so there they use the CPU.
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    can_share = accelerator is not None and get_distributed_backend(accelerator.type) is not None
    state = PartialState(cpu=wants_cpu() or not can_share)
    if state.num_processes != process_count():
        raise DtAlmaError(
            f"{process_count()} processes were launched, but they cannot reach each other on this "
            "hardware; run without a launcher, or set ACCELERATE_USE_CPU=true"
        )
    atexit.register(_leave_group, state)
    return state


def _leave_group(state: Any) -> None:
    """The group's threads must end before the interpreter does, or they can abort a run that succeeded."""
    gc.collect()  # A finished trainer lies in a reference cycle, and would keep the group alive.
    state.destroy_process_group()


def wants_cpu() -> bool:
    return os.environ.get("ACCELERATE_USE_CPU", "").lower() in ("1", "true")


def from_all(work: Callable[[], Result]) -> list[Result]:
    """What `work` returns in each launched process. A failure in one is raised in all, so none hangs."""
    if process_count() == 1:
        return [work()]
    from accelerate.utils import gather_object

    launcher_state()
    outcome: Any
    try:
        outcome = work()
    except (DtAlmaError, OSError) as fault:
        outcome = fault
    outcomes = gather_object([outcome])
    for each in outcomes:
        if isinstance(each, Exception):
            raise each
    return list(outcomes)


def on_main(work: Callable[[], Result]) -> Result:
    """Run `work` in the main process alone, and give every process its result."""
    result: Any = from_all(lambda: work() if is_main() else None)[0]
    return result


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int = 1
) -> Iterator[Result]:
    """`map`, with the work shared out. Every launched process gets all the results, in order."""
    if process_count() > 1:
        return _over_launched(function, items)
    return local_map(function, items, workers)


def local_map(function: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    """The same among this process's own workers, whatever other processes were launched."""
    workers = min(workers, length_hint(items, workers))
    return _over_workers(function, items, workers) if workers > 1 else map(function, items)


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """`itertools.batched`, which Python 3.11 lacks."""
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def _over_launched(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    for wave in batched(items, process_count()):
        mine = wave[launcher_state().process_index :][:1]
        for results in from_all(lambda mine=mine: list(map(function, mine))):  # type: ignore[misc]
            yield from results


def _over_workers(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    from concurrent.futures import Future, ProcessPoolExecutor

    # Only a few results are asked for ahead of the reader, so memory does not grow with the job.
    ahead: deque[Future[Result]] = deque()
    with ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(function,)) as pool:
        for item in items:
            ahead.append(pool.submit(_work, item))
            if len(ahead) > 2 * workers:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()


_worker_function: Callable[[Any], Any]


def _start_worker(function: Callable[[Any], Any]) -> None:
    """The function is sent once, so that whatever it memoises lasts from one item to the next."""
    import multiprocessing
    import threading

    global _worker_function
    _worker_function = function
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)  # Its thread pool does not survive a fork, and using it would hang.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report.
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _exit_with(parent: Any) -> None:
    """A worker whose parent was killed would otherwise wait for work for ever."""
    parent.join()
    os._exit(1)


def _work(item: Any) -> Any:
    return _worker_function(item)
