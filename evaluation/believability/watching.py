"""Playing a tier's games, and going through them again to count what it overlooked.

`agents/core/lookout.py` says what is obvious. A *turn* is all the moves that one seat makes in a
row. A move is *absurd* if it goes against a mark in the rules, or if it is one that a strong player
never makes and neither wins nor answers a threat.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ...agents.core import (
    Agent,
    Lookout,
    MovesBySeat,
    Player,
    agents_of,
    moves_of_seat,
    permitted_moves,
)
from ...envs.core import CHANCE, LOST, WON, Game, Position, Winner, draw, game_seeds, seat_seed
from ..play import Deal, Start, play_games
from .counts import Obvious

MOVES_PER_SAMPLED_GAME = 1000
"""A quick look at a tier tries at most this many moves for each game that was asked for."""
_OTHER_MOVES_TRIED = 6
"""Besides the move that was made, this many are tried, to see whether there was a threat."""
_MOST_PLIES = 400
"""A watched game stops here, since some games never end."""
_GAMES_AT_A_TIME = 25


@dataclass(frozen=True)
class Watch:
    """One tier on one board, and what it is held to."""

    game: Game
    player: Player
    name: str
    """The rules' marks for the tier of this name apply, unless the player names another."""
    absurd: MovesBySeat = ((), ())
    looks: bool = True
    """Whether to look for wins and threats, which is wrong or wasted in some games."""
    opponent: Player | None = None
    """With None the tier plays itself, and every seat is watched."""

    @property
    def can_err(self) -> bool:
        """Return whether any move in this game could count against the tier."""
        return self.looks or self.game.has_marks or any(self.absurd)

    @property
    def watched_seats(self) -> Sequence[Sequence[int]]:
        """Return the tier's seats in each game of an opening.

        Above two sides the opponent visits each side in turn, and the tier has all the others.
        """
        seating, every_seat = self.game.seating, range(self.game.seats)
        if not self.opponent:
            return [every_seat]
        if seating.side_count <= 2:
            return seating.rotation
        return [[seat for seat in every_seat if seat not in side] for side in seating.sides]

    def openings_for(self, games: int) -> int:
        """Return how many openings give the tier so many `games` in each seat."""
        return math.ceil(games / sum(0 in seats for seats in self.watched_seats))


def watched_games(watch: Watch, deal: Deal, most_moves: int | None = None) -> Obvious:
    """Play the games of `deal`, and return what the tier did with its chances in them.

    Against an opponent, each opening is played from every side. A game that repeats an earlier one
    is left out. Play stops early once `most_moves` have been tried in going through the games,
    which bounds the work in a slow game without a clock. This is a job for a worker.
    """
    game, counts, seen, moves_tried = watch.game, Obvious(), set(), 0
    seating, every_seat = game.seating, range(game.seats)
    cap = min(deal.move_cap, _MOST_PLIES)
    with agents_of([watch.player, *filter(None, [watch.opponent])], game) as agents:
        done = 0
        while done < deal.games and (most_moves is None or moves_tried < most_moves):
            # Start with one game, which shows how many the limit on moves leaves room for.
            room = deal.games if most_moves is None else most_moves * done // (moves_tried + 1)
            size = min(max(room - done, 1), _GAMES_AT_A_TIME, deal.games - done)
            seeds = game_seeds(deal.seed, game.board, deal.start + done, size)
            starts = deal.starts_of(game.board, deal.start + done, size)
            for seats in watch.watched_seats:
                seated: list[Agent] = [agents[0 if seat in seats else 1] for seat in every_seat]
                played, failure = play_games(
                    game, seated, seeds, deal.opening_plies, deal.forfeits, cap, starts
                )
                if failure:
                    raise failure
                for index, start in enumerate(starts or [Start()] * size):
                    if (key := (*seats, int(played.digests[index]))) in seen:
                        continue
                    seen.add(key)
                    review = _Review(watch, start.seeded(seeds[index].tolist()), counts)
                    winner = review.go_through(
                        played.line(index), len(start.moves) + deal.opening_plies, seats
                    )
                    moves_tried += review.moves_tried
                    for seat in {seating.side_of[seat]: seat for seat in seats}.values():
                        outcome = seating.outcome(winner, seat)
                        if (forfeit := played.forfeits[index]) >= 0:
                            outcome = LOST if (seat in seating.places[0]) != forfeit else WON
                        counts.results[outcome - LOST] += 1
            done += size
    return counts


