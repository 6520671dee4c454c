"""The reader of a file of start positions, which has a line of moves for each."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...envs.core import (
    MAX_SEED,
    MAX_STARTS,
    Board,
    Game,
    InputError,
    has_moves,
    play_line,
    prefix_errors,
)
from ...envs.io import read_text
from ..play import Start

_COMMENT = re.compile(r'(^|[\s,;"])#.*')
"""A comment's # follows a separator, since a move's name may end in #, as a mate in chess does."""
_LABELS = re.compile(r'[\s"]*((?:board|seed)(?![a-z])[^:]*):(.*)', re.IGNORECASE)
_WORDS = re.compile(r"\b(board|seed)(?![a-z])", re.IGNORECASE)


class _Line(NamedTuple):
    """A line of the file, with the board and the seed of chance that its labels give, if any."""

    number: int
    board: Board | None
    seed: int | None
    moves: str


def read_starts(path: Path, games: Sequence[Game], move_cap: int) -> dict[Board, list[Start]]:
    """Return the start positions for the board of each of `games`, in the file's order.

    Every line is played, and `InputError` names the first that gives no position to play from.
    """
    lines = list(_read_lines(path, games[0]))
    if not lines:
        raise InputError(f"{path}: holds no positions: write a line of moves for each")
    if len(lines) > MAX_STARTS:
        raise InputError(f"{path}: has more than the limit of {MAX_STARTS:,} positions")
    starts: dict[Board, list[Start]] = {}
    for game in games:
        on_board = starts[game.board] = []
        for line in (line for line in lines if line.board in (None, game.board)):
            try:
                on_board.append(_play_start(game, line, move_cap))
            except InputError as error:
                where = "" if len(game.boards) == 1 else f", on {game.board_name(game.board)}"
                hint = _hint(line, games, move_cap, error)
                raise InputError(f"{path}: line {line.number}{where}: {error}{hint}") from None
        if not on_board:
            raise InputError(
                f"{path}: has no position for {game.board_name(game.board)}: add a line that "
                f"begins  board {game.board}:  or leave that board out with --boards"
            )
    return starts


def _hint(line: _Line, games: Sequence[Game], move_cap: int, error: InputError) -> str:
    """Return advice on what a line that failed with `error` may have been meant as, or ""."""
    for game in games if line.board is None else ():
        with suppress(InputError):
            _play_start(game, line, move_cap)
            return f"\nIf the line is for one board, begin it as in  board {game.board}:"
    is_first = str(error).startswith("move 1 ")
    return "\nIf the line is a title or a remark, begin it with #" if is_first else ""


def _read_lines(path: Path, game: Game) -> Iterator[_Line]:
    """Yield the lines that hold a position.

    A board's label alone on a line heads those below it.
    """
    heading_board = None
    for number, text in enumerate(read_text(path).split("\n"), 1):
        moves, board, seed = _COMMENT.sub("", text), None, None
        with prefix_errors(f"{path}: line {number}"):
            while found := _LABELS.fullmatch(moves):
                _, *parts = _WORDS.split(found[1])
                for word, value in zip(parts[::2], parts[1::2], strict=True):
                    if word.lower() == "board":
                        board = _parse_board(game, _label_value(value))
                    else:
                        seed = _parse_seed(_label_value(value))
                moves = found[2]
        if has_moves(moves) or seed is not None:
            yield _Line(number, heading_board if board is None else board, seed, moves)
        elif board is not None:
            heading_board = board


def _label_value(value: str) -> str:
    """Return the value of a "board" or "seed" label, without spare spaces and punctuation."""
    return " ".join(value.split()).strip(" =,;")


def _parse_board(game: Game, text: str) -> Board:
    """Return the board that `text` names, by its key or as reports write it."""
    named = {game.board_name(board).replace("×", "x"): board for board in game.boards}
    return game.find_board(named.get(text.replace("×", "x"), text))


def _parse_seed(text: str) -> int:
    """Return the seed in `text`. Raise `InputError` unless it is a whole number in range."""
    if not (text.isdecimal() and len(text) < 20 and int(text) <= MAX_SEED):
        raise InputError(f"the seed must be a whole number from 0 to {MAX_SEED}, not {text!r}")
    return int(text)


def _play_start(game: Game, line: _Line, move_cap: int) -> Start:
    """Play a line's moves, and return its `Start`.

    Raise `InputError` if play can't go on from it.
    """
    if game.has_luck and line.seed is None:
        raise InputError(
            f"{game.name} has luck, so moves alone give no position: begin the line with a seed, "
            f"as in  seed {line.number}:"
        )
    state = game.new_state(line.seed or 0)
    moves = play_line(state, line.moves)
    if state.to_move() is None:
        raise InputError("the game is over after these moves: leave out the last")
    if len(moves) >= move_cap:
        raise InputError(f"its moves reach the cap of {move_cap}: shorten it, or raise --move-cap")
    return Start(tuple(moves), line.seed)
