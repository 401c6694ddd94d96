"""Settings of the prover and of its training. Kept apart so that `--help` imports nothing heavy."""

from dataclasses import dataclass

from dt_alma.settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class ProveSettings(Settings):
    budget: int | None = setting(None, "Most inferences to make; unlimited if not given.", at_least=0)
    time_limit: float = setting(30.0, "Most seconds to search.", at_least=0)
    policy: str = setting(
        "auto", "auto, breadth, smallest, mix, relevance, random, or a folder that train-prover wrote."
    )
    seed: int = setting(0, "Seeds the random policy, and the draw from a task that is a family.", at_least=0)
