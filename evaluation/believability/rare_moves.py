"""Finding the moves that nobody plays, from the choices of a ladder's strongest player.

A move's *due* is how often it would have been picked by chance, given how often it was on offer.
A move is *rare* if the strong player picks it for only a small part of its due. No fact about the
game is needed, so this finds a spell aimed at one's own hero as it finds a move into a corner.

The same games show whether the game has sudden wins, or always runs to one length.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial

from ...agents.core import (
    Agent,
    Manner,
    Move,
    MovesBySeat,
    Player,
    PlayerFailure,
    agents_of,
    by_game,
    has_sudden_wins,
    moves_by_seat,
    moves_of_seat,
)
from ...envs.core import CHANCE, OPENING, Game, derive, draw, game_seeds, random_games
from ...envs.core.random_play import random_moves
from ..play import Deal, PlayedGame, choices_in_step
from ..running import Arena

_BANNED_PART, _ABSURD_PART = 20, 50
"""A move is banned if it gets under one part in 20 of its due, and absurd under one in 50.

The gap means that a retrained top tier seldom finds a move absurd that the old one let through.
"""
_USUAL_PART = 4
"""A move that gets more than one part in this many of its due is a usual one."""
_LEAST_DUE = 15
"""A move that was due less often than this has not been on offer enough to judge."""
_LEAST_CHOICE = 1.5
"""No move counts as rare if that would leave fewer moves than this in the average position.

A player that always makes the same move shows what is best, and not what is absurd.
"""
_DUE_SCALE = 10**6
"""Dues are counted in these parts, so that they add up exactly."""
_STRAY_EVERY = 4
"""One move in this many is random, so that the games reach the positions that people's do."""
_JOBS, _GAMES_AT_A_TIME = 4, 25
_FULL_GAMES, _SLOW_PLAYER_GAMES, _FULL_OFFERS = 2000, 48, 800_000
"""A full survey stops after this many games, or once this many moves have been on offer."""
_GAMES_FOR_FULL_SURVEY = 50
_MOST_PLIES = 300
_NAMING_GAMES, _MEASURED_GAMES = 4, 12

_SeatAndMove = tuple[int, Move]


@dataclass
class MoveHabits:
    """How often a player picked each move in each seat, and how often that move was due."""

    picks: Counter[_SeatAndMove] = field(default_factory=Counter)
    dues: Counter[_SeatAndMove] = field(default_factory=Counter)
    offers: Counter[_SeatAndMove] = field(default_factory=Counter)
    names: dict[Move, str] = field(default_factory=dict)
    """These are the names of the moves, if the moves are known by number."""
    lengths: set[int | None] = field(default_factory=set)
    """These are the plies of the games, with None for one that was cut short."""
    has_sudden_wins: bool = False
    """A player may look for wins in this game, and a good move can end it early."""
    seats: int = 2

    def add(self, other: "MoveHabits") -> None:
        """Add the counts of more games."""
        self.picks.update(other.picks)
        self.dues.update(other.dues)
        self.offers.update(other.offers)
        self.names |= other.names
        self.lengths |= other.lengths

    @property
    def banned(self) -> MovesBySeat:
        """Return the moves that new tiers are to leave alone."""
        rare = self._rare(_BANNED_PART)
        offers = self.offers.items()
        left = sum(count for (seat, move), count in offers if move not in moves_of_seat(rare, seat))
        return rare if left >= _LEAST_CHOICE * self.picks.total() else ((), ())

    @property
    def absurd(self) -> MovesBySeat:
        """Return the moves that count against a tier which plays them. All of them are banned."""
        return self._rare(_ABSURD_PART) if any(self.banned) else ((), ())

    @property
    def banned_names(self) -> list[str]:
        """Return the names of the banned moves of any seat, the most often offered first."""
        moves = dict.fromkeys(move for own in self.banned for move in own)
        seats = range(self.seats)
        by_offers = sorted(moves, key=lambda move: -sum(self.offers[s, move] for s in seats))
        return [self.names.get(move, str(move)) for move in by_offers]

    def _rare(self, part: int) -> MovesBySeat:
        """Return each seat's moves that were picked for at most one `part` of their due.

        All seats' games count together, unless a move is rare in one seat and usual in the others,
        as where moves name the seat that they are aimed at.
        """
        every_seat = range(self.seats)

        def is_rare(move: Move, seats: Sequence[int], part: int) -> bool:
            """Return whether the move is rare in the games of these seats."""
            due = sum(self.dues[seat, move] for seat in seats)
            picks = sum(self.picks[seat, move] for seat in seats)
            return due >= max(_LEAST_DUE, part * picks) * _DUE_SCALE

        def is_rare_in(seat: int, move: Move) -> bool:
            """Return whether the move is rare in all seats together, or in this seat alone."""
            others = [(other, move) for other in every_seat if other != seat]
            picks, due = (sum(counts[key] for key in others) for counts in (self.picks, self.dues))
            is_usual_for_others = _USUAL_PART * _DUE_SCALE * picks > due
            return is_rare(move, every_seat, part) or (
                is_usual_for_others and is_rare(move, [seat], part)
            )

        moves = {move for _, move in self.dues}
        return moves_by_seat(
            {str(seat): [m for m in moves if is_rare_in(seat, m)] for seat in every_seat}
        )


