"""Reading each person's games in order from a log of any length, and checking them by the rules.

A *career* is one person's games against the tiers, in the order of play. In each, one tier has
all the other seats, whether as rivals or as partners, and is called the opponent.
"""

from array import array
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...envs.core import (
    DRAWN,
    LOST,
    MAX_PEOPLE,
    WON,
    Board,
    Game,
    InputError,
    Seating,
    counted,
    prefix_errors,
)
from ..presentation.wording import listed
from .builds import BuildCheck, Fingerprints
from .cells import DRAW, LOSS, QUIT, WIN, BadRow, Numeral, times_of
from .log import EvenSample, LeftOut, PeopleLog, Spellings, read_log
from .opponents import Opponents
from .replaying import LoggedGame, MovesAre, mark_rounded_seeds, replay

_COLUMNS = ("row", "person", "opponent", "board", "seat", "result", "helped")
GAMES = np.dtype([(name, np.intc) for name in _COLUMNS])
"""One logged game. The person, the opponent and the board are indices into their lists of names."""
UNKNOWN_BOARD = -1
NO_OPPONENT = -1
"""A game for one has this as its opponent."""
_RESULT_OF_OUTCOME = {WON: WIN, DRAWN: DRAW, LOST: LOSS}
_HELPED = BadRow("is not rated, since moves were taken back or hints were used")
_UNFINISHED = BadRow("is not rated, since the game was left unfinished")


class _RowWithMoves(NamedTuple):
    """A row whose moves can be played again, to check them."""

    row: int
    record: dict[str, Any]
    board: Board
    seat: int
    result: int


@dataclass(frozen=True)
class Careers:
    """Everybody's games from one log, with an account of the rows that were not used."""

    games: np.ndarray
    """An array of `GAMES`, sorted by person and then in the order of play."""
    people: list[str]
    opponents: Opponents
    rows: int
    """How many rows the log has, used or not."""
    left_out: LeftOut
    checked: str
    """A sentence on how many games' moves were checked, and what came of it."""
    notes: list[str]
    real_names: frozenset[str]
    """The real names in lower case, if `people` holds pseudonyms. Nothing may give them away."""
    sharers: Mapping[int, int]
    """Above two sides, how many shared the person's win, by row, where the log shows it."""
    usual_seating: Seating | None
    """The seating of any games whose board is unknown. It is None if the boards differ in that."""


def is_rated(games: np.ndarray) -> np.ndarray:
    """Return a mask of the `GAMES` that count towards a rating: those finished without help."""
    return (games["result"] != QUIT) & (games["helped"] == 0)


def read_careers(
    path: Path,
    game: Game,
    players: Sequence[str],
    *,
    tiers: Sequence[str] = (),
    anonymous: bool = False,
    **options: Any,
) -> Careers:
    """Read the log at `path`, of people's games against `players`, or levels between the `tiers`.

    `anonymous` replaces people's names with numbers. The `options` are those of `_collect_careers`.
    """
    _, careers = read_log(
        path,
        game,
        lambda log: _collect_careers(log, Opponents(players, tiers), **options),
        anonymous,
    )
    return careers


