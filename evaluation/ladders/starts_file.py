"""A file of start positions: a line of moves for each."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...envs.core import MAX_SEED, MAX_STARTS, Board, Game, InputError, has_moves, placed, play_line
from ...envs.io import read_text
from ..play import Start

_COMMENT = re.compile(r'(^|[\s,;"])#.*')
"""A name may end in #, as a mate in chess does."""
_LABELS = re.compile(r'[\s"]*((?:board|seed)(?![a-z])[^:]*):(.*)', re.IGNORECASE)
_WORDS = re.compile(r"\b(board|seed)(?![a-z])", re.IGNORECASE)


class _Line(NamedTuple):
    number: int
    board: Board | None
    seed: int | None
    moves: str


def read_starts(path: Path, games: Sequence[Game], move_cap: int) -> dict[Board, list[Start]]:
    """For each of these boards, in the file's order. Every line is played, to check it."""
    lines = list(_lines(path, games[0]))
    if not lines:
        raise InputError(f"{path}: holds no positions: write a line of moves for each")
    if len(lines) > MAX_STARTS:
        raise InputError(f"{path}: has more than the limit of {MAX_STARTS:,} positions")
    found: dict[Board, list[Start]] = {}
    for game in games:
        own = found[game.board] = []
        for line in (line for line in lines if line.board in (None, game.board)):
            try:
                own.append(_start(game, line, move_cap))
            except InputError as error:
                where = "" if len(game.boards) == 1 else f", on {game.board_name(game.board)}"
                hint = _hint(line, games, move_cap, error)
                raise InputError(f"{path}: line {line.number}{where}: {error}{hint}") from None
        if not own:
            raise InputError(
                f"{path}: has no position for {game.board_name(game.board)}: add a line that "
                f"begins  board {game.board}:  or leave that board out with --boards"
            )
    return found


def _hint(line: _Line, games: Sequence[Game], move_cap: int, error: InputError) -> str:
    """What a line that fails may have been meant as."""
    for game in games if line.board is None else ():
        with suppress(InputError):
            _start(game, line, move_cap)
            return f"\nIf the line is for one board, begin it as in  board {game.board}:"
    is_first = str(error).startswith("move 1 ")
    return "\nIf the line is a title or a remark, begin it with #" if is_first else ""


def _lines(path: Path, game: Game) -> Iterator[_Line]:
    heading = None
    for number, text in enumerate(read_text(path).split("\n"), 1):
        moves, board, seed = _COMMENT.sub("", text), None, None
        with placed(f"{path}: line {number}"):
            while found := _LABELS.fullmatch(moves):
                _, *parts = _WORDS.split(found[1])
                for word, value in zip(parts[::2], parts[1::2], strict=True):
                    if word.lower() == "board":
                        board = _board(game, _bare(value))
                    else:
                        seed = _seed(_bare(value))
                moves = found[2]
        if has_moves(moves) or seed is not None:
            yield _Line(number, heading if board is None else board, seed, moves)
        elif board is not None:
            heading = board


def _bare(value: str) -> str:
    return " ".join(value.split()).strip(" =,;")


def _board(game: Game, text: str) -> Board:
    """By its key, or as headings name it."""
    named = {game.board_name(board).replace("×", "x"): board for board in game.boards}
    return game.find_board(named.get(text.replace("×", "x"), text))


def _seed(text: str) -> int:
    if not (text.isdecimal() and len(text) < 20 and int(text) <= MAX_SEED):
        raise InputError(f"the seed must be a whole number from 0 to {MAX_SEED}, not {text!r}")
    return int(text)


def _start(game: Game, line: _Line, move_cap: int) -> Start:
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
