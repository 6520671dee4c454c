"""The planner of `build`, which anchors Easy at a beginner's level and works up to a trained Elite.

*Elite* is the strongest player, a network. A *table* is a player made of feature weights, and a
*lever* is a way to weaken a player by degrees. A step's size is the upper tier's *share* of its
games against the lower, or that share's log odds, in *logits*. The *room* is the distance in logits
from a tier up to Elite. The *beginner* is the novice, or the user's own stand-in for people.

`climb` works between two given ends until its steps fit, however long that takes. A build has a
deadline, so it aims each tier once, in the games that its part of the time allows. After a patch,
it puts each tier back at the *level* that it had.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import NamedTuple

from ...agents.core import Manner, Player, is_exact
from ...agents.simple.reference import REFERENCE_BOTS
from ...agents.tables import Table
from ...envs.core import Game
from ..believability import MannerPlan, miss_limit, plan_manners, survey_habits, survey_part
from ..ladders import Entrant, Ladder
from ..presentation.wording import listed, percent
from ..running import Arena
from .aiming import Outcome, aim_lever
from .design import Design, FoundTier, by_tier
from .levers import Dial, Lever, LeverKind, Setting, levers, own_lever
from .measuring import Referee, logit, share_of
from .request import SMALLEST_STEP, USUAL_LOSS

GENTLE_STEP = 0.85
"""The largest share that a tier under Elite takes from the one below, unless the user says."""
ROOM_GAMES = 100
"""The most games a seat in each match that measures the room."""
BEGINNER_AIMING_FACTOR = 3
"""Easy is aimed with this many times the games in which each tier is later watched."""
_SMALLEST_PLANNED_STEP, _COMFORTABLE_STEP = 0.6, 0.68
"""If steps of the first share don't fit, Easy is lowered to make room for steps of the second."""
_WIDEST_MEASURABLE = 0.95
"""One match can't measure a gap whose share is larger than this."""
_TABLE_HEADROOM = 0.05
"""A table is used only if, at its best, it takes this much more than a tier needs."""
_CLEARLY_LARGER = 0.7
"""In logits. A top step that is this much larger than the others gets a note."""
_NEAR_ENOUGH = 0.04
"""The weakest believable player needs no note if it takes only this much more than was asked."""
_NOISE = 0.3
"""In logits. One match does not show a smaller distance than this."""
_FIRST_GUESS, _EASY_FIRST_GUESS = 0.5, 0.8
"""The part of the way down a lever at which a search starts."""
_MOST_NAMED = 8
_NAMES = {2: "easy", 3: "easy hard", 4: "easy medium hard", 5: "beginner easy medium hard"}
"""The names of the tiers under Elite, by the number of tiers."""


_HIGHEST_AIMED_LEVEL = 0.97
"""A share against the novice that is higher than this says too little to aim at."""
_SEARCHING_PART = 0.85
"""The search for a tier gets this part of that tier's time, and measuring the room the rest."""


class Level(NamedTuple):
    """How strong one tier of an earlier build was. Either share may be unknown."""

    against_novice: float | None
    against_tier_below: float | None
    dial: Dial | None = None
    """The tier was last found here, and so is sought here first."""


@dataclass(frozen=True)
class Ascent:
    """What a build asks of its planner."""

    tiers: int
    """This counts Elite."""
    games: int
    """Each tier between Easy and Elite is aimed with this many games in each seat."""
    watched_games: int
    """Each tier will be watched against the novice in this many games in each seat."""
    beginner: Entrant | None
    """This is None if there is no stand-in, and the novice can't play the game."""
    largest_step: float = GENTLE_STEP
    most_games: int = 0
    """Any tier is aimed with up to this many games, if there is time."""
    levels: Mapping[str, Sequence[Level]] = field(default_factory=dict)
    """On these boards, the tiers under Elite are put back at these levels, the lowest first."""
    proving_seconds: float = 0
    """Aiming ends this long before the arena's deadline."""


