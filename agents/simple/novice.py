"""How the novice plays: it notices most wins and threats, and otherwise imagines a few games.

An *imagined game* is a short run of random moves in a fair copy of the position. The novice likes
the moves with which its imagined games went well. Its numbers were set from people's first games of
k in a row; docs/background/measurements.md has the evidence, and how far it reaches.

It ranks its games and adds up integers, so it makes the same moves on every machine.
"""

import random
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...envs.core import Batch, Position, draw, pick
from ..core import Manner, Scorer, Turns, notices

NOVICE_MANNER = Manner(noticing=0.8)
"""People who are new to a game overlook about a fifth of its wins and threats."""
_FEWEST_GAMES, _MOST_GAMES, _WIDTH_SQUARED_PER_GAME = 16, 400, 13
"""The imagined games grow with the square of the number of legal moves, between two limits.

People lose no skill on a larger board, since they look only where the pieces are. Random games
need that many more tries to find the place. Each move begins at least two of them.
"""
_SHORTEST_GAME, _LONGEST_GAME, _WIDTH_PER_PLY = 10, 20, 5
"""An imagined game is cut short after one ply for every few legal moves, between two limits."""
_NARROW_GAME = 24
"""With fewer legal moves than this, a game says more of its first move than of its later ones."""
_DOUBT = 3
"""Each move starts with this many average games, so that one lucky game is not enough."""
_MERIT_SCALE = 1000


@dataclass
class _ImaginedGame:
    """One imagined game, from the point of view of the novice."""

    position: Position
    own_moves: list[int] = field(default_factory=list)
    their_moves: list[int] = field(default_factory=list)
    """The other sides made these moves. A partner's are in neither list."""
    result: int = 0
    """This is 1 for a win, -1 for a loss, and 0 for a draw or a game that was cut short."""
    lead: float = 0


class NoviceJudgement(Scorer):
    """The novice's judgement. It is played in `NOVICE_MANNER`, which adds what it notices."""

    def move_scores(self, turns: Turns) -> list[list[int]]:
        """Return how well each legal move did in the imagined games, for each game of `turns`."""
        scores = []
        for position, legal, seed in zip(turns.positions, turns.legal, turns.seeds, strict=True):
            games = _imagine(turns.batch, position, turns.seat, legal, draw(seed, turns.ply))
            merits = _merits(games, legal)
            if not notices(NOVICE_MANNER.noticing, seed, turns.ply):
                merits = _with_best_overlooked(merits, games, legal)
            scores.append(merits)
        return scores

    def scores_at_a_glance(self, turn: Turns) -> list[int]:
        """Return equal scores, since the novice knows nothing of a move until it imagines it."""
        return [0] * len(turn.legal[0])

    def pick_index(self, scores: list[int], seed: int, ply: int) -> int:
        """Return the index of a best score."""
        return pick(scores, 0, draw(seed, ply))


def _imagined_size(width: int) -> tuple[int, int]:
    """Return how many games the novice imagines, and their plies, if it has `width` legal moves."""
    games = min(max(width**2 // _WIDTH_SQUARED_PER_GAME, 2 * width, _FEWEST_GAMES), _MOST_GAMES)
    return games, min(max(width // _WIDTH_PER_PLY, _SHORTEST_GAME), _LONGEST_GAME)


def _imagine(
    batch: Batch, position: Position, seat: int, legal: Sequence[int], stream: int
) -> list[_ImaginedGame]:
    """Play the novice's imagined games from `position`, in lockstep. `stream` is their seed."""
    count, plies = _imagined_size(len(legal))
    # random() is the one method whose sequence Python promises never to change.
    uniform = random.Random(stream).random
    positions = batch.copy([position] * count, [draw(stream, number) for number in range(count)])
    games = live = [_ImaginedGame(each) for each in positions]

    # The first moves go round the legal ones in a random order, and the rest are random.
    shuffled = sorted(legal, key=lambda _: uniform())
    actions = [shuffled[number % len(legal)] for number in range(count)]
    movers: list[int | None] = [seat] * count
    seating = batch.seating
    own_side = seating.sides[seating.side_of[seat]]
    for ply in range(plies):
        if ply:
            actions = [own[int(uniform() * len(own))] for own in batch.legal(positions)]
        for game, mover, action in zip(live, movers, actions, strict=True):
            if mover == seat:
                game.own_moves.append(action)
            elif mover not in own_side:
                game.their_moves.append(action)
        batch.play(positions, actions)
        movers = batch.movers(positions)
        if None in movers:
            ended = [game for game, mover in zip(live, movers, strict=True) if mover is None]
            winners = batch.winners([game.position for game in ended])
            for game, winner in zip(ended, winners, strict=True):
                game.result = seating.outcome(winner, seat)
            live = [game for game, mover in zip(live, movers, strict=True) if mover is not None]
            movers = [mover for mover in movers if mover is not None]
            positions = [game.position for game in live]
            if not live:
                break
    for game, lead in zip(games, batch.leads([game.position for game in games], seat), strict=True):
        game.lead = lead
    return games


def _with_best_overlooked(
    merits: list[int], games: Sequence[_ImaginedGame], legal: Sequence[int]
) -> list[int]:
    """Return the merits of a novice that is not paying attention, with its best moves put last.

    Those are the moves that win at once, or if there are none, the one that it rates highest. Its
    imagined games would otherwise find nearly every win and block that it failed to look for.
    """
    wins = {
        game.own_moves[0]
        for game in games
        if game.result > 0 and len(game.own_moves) == 1 and not game.their_moves
    }
    overlooked, last = wins or {legal[merits.index(max(merits))]}, min(merits) - 1
    return [
        last if move in overlooked else merit for move, merit in zip(legal, merits, strict=True)
    ]


def _merits(games: Sequence[_ImaginedGame], legal: Sequence[int]) -> list[int]:
    """Return, for each legal move, how far above the middle its imagined games rank on average.

    Games rank by their result, and then by their lead. A game counts for every move that the novice
    made in it, as in Go programs' "all moves as first". In a wide game it also counts against a
    move that only the opponent made, since a square that served them is worth taking.
    """
    in_order = sorted((game.result, game.lead) for game in games)
    first_move_weight = max(_NARROW_GAME // len(legal), 1)
    totals, weights = Counter[int](), Counter[int]()
    for game in games:
        outcome = game.result, game.lead
        worse, better = bisect_left(in_order, outcome), len(games) - bisect_right(in_order, outcome)
        credits = dict.fromkeys(game.their_moves, -1) if first_move_weight == 1 else {}
        credits |= dict.fromkeys(game.own_moves, 1) | {game.own_moves[0]: first_move_weight}
        for move, credit in credits.items():
            totals[move] += credit * (worse - better)
            weights[move] += abs(credit)
    return [_MERIT_SCALE * totals[move] // (weights[move] + _DOUBT) for move in legal]
