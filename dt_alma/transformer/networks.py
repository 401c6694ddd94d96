"""The network to train: a new GPT-2, or a pretrained causal language model fitted to the task's tokens."""

from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM, GPT2Config, GPT2LMHeadModel

from dt_alma.transformer.settings import HEAD_WIDTH, MAX_CONTEXT
from dt_alma.transformer.transcript import Layout

# MPT and Whisper have names of their own. Past its original length, Phi-3 encodes every position anew.
_POSITION_LIMITS = (
    "max_position_embeddings",
    "max_seq_len",
    "max_target_positions",
    "original_max_position_embeddings",
)


def new_gpt2(layout: Layout, layers: int, width: int, dropout: float) -> Any:
    end = layout.tokenizer.eos_token_id
    config = GPT2Config(
        vocab_size=len(layout.tokenizer),
        n_positions=layout.context,
        n_embd=width,
        n_layer=layers,
        n_head=width // HEAD_WIDTH,
        # Exact GELU is one fused kernel; GPT-2's usual approximation is eight operations.
        activation_function="gelu",
        resid_pdrop=dropout,
        embd_pdrop=dropout,
        attn_pdrop=dropout,
        bos_token_id=end,
        eos_token_id=end,
    )
    return GPT2LMHeadModel(config)


def pretrained_network(name: str, dropout: float, keep_weights: bool) -> Any:
    """Code that comes with a model is never run."""
    config = AutoConfig.from_pretrained(name, trust_remote_code=False)
    for part in (config, config.get_text_config(decoder=True)):
        for key, value in part.to_dict().items():
            if key.endswith(("_pdrop", "dropout")) and isinstance(value, float):
                setattr(part, key, dropout)
    if getattr(config, "activation_function", None) == "gelu_new":
        config.activation_function = "gelu_pytorch_tanh"  # The same function, as one kernel.
    if hasattr(config, "rescale_every"):
        config.rescale_every = 0  # RWKV would divide its weights in place to validate, and be saved so.
    if keep_weights:
        return AutoModelForCausalLM.from_pretrained(
            name, config=config, dtype=torch.float32, trust_remote_code=False
        )
    return AutoModelForCausalLM.from_config(config, dtype=torch.float32, trust_remote_code=False)


def most_positions(network: Any) -> int:
    """The longest context that the network can be given as it stands."""
    config = network.config.get_text_config(decoder=True)
    limits = [getattr(config, name, None) or 0 for name in _POSITION_LIMITS]
    return min([MAX_CONTEXT, *(limit for limit in limits if limit > 0)])


def can_add_positions(network: Any) -> bool:
    return isinstance(network, GPT2LMHeadModel)


@torch.no_grad()
def add_positions(network: Any, context: int) -> None:
    """Lengthen a GPT-2's table of positions. Text that fitted before is read exactly as before."""
    known = network.transformer.wpe.weight
    table = known.new_empty(context, known.shape[1]).normal_(std=network.config.initializer_range)
    table[: len(known)] = known
    network.transformer.wpe = torch.nn.Embedding.from_pretrained(table, freeze=False)
    network.config.n_positions = context


@torch.no_grad()
def adopt_tokenizer(network: Any, stock: Any, task: Any) -> None:
    """Swap the vocabulary for the task's. Each new token starts as a blend of the stock tokens that spell it.

    Nearly half of distilgpt2's arithmetic is its 50,257-way output, and its tokenizer spends
    seven tokens on trajectory text for every one of ours.
    """
    texts = [task.decode([token]) for token in range(len(task))]
    spellings = [stock.encode(text, add_special_tokens=False) or [0] for text in texts]

    def blended(table: torch.Tensor) -> torch.Tensor:
        # Later pieces weigh more, or `f(g(a))` and `g(f(a))` would start as the same token.
        weights = [torch.linspace(1, 2, len(pieces), device=table.device) for pieces in spellings]
        return torch.stack(
            [each @ table[pieces] / each.sum() for pieces, each in zip(spellings, weights, strict=True)]
        )

    def tables() -> list[torch.Tensor]:
        head = network.get_output_embeddings()
        bias = getattr(head, "bias", None)
        return [network.get_input_embeddings().weight, head.weight, *([] if bias is None else [bias])]

    starts = list(map(blended, tables()))
    network.resize_token_embeddings(len(task), mean_resizing=False)
    for table, start in zip(tables(), starts, strict=True):
        table.copy_(start)
    for config in (network.config, network.config.get_text_config(decoder=True), network.generation_config):
        config.bos_token_id = config.eos_token_id = task.eos_token_id
        config.pad_token_id = None
    network.get_input_embeddings().padding_idx = None
