"""A model's tokenizer: learnt from trajectories or taken from a pretrained model, and saved as it is."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers
from transformers import AutoTokenizer, PreTrainedTokenizerFast

from dt_alma.trajectories.formats import ACTION_END, Format, PaperFormat

_END_OF_TEXT = "<|endoftext|>"
# A rarer token would get too few updates to mean anything; its pieces serve better.
_FEWEST_USES = 8
# If every clause in the data were one token, a model would never practise copying one piece by piece.
_FEWEST_USES_COMPOSED = 300


def learn_tokenizer(
    texts: Iterable[str],
    text_format: type[Format],
    vocabulary: int,
    *,
    one_start: bool = False,
    fewest_uses: int | None = None,
    composed: bool = False,
) -> PreTrainedTokenizerFast:
    """Byte-level BPE, so any text can be written, split where the format says. A common clause is one token.

    Returns are spelt digit by digit, which lets a model read a target it never saw. With `one_start`,
    a token may hold all that a step changed, or a whole action. In a family it must not: a model can point
    to a clause that it never saw only if the clause's number is a token of its own.

    In the paper format a clause's token holds the delimiter after it. If `composed`, an action's last
    clause is read as if `; ` followed it too, so that choosing any clause is copying its tokens.
    """
    stretches = (one_start and text_format.phrases) or text_format.words
    tokenizer = Tokenizer(models.BPE())
    tokenizer.decoder = decoders.ByteLevel()
    if composed and text_format is PaperFormat:
        stretches = ">|" + stretches
        tokenizer.normalizer = normalizers.Replace(Regex(ACTION_END.pattern), "; >")
        tokenizer.decoder = decoders.Sequence([decoders.ByteLevel(), decoders.Replace("; >", ">")])
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex(stretches), behavior="isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    trainer = trainers.BpeTrainer(
        vocab_size=vocabulary,
        min_frequency=fewest_uses or (_FEWEST_USES_COMPOSED if composed else _FEWEST_USES),
        special_tokens=[_END_OF_TEXT],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    return _wrapped(tokenizer, {"eos_token": _END_OF_TEXT})


def keeps_clauses_apart(tokenizer: Any) -> bool:
    """Whether it was learnt for the paper format, so that no token reaches past a `; `."""
    splitter = tokenizer.backend_tokenizer.pre_tokenizer
    return splitter is not None and json.dumps(PaperFormat.words)[1:] in splitter.__getstate__().decode()


def plain_tokenizer(stock: Any) -> PreTrainedTokenizerFast:
    """A pretrained model's, less what training never uses: start tokens, padding and truncation."""
    tokenizer = Tokenizer.from_str(stock.backend_tokenizer.to_str())
    tokenizer.post_processor = None
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return _wrapped(tokenizer, stock.special_tokens_map)


def _wrapped(tokenizer: Tokenizer, special_tokens: dict[str, str]) -> PreTrainedTokenizerFast:
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        **{"pad_token": special_tokens["eos_token"], **special_tokens},
        padding_side="left",
        clean_up_tokenization_spaces=False,
        # GPT-2 would add type ids to its input as if they were tokens.
        model_input_names=["input_ids", "attention_mask"],
    )


def save_tokenizer(tokenizer: PreTrainedTokenizerFast, folder: Path) -> None:
    """Save it beside the network's config, so that `AutoTokenizer` too gives this very tokenizer.

    For some types of model, such as Qwen2, `AutoTokenizer` ignores the saved class and splits text by
    that type's rules, unless there is an `auto_map`. This one names no code.
    """
    tokenizer.save_pretrained(folder)
    if type(AutoTokenizer.from_pretrained(folder, trust_remote_code=False)) is not type(tokenizer):
        path = folder / "tokenizer_config.json"
        config = json.loads(path.read_bytes()) | {"auto_map": {"AutoTokenizer": [None, None]}}
        path.write_text(json.dumps(config, indent=2) + "\n")


def load_tokenizer(folder: Path) -> PreTrainedTokenizerFast:
    """What `tokenizer.json` holds, whatever the type of the network beside it."""
    tokenizer: PreTrainedTokenizerFast = PreTrainedTokenizerFast.from_pretrained(folder)
    return tokenizer
