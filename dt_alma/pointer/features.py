"""What the network is told of each token. Nothing here is learnt.

Saved models depend on the order of these features, so any change to it needs a new format version.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import one_hot

from dt_alma.pointer.relations import Relations
from dt_alma.tasks.viewing import columns
from dt_alma.tasks.viewing.columns import Role

FEATURES = 195
_OWN_WORTHS = [columns.GAIN, columns.RATE, columns.PREMISE_WORTH, columns.WORTH, columns.BODY_WORTH]
_STEPS_TOLD_APART, _LONGEST_HORIZON = 10, 40
_AMOUNTS_TOLD_APART = 16
_CLOSE_ENOUGH = 1e-3


class _Groups(NamedTuple):
    """Each is 1 for its tokens and 0 for the others."""

    facts: Tensor
    rules: Tensor
    candidates: Tensor


def features_of(tokens: Tensor, situations: Tensor, relations: Relations) -> tuple[Tensor, Tensor]:
    """Views by tokens by `FEATURES`; and for each view the largest worth in it, which sets their scale."""
    roles = one_hot(tokens[..., columns.ROLE].long(), len(Role)).float()
    believed, is_fact = roles[..., Role.BELIEF], tokens[..., columns.IS_FACT]
    groups = _Groups(believed * is_fact, believed * (1 - is_fact), roles[..., Role.CANDIDATE])
    own_worths = tokens[..., _OWN_WORTHS] / situations[:, columns.UNIT, None, None]
    worths = torch.cat([own_worths, _best_partners(relations.worth_if_fed, groups)], -1)
    sizes = torch.cat(
        [tokens[..., columns.HEAD_SIZE, None], _best_partners(relations.size_if_fed, groups)], -1
    )
    largest = worths.abs().amax((1, 2), keepdim=True).clamp(min=1)
    features = [
        roles,
        _counts(tokens, situations, relations, groups),
        _squashed(worths) / 2,
        worths / largest,
        worths / worths.abs().amax(1, keepdim=True).clamp(min=1),
        _squashed(sizes) / 2,
        sizes / sizes.amax((1, 2), keepdim=True).clamp(min=1),
        _situation(situations, largest)[:, None].expand(-1, tokens.shape[1], -1),
        _aim(situations, worths, relations.worth_if_fed * believed[:, None], groups.candidates),
        _outlook(tokens, situations, groups.candidates + roles[..., Role.WAIT], largest[:, 0]),
        _squashed(tokens[..., columns.SEARCH]),
    ]
    return torch.cat(features, -1), largest


def _best_partners(if_fed: Tensor, groups: _Groups) -> Tensor:
    """The most that comes of it feeding itself or a rule, and of a fact, a rule or a candidate feeding it."""
    feeding = [if_fed.diagonal(0, 1, 2), (if_fed * groups.rules[:, None]).amax(2)]
    fed = [(if_fed * each[..., None]).amax(1) for each in (groups.facts, groups.rules, groups.candidates)]
    return torch.stack(feeding + fed, -1)


def _counts(tokens: Tensor, situations: Tensor, relations: Relations, groups: _Groups) -> Tensor:
    believed = groups.facts + groups.rules
    age = situations[:, columns.STEP, None] - tokens[..., columns.BORN]
    premises_met = (relations.meets * groups.facts[:, None, :, None]).amax(2).sum(1)
    premises_within_reach = (relations.meets * believed[:, None, :, None]).amax(2).sum(1)
    counts = [
        age,
        relations.feeds.diagonal(0, 1, 2),
        premises_met,
        tokens[..., columns.BODY_LENGTH] - premises_met,
        premises_within_reach,
        (relations.feeds * believed[:, None]).sum(2),
        (relations.rivals * groups.facts[:, None]).sum(2),
        (relations.rests_on * groups.candidates[:, None]).sum(2),
        (relations.rests_on * groups.candidates[..., None]).sum(1),
    ]
    counted = torch.cat([tokens[..., columns.USE], tokens[..., columns.SHAPE], torch.stack(counts, -1)], -1)
    zeros = torch.stack([tokens[..., columns.DISTANCE], age], -1) == 0
    return torch.cat([_squashed(counted), zeros], -1)


def _situation(situations: Tensor, largest: Tensor) -> Tensor:
    steps_left = situations[:, columns.STEPS_LEFT, None]
    flags = situations[:, [columns.AIMS_AT_BEST, columns.EXPECTS_OBSERVATIONS, columns.HAS_GOAL]]
    scales = [steps_left.clamp(1, _LONGEST_HORIZON).log(), _squashed(largest[:, 0]) / 2]
    thermometer = (steps_left - _from_one(_STEPS_TOLD_APART, steps_left)).clamp(0, 1)
    return torch.cat([flags, *scales, thermometer], -1)


def _outlook(tokens: Tensor, situations: Tensor, options: Tensor, largest: Tensor) -> Tensor:
    """What is planned after each option, beside what is planned after the others."""
    unit, steps_left = situations[:, columns.UNIT, None], situations[:, columns.STEPS_LEFT, None].clamp(min=1)
    planned, rate, payoff = (
        tokens[..., each] / unit for each in (columns.PLANNED, columns.RATE, columns.PAYOFF)
    )
    aims = 1 - situations[:, columns.AIMS_AT_BEST, None]
    surplus = (planned - situations[:, columns.RETURN_TO_GO, None] / unit) * aims
    merit = torch.where(aims > 0, -surplus.abs(), planned)
    best = merit.masked_fill(options == 0, -torch.inf).amax(1, keepdim=True)
    regret, steps = (best - merit) / best.abs().clamp(min=1), tokens[..., columns.ROUTE_STEPS]
    saw_all, strayed, steps_planned = tokens[..., columns.FORESIGHT].unbind(-1)
    features = [
        *(regret < _CLOSE_ENOUGH, regret.clamp(0, 1), (regret * 10).clamp(0, 2), _squashed(best - merit) / 2),
        *(_squashed(planned) / 2, _squashed(planned / steps_left / largest), _squashed(payoff) / 2),
        *(_squashed(surplus), (surplus.abs() < _CLOSE_ENOUGH) * aims),
        *(
            steps > 0,
            _squashed(steps),
            steps / steps_left,
            (rate >= rate.amax(1, keepdim=True)) * (steps > 0),
        ),
        *(tokens[..., columns.BEGINS_PLAN], saw_all, _squashed(strayed), steps_planned / steps_left),
    ]
    return torch.stack(features, -1) * options[..., None]


def _aim(situations: Tensor, worths: Tensor, worth_if_fed: Tensor, candidates: Tensor) -> Tensor:
    """How each token stands to what would be left of the return-to-go after it. All 0 for `best`."""
    gain, worth = (worths[..., _OWN_WORTHS.index(each)] for each in (columns.GAIN, columns.WORTH))
    left = situations[:, columns.RETURN_TO_GO, None] / situations[:, columns.UNIT, None] - gain
    steps_after = (situations[:, columns.STEPS_LEFT, None] - 1).clamp(min=1)

    def would_finish(amounts: Tensor) -> Tensor:
        return ((amounts - left[..., None]).abs() < _CLOSE_ENOUGH) * (amounts != 0).float()

    singles = [
        _squashed(left),
        _squashed(left / steps_after),
        left.sign(),
        left.abs() < _CLOSE_ENOUGH,
        _squashed(would_finish(worth_if_fed).sum(2)),
        _squashed(would_finish((gain * candidates)[:, None]).sum(2)),
    ]
    shares = (worths / left.abs().clamp(min=1)[..., None]).clamp(-2, 2)
    features = [torch.stack(singles, -1), shares, would_finish(worths), _spikes(left), _spikes(worth)]
    return torch.cat(features, -1) * (1 - situations[:, columns.AIMS_AT_BEST, None, None])


def _spikes(amount: Tensor) -> Tensor:
    """One column for each of 1, 2, 3..., since hitting a target takes exact sums."""
    return (1 - (amount[..., None] - _from_one(_AMOUNTS_TOLD_APART, amount)).abs()).relu()


def _from_one(last: int, beside: Tensor) -> Tensor:
    return torch.arange(1, last + 1, device=beside.device)


def _squashed(amounts: Tensor) -> Tensor:
    return amounts.sign() * amounts.abs().log1p()
