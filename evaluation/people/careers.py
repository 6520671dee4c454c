"""Each person's games in order, read from a log of any length and checked against the rules."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...envs.core import MAX_PEOPLE, Board, Game, InputError, counted, placed
from ...envs.io import plain_text
from ..presentation.wording import listed
from .builds import BuildCheck, Fingerprints
from .cells import DRAW, LOSS, QUIT, WIN, BadRow, Numeral, named, quoted, times_of
from .log import EvenSample, LeftOut, PeopleLog, Spellings, read_log
from .replaying import LoggedGame, MovesAre, mark_rounded_seeds, replay

_COLUMNS = ("row", "person", "opponent", "board", "seat", "result", "undone")
GAMES = np.dtype([(name, np.intc) for name in _COLUMNS])
UNKNOWN_BOARD = -1
_UNDONE = BadRow("is not rated, since moves were taken back")
_UNFINISHED = BadRow("is not rated, since the game was left unfinished")

_WithMoves = tuple[int, dict[str, Any], Board, int, int]
"""A row's number, cells, board, seat and result."""


@dataclass(frozen=True)
class Careers:
    games: np.ndarray
    """Of `GAMES`, by person and then in the order of play. A board is an index of the game's."""
    people: list[str]
    rows: int
    left_out: LeftOut
    checked: str
    """A sentence on the moves."""
    notes: list[str]
    hidden: frozenset[str]
    """The real names, in lower case, if `people` has stand-ins for them."""


def is_rated(games: np.ndarray) -> np.ndarray:
    return (games["result"] != QUIT) & (games["undone"] == 0)


def read_careers(
    path: Path, game: Game, opponents: Sequence[str], *, anonymous: bool = False, **options: Any
) -> Careers:
    """`options` are those of `_careers`."""
    return read_log(path, game, lambda log: _careers(log, opponents, **options), anonymous)[1]


def _careers(
    log: PeopleLog,
    opponents: Sequence[str],
    *,
    boards: Sequence[Board] | None = None,
    usual_board: Board | None = None,
    check_games: int = 0,
    moves_are: MovesAre = None,
    fingerprints: Fingerprints = lambda name, board: (),
) -> Careers:
    """Rows on other `boards` are left out, and those with none are on the `usual_board`.

    A row that names a build is left out unless its opponent there had one of the `fingerprints`.
    """
    path, game, anonymous = log.path, log.game, log.left_out.anonymous
    people, builds = dict[str, int](), BuildCheck(fingerprints)
    tiers = Spellings(lambda text: _opponent(text, opponents))
    numbers = {board: at for at, board in enumerate(game.boards) if not boards or board in boards}
    other_board = f"is on a board that is not among those rated ({listed(numbers)})"
    columns, times, sample = array("i"), array("d"), EvenSample[_WithMoves](check_games)
    usual_board = game.boards[0] if len(game.boards) == 1 else usual_board
    timed = unplaced = 0
    for row, record in log.rows("person", "opponent", "seat", "result"):
        cell = record.get
        if "first" in record and "second" in record and "person" not in record:
            raise InputError(
                f"{path}: holds games between tiers, as `tournament --game-log` writes them, and "
                "no people: give a log with person, opponent, seat and result. `fit` takes this one"
            )
        try:
            name, opponent = log.people.of(cell("person")), tiers.of(cell("opponent"))
            seat, result = log.seats.of(cell("seat")), log.results.of(cell("result"))
            board, undone = log.boards.of(cell("board")), log.undos.of(cell("undos"))
            board = usual_board if board is None else board
            if seat is None:
                raise BadRow("has no seat")
            if board is not None and board not in numbers:
                raise BadRow(other_board)
            builds.check(cell("build"), opponents[opponent], board)
        except BadRow as bad:
            log.left_out.add(row, bad)
            continue
        if (person := people.setdefault(name, len(people))) == MAX_PEOPLE:
            raise InputError(f"{path}: is over the limit of {MAX_PEOPLE:,} people: split it")
        at = UNKNOWN_BOARD if board is None else numbers[board]
        columns.extend((row, person, opponent, at, seat, result, undone))
        times.extend(times_of(cell("date"), cell("time")))
        timed += bool(cell("date") or cell("time"))
        if cell("moves") and board is None:
            unplaced += 1
        elif cell("moves") and board is not None:
            sample.offer((row, record, board, seat, result))
    with placed(str(path)):
        illegal, checked = _check_moves(sample, log, moves_are)
    if unplaced:
        checked = f"The moves of {counted(unplaced, 'game')} can't be checked without a board. " + (
            checked if sample.offered else ""
        )
    games = np.frombuffer(columns, GAMES)
    order, notes = _in_order(games, np.frombuffer(times).reshape(-1, 2), bool(timed))
    games = games[order[~np.isin(games["row"][order], illegal)]]
    for row, undone in games[~is_rated(games)][["row", "undone"]].tolist():
        log.left_out.add(row, _UNDONE if undone else _UNFINISHED)
    if not is_rated(games).any():
        fix = "; --check-games 0 leaves the moves unchecked" if illegal else ""
        fix += f". {builds.mismatch()}" if builds.mismatch() else ""
        raise log.left_out.nothing_left(path, fix)
    notes += [*builds.notes(), *log.notes()]
    if alike := len(people) - len({name.casefold() for name in people}):
        notes.append(
            f"Names that differ only in letter case were taken for different people ({alike:,})."
        )
    names = [f"person {n}" for n in range(1, len(people) + 1)] if anonymous else [*people]
    hidden = frozenset(map(str.casefold, people) if anonymous else ())
    return Careers(games, names, log.count, log.left_out, checked.strip(), notes, hidden)