def design_up(ladder: Ladder, ascent: Ascent, arena: Arena) -> Design:
    """Return a design whose lowest tier loses to the beginner, and whose highest is Elite.

    The ladder has any trained table first, and Elite last. The steps are even where they can be. In
    a game that is too deep for that, the lower ones stay gentle and the top one takes what is left.
    """
    elite = ladder.entrants[-1]
    design = Design([elite], keeps_levels=bool(ascent.levels))
    tiers = 1 + max(map(len, ascent.levels.values()), default=ascent.tiers - 1)
    aims_left = count(len(ladder.games) * (tiers - 1), -1)
    boards = [_Board(game, ladder, ascent, arena, design.notes, aims_left) for game in ladder.games]

    # Anchor Easy on each board. In a new ladder, the narrowest then decides the number of steps.
    names = tier_names_of_build(tiers)
    for board in boards:
        board.anchor(names)
    if not design.keeps_levels:
        narrowest = min(boards, key=lambda board: board.room)
        steps = min(tiers - 1, max(int(narrowest.room / logit(_SMALLEST_PLANNED_STEP)), 1))
        if steps < tiers - 1:
            design.unmet.append(
                f"{narrowest.subject} has room for {steps + 1} tiers, not {tiers}, at steps of "
                f"{percent(_SMALLEST_PLANNED_STEP)} or more. Ask for that many, or train for "
                "longer."
            )
        names = tier_names_of_build(steps + 1)

    # Climb each board.
    targets = [board.climb(names) for board in boards]
    design.names = names
    design.tiers[:0] = by_tier([[*map(FoundTier, board.tiers)] for board in boards])
    design.targets = [None] * (len(names) - 1)
    if not design.keeps_levels:
        design.targets[:-1] = map(list, zip(*targets, strict=True))
    design.dials = {
        str(game.board): [*board.dials.values()]
        for game, board in zip(ladder.games, boards, strict=True)
    }
    design.manners[elite.name] = [board.elite.manner for board in boards]
    return design


def tier_names_of_build(tiers: int) -> list[str]:
    """Return the names of this many tiers, weakest first."""
    between = " ".join(f"tier-{number}" for number in range(2, tiers))
    return [*_NAMES.get(tiers, f"easy {between}").split(), "elite"]


@dataclass(frozen=True)
class _Source:
    """A trained player from which tiers can be made, and the plan of their manners."""

    entrant: Entrant
    manners: MannerPlan

    @property
    def kind(self) -> LeverKind:
        """The kind of lever that weakens this player."""
        player = self.entrant.player
        return "table" if player.as_table() else "search" if player.plays_on_copies else "network"

    def manner(self, names: Sequence[str], index: int) -> Manner:
        """Return the manner of the tier at `index` among `names`, if it is made from this."""
        return self.manners.manner(names[index], miss_limit(names[index], index, len(names)))

    def lever(self, game: Game, names: Sequence[str], index: int) -> Lever:
        """Return the lever that makes the tier at `index` among `names` from this player."""
        return own_lever(self.entrant, game, self.manner(names, index))


