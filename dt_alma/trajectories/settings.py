"""Settings for generating a dataset."""

from dataclasses import dataclass

from dt_alma.policies.unlearned import DEFAULT_EPSILON, NAMES
from dt_alma.settings import Settings, setting
from dt_alma.tasks.episode import MAX_SEED
from dt_alma.trajectories.formats import FormatName


@dataclass(frozen=True, kw_only=True)
class GenerateSettings(Settings):
    episodes: int = setting(4_000, "Trajectories to generate.", at_least=1, at_most=2**32)
    policy: str = setting("random", f"Who chooses the actions: {', '.join(NAMES)}, or a saved folder.")
    epsilon: float = setting(
        DEFAULT_EPSILON, "How often epsilon-greedy chooses at random.", at_least=0, at_most=1
    )
    temperature: float = setting(1.0, "How freely a transformer policy samples.", at_least=0, at_most=100)
    target: int | None = setting(None, "The return that a transformer policy aims at.  [default: its best]")
    format: FormatName = setting("paper", "The format of the `text` column.")
    seed: int = setting(0, "The same seed gives the same rows.", at_least=0, at_most=MAX_SEED)
    workers: int = setting(
        1, "Processes to generate in. The rows do not depend on it.", at_least=1, at_most=1024
    )