@dataclass
class _Turn:
    """What has been seen so far in one turn of a watched seat."""

    had_win: bool = False
    kept_to_win: bool = False
    """The latest move that had an obvious win was that win's own move."""
    was_threatened: bool = False
    allowed_win: bool = False
    could_have_blocked: bool = False


class _Review:
    """One game, gone through move by move."""

    def __init__(self, watch: Watch, seeds: Sequence[int], counts: Obvious) -> None:
        """Prepare to replay the game that has this row of `game_seeds`, and to add to `counts`."""
        self._watch, self._seeds, self._counts = watch, seeds, counts
        self._batch = watch.game.batch()
        self._absurd_sides: set[int] = set()
        self.moves_tried = 0

    def go_through(self, moves: Sequence[int], first_ply: int, seats: Sequence[int]) -> Winner:
        """Replay `moves`, count those that `seats` chose from `first_ply` on, and say who won."""
        batch, turn, winner = self._batch, _Turn(), None
        position = batch.start([self._seeds[CHANCE]])
        (seat,) = batch.movers(position)
        for ply, action in enumerate(moves):
            assert seat is not None
            if ply >= first_ply and seat in seats:
                self._judge_move(position[0], seat, ply, action, turn)
            batch.play(position, [action])
            (mover,) = batch.movers(position)
            if mover is None:
                (winner,) = batch.winners(position)
            if mover != seat or batch.seating.seats == 1:
                self._count_turn(turn, batch.seating.outcome(winner, seat) == WON)
                seat, turn = mover, _Turn()
        self.moves_tried += len(moves)
        self._counts.absurd += len(self._absurd_sides)
        return winner

    def _count_turn(self, turn: _Turn, has_won: bool) -> None:
        """Add a finished turn to the counts. A threat that could not be stopped is no chance."""
        counts = self._counts
        if turn.had_win:
            counts.win_chances += 1
            counts.missed_wins += not (has_won or turn.kept_to_win)
        elif turn.could_have_blocked or (turn.was_threatened and not turn.allowed_win):
            counts.block_chances += 1
            counts.missed_blocks += turn.allowed_win

    def _judge_move(
        self, position: Position, seat: int, ply: int, action: int, turn: _Turn
    ) -> None:
        """Note in `turn` what was obvious when `seat` played `action`, and count it if absurd."""
        batch, watch = self._batch, self._watch
        legal = list(batch.legal([position])[0])
        if len(legal) == 1:
            return
        tier = watch.player.on_board(watch.game).in_seat(seat).manner.marks or watch.name
        (permitted,) = permitted_moves(batch, [position], [legal], tier)
        if watch.looks and len(permitted) > 1:
            seed = seat_seed(self._seeds, seat)
            lookout = Lookout(batch, position, seat, seed, ply)
            others = [each for each in permitted if each != action]
            if (win := lookout.winning_move([action] * (action in permitted) + others)) is not None:
                turn.had_win, turn.kept_to_win = True, win == action
            elif not turn.had_win:
                others.sort(key=lambda each: draw(seed + ply, each % 2**32))
                _judge_threats(lookout, action, others, turn)
            self.moves_tried += lookout.moves_tried

        has_reason = turn.had_win or (turn.was_threatened and not turn.could_have_blocked)
        if action not in permitted or (
            not has_reason and self._is_never_played(position, seat, action, permitted)
        ):
            self._absurd_sides.add(batch.seating.side_of[seat])
            self._counts.absurd_moves.update(batch.names([position], [[action]]))

    def _is_never_played(
        self, position: Position, seat: int, action: int, permitted: Sequence[int]
    ) -> bool:
        """Return whether a strong player never plays `action`, and some other move would do."""
        absurd = moves_of_seat(self._watch.absurd, seat)
        if not absurd:
            return False
        # The moves are listed all by number, or all by name.
        by_name = isinstance(absurd[0], str)
        moves = self._batch.names([position], [permitted]) if by_name else permitted
        return moves[permitted.index(action)] in absurd and not {*absurd}.issuperset(moves)


def _judge_threats(lookout: Lookout, action: int, others: Sequence[int], turn: _Turn) -> None:
    """Note in `turn` whether `action` let the opponent win, and whether `others` would have."""
    if lookout.danger(action):
        turn.was_threatened = turn.allowed_win = True
        turn.could_have_blocked = not all(map(lookout.danger_at_best, others))
    elif not turn.was_threatened:
        turn.was_threatened = any(map(lookout.danger, others[:_OTHER_MOVES_TRIED]))
