"""Hugging Face's Trainer, given our loss, a fixed order of examples, and a quieter progress bar."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import torch
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments
from transformers.integrations import get_available_reporting_integrations

from dt_alma.learning.allocator import keeping_freed_memory
from dt_alma.learning.device import best_device
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.files import explained, loading, share_like
from dt_alma.support.kinds import FINISHED
from dt_alma.support.processes import from_all, process_count
from dt_alma.support.progress import progress_bar
from dt_alma.transformer.composing import learn_composed, token_features
from dt_alma.transformer.hardware import chosen_precision, require_unsharded
from dt_alma.transformer.objective import Batch, collate, labelled_tokens, summed_loss
from dt_alma.transformer.optimizers import make_optimizer
from dt_alma.transformer.saving import Model
from dt_alma.transformer.settings import DEFAULT_BATCH, TrainSettings
from dt_alma.transformer.transcript import Window

_WARM_UP = 30


def require_runnable(settings: TrainSettings) -> None:
    require_unsharded()
    chosen_precision(settings.precision)
    passes, batch_size = settings.accumulation * process_count(), settings.batch_size or DEFAULT_BATCH
    if batch_size % passes:
        raise DtAlmaError(
            f"`batch_size` ({batch_size}) must be a multiple of processes times `accumulation` ({passes})"
        )
    for tracker in _trackers(settings):
        if tracker not in get_available_reporting_integrations():
            raise DtAlmaError(f"the tracker `{tracker}` is not installed, or transformers does not know it")


def _trackers(settings: TrainSettings) -> list[str]:
    return [name for name in settings.report_to.replace(",", " ").split() if name != "none"]


class TrajectoryTrainer(Trainer):
    """Makes one pass over `examples`, which hold the whole run in order.

    So a resumed run, or one on more processes, meets the same examples at each update.
    `settings` must have nothing left to follow from the data.
    """

    def __init__(
        self,
        model: Model,
        examples: Sequence[Window],
        validation: Sequence[Window],
        settings: TrainSettings,
        folder: Path,
    ) -> None:
        assert settings.batch_size
        network, updates = model.network, len(examples) // settings.batch_size
        arguments = TrainingArguments(
            output_dir=str(folder),
            max_steps=updates,
            per_device_train_batch_size=settings.batch_size // (settings.accumulation * process_count()),
            gradient_accumulation_steps=settings.accumulation,
            train_sampling_strategy="sequential",
            warmup_steps=min(_WARM_UP, updates // 10),
            use_cpu=best_device().type == "cpu",
            bf16=settings.precision == "bf16",
            fp16=settings.precision == "fp16",
            seed=settings.seed,
            logging_steps=max(1, updates // 100),
            logging_nan_inf_filter=False,
            eval_strategy="steps" if validation else "no",
            eval_steps=max(min(updates, 20), updates // 10),
            save_steps=settings.save_every or max(20, updates // 10),
            save_total_limit=2,
            save_on_each_node=True,
            report_to=_trackers(settings),
            disable_tqdm=True,
            remove_unused_columns=False,
            dataloader_pin_memory=False,
            # A pretrained network may have parts that text never reaches, such as a vision tower.
            ddp_find_unused_parameters=bool(settings.model),
        )
        # Trainer would give a whole batch to each GPU in sight. More GPUs take more processes.
        arguments._n_gpu = min(arguments.n_gpu, 1)
        optimizer = make_optimizer(
            network.to(arguments.device),
            settings.optimizer,
            settings.learning_rate or 0.0,
            weight_decay=settings.weight_decay or 0.0,
            new_tokens=bool(settings.model) and settings.tokenizer == "task",
        )
        if settings.composed:
            features = token_features(model.layout.tokenizer)
            learn_composed(optimizer, network.get_input_embeddings().weight, features)
        self._until_trained = ExitStack()
        super().__init__(
            network,
            arguments,
            data_collator=collate,
            train_dataset=examples,
            eval_dataset=validation or None,
            optimizers=(optimizer, None),
            callbacks=[_Progress(self._until_trained)],
        )
        self.remove_callback(PrinterCallback)
        self.state_weight = settings.state_weight
        # Tells Trainer to count labelled tokens over the whole update and to leave the dividing to us.
        self.model_accepts_loss_kwargs = True

    def train(self, *args: Any, **kwargs: Any) -> Any:
        with keeping_freed_memory(), self._until_trained:
            return super().train(*args, **kwargs)

    def compute_loss(
        self, model: Any, inputs: Batch, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        # Gradients are averaged over processes afterwards, which the last factor undoes.
        return summed_loss(model, inputs, self.state_weight) / num_items_in_batch * process_count()

    def _save_checkpoint(self, *args: Any, **kwargs: Any) -> None:
        with explained(f"{self.args.output_dir}: cannot save a checkpoint (make room, then pass --resume)"):
            super()._save_checkpoint(*args, **kwargs)
            if self.args.should_save:
                finished = Path(self.args.output_dir, f"checkpoint-{self.state.global_step}", FINISHED)
                finished.touch()
                share_like(finished, finished.parent.glob("*.safetensors"))

    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: Any = None) -> None:
        """Some networks save weights under other names than they use, and Trainer would skip those."""
        with loading(resume_from_checkpoint, "checkpoint (delete it to resume from the one before)"):
            saved, loaded = type(self.model).from_pretrained(
                resume_from_checkpoint, use_safetensors=True, output_loading_info=True
            )
            if loaded["missing_keys"]:
                raise ValueError(f"it lacks the weights {min(loaded['missing_keys'])}")
            self.model.load_state_dict(saved.state_dict())

    def floating_point_ops(self, inputs: Batch) -> int:
        return 0  # Trainer recounts the parameters at every update for a figure that nobody here reads.

    @torch.no_grad()
    def evaluate(self, *args: Any, **kwargs: Any) -> dict[str, float]:
        """The loss per token over every validation window, each counted exactly once."""
        mine = self.eval_dataset[self.args.process_index :: process_count()]
        size, loss, tokens = self.args.per_device_train_batch_size, 0.0, 0
        self.model.eval()
        for start in range(0, len(mine), size):
            batch = self._prepare_inputs(collate(mine[start : start + size]))
            loss += summed_loss(self.model, batch, self.state_weight).item()
            tokens += int(labelled_tokens(batch))
        losses, counts = zip(*from_all(lambda: (loss, tokens)), strict=True)
        metrics = {"eval_loss": sum(losses) / sum(counts)}
        self.log(dict(metrics))
        self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    @property
    def history(self) -> list[dict[str, float]]:
        kept = ("step", "loss", "eval_loss", "learning_rate")
        entries = [entry for entry in self.state.log_history if "loss" in entry or "eval_loss" in entry]
        return [{key: entry[key] for key in kept if key in entry} for entry in entries]


class _Progress(TrainerCallback):
    def __init__(self, until_trained: ExitStack) -> None:
        """Trainer tells a callback nothing of a failure, after which the bar must close too."""
        self.until_trained = until_trained

    def on_train_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self.bar = progress_bar("Training", state.max_steps, "updates", state.global_step, stride=1)
        self.until_trained.enter_context(self.bar)

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self.bar.update()
        if state.global_step >= state.max_steps:
            control.should_log, control.should_save = True, False

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **kwargs: Any) -> None:
        if "loss" in logs:
            if not math.isfinite(logs["loss"]):
                raise DtAlmaError(f"training diverged by update {state.global_step}; lower `learning_rate`")
            self.bar.note = f"loss {logs['loss']:.4f}"
