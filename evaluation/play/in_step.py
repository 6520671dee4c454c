"""The loop in which every game is played that no engine plays: many at once, a ply at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ...agents.core import Agent, PlayerFailure, Turns, fair_state
from ...envs.core import CHANCE, OPENING, Batch, Position, State, draw

Watcher = Callable[[State, int, int], None]
"""Sees the state, the ply and the action of each move before it is played."""


class Forfeit(PlayerFailure):
    """A player's failure, with the game in which it happened."""

    def __init__(self, reason: str, seat: int, moves: list[int], position: str) -> None:
        super().__init__(reason)
        self.seat, self.moves, self.position = seat, moves, position


@dataclass(slots=True)
class Played:
    """One game. It has not ended if it reached the move cap, or was forfeited."""

    position: Position
    seeds: Sequence[int]
    moves: list[int]
    ended: bool = False
    forfeit: Forfeit | None = None


def play_in_step(
    batch: Batch, agents: Sequence[Agent], seeds: Sequence[Sequence[int]], opening_plies: int,
    move_cap: int, forfeits: bool = False, watch: Watcher | None = None,
) -> list[Played]:  # fmt: skip
    """A game for each row of `seeds`. Unless `forfeits`, a player's failure is raised."""
    starts = batch.start([row[CHANCE] for row in seeds])
    games = [Played(position, row, []) for position, row in zip(starts, seeds, strict=True)]
    live, positions = games, starts
    for ply in range(move_cap + 1):
        seats: list[Any] = batch.movers(positions)
        if None in seats:
            for game, seat in zip(live, seats, strict=True):
                game.ended = seat is None
            live, seats = [g for g in live if not g.ended], [s for s in seats if s is not None]
            positions = [game.position for game in live]
        if not live or ply == move_cap:
            break
        if ply < opening_plies:
            legal = zip(live, batch.legal(positions), strict=True)
            actions = [each[draw(game.seeds[OPENING], ply) % len(each)] for game, each in legal]
        else:
            actions = choices_in_step(batch, agents, live, seats, ply)
        if None in actions:
            if not forfeits:
                raise next(game.forfeit for game in live if game.forfeit)
            live, actions = (
                [g for g in live if not g.forfeit],
                [a for a in actions if a is not None],
            )
            positions = [game.position for game in live]
        for game, action in zip(live, actions, strict=True):
            if watch:
                watch(batch.state(game.position), ply, action)
            game.moves.append(int(action))
        batch.play(positions, actions)
    return games


def choices_in_step(
    batch: Batch, agents: Sequence[Agent], live: list[Played], seats: list[int], ply: int
) -> list[Any]:
    """Each game's move, or None where its player failed."""
    ones = sum(seats)
    if ones in (0, len(seats)):
        return _seat_choices(batch, agents[seats[0]], live, seats[0], ply)
    sides: tuple[list[Played], list[Played]] = [], []
    for game, seat in zip(live, seats, strict=True):
        sides[seat].append(game)
    chosen = [iter(_seat_choices(batch, agents[s], sides[s], s, ply)) for s in (0, 1)]
    return [next(chosen[seat]) for seat in seats]


def _seat_choices(
    batch: Batch, agent: Agent, games: list[Played], seat: int, ply: int
) -> list[Any]:
    if agent.in_step and len(games) > 1:
        positions, seeds = [g.position for g in games], [g.seeds[seat] for g in games]
        return agent.choose_actions(
            Turns(batch, positions, seat, batch.legal(positions), seeds, ply)
        )
    return [_choice(batch, agent, game, seat) for game in games]


def _choice(batch: Batch, agent: Agent, played: Played, seat: int) -> int | None:
    game, seed, moves = batch.game, played.seeds[seat], played.moves
    state = shown = batch.state(played.position)
    if not agent.trusted and (game.hidden_information or game.has_luck):
        shown = fair_state(game, state, seed, len(moves))
    try:
        return agent.choose_action(shown, seed, moves)
    except PlayerFailure as error:
        played.forfeit = Forfeit(str(error), seat, moves, state.render())
        return None
