"""Finding what is obvious in a position: a win in this turn, or one that a move would hand over.

A *turn* is all the moves that one seat makes in a row, or in a game for one, a single move. The
*opponent* is whichever seat of another side moves next. A *line* is a few moves, each with the seat
that makes it. A win is *obvious* if a short look finds its line, and the line still wins each time
that the seat's unknowns are drawn anew. So a look never uses more than its seat can see.

Players notice with this, and tournaments judge them with it. The exports repeat it move for move,
so no result here may change; docs/reference/ports.md is the specification.
"""

from collections.abc import Callable, Sequence
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

from ...envs.core import LOST, WEIGHT_SCALE, WON, Batch, Game, Position, draw, random_walk
from .manner import FULL_SIGHT

MOST_FOLLOW_UPS = 100
"""After the first move of a turn, a look tries at most this many further moves in all."""
LONGEST_TURN = 6
"""A look follows a turn for at most this many moves."""
REDRAWS = 5
"""With luck or secrets, a line must win in this many copies of the position."""
_PLAYED_OUT_GAMES = 100
"""A game is played out if this many random games all end in forced moves."""
_LOOK_STREAM = 2**21
"""This index in a move's stream of numbers is past any that a search uses."""
_NOTICING_DRAW, _COPY_DRAW, _FIRST_REDRAW = range(3)

Line = tuple[tuple[int, int], ...]
"""Each move of a line is (seat, action)."""
Ranking = Callable[[Position, int, Sequence[int]], Sequence[int]]
"""Given a position, its mover and its legal actions, this returns those actions, best first."""


class Danger(IntEnum):
    """What a move lets the opponent do. A player that notices prefers the lowest."""

    NONE = 0
    ALLOWS_WIN = 1
    LOSES_AT_ONCE = 2


class _Branch(NamedTuple):
    """A position later in the turn, which a look has reached and not yet gone on from."""

    lead: float
    """The side whose turn it is leads by this much in score."""
    line: Line
    position: Position


def is_exact(game: Game) -> bool:
    """Return whether `game` has no luck and no secrets, so that search can prove a result."""
    return not (game.has_luck or game.keeps_secrets)


def has_sudden_wins(game: Game) -> bool:
    """Return whether a player can see a win coming in `game` by trying moves.

    It can't if copies would leak secrets, or if other seats choose at the same time. A game of a
    fixed length is never ended by a good move, and nor is one that is played out to forced moves,
    as the last trick of a card game is.
    """
    if game.length is not None or game.simultaneous or game.copy_fault:
        return False
    return not all(_ends_in_forced_turns(game, seed) for seed in range(_PLAYED_OUT_GAMES))


def _ends_in_forced_turns(game: Game, seed: int) -> bool:
    """Return whether a random game ends with no choice in its last turn, or in the one before."""
    state, plies = game.new_state(seed), []
    for _ in random_walk(state, seed):
        if (seat := state.to_move()) is not None:
            plies.append((seat, len(state.legal_actions())))
    turns = [[*turn] for _, turn in groupby(plies, key=lambda ply: ply[0])]
    is_forced = all(choices == 1 for turn in turns[-2:] for _, choices in turn)
    return is_forced and state.to_move() is None


def notices(chance: float, seed: int, ply: int) -> bool:
    """Return whether a player with this `chance` of noticing, and this `seed`, looks at `ply`."""
    return draw(_look_seed(seed, ply), _NOTICING_DRAW) % WEIGHT_SCALE < round(chance * WEIGHT_SCALE)


def _look_seed(seed: int, ply: int) -> int:
    """Return the seed of all the looks that the player with `seed` makes at `ply`."""
    return draw(draw(seed, ply), _LOOK_STREAM)


