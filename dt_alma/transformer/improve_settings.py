"""Settings for self-improvement. Kept free of torch, so that `--help` is quick."""

from dataclasses import dataclass

from dt_alma.settings import Settings, setting
from dt_alma.tasks.episode import MAX_SEED


@dataclass(frozen=True, kw_only=True)
class ImproveSettings(Settings):
    budget: int = setting(300_000, "Engine steps for the whole run, lookahead included.", at_least=1)
    seed: int = setting(0, "The same seed gives the same model.", at_least=0, at_most=MAX_SEED)