def _collect_careers(
    log: PeopleLog,
    opponents: Opponents,
    *,
    boards: Sequence[Board] | None = None,
    usual_board: Board | None = None,
    check_games: int = 0,
    moves_are: MovesAre = None,
    fingerprints: Fingerprints = lambda name, board: (),
) -> Careers:
    """Read the log's rows once, and return the careers. Raise InputError if no game can be rated.

    Rows that are not on one of `boards` are left out, and a row with no board is on `usual_board`.
    A row that names a build of the game is left out unless its opponent played there as it does
    now, which `fingerprints` tells. The moves of up to `check_games` rows are played again, read as
    "names" or "numbers" if `moves_are` says so.
    """
    path, game = log.path, log.game
    people: dict[str, int] = {}
    builds = BuildCheck(fingerprints)
    opponent_indices = Spellings(opponents.index_of)
    board_indices = {
        board: index for index, board in enumerate(game.boards) if not boards or board in boards
    }
    other_board = f"is on a board that is not among those rated ({listed(board_indices)})"
    if len(game.boards) == 1:
        usual_board = game.boards[0]

    seatings = {log.game_on(board).seating for board in board_indices}
    possible = seatings if usual_board is None else {log.game_on(usual_board).seating}
    usual_seating = next(iter(possible)) if len(possible) == 1 else None

    # Read the rows into flat arrays, since there may be millions.
    columns, times = array("i"), array("d")
    sample = EvenSample[_RowWithMoves](check_games)
    has_times, uncheckable, sharers = False, 0, {}
    for row, record in log.rows(*_required_columns(seatings)):
        cell = record.get
        if "first" in record and "second" in record and "person" not in record:
            raise InputError(
                f"{path}: holds games between tiers, as `tournament --game-log` writes them, and "
                "no people: give a log with person, opponent, seat and result. `fit` takes this one"
            )
        try:
            name, seating = log.people.of(cell("person")), log.seating_of(record, usual_seating)
            opponent = NO_OPPONENT if seating.seats == 1 else opponent_indices.of(cell("opponent"))
            seat, result = log.seat_of(cell("seat"), seating), log.results.of(cell("result"))
            board = log.boards.of(cell("board"))
            helped = log.helps.of(cell("undos")) | log.helps.of(cell("hints"))
            board = usual_board if board is None else board
            if seat is None and seating.side_count > 1:
                raise BadRow("has no seat")
            if result == DRAW and seating.side_count == 1:
                raise BadRow("has a draw, and with one side a game is won or lost")
            if board is not None and board not in board_indices:
                raise BadRow(other_board)
            if opponent != NO_OPPONENT:
                builds.check(cell("build"), opponents.players_behind(opponent), board)
            if seating.side_count > 2 and (count := log.sharers.of(cell("sharedby"))):
                if count > seating.side_count:
                    raise BadRow("has a `shared by` that is more than the game's sides")
                sharers[row] = count
        except BadRow as bad:
            log.left_out.add(row, bad)
            continue
        person = people.setdefault(name, len(people))
        if person == MAX_PEOPLE:
            raise InputError(f"{path}: is over the limit of {MAX_PEOPLE:,} people: split it")
        seat = seat or 0
        board_index = UNKNOWN_BOARD if board is None else board_indices[board]
        columns.extend((row, person, opponent, board_index, seat, result, helped))
        times.extend(times_of(cell("date"), cell("time")))
        has_times = has_times or bool(cell("date") or cell("time"))
        if cell("moves") and board is None:
            uncheckable += 1
        elif cell("moves") and board is not None:
            sample.offer(_RowWithMoves(row, record, board, seat, result))

    # Check the sampled moves against the rules.
    with prefix_errors(str(path)):
        illegal_rows, checked = _check_moves(sample, log, moves_are, sharers)
    if uncheckable:
        no_board = f"The moves of {counted(uncheckable, 'game')} can't be checked without a board."
        checked = f"{no_board} {checked}" if sample.offered else no_board

    # Put the rest in order. Unrated games stay, since each was a try to the person who played it.
    games = np.frombuffer(columns, GAMES)
    order, notes = _order_of_play(games, np.frombuffer(times).reshape(-1, 2), has_times)
    games = games[order[~np.isin(games["row"][order], illegal_rows)]]
    for row, helped in games[~is_rated(games)][["row", "helped"]].tolist():
        log.left_out.add(row, _HELPED if helped else _UNFINISHED)
    if not is_rated(games).any():
        fix = "; --check-games 0 leaves the moves unchecked" if illegal_rows else ""
        fix += f". {builds.mismatch_text()}" if builds.mismatch_text() else ""
        raise log.left_out.nothing_left(path, fix)

    if any(log.sharers.values()):  # A log that marks shared wins need not mark the others.
        sharers = dict.fromkeys(games["row"][games["result"] == WIN].tolist(), 1) | sharers

    notes += [*builds.notes(), *log.notes()]
    if alike := len(people) - len({name.casefold() for name in people}):
        notes.append(
            f"Names that differ only in letter case were taken for different people ({alike:,})."
        )
    names, real_names = [*people], frozenset[str]()
    if log.left_out.anonymous:
        names = [f"person {number}" for number in range(1, len(people) + 1)]
        real_names = frozenset(map(str.casefold, people))
    return Careers(
        games=games,
        people=names,
        opponents=opponents,
        rows=log.count,
        left_out=log.left_out,
        checked=checked,
        notes=notes,
        real_names=real_names,
        sharers=sharers,
        usual_seating=usual_seating,
    )


def _required_columns(seatings: Collection[Seating]) -> list[str]:
    """Return the columns without which no game at any of these tables can be rated."""
    opponent = ["opponent"] if all(seating.seats > 1 for seating in seatings) else []
    seat = ["seat"] if all(seating.side_count > 1 for seating in seatings) else []
    return ["person", *opponent, *seat, "result"]


