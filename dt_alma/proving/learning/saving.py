"""A trained guide as a folder, and that folder as a policy."""

from dataclasses import asdict
from pathlib import Path

from dt_alma.learning.device import new_network
from dt_alma.learning.loop import History
from dt_alma.learning.saving import load_weights, save_network
from dt_alma.policies.policy import Policy
from dt_alma.proving.agenda import with_age
from dt_alma.proving.learning.network import ClauseNetwork, Guide
from dt_alma.proving.settings import GuideSettings
from dt_alma.support.kinds import GUIDE_WEIGHTS
from dt_alma.support.manifest import read_manifest
from dt_alma.tasks.cards import fenced

_KIND = "proof guide"
_PICKS_PER_OLDEST = 50


def save_guide(folder: Path, network: ClauseNetwork, settings: GuideSettings, history: History) -> None:
    card = [
        "A guide for a resolution prover",
        "This network ranks the clauses of a proof search. It never sees a symbol's name:",
        fenced("dt-alma prove FILE --policy FOLDER\ndt-alma evaluate FOLDER auto --task PROBLEMS"),
    ]
    save_network(network, folder / GUIDE_WEIGHTS, _KIND, card, settings=asdict(settings), history=history)


def open_policy(folder: Path, **_: object) -> Policy:
    settings = read_manifest(folder, _KIND).entry("settings", GuideSettings)
    network = new_network(lambda: ClauseNetwork(settings.width, settings.layers))
    load_weights(network, folder / GUIDE_WEIGHTS, renamed=("reach.", "rule_costs."))
    return with_age(Guide(network), _PICKS_PER_OLDEST, settings.calculus)
