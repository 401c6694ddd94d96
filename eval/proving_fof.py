"""`prove` against E on random `fof` problems. It exits with 1 if a status differs.

python eval/proving_fof.py --count 300
"""

import sys
from collections import Counter
from pathlib import Path
from random import Random

from studies import flags, print_table

from dt_alma.logic.tptp import parse_tptp
from dt_alma.proving.loading import problem_from_tptp
from dt_alma.proving.prover import prove
from dt_alma.proving.settings import ProveSettings

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from random_fof import SIGNATURES, random_problem, status_from_e

VERDICTS = ("Both prove", "Both saturate", "We do not settle", "Only we settle", "Disagree")


def verdict(text: str, budget: int) -> str:
    outcome = prove(problem_from_tptp(parse_tptp(text), "random.p"), ProveSettings(budget=budget))
    if outcome.status == "budget":
        return "We do not settle"
    if (expected := status_from_e(text)) is None:
        return "Only we settle"
    if expected != outcome.szs:
        print(f"E says {expected}, and we say {outcome.szs}:\n{text}", file=sys.stderr)
        return "Disagree"
    return "Both prove" if outcome.proof else "Both saturate"


def main() -> None:
    parser = flags(__doc__)
    parser.add_argument("--count", type=int, default=300, help="problems of each kind")
    parser.add_argument("--atoms", type=int, default=8, help="the most in one formula")
    parser.add_argument("--budget", type=int, default=1_000, help="inferences for each problem")
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    rng, tallies = Random(options.seed), {}
    for kind, signature in SIGNATURES.items():
        problems = (random_problem(rng, signature, options.atoms) for _ in range(options.count))
        tallies[kind] = Counter(verdict(each.text, options.budget) for each in problems)
    print_table(
        ["Problems", *VERDICTS],
        [[kind, *(tally[each] for each in VERDICTS)] for kind, tally in tallies.items()],
    )
    sys.exit(any(tally["Disagree"] for tally in tallies.values()))


if __name__ == "__main__":
    main()