def _opponent(text: str, opponents: Sequence[str]) -> int:
    if (name := named(text, opponents)) is not None:
        return opponents.index(name)
    if not plain_text(text):
        raise BadRow("has no opponent")
    raise BadRow(f"has an opponent that is not in the ladder of {listed(opponents)}", quoted(text))


def _in_order(games: np.ndarray, times: np.ndarray, timed: bool) -> tuple[np.ndarray, list[str]]:
    """By person and time. Anyone with a time that is not known keeps the order of their rows."""
    person, unknown = games["person"], np.isnan(times)
    fewest = np.flatnonzero(unknown.sum(axis=0) == unknown.sum(axis=0).min())
    orders = [
        np.lexsort((np.where(np.isin(person, person[unknown[:, way]]), 0, times[:, way]), person))
        for way in fewest
    ]
    if not np.array_equal(orders[0], orders[-1]):
        return np.argsort(person, kind="stable"), [
            "Its dates may have the day or the month first, so the order of the rows was taken "
            "for the order of play. Write dates as 2026-12-25."
        ]
    order, missing, notes = orders[0], games["row"][unknown[:, fewest[0]]], []
    if timed and len(missing):
        notes.append(
            f"The time is missing or can't be read in {counted(len(missing), 'row')}, from row "
            f"{missing[0]} on, so those people's games keep the order of their rows. Write times "
            "as 2026-12-25T20:00:00Z."
        )
    return order, notes


def _check_moves(
    sample: EvenSample[_WithMoves], log: PeopleLog, moves_are: MovesAre
) -> tuple[list[int], str]:
    """The rows whose moves are wrong, and a sentence on what was checked."""
    if not sample.offered:
        return [], "The log has no moves, so its results were taken as they stand."
    games, results, unread = [], {}, []
    for row, record, board, seat, results[row] in sample.items():
        try:
            games.append(LoggedGame.of(row, record, board, log.game))
            games[-1].seat = seat
        except BadRow as bad:
            unread.append((row, bad))
    if games and all([*map(type, game.written)] == [Numeral] for game in games):
        return [], "The log's moves are single numbers, which were taken for counts and ignored."
    mark_rounded_seeds(games)
    unread += [(game.row, game.fault) for game in games if game.fault]
    games = [game for game in games if not game.fault]
    replay(log.game, games, moves_are)
    faults = {g.row: fault for g in games if (fault := g.fault or _other_result(g, results[g.row]))}
    for row, fault in faults.items():
        log.left_out.add(row, fault)
    early = sum(not (g.ended or g.fault) and results[g.row] != QUIT for g in games)
    text = f"The moves of {len(games):,} of {counted(sample.offered, 'game')} were played again"
    text += f": {len(faults):,} did not fit the rules or the result." if games else "."
    if early:
        text += f" In {early:,} they stop before the end, and the result was taken as it stands."
    if unread:
        row, why = min(unread, key=lambda pair: pair[0])
        text += f" Of those not checked, {len(unread):,} could not be; row {row} {why.cause}."
    if len(results) < sample.offered:
        text += f" --check-games {sample.offered} checks them all."
    return [*faults], text


def _other_result(game: LoggedGame, logged: int) -> BadRow | None:
    result = DRAW if game.winner is None else WIN if game.winner == game.seat else LOSS
    if not game.ended or logged == result:
        return None
    ending = {WIN: "a win", DRAW: "a draw", LOSS: "a loss"}[result]
    return BadRow(
        "has moves that give another result: seat and result must be the person's",
        f"they give {ending} for the {('first', 'second')[game.seat or 0]} seat",
    )
