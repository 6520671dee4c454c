"""A log's moves, played again from the real first position, many games in step."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, Literal

from ...envs.core import Batch, Board, Game, InputError, Position
from ...envs.user.actions import FIRST_HASH, number_of
from ..presentation.wording import listed
from .cells import BadRow, Numeral, moves_of, quoted, rounded_seed, seed_of

MovesAre = Literal["names", "numbers"] | None
_IN_STEP = 256
_SPREADSHEET_DIGITS = 15


@dataclass(slots=True)
class LoggedGame:
    """A row with moves. `replay` fills in the rest."""

    row: int
    board: Board
    seed: int
    written: list[int | str]
    seat: int | None = None
    moves: list[int] = field(default_factory=list)
    position: Position = None
    fault: BadRow | None = None
    ended: bool = False
    winner: int | None = None

    @classmethod
    def of(cls, row: int, record: dict[str, Any], board: Board, game: Game) -> "LoggedGame":
        seed = seed_of(record.get("seed")) if game.has_luck else 0
        return cls(row, board, seed, moves_of(record.get("moves")))


Onlooker = Callable[[Batch, list[LoggedGame], list[int], list[Sequence[int]], list[int]], None]
"""Sees games before their next move: with the seat to move, the legal moves and the one made."""


def mark_rounded_seeds(games: Sequence[LoggedGame]) -> None:
    """A spreadsheet turns a 16th digit to 0. The moves may stay legal, with other dice."""
    long = [game for game in games if game.seed >= 10**_SPREADSHEET_DIGITS]
    if len({game.seed for game in long}) > 2 and not any(game.seed % 10 for game in long):
        for game in long:
            game.fault = rounded_seed(str(game.seed))


def replay(
    game: Game, games: Sequence[LoggedGame], moves_are: MovesAre, look: Onlooker | None = None
) -> None:
    for board in dict.fromkeys(each.board for each in games):
        on = game.on(board)
        batch, size = on.batch(), _IN_STEP if on.plays_in_step else 1
        if look:
            batch.expect_tables()
        own = [each for each in games if each.board == board and not each.fault]
        for start in range(0, len(own), size):
            _in_step(batch, own[start : start + size], moves_are, look)


def _in_step(
    batch: Batch, games: list[LoggedGame], moves_are: MovesAre, look: Onlooker | None
) -> None:
    for each, position in zip(games, batch.start([each.seed for each in games]), strict=True):
        each.position = position
    live = games
    while live:
        movers = zip(live, batch.movers([each.position for each in live]), strict=True)
        going = [(each, seat) for each, seat in movers if _goes_on(each, seat) and seat is not None]
        if not going:
            break
        live, seats = [each for each, _ in going], [seat for _, seat in going]
        legal = list(batch.legal([each.position for each in live]))
        actions = _actions(batch, live, legal, moves_are)
        sound = [not each.fault for each in live]
        live, seats = list(compress(live, sound)), list(compress(seats, sound))
        legal, actions = list(compress(legal, sound)), list(compress(actions, sound))
        if not live:
            break
        if look:
            look(batch, live, seats, legal, actions)
        batch.play([each.position for each in live], actions)
        for each, action in zip(live, actions, strict=True):
            each.moves.append(action)
    ended = [each for each in games if each.ended]
    for each, (winner, _) in zip(ended, batch.results([e.position for e in ended]), strict=True):
        each.winner = winner
    for each in games:
        each.position = None


def _goes_on(game: LoggedGame, seat: int | None) -> bool:
    game.ended, more = seat is None, len(game.moves) < len(game.written)
    if game.ended and more:
        game.fault = BadRow("has moves after the end of the game", f"move {len(game.moves) + 1}")
    return more and not game.ended


def _actions(
    batch: Batch, games: list[LoggedGame], legal: list[Sequence[int]], moves_are: MovesAre
) -> list[Any]:
    """Each game's next move. Where that is not legal, the game gets its fault."""
    found: list[Any] = [each.written[len(each.moves)] for each in games]
    by_name = moves_are == "names"
    asked = [
        at
        for at, move in enumerate(found)
        if by_name or type(move) is not int or move not in legal[at]
    ]
    if not asked:
        return found
    names = iter(batch.names([games[at].position for at in asked], [legal[at] for at in asked]))
    for at in asked:
        own, move, game = {action: next(names) for action in legal[at]}, found[at], games[at]
        if (action := _meant(move, own, moves_are, game.row)) is None:
            place = f"move {len(game.moves) + 1} is {quoted(move)}"
            game.fault = BadRow(
                "has a move that is not legal", f"{place}; legal there: {listed(own.values(), 6)}"
            )
        found[at] = action
    return found


def _meant(move: int | str, names: dict[int, str], moves_are: MovesAre, row: int) -> int | None:
    text = str(move).strip()
    words = text.casefold().split()
    exact = [action for action, name in names.items() if name == text]
    near = exact or [action for action, name in names.items() if name.casefold().split() == words]
    if min(names) >= FIRST_HASH and not exact and number_of(text) in names:
        near = [number_of(text)]  # The move's own text, in a game that names it otherwise.
    by_name = near[0] if near else None
    by_number = next((action for action in names if str(action) == text), None)
    # As where pits 0 to 5 are called 1 to 6.
    two_ways = any(
        name.isdecimal() and name != str(a) and a < FIRST_HASH for a, name in names.items()
    )
    if not two_ways:
        return by_number if by_name is None else by_name
    if moves_are is None and type(move) is Numeral and by_name != by_number:
        action, name = next(pair for pair in names.items() if pair[1] != str(pair[0]))
        raise InputError(
            f"row {row}: its moves may be numbers or names, since this game calls move {action} "
            f"{name!r}: say which, with --moves-are numbers or --moves-are names"
        )
    is_number = moves_are == "numbers" if moves_are else type(move) is int
    return by_number if is_number else by_name
