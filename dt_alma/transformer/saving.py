"""A model folder: a plain Hugging Face model and tokenizer, with all that evaluating it needs."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
import transformers
from msgspec import Meta
from transformers import AutoModelForCausalLM

from dt_alma.learning.device import best_device
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.files import explained, loading
from dt_alma.support.kinds import FINGERPRINTS, SEEN_STATES
from dt_alma.support.manifest import read_manifest, write_manifest
from dt_alma.support.ranges import ranges_text
from dt_alma.support.returns import Return, as_return
from dt_alma.support.settings import require_known
from dt_alma.tasks.cards import fenced, fenced_yaml, task_section, write_card
from dt_alma.tasks.task import Task
from dt_alma.trajectories.experience import Experience, TaskExperience
from dt_alma.trajectories.formats import FORMATS
from dt_alma.trajectories.seen_states import SeenStates
from dt_alma.transformer.decoders import Decoder
from dt_alma.transformer.probing import fastest_decoder
from dt_alma.transformer.tokenizing import load_tokenizer, save_tokenizer
from dt_alma.transformer.transcript import Heading, Layout

transformers.logging.disable_progress_bar()


@dataclass
class Model:
    network: Any
    layout: Layout
    experience: Experience
    history: list[dict[str, float]] = field(default_factory=list)
    """The training log: `step` with `loss` or `eval_loss`."""

    tasks: list[TaskExperience] = field(default_factory=list)
    """Empty unless it was trained on several tasks or horizons."""

    def experience_of(self, task: Task | None, horizon: int) -> Experience:
        """With the returns of this task at the nearest horizon, or of all tasks if it is none of them."""
        same = [each for each in self.tasks if task and each.task.identity == task.identity]
        if not same:
            return self.experience
        nearest = min(same, key=lambda each: abs(each.task.steps - horizon)).experience
        return replace(self.experience, returns=nearest.returns, examples=nearest.examples)

    def decoder(self, rows: int) -> Decoder:
        return self._decoder_class(self.network, rows)

    @cached_property
    def _decoder_class(self) -> type[Decoder]:
        return fastest_decoder(self.network)


def save_model(model: Model, folder: Path, task: Task, settings: dict[str, Any], **notes: Any) -> None:
    layout, experience = model.layout, model.experience
    model.network.config.use_cache = True  # Trainer turns it off, and plain `generate` is slow without.
    model.network.generation_config.pad_token_id = layout.tokenizer.eos_token_id
    with explained(f"{folder}: cannot save the model"):
        model.network.save_pretrained(folder)
        save_tokenizer(layout.tokenizer, folder)
    np.save(folder / FINGERPRINTS, np.array(sorted(experience.fingerprints), np.int64))
    if experience.states:
        experience.states.save(folder / SEEN_STATES)
    write_card(
        folder,
        {"library_name": "transformers", "pipeline_tag": "text-generation"},
        "A decision transformer for Active Logic",
        f"Given a target return and a reasoner's beliefs, it writes the inference to make next. It has "
        f"{model.network.num_parameters():,} parameters, reads the {layout.format} format, and was "
        f"trained by dt-alma on {experience.returns.total():,} trajectories with returns "
        f"{ranges_text(sorted(experience.returns))}. "
        f"It knows only the {'tasks' if model.tasks else 'task'} below. "
        "What it writes may be false, so let the engine judge it:",
        fenced("dt-alma evaluate FOLDER --report report.html"),
        *map(task_section, [each.task for each in model.tasks] or [task]),
        "## Settings",
        fenced_yaml(settings),
    )
    if layout.headings:
        notes["headings"] = layout.headings
    if model.tasks:
        notes["tasks"] = [{"task": each.to_dict(), **_outline(seen)} for each, seen in model.tasks]
    write_manifest(
        folder,
        "model",
        task=task.to_dict(),
        settings=settings,
        format=layout.format,
        context=layout.context,
        action_room=layout.action_room,
        rename=layout.rename,
        opens_anywhere=layout.opens_anywhere,
        **_outline(experience),
        history=model.history,
        **notes,
    )


class _Outline(msgspec.Struct):
    returns: Annotated[list[tuple[Return, int]], Meta(min_length=1)]
    examples: Annotated[list[tuple[Return, list[str]]], Meta(min_length=1)]


def _outline(experience: Experience) -> dict[str, Any]:
    return {"returns": sorted(experience.returns.items()), "examples": sorted(experience.examples.items())}


def _experience(record: dict[str, Any]) -> Experience:
    outline = msgspec.convert({key: record[key] for key in _Outline.__struct_fields__}, _Outline)
    return Experience(
        Counter({as_return(total): count for total, count in outline.returns}),
        {as_return(total): actions for total, actions in outline.examples},
    )


def load_model(folder: str | Path) -> Model:
    """Open a model on the best device. Nothing that came with it is run."""
    folder = Path(folder)
    manifest = read_manifest(folder, "model")
    with loading(folder, "model"):
        require_known([manifest["format"]], FORMATS, "text format")
        if not (folder / "tokenizer.json").is_file():
            raise DtAlmaError(f"{folder}: tokenizer.json is missing, so the folder is damaged")
        network, loaded = AutoModelForCausalLM.from_pretrained(
            folder, use_safetensors=True, trust_remote_code=False, output_loading_info=True
        )
        tokenizer = load_tokenizer(folder)
        if loaded["missing_keys"] or len(tokenizer) > network.get_input_embeddings().num_embeddings:
            raise DtAlmaError(f"{folder}: its weights, config and tokenizer do not belong together")
        experience = _experience(manifest)
        experience.fingerprints = set(np.load(folder / FINGERPRINTS).tolist())
        experience.states = (
            SeenStates.load(folder / SEEN_STATES) if SEEN_STATES in manifest["entries"] else None
        )
        layout = Layout(
            tokenizer,
            manifest["format"],
            int(manifest["context"]),
            int(manifest["action_room"]),
            manifest["rename"],
            msgspec.convert(manifest.get("headings", []), list[Heading]),
            opens_anywhere=bool(manifest.get("opens_anywhere")),
        )
        tasks = [
            TaskExperience(Task.from_dict(each["task"]), _experience(each))
            for each in manifest.get("tasks", [])
        ]
    return Model(
        network.to(best_device()).eval(),
        layout,
        experience,
        manifest.entry("history", list[dict[str, int | float]]),
        tasks,
    )
