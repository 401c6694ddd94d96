"""The legal inferences that are kept in mind, and the few of them that are shown."""

from collections.abc import Hashable, Sequence
from itertools import islice

from dt_alma.logic.clauses import Clause
from dt_alma.reasoner.revision import is_directive
from dt_alma.tasks.episode import Option
from dt_alma.tasks.reasoner_episode import ReasonerEpisode
from dt_alma.tasks.viewing.columns import Role
from dt_alma.tasks.viewing.shortlisting import in_turns
from dt_alma.tasks.viewing.tokens import Token, TokenMaker

MOST_SHOWN = 24
FIRST_LOOKS, LOOKS_A_STEP = 48, 16
_LOOKS_AT_LEAST, _SYMBOLS_LOOKED_AT = 6, 2_000
"""A step looks at fewer inferences where their premises are so large that each takes long to make."""
_LARGEST_JOIN = 5_000
_MOST_KEPT, _MOST_WAITING = 64, 256
# In turns of the shortlist.
_DELAY_FOR_AGE, _DELAY_FOR_LIKENESS, _DELAY_FOR_OVERSHOOTING = 1, 3, 8


class Candidates:
    """Its lists are replaced and never changed, so copies can share them."""

    def __init__(self) -> None:
        self.kept: list[Token] = []
        self._waiting: list[Option] = []
        """Options that were not looked at when they came."""
        self._offered = 0
        self._has_forgotten = False
        self._conclusions: dict[Option, tuple[Clause, ...]] = {}
        """Shared with copies. The engine's own memo forgets large clauses, which take longest to make."""

    def due(self, episode: ReasonerEpisode, maker: TokenMaker, looks: int) -> list[Option]:
        """Drop what is no longer legal, and pay for the next options to look at, newcomers first."""
        agenda = episode.agenda
        self.kept = [token for token in self.kept if token.option in agenda.pending]
        offered, self._offered = agenda.since(self._offered), agenda.offered
        if self._has_forgotten and not self._waiting and len(self.kept) < MOST_SHOWN // 2:
            offered, self._has_forgotten = list(agenda.pending), False
        if len(offered) > _LOOKS_AT_LEAST:
            self._has_forgotten |= len(offered) + len(self._waiting) > _MOST_WAITING
            offered = maker.foremost(offered, _MOST_WAITING)
        known = {token.option for token in self.kept}
        unseen = (each for each in offered + self._waiting if each in agenda.pending and each not in known)
        queue = list(islice(filter(_is_modest, unseen), _MOST_WAITING))
        taken, symbols = 0, 0
        for option in queue[: looks if len(self.kept) < MOST_SHOWN else min(looks, len(offered))]:
            symbols += sum([premise.size for premise in option.premises])
            if symbols > _SYMBOLS_LOOKED_AT and taken >= _LOOKS_AT_LEAST:
                break
            taken += 1
        due, self._waiting = queue[:taken], queue[taken:]
        if not (self.kept or due) and agenda.pending:
            due = [next(reversed(agenda.pending))]
        episode.look_at(due)
        return due

    def token(self, option: Option, episode: ReasonerEpisode, maker: TokenMaker) -> Token:
        if (conclusions := self._conclusions.get(option)) is None:
            conclusions = self._conclusions[option] = option.conclusions
        news = tuple([clause for clause in conclusions if not episode.knows(clause)])
        if any(clause.is_empty or is_directive(clause) for clause in news):
            # What a contradiction or a directive takes away cannot be read from it.
            gain = episode.preview(option) - episode.preview(None)
        else:
            gain = sum(map(episode.problem.reward.worth, news))
        # An inference that turns out to pass a limit concludes nothing.
        clause = maker.chief(news or conclusions or option.premises)
        return maker.token(Role.CANDIDATE, clause, option, float(gain), news)

    def conclusions_of(self, token: Token) -> tuple[Clause, ...]:
        return self._conclusions[token.option] if token.option else ()

    def shortlist(
        self, episode: ReasonerEpisode, maker: TokenMaker, to_go: float | None, planned: Sequence[Option]
    ) -> list[Token]:
        """One way to each new conclusion, the `planned` first; and one inference that lets a step pass."""
        known = {token.option for token in self.kept}
        self.kept = self.kept + [self.token(each, episode, maker) for each in planned if each not in known]
        self.kept = [
            self.token(token.option, episode, maker) if token.option and _is_stale(token, episode) else token
            for token in self.kept
        ]
        ranked = sorted(self.kept, key=lambda token: (token.option not in planned, token.rank))
        useful: list[Token] = []
        idle: list[Token] = []
        by_effect: dict[Hashable, Token] = {}
        for token in ranked:
            if episode.knows(token.clause):
                idle.append(token)
            else:
                useful.append(token)
                # All contradictions conclude the empty clause, but each has other beliefs fall.
                by_effect.setdefault(token.news if token.clause.size else token.option, token)
        passes = [self.token(token.option, episode, maker) for token in idle[-1:] if token.option]
        shown = list(by_effect.values())
        if len(shown) + len(passes) > MOST_SHOWN:
            self._has_forgotten |= len(shown) > _MOST_KEPT
            shown = _varied(shown, maker.step, to_go, planned)
            self.kept = shown + passes
        elif len(idle) > _LOOKS_AT_LEAST:
            self.kept = useful + idle[-_LOOKS_AT_LEAST:]
        return shown[: MOST_SHOWN - len(passes)] + passes


def _is_modest(option: Option) -> bool:
    """Rules that are joined again and again grow by half at each step, and so would the step's time."""
    return sum([each.size for each in option.premises if not each.is_fact]) <= _LARGEST_JOIN or any(
        each.is_fact for each in option.premises
    )


def _is_stale(token: Token, episode: ReasonerEpisode) -> bool:
    """Whether what it concludes has fallen since it was made, or one of several conclusions has come."""
    if not token.news:
        return not episode.knows(token.clause)
    return len(token.news) > 1 and any(episode.knows(clause) for clause in token.news)


def _varied(ranked: list[Token], step: int, to_go: float | None, planned: Sequence[Option]) -> list[Token]:
    """Each kind of conclusion in turn, after the planned ones and one that earns just what is wanted."""
    seen: set[Hashable] = set()
    delays = {}
    for token in ranked:
        likeness = token.kind(), token.described.worth
        delay = _DELAY_FOR_AGE * (token.born < step) + _DELAY_FOR_LIKENESS * (likeness in seen)
        if to_go is not None and token.gain and token.gain > to_go:
            delay += _DELAY_FOR_OVERSHOOTING
        elif token.gain and token.gain == to_go and likeness not in seen:
            delay = -MOST_SHOWN
        delays[token.option] = -_MOST_KEPT if token.option in planned else delay
        seen.add(likeness)
    return in_turns(ranked, _MOST_KEPT, kind=Token.kind, delay=lambda token: delays[token.option])
