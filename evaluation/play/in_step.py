"""The loop that plays many games in lockstep, a ply at a time, where no compiled engine can.

A `Batch` applies the rules to many positions at once. A game begins with its *line*, which is the
moves that lead to its start position. Then comes its *opening* of random moves, and only then do
the agents choose. Its row of seeds is one of `game_seeds`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

from ...agents.core import Agent, PlayerFailure, Turns, fair_state
from ...envs.core import (
    CHANCE,
    OPENING,
    Batch,
    InputError,
    Position,
    StartMoves,
    State,
    random_action,
    seat_seed,
    without_pending,
)
from ...envs.user.answers import move_text

Watcher = Callable[[State, int, int], None]
"""A function that sees the state, the ply and the action of each move before it is played."""


class Forfeit(PlayerFailure):
    """A player's failure, with the game in which it happened."""

    def __init__(self, reason: str, seat: int, moves: str, position: str) -> None:
        """Record the seat that failed, and the game's `moves` and `position` as text."""
        super().__init__(reason)
        self.seat, self.moves, self.position = seat, moves, position
        self.place = 0
        """The matchup's first player had the place at this index."""


@dataclass(slots=True)
class PlayedGame:
    """One game, in play or over.

    `ended` stays false if it reached the move cap or was forfeited.
    """

    position: Position
    seeds: Sequence[int]
    """The game's row of `game_seeds`."""
    moves: list[int]
    line: Sequence[int] = ()
    """The moves that lead to its start position."""
    ended: bool = False
    forfeit: Forfeit | None = None


def play_in_step(
    batch: Batch,
    agents: Sequence[Agent],
    seeds: Sequence[Sequence[int]],
    opening_plies: int,
    move_cap: int,
    forfeits: bool = False,
    watch: Watcher | None = None,
    lines: StartMoves = (),
    prepare: Callable[[list[Position]], None] | None = None,
) -> list[PlayedGame]:
    """Play one game for each row of `seeds`, in lockstep, and return the games in that order.

    `agents` are by seat. A game begins with its entry in `lines`, if any, and then `opening_plies`
    random moves. It stops unfinished after `move_cap` plies. A player's failure is raised, or with
    `forfeits` is recorded in its game. `prepare` may change the positions before their first move.
    """
    starts = batch.start([row[CHANCE] for row in seeds])
    if prepare:
        prepare(starts)
    games = [PlayedGame(position, row, []) for position, row in zip(starts, seeds, strict=True)]
    for game, line in zip(games, lines, strict=False):
        game.line = line
    live, positions = games, starts
    preset_plies = opening_plies + max(map(len, lines), default=0)
    for ply in range(move_cap + 1):
        # Drop the games that have ended.
        seats: list[Any] = batch.movers(positions)
        if None in seats:
            for game, seat in zip(live, seats, strict=True):
                game.ended = seat is None
            live = [game for game in live if not game.ended]
            seats = [seat for seat in seats if seat is not None]
            positions = [game.position for game in live]
        if not live or ply == move_cap:
            break

        # Choose a move in each game, and drop the games whose player failed to.
        if ply < preset_plies:
            actions = _early_moves(batch, agents, live, seats, ply, opening_plies)
        else:
            actions = choices_in_step(batch, agents, live, seats, ply)
        if None in actions:
            if not forfeits:
                raise next(game.forfeit for game in live if game.forfeit)
            live = [game for game in live if not game.forfeit]
            actions = [action for action in actions if action is not None]
            positions = [game.position for game in live]

        # Play the moves.
        for game, action in zip(live, actions, strict=True):
            if watch:
                watch(batch.state(game.position), ply, action)
            game.moves.append(int(action))
        batch.play(positions, actions)
    return games


def _early_moves(
    batch: Batch,
    agents: Sequence[Agent],
    live: list[PlayedGame],
    seats: list[int],
    ply: int,
    opening_plies: int,
) -> list[Any]:
    """Return each live game's move, at a ply where some are still in their line or opening.

    In the others, the agent of the game's entry in `seats` chooses. The move is None if it fails.
    """
    is_preset = [ply < len(game.line) + opening_plies for game in live]
    preset = list(compress(live, is_preset))
    legal = batch.legal([game.position for game in preset]) if preset else []
    given = iter([_preset_move(game, each, ply) for game, each in zip(preset, legal, strict=True)])
    free = [row for row, was_preset in enumerate(is_preset) if not was_preset]
    games, movers = [live[row] for row in free], [seats[row] for row in free]
    chosen = iter(choices_in_step(batch, agents, games, movers, ply) if free else ())
    return [next(given if was_preset else chosen) for was_preset in is_preset]


def _preset_move(game: PlayedGame, legal: Sequence[int], ply: int) -> int:
    """Return the move of the game's start line at this ply, or after that a random opening move."""
    if ply >= len(game.line):
        return random_action(legal, game.seeds[OPENING], ply)
    if game.line[ply] not in legal:
        raise InputError(
            f"move {ply + 1} of a start position is not legal this time: if the game has luck, "
            "begin each line of the file with a seed, as in  seed 1:"
        )
    return game.line[ply]


def choices_in_step(
    batch: Batch, agents: Sequence[Agent], live: list[PlayedGame], seats: list[int], ply: int
) -> list[Any]:
    """Ask the agents, which are by seat, for a move in each live game.

    `seats` gives the seat to move in each game. Where a player fails, the move is None, and the
    game's `forfeit` is set.
    """
    if seats.count(seats[0]) == len(seats):
        return _seat_choices(batch, agents[seats[0]], live, seats[0], ply)
    games_by_seat: list[list[PlayedGame]] = [[] for _ in agents]
    for game, seat in zip(live, seats, strict=True):
        games_by_seat[seat].append(game)
    chosen = [
        iter(_seat_choices(batch, agents[seat], games, seat, ply))
        for seat, games in enumerate(games_by_seat)
    ]
    return [next(chosen[seat]) for seat in seats]


def _seat_choices(
    batch: Batch, agent: Agent, games: list[PlayedGame], seat: int, ply: int
) -> list[Any]:
    """Ask one agent for its move in each of these games, in a single call if it can do that."""
    if agent.in_step and len(games) > 1:
        positions, seeds = [g.position for g in games], [seat_seed(g.seeds, seat) for g in games]
        return agent.choose_actions(
            Turns(batch, positions, seat, batch.legal(positions), seeds, ply)
        )
    return [_choice(batch, agent, game, seat) for game in games]


def _choice(batch: Batch, agent: Agent, played: PlayedGame, seat: int) -> int | None:
    """Ask an agent for its move in one game. If it fails, record the forfeit and return None.

    An agent that is a user's code is shown a copy that gives away no hidden information or luck.
    No agent is told a pending choice.
    """
    game, seed, moves = batch.game, seat_seed(played.seeds, seat), played.moves
    state = shown = batch.state(played.position)
    if not agent.trusted and (game.keeps_secrets or game.has_luck):
        shown = fair_state(game, state, seed, len(moves))
    try:
        return agent.choose_action(shown, seed, without_pending(moves, state))
    except PlayerFailure as error:
        so_far = ", ".join(move_text(state, action) for action in moves)
        played.forfeit = Forfeit(str(error), seat, f"[{so_far}]", state.render())
        return None
