"""Playing a log's moves again from the game's first position, with many games in lockstep.

A log writes a move as its name or as its number, and the *action* is that number. A game's *fault*
is the reason why its row can't be used. Choices that are made at once are played in rising order of
seats, and the game holds each back until the last.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, Literal

from ...envs.core import Batch, Board, Game, InputError, Position, Winner
from ...envs.user.actions import FIRST_TEXT_ACTION, action_number_of_text
from ..presentation.wording import listed
from .cells import BadRow, Numeral, moves_and_choosers, moves_of, quoted, rounded_seed, seed_of

MovesAre = Literal["names", "numbers"] | None
"""How the log writes moves, if the user said. It matters where "3" may be a name or a number."""
_GAMES_AT_ONCE = 256
_SPREADSHEET_DIGITS = 15


@dataclass(slots=True)
class LoggedGame:
    """A row of a log that has moves. `replay` fills in the fields from `moves` on."""

    row: int
    board: Board
    seed: int
    written: list[int | str]
    """The moves as the log has them."""
    seats: Sequence[int] = ()
    """The person's seat, if the log gives it. A tier may have had several."""
    choosers: dict[int, int] = field(default_factory=dict)
    """The seat that made each move of a round that the log writes by seat, by the move's index."""
    moves: list[int] = field(default_factory=list)
    """The actions that have been played again so far."""
    position: Position = None
    fault: BadRow | None = None
    ended: bool = False
    winner: Winner = None

    @classmethod
    def of(cls, row: int, record: dict[str, Any], seats: Sequence[int], game: Game) -> "LoggedGame":
        """Read the moves of row number `row`, and its seed if the game has luck.

        `record` has the row's cells by column name, and `game` is on its board. Raise BadRow if the
        moves or the seed are bad.
        """
        seed = seed_of(record.get("seed")) if game.has_luck else 0
        if not game.simultaneous:
            return cls(row, game.board, seed, moves_of(record.get("moves")), seats)
        moves, choosers = moves_and_choosers(record.get("moves"), game.seats)
        return cls(row, game.board, seed, moves, seats, choosers)


Observer = Callable[[Batch, list[LoggedGame], list[int], list[Sequence[int]], list[int]], None]
"""Is called before each ply, with the games, their seats to move, legal moves and moves made."""


def mark_rounded_seeds(games: Sequence[LoggedGame]) -> None:
    """Give the games with very long seeds a fault, if a spreadsheet seems to have rounded those.

    The sign is that they all end in 0. Such a game's moves may stay legal, but with other luck.
    """
    long = [game for game in games if game.seed >= 10**_SPREADSHEET_DIGITS]
    if len({game.seed for game in long}) > 2 and not any(game.seed % 10 for game in long):
        for game in long:
            game.fault = rounded_seed(str(game.seed))


def replay(
    game: Game, games: Sequence[LoggedGame], moves_are: MovesAre, observe: Observer | None = None
) -> None:
    """Play each game's written moves, and fill in its actions, its winner or its fault.

    A game that already has a fault is skipped. `observe` is called before each ply.
    """
    for board in dict.fromkeys(each.board for each in games):
        variant = game.on(board)
        batch, size = variant.batch(), _GAMES_AT_ONCE if variant.plays_in_step else 1
        if observe:
            batch.expect_tables()
        on_board = [each for each in games if each.board == board and not each.fault]
        for start in range(0, len(on_board), size):
            _replay_together(batch, on_board[start : start + size], moves_are, observe)


