"""Batched decoding with a key-value cache. It sees token ids, never episodes."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple

import torch
from torch.nn.functional import pad
from transformers import Cache, DynamicLayer


class _RoomyLayer(DynamicLayer):
    """One layer's keys and values, appended in place. Its parent copies the whole past for every token."""

    keys: torch.Tensor
    values: torch.Tensor

    def lazy_initialization(self, keys: torch.Tensor, values: torch.Tensor) -> None:
        super().lazy_initialization(keys, values)
        self.rooms = [keys[:, :, :0], values[:, :, :0]]

    def update(self, keys: torch.Tensor, values: torch.Tensor, *args: Any, **kwargs: Any) -> Any:
        if not self.is_initialized:
            self.lazy_initialization(keys, values)
        start = self.get_seq_length()
        end = start + keys.shape[2]
        if end > self.rooms[0].shape[2]:
            self.rooms = [pad(room[:, :, :start], (0, 0, 0, 2 * end - start)) for room in self.rooms]
        self.rooms[0][:, :, start:end], self.rooms[1][:, :, start:end] = keys, values
        self.keys, self.values = (room[:, :, :end] for room in self.rooms)
        return self.keys, self.values

    def batch_select_indices(self, indices: torch.Tensor) -> None:
        super().batch_select_indices(indices)
        self.rooms = [self.keys, self.values]


class Decoder:
    """Rows of text that grow at different rates.

    Each chunk is padded on its left and the padding masked, so the cache has holes in it.
    Positions are counted from the mask, which makes a row's logits the same in any batch.
    """

    def __init__(self, network: Any, rows: int) -> None:
        self.network = network
        self.cache = Cache(layer_class_to_replicate=_RoomyLayer)
        self.mask = torch.zeros(rows, 0, dtype=torch.long, device=network.device)

    @property
    def columns(self) -> int:
        return self.mask.shape[1]

    @torch.inference_mode()
    def feed(self, chunks: Sequence[Sequence[int]]) -> torch.Tensor:
        """Append a chunk to each row and give its next token's logits. An empty chunk's mean nothing."""
        width = max(map(len, chunks))
        padded = torch.tensor(
            [[-1] * (width - len(chunk)) + list(chunk) for chunk in chunks], device=self.mask.device
        )
        self.mask = torch.cat([self.mask, padded >= 0], dim=1)
        output = self.network(
            input_ids=padded.clamp(min=0),
            attention_mask=self.mask,
            position_ids=(self.mask.cumsum(1)[:, -width:] - 1).clamp(min=0),
            cache=self.cache,
            use_cache=True,
            logits_to_keep=1,
        )
        logits: torch.Tensor = output.logits[:, -1].float().cpu()
        return logits

    @torch.inference_mode()
    def keep(self, rows: Sequence[int]) -> None:
        """Go on with only these rows, in this order."""
        if list(rows) != list(range(len(self.mask))):
            places = torch.tensor(rows, device=self.mask.device)
            self.mask = self.mask[places]
            self.cache.batch_select_indices(places)

    def rewind(self, columns: int) -> None:
        """Forget all that was fed since `self.columns` had this value."""
        if columns < self.columns:
            self.cache.crop(columns - self.columns)
            self.mask = self.mask[:, :columns]


class Request(NamedTuple):
    """What one row is to write."""

    is_complete: Callable[[list[int]], bool]
    most_tokens: int
    rng: Random
    allowed: Callable[[list[int]], list[int]] | None = None
    """The tokens that may follow those written so far; any, if None."""


def write(
    decoder: Decoder, logits: torch.Tensor, requests: Sequence[Request], temperature: float
) -> list[list[int]]:
    """Continue every row from its `logits`, until its request is complete or out of tokens."""
    written: list[list[int]] = [[] for _ in requests]
    writing = list(range(len(requests)))
    while True:
        scores = logits[writing]
        allowed = [(place, requests[row].allowed, row) for place, row in enumerate(writing)]
        if places := [
            (place, token) for place, follow, row in allowed if follow for token in follow(written[row])
        ]:
            at = tuple(torch.tensor(places).T)
            scores = torch.full_like(scores, -torch.inf).index_put(at, scores[at])
        tokens = _pick(scores, [requests[row].rng for row in writing], temperature)
        chunks: list[list[int]] = [[] for _ in requests]
        for row, token in zip(writing, tokens, strict=True):
            written[row].append(token)
            if len(written[row]) < requests[row].most_tokens and not requests[row].is_complete(written[row]):
                chunks[row] = [token]
        writing = [row for row in writing if chunks[row]]
        if not writing:
            return written
        logits = decoder.feed(chunks)


def _pick(scores: torch.Tensor, rngs: Sequence[Random], temperature: float) -> list[int]:
    if not temperature:
        return scores.argmax(dim=1).tolist()
    # Each row draws from its own episode's stream, so its text does not depend on its batch.
    totals = (scores / temperature).softmax(dim=1).double().cumsum(dim=1)
    draws = torch.tensor([[rng.random()] for rng in rngs], dtype=torch.double) * totals[:, -1:]
    return torch.searchsorted(totals, draws, right=True).flatten().tolist()
