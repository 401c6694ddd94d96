"""Training a guide into a folder."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from dt_alma.learning.loop import learn
from dt_alma.proving.clause_set import ClauseSet
from dt_alma.proving.learning.learner import GuideLearner
from dt_alma.proving.learning.saving import save_guide
from dt_alma.proving.problem_sets import digest, training_problems
from dt_alma.proving.settings import GuideSettings
from dt_alma.support.folders import result_folder
from dt_alma.support.kinds import GUIDE
from dt_alma.support.paths import as_path
from dt_alma.support.processes import on_main


def train_guide(
    problems: Sequence[ClauseSet] | str | Path,
    out: str | Path,
    settings: GuideSettings | None = None,
    *,
    held_out: Sequence[ClauseSet] | str | Path = (),
    overwrite: bool = False,
    resume: bool = False,
    **changes: Any,
) -> Path:
    """Write a folder for `prove --policy`, and return its path. Nothing that is `held_out` is learnt from."""
    out, settings = as_path(out, "`out`"), GuideSettings.of(settings, changes)
    training = training_problems(problems, held_out)
    learner = GuideLearner(training, settings)
    with result_folder(out, GUIDE, overwrite=overwrite, resume=resume) as folder:
        history = learn(learner, folder, {"problems": digest(training), **asdict(settings)})
        on_main(lambda: save_guide(folder, learner.network, settings, history))
    return out
