"""Where every network runs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import torch

from dt_alma.support.processes import launcher_state, process_count, wants_cpu

Built = TypeVar("Built", bound=torch.nn.Module)


def best_device() -> torch.device:
    if process_count() > 1:
        device: torch.device = launcher_state().device
        return torch.device("cpu") if device.type == "cpu" else device
    accelerator = None if wants_cpu() else torch.accelerator.current_accelerator(check_available=True)
    return accelerator or torch.device("cpu")


# Asking takes longer than making a small tensor.
_device_of_networks = cache(best_device)


def tensor(values: Any) -> torch.Tensor:
    """An array or a list, where the networks are."""
    return torch.as_tensor(values, device=_device_of_networks())


def new_network(build: Callable[[], Built], seed: int = 0) -> Built:
    """The weights are drawn on the CPU, so that a seed gives the same ones on every device."""
    with torch.random.fork_rng(devices=[]), torch.device("cpu"):
        torch.default_generator.manual_seed(seed)
        network = build()
    return network.to(_device_of_networks()).eval()


def average_over_processes(tensors: Sequence[Any]) -> None:
    """Replace each by its mean over the launched processes, in one exchange."""
    if process_count() > 1:
        means = torch.nn.utils.parameters_to_vector(tensors) / process_count()
        torch.distributed.all_reduce(means)
        for each, mean in zip(tensors, means.split([each.numel() for each in tensors]), strict=True):
            each.copy_(mean.view_as(each))


@contextmanager
def one_thread() -> Iterator[None]:
    """Small tensors gain nothing from threads, and one thread makes every run repeat exactly."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
