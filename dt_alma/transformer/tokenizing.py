"""A tokenizer learnt from trajectories, in which a common clause is a single token."""

from collections.abc import Iterable

from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import PreTrainedTokenizerFast

from dt_alma.trajectories.formats import Format

_END_OF_TEXT = "<|endoftext|>"
# A rarer token would get too few updates to mean anything; its pieces serve better.
_FEWEST_USES = 8


def learn_tokenizer(
    texts: Iterable[str], text_format: type[Format], vocabulary: int, *, one_start: bool = False
) -> PreTrainedTokenizerFast:
    """Byte-level BPE, so any text can be written, split where the format says.

    Returns are spelt digit by digit, which lets a model read a target it never saw. With `one_start`,
    a token may hold all that a step changed, or a whole action. In a family it must not: a model can point
    to a clause that it never saw only if the clause's number is a token of its own.
    """
    stretches = (one_start and text_format.phrases) or text_format.words
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex(stretches), behavior="isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=vocabulary,
        min_frequency=_FEWEST_USES,
        special_tokens=[_END_OF_TEXT],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        eos_token=_END_OF_TEXT,
        pad_token=_END_OF_TEXT,
        padding_side="left",
        clean_up_tokenization_spaces=False,
        # GPT-2 would add type ids to its input as if they were tokens.
        model_input_names=["input_ids", "attention_mask"],
    )