class _Board:
    """The tiers under Elite on one board, as they are found."""

    def __init__(
        self,
        game: Game,
        ladder: Ladder,
        ascent: Ascent,
        arena: Arena,
        notes: list[str],
        aims_left: Iterator[int],
    ) -> None:
        """Find the moves that nobody plays, and the manners that suit each trained player.

        Whatever the user should be told is appended to `notes`. `aims_left` counts down the tiers
        that are still to be aimed, on all the boards.
        """
        self._game, self._ascent, self._notes = game, ascent, notes
        self._referee = Referee(
            game, replace(ladder.deal, games=ascent.games), arena, most_games=ascent.most_games
        )
        self._aims_left, self._levels = aims_left, ascent.levels.get(str(game.board), ())
        self.tiers: list[Setting] = []
        self.dials: dict[int, Dial] = {}
        """By its index, each tier was found at this dial."""
        self.room = 0.0
        """This is the room above the highest of `tiers`."""

        *trained, elite = ladder.entrants
        tables = [each for each in trained if levers([each], game)]  # One may have learned nothing.
        part = survey_part(ascent.watched_games)
        habits = survey_habits(game, elite.player, ladder.deal, arena, part)
        if names := habits.banned_names:
            notes.append(
                f"{self._referee.where}, Elite practically never plays "
                f"{listed((f'“{name}”' for name in names), _MOST_NAMED)}, so the tiers under it "
                "do so only to win or to stop a win."
            )
        unsearched = elite.player
        if unsearched.plays_on_copies:  # Any temperature is there to vary its search.
            unsearched = unsearched.adjusted("simulations", 0).adjusted("temperature", 0)
        network = Entrant("the network", unsearched)
        self._sources = [
            _Source(
                each,
                plan_manners(game, each.player, habits, ladder.deal, arena, part),
            )
            for each in (*tables, network)
        ]
        """Tables come first, since designers can read them, and search comes last."""
        top = self._sources[-1]
        if elite.player.plays_on_copies:
            # Beside a search, a full look costs nothing. Elite may have reasons for any move.
            manners = replace(top.manners, blind_spots={})
            self._sources.append(_Source(replace(network, player=elite.player), manners))
            top = _Source(elite, replace(manners, never=((), ())))
        self.elite: Player = elite.player.in_manner(top.manner([elite.name], 0))
        if not self._levels and any(self._room_above(table.player) < -_NOISE for table in tables):
            notes.append(
                f"{self.subject}'s table rates above this Elite, which has had too little "
                "training: give more --minutes."
            )

    @property
    def subject(self) -> str:
        """The words that open a sentence about the game on this board."""
        board = self._game.board
        return "The game" if board == "default" else f"On {self._game.board_name(board)}, the game"

    @property
    def _beginners_referee(self) -> Referee:
        """The referee of matches against a beginner, who is slower than a tier."""
        games = BEGINNER_AIMING_FACTOR * self._ascent.watched_games
        deal = replace(self._referee.deal, games=games)
        return replace(self._referee, deal=deal, opponent_visits=True)

    def anchor(self, names: Sequence[str]) -> None:
        """Find the lowest of the tiers `names`, which loses to the beginner if it can."""
        ascent, referee = self._ascent, self._referee
        if self._levels and (level := self._levels[0].against_novice) is not None:
            self.tiers = [self._aim_at_level(names, 0, level)]
            return
        against = self._beginners_referee
        if ascent.beginner:
            opponent, share = ascent.beginner, 1 - USUAL_LOSS
        else:
            opponent, share = Entrant("random play", Table()), USUAL_LOSS
            self._notes.append(
                "The novice can't play this game, since its copies would show secrets. So no tier "
                "looks for wins or threats, and the lowest is set a step above random play. Give "
                "the rules a fair `search_copy`, or name a stand-in with --against."
            )
        easy, outcome = self._aim(against, names, 0, opponent.player, share, _EASY_FIRST_GUESS)
        self.room = self._room_above(easy.player)

        # Where the beginner plays nearly as well as Elite, the steps matter more than the anchor.
        steps = len(names) - 1
        if outcome is Outcome.ENDS_SHORT:
            taken = against.measure(easy.player, opponent.player, mark=share + _NEAR_ENOUGH).value
            if taken > share + _NEAR_ENOUGH:
                self._notes.append(
                    f"{referee.where}, no believable player is weak enough to lose "
                    f"{percent(1 - share)} to {opponent.name}. The lowest tier is the weakest that "
                    "still takes most wins, stops most threats and makes no absurd move."
                )
        elif self.room < steps * logit(_SMALLEST_PLANNED_STEP):
            wanted = share_of(-steps * logit(_COMFORTABLE_STEP))
            easy, _ = self._aim(referee, names, 0, self.elite, wanted, _EASY_FIRST_GUESS)
            self.room = self._room_above(easy.player)
            self._notes.append(
                f"{referee.where}, Elite is too little above {opponent.name} for {len(names)} "
                "tiers, so the lowest is set lower than usual. More --minutes may give more room."
            )
        self.tiers = [easy]

    def climb(self, names: Sequence[str]) -> list[float]:
        """Add the rest of the tiers `names` under Elite, and return the share each was aimed at."""
        easy, targets = self.tiers[0], []
        if easy.player.manner.marks:  # With fewer tiers than were asked for, it may be renamed.
            self.tiers = [replace(easy, player=easy.player.adjusted("marks", names[0]))]
        gentle = logit(self._ascent.largest_step)
        for index, (level, step, _) in list(enumerate(self._levels))[1:]:
            if level is not None and level <= _HIGHEST_AIMED_LEVEL:
                self.tiers.append(self._aim_at_level(names, index, level))
            else:
                below, step = self.tiers[-1].player, step or self._ascent.largest_step
                tier, _ = self._aim(self._referee, names, index, below, step, _FIRST_GUESS)
                self.tiers.append(tier)
        for index in range(len(self.tiers), len(names) - 1):
            # Distances add up only roughly, so each step shares out the room as it now stands.
            size = max(min(self.room / (len(names) - index), gentle), logit(SMALLEST_STEP))
            targets.append(share_of(size))
            below = self.tiers[-1].player
            tier, _ = self._aim(self._referee, names, index, below, targets[-1], _FIRST_GUESS)
            self.tiers.append(tier)
            self.room = self._room_above(tier.player)
        if targets and self.room > gentle + _CLEARLY_LARGER:
            self._notes.append(
                f"{self.subject} is too deep for {len(names)} evenly spaced tiers. The lower "
                "steps, which most players meet, are kept gentle, and the step up to Elite is a "
                "large one. For tiers in that gap, raise --tiers."
            )
        return targets

    def _aim_at_level(self, names: Sequence[str], index: int, share: float) -> Setting:
        """Return the tier at `index` among `names`, aimed to take `share` from the novice."""
        first_guess = _FIRST_GUESS if index else _EASY_FIRST_GUESS
        tier, _ = self._aim(
            self._beginners_referee, names, index, REFERENCE_BOTS["novice"], share, first_guess
        )
        return tier

    def _aim(
        self,
        referee: Referee,
        names: Sequence[str],
        index: int,
        opponent: Player,
        share: float,
        first_guess: float,
    ) -> tuple[Setting, Outcome]:
        """Return the tier at `index` among `names`, aimed to take `share` from `opponent`.

        It comes from the first source that is strong enough. A table that is too strong even at its
        weakest gives way to the network. After a patch, the search begins where the tier last was,
        in place of `first_guess`. The outcome says whether the share was in reach.
        """
        deadline = referee.arena.deadline
        seconds = (deadline.seconds_left - self._ascent.proving_seconds) / max(
            next(self._aims_left), 1
        )
        kinds = [source.kind for source in self._sources]
        last_dial = self._levels[index].dial if self._levels else None
        first = kinds.index(last_dial.lever) if last_dial and last_dial.lever in kinds else 0
        for source in self._sources[first:]:
            lever, is_table = source.lever(self._game, names, index), source.kind == "table"
            known = last_dial if last_dial and last_dial.lever == source.kind else None
            needed = share + (_TABLE_HEADROOM if is_table else 0)
            if not known and source is not self._sources[-1]:
                games = min(ROOM_GAMES, referee.deal.games)
                if (
                    referee.measure(lever(1).player, opponent, games=games, mark=needed).value
                    < needed
                ):
                    continue
            with deadline.within(_SEARCHING_PART * seconds):
                aim = aim_lever(
                    referee,
                    lever,
                    opponent,
                    share,
                    start=1,
                    end=0,
                    first_guess=1 - known.value if known else first_guess,
                    was_found_there=known is not None,
                )
            if aim.outcome is Outcome.HIT or not is_table:
                referee.arena.note(f"Found a tier: {aim.setting.text}")
                self.dials[index] = Dial(source.kind, aim.dial)
                return aim.setting, aim.outcome
        raise AssertionError("the last source is a network, which is always taken")

    def _room_above(self, tier: Player) -> float:
        """Return the distance from `tier` up to Elite, in logits.

        A wide gap is measured in two parts, by way of Elite with no search, which is quicker too.
        So is any gap in a game with luck or secrets, where search is slow and adds little.
        """
        if not self.elite.plays_on_copies:
            return self._distance(tier, self.elite)
        room = self._distance(tier, self._unsearched) + self._gain_of_search
        is_enough = room > logit(_WIDEST_MEASURABLE) or not is_exact(self._game)
        return room if is_enough else self._distance(tier, self.elite)

    @property
    def _unsearched(self) -> Player:
        """Elite with no search."""
        return self.elite.adjusted("simulations", 0)

    @cached_property
    def _gain_of_search(self) -> float:
        """The distance from Elite with no search up to Elite, in logits."""
        return self._distance(self._unsearched, self.elite)

    def _distance(self, lower: Player, upper: Player) -> float:
        """Play a match, and return how far `upper` is above `lower`, in logits."""
        games = min(ROOM_GAMES, self._ascent.games)
        return logit(self._referee.measure(upper, lower, games=games).value)