def _replay_together(
    batch: Batch, games: list[LoggedGame], moves_are: MovesAre, observe: Observer | None
) -> None:
    """Replay games of one board in lockstep, dropping each when its moves run out or go wrong."""
    for each, position in zip(games, batch.start([each.seed for each in games]), strict=True):
        each.position = position
    live = games
    while live:
        movers = zip(live, batch.movers([each.position for each in live]), strict=True)
        going = [
            (each, seat) for each, seat in movers if _has_next_move(each, seat) and seat is not None
        ]
        if not going:
            break
        live, seats = [each for each, _ in going], [seat for _, seat in going]
        legal = list(batch.legal([each.position for each in live]))
        actions = _next_actions(batch, live, legal, moves_are)
        sound = [not each.fault for each in live]
        live, seats = list(compress(live, sound)), list(compress(seats, sound))
        legal, actions = list(compress(legal, sound)), list(compress(actions, sound))
        if not live:
            break
        if observe:
            observe(batch, live, seats, legal, actions)
        batch.play([each.position for each in live], actions)
        for each, action in zip(live, actions, strict=True):
            each.moves.append(action)
    ended = [each for each in games if each.ended]
    results = batch.results([each.position for each in ended])
    for each, (winner, _) in zip(ended, results, strict=True):
        each.winner = winner
    for each in games:
        each.position = None


def _has_next_move(game: LoggedGame, seat: int | None) -> bool:
    """Return whether a game has a move to play, given its `seat` to move, which is None at the end.

    It also marks the game as ended, and as faulty if the log has moves beyond that, or gives the
    next one to another seat.
    """
    game.ended, more = seat is None, len(game.moves) < len(game.written)
    if game.ended and more:
        game.fault = BadRow("has moves after the end of the game", f"move {len(game.moves) + 1}")
    elif (written_seat := game.choosers.get(len(game.moves), seat)) != seat:
        game.fault = BadRow(
            "has a round whose seats are not those that choose there",
            f"move {len(game.moves) + 1} is by seat {written_seat}, and seat {seat} is to choose",
        )
    return more and not game.fault


def _next_actions(
    batch: Batch, games: list[LoggedGame], legal: list[Sequence[int]], moves_are: MovesAre
) -> list[Any]:
    """Return the action of each game's next written move, given its `legal` actions.

    If the move is not legal, the action is None and the game gets a fault.
    """
    actions: list[Any] = [each.written[len(each.moves)] for each in games]
    by_name = moves_are == "names"
    to_look_up = [
        index
        for index, move in enumerate(actions)
        if by_name or type(move) is not int or move not in legal[index]
    ]
    if not to_look_up:
        return actions
    names = iter(
        batch.names(
            [games[index].position for index in to_look_up], [legal[index] for index in to_look_up]
        )
    )
    for index in to_look_up:
        legal_names, move, game = (
            {action: next(names) for action in legal[index]},
            actions[index],
            games[index],
        )
        if (action := _action_meant(move, legal_names, moves_are, game.row)) is None:
            place = f"move {len(game.moves) + 1} is {quoted(move)}"
            game.fault = BadRow(
                "has a move that is not legal",
                f"{place}; legal there: {listed(legal_names.values(), 6)}",
            )
        actions[index] = action
    return actions


def _action_meant(
    move: int | str, names: dict[int, str], moves_are: MovesAre, row: int
) -> int | None:
    """Return the legal action that a written `move` means, or None.

    `names` maps each legal action to its name. Raise InputError, which cites the `row`, if the move
    could be either a name or a number and `moves_are` does not say.
    """
    text = str(move).strip()
    words = text.casefold().split()
    exact = [action for action, name in names.items() if name == text]
    near = exact or [action for action, name in names.items() if name.casefold().split() == words]
    if min(names) >= FIRST_TEXT_ACTION and not exact and action_number_of_text(text) in names:
        near = [
            action_number_of_text(text)
        ]  # The move's own text, in a game that names it otherwise.
    by_name = near[0] if near else None
    by_number = next((action for action in names if str(action) == text), None)

    # Names and numbers clash where, say, pits 0 to 5 are called 1 to 6.
    may_clash = any(
        name.isdecimal() and name != str(action) and action < FIRST_TEXT_ACTION
        for action, name in names.items()
    )
    if not may_clash:
        return by_number if by_name is None else by_name
    if moves_are is None and type(move) is Numeral and by_name != by_number:
        action, name = next((action, name) for action, name in names.items() if name != str(action))
        raise InputError(
            f"row {row}: its moves may be numbers or names, since this game calls move {action} "
            f"{name!r}: say which, with --moves-are numbers or --moves-are names"
        )
    is_number = moves_are == "numbers" if moves_are else type(move) is int
    return by_number if is_number else by_name
