"""Settings for generating a dataset."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self

from dt_alma.policies.covering import COVERING, episodes_per_survey
from dt_alma.policies.loading import GENERALIST
from dt_alma.policies.unlearned import DEFAULT_EPSILON, UNLEARNED
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.returns import Return
from dt_alma.support.settings import Settings, setting
from dt_alma.tasks.episode import MAX_SEED, PROOF_BUDGET
from dt_alma.tasks.reasoner_episode import start_episodes
from dt_alma.tasks.task import Task
from dt_alma.trajectories.formats import FormatName


@dataclass(frozen=True, kw_only=True)
class GenerateSettings(Settings):
    episodes: int | None = setting(
        None,
        "Trajectories to generate.  [default: 4,000; 10,000 with hindsight; up to 40,000 covering; "
        "in the prover, one for each problem]",
        at_least=1,
        at_most=2**32,
    )
    policy: str | None = setting(
        None,
        f"{COVERING}, {', '.join(UNLEARNED)}, {GENERALIST}, or a saved folder.  "
        "[default: random; smallest with hindsight; planner in the prover]",
    )
    hindsight: bool | None = setting(
        None,
        "Record the way to a fact that a longer attempt derived, as if it were the goal.  "
        "[default: for queries, and where a family always draws a goal]",
    )
    epsilon: float = setting(
        DEFAULT_EPSILON, "How often epsilon-greedy chooses at random.", at_least=0, at_most=1
    )
    temperature: float = setting(1.0, "How freely a transformer policy samples.", at_least=0, at_most=100)
    target: Return | None = setting(
        None, "The return that a transformer policy aims at.  [default: its best]"
    )
    format: FormatName = setting("paper", "The format of the `text` column.")
    engine: Literal["auto", "reasoner", "prover"] = setting(
        "auto", "Where goals are sought. Auto is the prover for a folder or a JSON file of problems."
    )
    inferences: int = setting(PROOF_BUDGET, "The most for each proof search.", at_least=1)
    seed: int = setting(0, "The same seed gives the same rows.", at_least=0, at_most=MAX_SEED)
    workers: int = setting(
        1, "Processes to generate in. The rows do not depend on it.", at_least=1, at_most=1024
    )

    def for_task(self, task: Task, default_policy: str = "random") -> Self:
        """These settings with nothing left to depend on the task."""
        draws_goals = all(each.goal for each in task.some_problems())
        if self.hindsight and not any(each.goal for each in task.some_problems()):
            raise DtAlmaError(f"{task.name}: hindsight needs queries, or a family that draws goals")
        if self.hindsight and self.policy == COVERING:
            raise DtAlmaError(f"`{COVERING}` finds its own ways to a goal, so it cannot go with hindsight")
        hindsight = (draws_goals and self.policy != COVERING) if self.hindsight is None else self.hindsight
        policy = self.policy or ("smallest" if hindsight else default_policy)
        episodes = 10_000 if hindsight else 4_000
        if policy == COVERING:
            (start,) = start_episodes(task, [0])
            episodes = min(max(episodes_per_survey(start), episodes), 40_000)
        return replace(self, hindsight=hindsight, episodes=self.episodes or episodes, policy=policy)

    def for_proofs(self, problems: int) -> Self:
        """The same for so many problems in the prover."""
        if self.policy == COVERING:
            raise DtAlmaError(f"`{COVERING}` plays only in the reasoner; name another --policy")
        usual = GenerateSettings()
        for name in ("hindsight", "target", "format"):
            if getattr(self, name) not in (getattr(usual, name), False):
                raise DtAlmaError(
                    f"a proof search has no use for --{name}; drop it, or pass --engine reasoner"
                )
        return replace(self.with_defaults({"episodes": problems, "policy": "planner"}), engine="prover")

    def recorded(self) -> dict[str, Any]:
        """What a dataset says of how it was made: all that its rows depend on, and no path."""
        values = asdict(self) | {"policy": Path(str(self.policy)).name}
        unused = ("hindsight", "target", "format") if self.engine == "prover" else ("engine", "inferences")
        return {name: each for name, each in values.items() if name not in ("workers", *unused)}