def _order_of_play(
    games: np.ndarray, times: np.ndarray, has_times: bool
) -> tuple[np.ndarray, list[str]]:
    """Return the indices that sort the games by person and time, and notes on any doubt.

    `times` has shape (games, 2): each game's time in seconds if its date has the day first, and if
    it has the month first, or NaN. The reading that fails for fewest rows is used. Anyone with an
    unknown time keeps the order of their rows, which gets a note if the log `has_times` at all.
    """
    person, is_unknown = games["person"], np.isnan(times)
    failures = is_unknown.sum(axis=0)
    readings = np.flatnonzero(failures == failures.min())
    orders = []
    for reading in readings:
        keeps_row_order = np.isin(person, person[is_unknown[:, reading]])
        orders.append(np.lexsort((np.where(keeps_row_order, 0, times[:, reading]), person)))
    if not np.array_equal(orders[0], orders[-1]):
        return np.argsort(person, kind="stable"), [
            "Its dates may have the day or the month first, so the order of the rows was taken "
            "for the order of play. Write dates as 2026-12-25."
        ]
    untimed_rows, notes = games["row"][is_unknown[:, readings[0]]], []
    if has_times and len(untimed_rows):
        notes.append(
            f"The time is missing or can't be read in {counted(len(untimed_rows), 'row')}, from "
            f"row {untimed_rows[0]} on, so those people's games keep the order of their rows. "
            "Write times as 2026-12-25T20:00:00Z."
        )
    return orders[0], notes


def _check_moves(
    sample: EvenSample[_RowWithMoves], log: PeopleLog, moves_are: MovesAre, sharers: dict[int, int]
) -> tuple[list[int], str]:
    """Replay the sampled games, and add those that break the rules to `log.left_out`.

    So too any whose moves give another result than the logged one. Return the row numbers of all
    these, and a sentence on what was checked. `moves_are` is "names" or "numbers", if known.
    Above two sides, the number of each game's winning sides is put in `sharers`, by its row.
    """
    if not sample.offered:
        return [], "The log has no moves, so its results were taken as they stand."

    # Read the moves. A row whose moves can't be read is still rated.
    results = {each.row: each.result for each in sample.items()}
    games: list[LoggedGame] = []
    unreadable: dict[int, BadRow] = {}
    for each in sample.items():
        try:
            games.append(LoggedGame.of(each.row, each.record, [each.seat], log.game_on(each.board)))
        except BadRow as bad:
            unreadable[each.row] = bad
    if games and all([*map(type, game.written)] == [Numeral] for game in games):
        return [], "The log's moves are single numbers, which were taken for counts and ignored."
    mark_rounded_seeds(games)
    unreadable |= {game.row: game.fault for game in games if game.fault}
    games = [game for game in games if not game.fault]

    replay(log.game, games, moves_are)
    faulty_rows = []
    for game in games:
        seating = log.game_on(game.board).seating
        if fault := game.fault or _result_mismatch(game, results[game.row], seating):
            log.left_out.add(game.row, fault)
            faulty_rows.append(game.row)
        elif game.ended and seating.side_count > 2:
            sharers[game.row] = len(seating.winning_sides(game.winner)) or seating.side_count

    cut_short = sum(not (game.ended or game.fault) and results[game.row] != QUIT for game in games)
    text = f"The moves of {len(games):,} of {counted(sample.offered, 'game')} were played again"
    text += f": {len(faulty_rows):,} did not fit the rules or the result." if games else "."
    if cut_short:
        text += (
            f" In {cut_short:,} they stop before the end, and the result was taken as it stands."
        )
    if unreadable:
        row = min(unreadable)
        cause = unreadable[row].cause
        text += f" Of those not checked, {len(unreadable):,} could not be; row {row} {cause}."
    if len(results) < sample.offered:
        text += f" --check-games {sample.offered} checks them all."
    return faulty_rows, text


def _result_mismatch(game: LoggedGame, logged: int, seating: Seating) -> BadRow | None:
    """Return a fault if a replayed game's ending contradicts the `logged` result, or else None.

    `logged` is `WIN`, `DRAW`, `LOSS` or `QUIT`, for the person. A win that rivals shared may be
    logged as a win or as a draw.
    """
    (seat,) = game.seats
    result = _RESULT_OF_OUTCOME[seating.outcome(game.winner, seat)]
    is_shared = result == WIN and seating.points(game.winner, seat) < seating.pot
    if not game.ended or logged == result or (is_shared and logged == DRAW):
        return None
    ending = {WIN: "a win", DRAW: "a draw", LOSS: "a loss"}[result]
    return BadRow(
        "has moves that give another result: seat and result must be the person's",
        f"they give {ending} for {seating.group_name([seat])}",
    )
