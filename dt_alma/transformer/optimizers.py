"""AdamW, and Muon for the small models that must learn in a couple of thousand updates."""

from typing import Any

import torch

from dt_alma.learning.muon import Muon

_BETAS = (0.9, 0.98)
_TOKEN_HASTE = 30
_FASTEST_TOKEN_RATE = 0.01


def make_optimizer(
    network: Any, name: str, learning_rate: float, *, weight_decay: float, new_tokens: bool
) -> torch.optim.Optimizer:
    """With `new_tokens` the token tables learn faster than the rest.

    Tokens blended from a pretrained model's start nearly alike, and at a rate that is safe for its
    layers most of a short run would go on pulling them apart.
    """
    options: dict[str, Any] = {"lr": learning_rate, "betas": _BETAS, "weight_decay": 0.0, "fused": True}
    tokens = dict.fromkeys([network.get_input_embeddings().weight, network.get_output_embeddings().weight])
    tables = {module.weight for module in network.modules() if isinstance(module, torch.nn.Embedding)}
    rest = [each for each in network.parameters() if each not in tokens]
    hurried = max(learning_rate, min(_TOKEN_HASTE * learning_rate, _FASTEST_TOKEN_RATE))
    groups: list[dict[str, Any]] = [
        {
            "params": [each for each in rest if each.ndim == 2 and each not in tables],
            "weight_decay": weight_decay,
        },
        {"params": [each for each in rest if each.ndim != 2 or each in tables]},
        {"params": list(tokens), "lr": hurried if new_tokens else learning_rate},
    ]
    return (Muon if name == "muon" else torch.optim.AdamW)(groups, **options)