class Lookout:
    """The looks of the seat to move in one position, which is never changed."""

    def __init__(
        self,
        batch: Batch,
        position: Position,
        seat: int,
        seed: int,
        ply: int,
        sight: int = FULL_SIGHT,
        ranking: Ranking | None = None,
    ) -> None:
        """Prepare to look for `seat`, whose random seed for the game is `seed`.

        Each look tries `sight` moves of its first position. Where the opponent has more replies
        than that, `ranking` says which to try.
        """
        self._batch, self._position, self._seat = batch, position, seat
        self._sight, self._ranking, self._seating = sight, ranking, batch.seating
        self._seed = _look_seed(seed, ply)
        self._copy_seed = draw(self._seed, _COPY_DRAW)
        self._threats: list[Line] = []
        """The opponent's winning lines so far. Most moves that fail to block meet the same one."""
        self.moves_tried = 0

    def winning_move(self, actions: Sequence[int]) -> int | None:
        """Return the first move of an obvious win in this turn, or None if there is none.

        `actions` are the moves with which the win may begin, in the order in which to try them.
        """
        line = self._winning_line(self._position, self._seat, actions, ())
        return line[0][1] if line else None

    def danger(self, action: int) -> Danger | None:
        """Return what a move lets the opponent do, or None if the same seat then moves again."""
        (after,), (mover,) = self._tried(self._position, [action])
        if self._turn_goes_on(self._seat, mover):
            return None
        return self._danger(after, mover, ((self._seat, action),))

    def danger_at_best(self, action: int) -> Danger:
        """Return the danger of a move, or if the turn goes on, the least of a move that ends it.

        A turn that no single further move ends is not known to be safe.
        """
        seat = self._seat
        (after,), (mover,) = self._tried(self._position, [action])
        if not self._turn_goes_on(seat, mover):
            return self._danger(after, mover, ((seat, action),))
        follow_ups = list(self._batch.legal([after])[0])[:MOST_FOLLOW_UPS]
        for follow_up, end, mover in zip(follow_ups, *self._tried(after, follow_ups), strict=True):
            line = (seat, action), (seat, follow_up)
            if mover != seat and self._danger(end, mover, line) is Danger.NONE:
                return Danger.NONE
        return Danger.ALLOWS_WIN

    def _turn_goes_on(self, seat: int, mover: int | None) -> bool:
        """Return whether `seat`, which has just moved, is still in its turn if `mover` is next."""
        return mover == seat and self._seating.seats > 1

    def _danger(self, position: Position, mover: int | None, line: Line) -> Danger:
        """Return the danger in `position`, where `line` has ended the turn or the game."""
        seating = self._seating
        if mover is None:
            if seating.side_count == 1 and self._batch.game.has_score:
                return Danger.NONE  # To stop with a good score may be the best that can be done.
            (winner,) = self._batch.winners([position])
            is_lost = seating.outcome(winner, self._seat) == LOST and self._always_ends(line, LOST)
            return Danger.LOSES_AT_ONCE if is_lost else Danger.NONE
        if seating.side_of[mover] == seating.side_of[self._seat]:
            return Danger.NONE
        if any(self._always_ends(line + threat, LOST) for threat in self._threats):
            return Danger.ALLOWS_WIN
        replies = list(self._batch.legal([position])[0])
        if self._ranking and len(replies) > self._sight:
            replies = self._ranking(position, mover, replies)
        if threat := self._winning_line(position, mover, replies, line):
            self._threats.append(threat)
            return Danger.ALLOWS_WIN
        return Danger.NONE

    def _winning_line(
        self, position: Position, seat: int, actions: Sequence[int], before: Line
    ) -> Line | None:
        """Return a line with which `seat` obviously wins in this turn, or None if none is found.

        `before` leads to `position`, and the line begins with one of `actions`. Where the turn goes
        on, the look follows the moves that gain most in score first, as a person would.
        """
        batch, line, actions = self._batch, (), actions[: self._sight]
        branches: list[_Branch] = []
        longest_turn = LONGEST_TURN if self._seating.seats > 1 else 1
        own_outcome = WON if seat == self._seat else LOST
        follow_ups_left = min(self._sight, MOST_FOLLOW_UPS)
        while True:
            # Try each move, and stop at the first that wins.
            afters, movers = self._tried(position, actions)
            if None in movers:
                ended = [index for index, mover in enumerate(movers) if mover is None]
                winners = batch.winners([afters[index] for index in ended])
                for index, winner in zip(ended, winners, strict=True):
                    won = (*line, (seat, actions[index]))
                    has_won = self._seating.outcome(winner, seat) == WON
                    if has_won and self._always_ends(before + won, own_outcome):
                        return won

            # Keep the moves after which the turn goes on.
            if seat in movers and len(line) + 1 < longest_turn and follow_ups_left:
                going_on = [index for index, mover in enumerate(movers) if mover == seat]
                leads = batch.leads([afters[index] for index in going_on], seat)
                branches += [
                    _Branch(lead, (*line, (seat, actions[index])), afters[index])
                    for index, lead in zip(going_on, leads, strict=True)
                ]
            if not branches or not follow_ups_left:
                return None

            # Go on from the largest lead. Of equal leads, take the one that was reached first.
            best = max(range(len(branches)), key=lambda index: branches[index].lead)
            _, line, position = branches.pop(best)
            actions = list(batch.legal([position])[0])[:follow_ups_left]
            follow_ups_left -= len(actions)

    def _tried(
        self, position: Position, actions: Sequence[int]
    ) -> tuple[list[Position], list[int | None]]:
        """Play each action in a copy of `position`, and return the copies and their movers."""
        count = len(actions)
        self.moves_tried += count
        copies = self._batch.copy([position] * count, [self._copy_seed] * count)
        self._batch.play(copies, actions)
        return copies, self._batch.movers(copies)

    def _always_ends(self, line: Line, outcome: int) -> bool:
        """Return whether `line` can be played, with this `outcome` for us, in every fresh copy."""
        redraws = 1 if is_exact(self._batch.game) else REDRAWS
        seeds = (draw(self._seed, _FIRST_REDRAW + number) for number in range(redraws))
        return all(self._ends_in_copy(line, outcome, seed) for seed in seeds)

    def _ends_in_copy(self, line: Line, outcome: int, seed: int) -> bool:
        """Return whether we have this `outcome` by the end of `line`, in the copy from `seed`."""
        batch = self._batch
        copy, mover = batch.copy([self._position], [seed]), self._seat
        for seat, action in line:
            if mover != seat or action not in batch.legal(copy)[0]:
                return False
            self.moves_tried += 1
            batch.play(copy, [action])
            (mover,) = batch.movers(copy)
            if mover is None:
                return self._seating.outcome(batch.winners(copy)[0], self._seat) == outcome
        return False