def survey_part(watched_games: int) -> float:
    """Return the part of a full survey that goes with watching tiers in so many games a seat."""
    return min(watched_games / _GAMES_FOR_FULL_SURVEY, 1)


def survey_habits(game: Game, top: Player, deal: Deal, arena: Arena, part: float = 1) -> MoveHabits:
    """Return the habits of a ladder's `top` tier, from `part` of a full survey's games.

    It plays without its own manner, and a network without its search. The games depend only
    on the seed of `deal`, so a build and every later tournament of its ladder find the same moves.
    """
    habits = MoveHabits(seats=game.seats)
    if game.length and game.num_actions and game.num_actions <= game.length:
        return habits  # The board fills up, so every move has to be played in the end.
    top = top.on_board(game).in_manner(Manner())
    if top.own_file():
        top = top.adjusted("simulations", 0)
    survey = partial(_survey_games, game, top, _needs_names(game), deal.forfeits, part / _JOBS)
    seeds = [derive(deal.seed, f"habits {number}") for number in range(_JOBS)]
    for job in [arena.pool().submit(partial(survey, seed)) for seed in seeds]:
        habits.add(job())
    habits.has_sudden_wins = has_sudden_wins(game) and not is_always_as_long(game, habits.lengths)
    return habits


def is_always_as_long(game: Game, lengths: Iterable[int | None] = ()) -> bool:
    """Return whether random games, and a strong player's of any such `lengths`, are all as long.

    A game need not declare its `length`, and looking for a win at each of its moves is wasted.
    """
    known = {*lengths}
    for seed in range(_MEASURED_GAMES):
        plies = len(random_moves(state := game.new_state(seed), seed))
        known.add(plies if state.to_move() is None else None)
        if len(known) > 1 or None in known:
            return False
    return True


def _needs_names(game: Game) -> bool:
    """Return whether one action's number has several names, as a place in a hand of cards does."""
    batch, names = game.batch(), defaultdict(set)
    for seed in range(_NAMING_GAMES * game.names_moves):
        for ply in random_games(batch, [seed]):
            for seat, legal in zip(ply.seats, ply.legal, strict=True):
                for action, name in zip(legal, batch.names(ply.positions, [legal]), strict=True):
                    names[seat, action].add(name)
            if any(len(own) > 1 for own in names.values()):
                return True
    return False


def _survey_games(
    game: Game, top: Player, by_name: bool, forfeits: bool, part: float, seed: int
) -> MoveHabits:
    """Play `part` of a full survey from `seed`, and return the habits. This is a worker's job.

    With `forfeits`, a failure of the player only ends the games that it was playing.
    """
    habits, played = MoveHabits(), 0
    with agents_of([top], game) as (agent,):
        is_quick = agent.in_step and not top.plays_on_copies
        games = max(int(part * (_FULL_GAMES if is_quick else _SLOW_PLAYER_GAMES)), 1)
        while played < games and habits.offers.total() < part * _FULL_OFFERS:
            count = min(_GAMES_AT_A_TIME if is_quick and game.plays_in_step else 1, games - played)
            seeds = game_seeds(seed, game.board, played, count).tolist()
            with suppress(PlayerFailure) if forfeits else nullcontext():
                _count_choices(game, agent, seeds, by_name, habits)
            played += count
    return habits


def _count_choices(
    game: Game, agent: Agent, seeds: list[list[int]], by_name: bool, habits: MoveHabits
) -> None:
    """Play a game for each row of `seeds`, and add each of the agent's choices to `habits`."""
    batch, agents = game.batch(), [agent.in_seat(seat) for seat in range(game.seats)]
    starts = batch.start([row[CHANCE] for row in seeds])
    live = [PlayedGame(start, row, []) for start, row in zip(starts, seeds, strict=True)]
    for ply in range(_MOST_PLIES):
        movers = batch.movers([each.position for each in live])
        live = [each for each, mover in zip(live, movers, strict=True) if mover is not None]
        seats = [mover for mover in movers if mover is not None]
        if None in movers:
            habits.lengths.add(ply)
        if not live:
            return
        positions = [each.position for each in live]
        choices = choices_in_step(batch, agents, live, seats, ply)
        if failure := next((each.forfeit for each in live if each.forfeit), None):
            raise failure
        legal = [list(actions) for actions in batch.legal(positions)]
        moves = by_game(batch.names(positions, legal), legal) if by_name else legal
        for each, seat, choice, actions, own in zip(
            live, seats, choices, legal, moves, strict=True
        ):
            if len(actions) > 1:
                habits.picks[seat, own[actions.index(choice)]] += 1
                for move in own:
                    habits.dues[seat, move] += _DUE_SCALE // len(own)
                    habits.offers[seat, move] += 1
                if not (by_name or habits.names.keys() >= {*actions}):
                    names = batch.names([each.position], [actions])
                    habits.names |= zip(actions, names, strict=True)
            stray, index = divmod(draw(each.seeds[OPENING], ply), len(actions))
            each.moves.append(choice if stray % _STRAY_EVERY else actions[index])
        batch.play(positions, [each.moves[-1] for each in live])
    habits.lengths.add(None)
