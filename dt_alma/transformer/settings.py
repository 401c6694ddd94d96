"""Settings for training a decision transformer. Kept free of torch, so that `--help` is quick."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from dt_alma.support.errors import DtAlmaError
from dt_alma.support.paths import as_path, without_path
from dt_alma.support.ranges import Numbers, within_ranges
from dt_alma.support.settings import Settings, setting
from dt_alma.tasks.episode import MAX_SEED
from dt_alma.trajectories.formats import FormatName

HEAD_WIDTH = 24
MAX_CONTEXT = 8_192
DEFAULT_FORMAT: FormatName = "paper"
DEFAULT_BATCH = 16

_FROM_DATA = "  [default: follows from the data]"


@dataclass(frozen=True, kw_only=True)
class TrainSettings(Settings):
    network: Literal["gpt2", "pointer"] | None = setting(
        None,
        "One that reads and writes text, or one that points at inferences.  [default: that of --model; gpt2]",
    )
    model: str | None = setting(
        None,
        "A causal language model or `generalist` to fine-tune, or a dt-alma model to continue, "
        "by name or folder.  [default: a new network]",
    )
    pretrained: bool = setting(
        True, "Keep the weights of --model. Without them it is a control for pretraining."
    )
    tokenizer: Literal["task", "stock"] = setting(
        "task", "One trained on the data, or that of --model. A continued model keeps its own."
    )
    format: FormatName | None = setting(
        None,
        "The text format that the model reads and writes.  "
        "[default: paper; compact for several horizons; a continued model's own]",
    )
    rename: bool | None = setting(
        None, "Show symbols by order of appearance, not by name.  [default: for a family]"
    )
    vocabulary: int = setting(1024, "The most tokens in a task tokenizer.", at_least=257, at_most=100_000)
    composed: bool | None = setting(
        None, "Let tokens that share symbols learn together.  [default: for covering data]"
    )
    layers: int | None = setting(None, "Layers of a new model." + _FROM_DATA, at_least=1, at_most=96)
    width: int | None = setting(
        None,
        f"Width of a new model, a multiple of {HEAD_WIDTH}, or of 4 for a pointer model." + _FROM_DATA,
        at_least=1,
        at_most=4_800,
    )
    context: int | None = setting(
        None, "Tokens the model reads at once." + _FROM_DATA, at_least=8, at_most=MAX_CONTEXT
    )
    dropout: float = setting(0.0, "Dropout probability.", at_least=0, at_most=0.9)

    max_steps: int | None = setting(
        None, "Updates to train for." + _FROM_DATA, at_least=1, at_most=10_000_000
    )
    batch_size: int | None = setting(
        None,
        "Trajectories an update, over all processes; or a pointer model's steps.  "
        "[default: 16; 32 for covering data; 64 steps]",
        at_least=1,
        at_most=65_536,
    )
    accumulation: int = setting(1, "Split each update into this many passes, to save memory.", at_least=1)
    optimizer: Literal["auto", "muon", "adamw"] = setting(
        "auto", "Auto is Muon for a new GPT-2, AdamW for --model."
    )
    learning_rate: float | None = setting(
        None, "Peak learning rate.  [default: follows from the model]", at_least=0, at_most=1
    )
    weight_decay: float | None = setting(
        None, "Decay of the weight matrices.  [default: 0.01; 0.05 for covering data]", at_least=0, at_most=1
    )
    state_weight: float = setting(
        0.1, "Loss on states and returns, where actions weigh 1.", at_least=0, at_most=100
    )
    balance: bool | None = setting(
        None,
        "Draw a task and a return uniformly, then a trajectory with them.  [default: not for covering data]",
    )
    focus: float | None = setting(
        None,
        "The share of draws kept for each return's shortest trajectories.  "
        "[default: 0 for covering data and families; else 0.6]",
        at_least=0,
        at_most=1,
    )
    withhold: Numbers = setting("", "Returns to keep out of training, such as 7,12..14.")
    precision: Literal["auto", "fp32", "bf16", "fp16"] = setting(
        "auto", "Auto is the fastest the hardware has."
    )
    seed: int = setting(0, "The same seed gives the same model.", at_least=0, at_most=MAX_SEED)

    save_every: int | None = setting(
        None, "Updates between checkpoints.  [default: a tenth of the run]", at_least=1
    )
    report_to: str = setting("none", "Trackers, such as tensorboard or wandb, joined by commas.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.model and self.model.startswith("~"):
            object.__setattr__(self, "model", str(as_path(self.model, "`model`")))
        within_ranges(self.withhold)
        if self.width and self.width % HEAD_WIDTH and self.network != "pointer":
            raise DtAlmaError(f"`width` must be a multiple of {HEAD_WIDTH}, not {self.width}")
        if self.model and (self.layers or self.width):
            raise DtAlmaError("`layers` and `width` size a new model, so they cannot go with `model`")
        if self.tokenizer == "stock" and self.composed:
            raise DtAlmaError(
                "`composed` is for a tokenizer that is learnt from the data, not a stock or continued one"
            )
        if self.tokenizer == "stock" and not self.model:
            raise DtAlmaError("the stock tokenizer is that of a pretrained `model`; name one")

    def recorded(self) -> dict[str, Any]:
        return asdict(self) | {"model": self.model and without_path(self.model)}
