"""The network: attention among the tokens of a view, biased by how their clauses are related."""

import torch
from torch import Tensor, nn

from dt_alma.pointer.features import FEATURES, features_of
from dt_alma.pointer.relations import relations_of
from dt_alma.pointer.settings import HEADS, Shape
from dt_alma.tasks.viewing.columns import HAS_GOAL, ROLE, STEPS_TO_GO, Role
from dt_alma.tasks.viewing.view import MOST_OPTIONS

_BIAS_SCALE = 5.0
# A row for each head, and a column for each of `Relations.for_attention`. At first one head looks to what
# comes after a token, one to what comes before, and both to the token itself if there is nothing else.
# The third looks to its rivals, and the fourth everywhere.
_FIRST_BIASES = [
    [1, 0, 0, 1, 0, 0, 0, 0.6],
    [0, 1, 1, 0, 0, 0, 0, 0.6],
    [0, 0, 0, 0, 1, 0, 0, 0],
    [0, 0, 0, 0, 0, 0, 0, 0],
]


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.before_attention, self.before_thought = nn.LayerNorm(width), nn.LayerNorm(width)
        self.attention, self.heard = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.thought = nn.Sequential(nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width))

    def forward(self, tokens: Tensor, bias: Tensor) -> Tensor:
        parts = self.attention(self.before_attention(tokens)).unflatten(-1, (3, HEADS, -1))
        queries, keys, values = parts.permute(2, 0, 3, 1, 4).flatten(1, 2)
        scores = torch.baddbmm(bias, queries, keys.mT, alpha=queries.shape[-1] ** -0.5)
        heard = (scores.softmax(-1) @ values).unflatten(0, (-1, HEADS)).transpose(1, 2).flatten(2)
        tokens = tokens + self.heard(heard)
        thought: Tensor = self.thought(self.before_thought(tokens))
        return tokens + thought


class PointerNetwork(nn.Module):
    """The layers between the first and the last are one block, which follows a chain link by link.

    For a goal, the last layer is told the steps to go: those of the situation, or else its own forecast.
    """

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, width = shape, shape.width
        self.embedding = nn.Sequential(nn.Linear(FEATURES, 2 * width), nn.ReLU(), nn.Linear(2 * width, width))
        self.first, self.middle, self.last = Block(width), Block(width), Block(width)
        self.pointer, self.forecast = _readout(width), _readout(width)
        self.steps_embedding = nn.Linear(1, width)
        self.biases = nn.Parameter(torch.tensor(_FIRST_BIASES))

    def forward(self, tokens: Tensor, situations: Tensor) -> tuple[Tensor, Tensor]:
        """A logit for each of the first `MOST_OPTIONS` tokens, and the logarithm of the steps to go.

        A token that is no option gets minus infinity.
        """
        roles, relations = tokens[..., ROLE], relations_of(tokens, situations)
        features, largest_worth = features_of(tokens, situations, relations)
        related = relations.for_attention(largest_worth)
        bias = ((_BIAS_SCALE * self.biases) @ related.flatten(2)).unflatten(-1, related.shape[-2:])
        bias = (bias + torch.where(roles == Role.PADDING, -1e4, 0)[:, None, None]).flatten(0, 1)
        states = self.embedding(features)
        for block in (self.first, *[self.middle] * (self.shape.layers - 2)):
            states = block(states, bias)
        forecast = self.forecast(states.masked_fill(roles[..., None] == Role.PADDING, -1e4).amax(1))
        asked = situations[:, STEPS_TO_GO, None]
        log_steps = torch.where(asked > 0, asked.clamp(min=1).log(), forecast.detach())
        told = self.steps_embedding(log_steps / 2) * situations[:, HAS_GOAL, None]
        states = self.last(states + told[:, None], bias)
        logits: Tensor = self.pointer(states[:, :MOST_OPTIONS])[..., 0]
        is_option = (roles == Role.CANDIDATE) | (roles == Role.WAIT)
        return logits.masked_fill(~is_option[:, :MOST_OPTIONS], -torch.inf), forecast[:, 0]


def _readout(width: int) -> nn.Module:
    return nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1))
