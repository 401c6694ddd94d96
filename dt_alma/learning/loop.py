"""The play-and-learn loop. A learner supplies its network, its play and its loss."""

import time
from abc import ABC, abstractmethod
from copy import deepcopy
from math import inf
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import torch
from torch import Tensor, nn

from dt_alma.learning.device import average_over_processes, one_thread
from dt_alma.learning.saving import read_checkpoint, write_checkpoint
from dt_alma.learning.tape import Picks, Tape
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.progress import Progress, notice, progress_bar, tracking

History = list[dict[str, float]]

_TRIALS = 25
_PARTS = ("network", "optimiser")
_PROGRESS = ("rounds_done", "seconds", "history", "best_weights", "picks")


class Learner(ABC):
    """Each round may depend only on the seed, its number, `state_dict` and the rounds remembered."""

    network: nn.Module
    optimiser: torch.optim.Optimizer
    seed: int
    rounds: int
    updates_per_round: int
    rounds_remembered = 0
    """How many past rounds it draws on, which a resumed run plays back to it."""
    is_sharded = False
    """Whether each launched process takes a part of each batch, so that their gradients must be averaged."""
    keeps_last = False
    """Whether to end with the last weights, whatever earlier trials earned."""
    is_spent = False
    """Set once it has used up a budget of its own, to make this round the last."""
    time_limit = inf
    low_enough_loss = 0.0
    """Training ends early below this."""
    nothing_to_learn: str
    """The error for a run that gathers no experience."""

    @abstractmethod
    def play(self, round_number: int, tape: Tape) -> None:
        """Gather a round's experience, playing every episode through `tape`."""

    @abstractmethod
    def loss(self, rng: Random) -> Tensor | None:
        """The loss on a batch drawn from the experience, or None if there is none yet."""

    @abstractmethod
    def learning_rate(self, share_done: float) -> float: ...

    @abstractmethod
    def trial(self, rounds_done: int) -> dict[str, float]:
        """Figures for the history. If they have a `return`, the weights that earn most are the ones kept."""

    def state_dict(self) -> dict[str, Any]:
        """Whatever else lasts from round to round."""
        return {}

    def load_state_dict(self, state: dict[str, Any]) -> None:  # noqa: B027
        """Carry on from `state_dict`."""


def learn(learner: Learner, folder: Path, identity: dict[str, Any]) -> History:
    """Train `learner.network`, with a checkpoint in `folder` at each trial.

    A run that finds a checkpoint there, made with the same `identity`, ends as an unbroken one would.
    """
    run = _Run(learner)
    with one_thread():
        if state := read_checkpoint(folder, identity):
            run.load_state_dict(state)
        bar = progress_bar("Training", learner.rounds, "rounds", run.rounds_done, stride=1)
        bar.most_seconds = learner.time_limit - run.seconds
        with bar:
            while not run.done:
                if run.advance():
                    write_checkpoint(folder, identity, run.state_dict())
                    bar.note = _figures(run.history[-1])
                bar.update()
    if run.out_of_time:
        notice(f"Stopped after {run.rounds_done} of {learner.rounds} rounds; --time-limit allows more.")
    learner.network.load_state_dict(run.best_weights)
    learner.network.eval()
    return run.history


def finite(values: Tensor) -> Tensor:
    """The scores or the loss of a network in training, unless they show that it has diverged."""
    if not values.isfinite().all():
        raise DtAlmaError("training diverged: the network's output is not a number; lower --learning-rate")
    return values


def _figures(trial: dict[str, float]) -> str:
    """
    >>> _figures({"step": 12, "loss": 0.123456, "engine_steps": 30000})
    'loss 0.1235, engine steps 30,000'
    """
    shown = {name.replace("_", " "): value for name, value in trial.items() if name != "step"}
    return ", ".join(f"{name} {round(value, 4):,.15g}" for name, value in shown.items())


class _Run:
    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.rounds_done, self.seconds = 0, 0.0
        self.history: History = []
        self.best_weights: dict[str, Tensor] = {}
        self.picks: dict[int, Picks] = {}
        self._losses: list[float] = []

    @property
    def out_of_time(self) -> bool:
        return self.seconds > self.learner.time_limit and self.rounds_done < self.learner.rounds

    @property
    def done(self) -> bool:
        converged = bool(self.history) and self.history[-1]["loss"] < self.learner.low_enough_loss
        must_stop = self.out_of_time or self.learner.is_spent
        return self.rounds_done == self.learner.rounds or converged or must_stop

    def advance(self) -> bool:
        """Play and learn for one round. Returns whether it ended with a trial."""
        learner, started = self.learner, time.perf_counter() - self.seconds
        learner.play(self.rounds_done, tape := Tape())
        self.picks[self.rounds_done] = tape.picks
        self.picks.pop(self.rounds_done - learner.rounds_remembered, None)
        # This bar is seen only in a run of one round, which has no other measure.
        with Progress("Learning", learner.updates_per_round, "updates") as bar:
            self._update(Random(f"{learner.seed}/{self.rounds_done}"), bar)
        self.rounds_done += 1
        self.seconds = time.perf_counter() - started
        is_due = (learner.rounds - self.rounds_done) % max(1, learner.rounds // _TRIALS) == 0
        if not (is_due or self.out_of_time or learner.is_spent):
            return False
        self._try_out()
        self.seconds = time.perf_counter() - started
        return True

    def state_dict(self) -> dict[str, Any]:
        parts = {name: getattr(self.learner, name).state_dict() for name in _PARTS}
        return (
            parts | {name: getattr(self, name) for name in _PROGRESS} | {"learner": self.learner.state_dict()}
        )

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for name in _PROGRESS:
            setattr(self, name, state[name])
        with tracking(self.picks.items(), "Resuming", len(self.picks), "rounds") as remembered:
            for round_number, picks in remembered:
                self.learner.play(round_number, Tape(picks))
        for name in _PARTS:
            getattr(self.learner, name).load_state_dict(state[name])
        self.learner.load_state_dict(state["learner"])

    def _update(self, rng: Random, bar: Progress) -> None:
        learner, optimiser = self.learner, self.learner.optimiser
        for group in optimiser.param_groups:
            group["lr"] = learner.learning_rate(self.rounds_done / learner.rounds)
        learner.network.train()
        for _ in range(learner.updates_per_round):
            if (loss := learner.loss(rng)) is None:
                break
            optimiser.zero_grad()
            loss.backward()
            if learner.is_sharded:
                loss = loss.detach().clone()
                average_over_processes([loss, *(each.grad for each in learner.network.parameters())])
            finite(loss)
            finite(torch.nn.utils.clip_grad_norm_(learner.network.parameters(), 1.0, foreach=True))
            optimiser.step()
            self._losses.append(loss.item())
            bar.update()
        learner.network.eval()

    def _try_out(self) -> None:
        if self.learner.updates_per_round and not (self._losses or self.history):
            raise DtAlmaError(self.learner.nothing_to_learn)
        trial = self.learner.trial(self.rounds_done)
        is_best = all(trial.get("return", 0) >= earlier.get("return", 0) for earlier in self.history)
        if is_best or self.learner.keeps_last:
            self.best_weights = deepcopy(self.learner.network.state_dict())
        last_loss = self.history[-1]["loss"] if self.history else 0
        loss = fmean(self._losses) if self._losses else last_loss
        self.history.append(
            {"step": self.rounds_done * self.learner.updates_per_round, "loss": loss, **trial}
        )
        self._losses = []
