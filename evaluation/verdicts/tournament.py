"""The playing of a ladder's round robin, and the gathering of its games into `Results`.

A cell is a matchup on one board, named by (first player, second player). Results have a row for
each cell, for each pair of players over all seats, and for each sum, which combines several cells'
figures for one claim about the ladder.
"""

import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...envs.core import Board, InputError
from ..ladders import BELIEVABLE, Ladder, staleness_on
from ..play import (
    DISTINCT_CAP,
    SCORE_SCALE,
    CellTerm,
    CellTotals,
    GameLog,
    Matches,
    Pair,
    PairTotals,
    both_seats,
    mostly_repeats,
    round_robin_cells,
)
from ..running import Arena
from .believable import claimed_rows
from .results import Results, row_key
from .results_file import (
    BELIEVABLE_FORMAT,
    FORMAT,
    SEATINGS_FORMAT,
    STARTS_FORMAT,
    UNEVEN_FORMAT,
    CellRow,
    DriftRow,
    PairRow,
    PlaceRow,
    ResultsData,
    RosterRow,
    StartRow,
    SumRow,
)
from .table_figures import tournament_sums
from .verdict import judge


def play_tournament(ladder: Ladder, arena: Arena, log: GameLog | None = None) -> Results:
    """Play a ladder's round robin to its end, and return the results. `log` records each game."""
    *_, results = tournament_rounds(ladder, arena, log)
    return results


def tournament_rounds(
    ladder: Ladder, arena: Arena, log: GameLog | None = None
) -> Iterator[Results]:
    """Play a ladder's round robin, and yield the results so far after each round.

    The first round has every ordered pair of players on every board, each player against itself
    too, and any games behind the claim "believable". If the ladder has `max_games`, each later
    round doubles the games in the cells that an undecided claim rests on, if the arena's deadline
    allows. `log` records each game of the round robin.
    """
    if ladder.newcomer:
        raise InputError("a gauntlet has no verdict: run it as `ladderproof tournament --gauntlet`")
    playing, sums, players, deal = [], {}, ladder.players, ladder.judging_deal
    for game in ladder.games:
        cells = round_robin_cells(game.seating, [*players])
        sums[game.board] = tournament_sums(ladder.tiers, ladder.game.has_score, game.seating)
        playing.append(Matches(game, players, cells, deal, sums[game.board], repeat=True, log=log))
        playing[-1].keeps_digests = ladder.max_games is not None
    began = time.monotonic()
    arena.run(playing)
    # The cells of one step, which are the likeliest to play on, may be half of all the work.
    seconds = (time.monotonic() - began) / 2
    results, games = gather_results(ladder, playing), ladder.deal.games
    if BELIEVABLE in ladder.claims.claims:
        obvious = claimed_rows(ladder, arena) if ladder.tiers else []
        own_format = max(results.data["format"], BELIEVABLE_FORMAT)
        results = Results({**results.data, "format": own_format, "obvious": obvious})
    yield results

    # Play on where a deciding claim is undecided.
    while games < (ladder.max_games or 0) and (wanted := _open_cells(results)):
        if not arena.deadline.allows(seconds):
            return
        games, began = min(2 * games, ladder.max_games or 0), time.monotonic()
        playing = [
            matches.continued(cells, games)
            for matches in playing
            # A cell that has stopped stays so, since its games must follow on from one another.
            if (cells := wanted.get(matches.game.board, set()) & matches.cells.keys())
        ]
        arena.run(playing)
        seconds = 2 * (time.monotonic() - began)
        yield (results := _with_further_games(results, playing, sums))


def _open_cells(results: Results) -> dict[Board, set[Pair]]:
    """Return, by board, the cells whose further games could settle a claim of the verdict."""
    wanted: dict[Board, set[Pair]] = {}
    for step, judgement in [] if results.data["drift"] else judge(results).deciding:
        for part in judgement.weak_parts if judgement.status == "undecided" else ():
            if not mostly_repeats(part.estimate.samples, results.games(step.board, *part.cells)):
                cells = wanted.setdefault(step.board, set())
                cells.update(part.cells)
                if results.seating(step.board).side_count == 2:
                    cells.update(seat for cell in part.cells for seat in both_seats(*cell))
    return wanted


def _with_further_games(
    results: Results,
    boards: Sequence[Matches],
    sums: Mapping[Board, Mapping[str, Sequence[CellTerm]]],
) -> Results:
    """Return a copy of `results` whose rows are brought up to date with a later round.

    `boards` has the new running totals of each board that played on, and `sums` gives the terms of
    each sum, by board and by name.
    """

    def with_independent(results: Results, row: SumRow) -> SumRow:
        """Return a sum's row with "independent" set, if it lacks that, from these `results`.

        That is the number of its openings that were not just repeats of others.
        """
        cells = (term.cell for term in sums[row["board"]][row["name"]])
        openings, _ = results.samples_and_error(row["board"], *cells, total=row["name"])
        return {**row, "independent": openings}

    # Count each sum's openings before its cells grow, in case the sum does not grow with them.
    data: Any = {**results.data, "format": max(results.data["format"], UNEVEN_FORMAT)}
    data["sums"] = [with_independent(results, row) for row in data["sums"]]
    for kind, rows in _result_rows(boards).items():
        fresh = {row_key(kind, row): row for row in rows}
        data[kind] = [fresh.get(row_key(kind, row), row) for row in data[kind]]
    grown = Results(data)
    return Results({**grown.data, "sums": [with_independent(grown, row) for row in data["sums"]]})


def _result_rows(boards: Sequence[Matches]) -> dict[str, Any]:
    """Return the "cells", "pairs" and "sums" of a results file, from the totals of each board."""
    by_board = [(matches.game.board, matches) for matches in boards]
    return {
        "cells": [_cell_row(board, *item) for board, m in by_board for item in m.cells.items()],
        "pairs": [_pair_row(m, *item) for m in boards for item in m.pairs.items()],
        "sums": [
            SumRow(board=board, name=name, moments=[*moments])
            for board, matches in by_board
            for name, moments in matches.sums.items()
        ],
    }


def _pair_row(matches: Matches, pair: tuple[str, str], totals: PairTotals) -> PairRow:
    """Return the totals of a pair in these `matches` as a row of a results file."""
    row: PairRow = {
        "board": matches.game.board,
        "player": pair[0],
        "opponent": pair[1],
        "points": [*totals.points],
        "diff_moments": [*totals.diffs],
    }
    if matches.game.seating.side_count > 2:  # Of thousands of possible totals, few come up.
        row["totals"] = [total for total, count in enumerate(totals.points) if count]
        row["points"] = [count for count in totals.points if count]
    return row


def _cell_row(board: Board, pair: tuple[str, str], totals: CellTotals) -> CellRow:
    """Return a cell's totals as a row of a results file."""
    row: CellRow = {
        "board": board,
        "first": pair[0],
        "second": pair[1],
        "games": totals.games,
        "wins": totals.wins,
        "draws": totals.draws,
        "losses": totals.losses,
        "mean_diff": totals.diffs.total / (SCORE_SCALE * totals.diffs.samples or 1),
        "distinct_games": totals.distinct,
        "forfeits": totals.forfeits,
        "diff_moments": [*totals.diffs],
        "examples": dict(sorted(totals.examples.items())),
    }
    if totals.capped:
        row["capped"] = totals.capped
    if totals.places:
        row["places"] = [PlaceRow(**place._asdict()) for place in totals.places]
    return row


def gather_results(ladder: Ladder, boards: Sequence[Matches]) -> Results:
    """Return the `Results` of a ladder, given the finished `Matches` of each of its boards."""
    game, by_board = ladder.game, list(zip(ladder.boards, boards, strict=True))
    roster: list[RosterRow] = [
        {
            "name": entrant.name,
            "probe": entrant.probe,
            "fingerprints": [matches.fingerprints[entrant.name] for matches in boards],
            "player": entrant.player.describe(),
        }
        for entrant in ladder.entrants
    ]
    for row, entrant in zip(roster, ladder.entrants, strict=True):
        if changes := staleness_on(entrant.player, [matches.game for matches in boards]):
            row["stale"] = changes
    rows = _result_rows(boards)
    data: ResultsData = {
        "format": FORMAT,
        "game": game.name,
        "game_version": game.version,
        "game_options": dict(game.options()),
        "has_score": game.has_score,
        "seed": ladder.deal.seed,
        "games": ladder.deal.games,
        "opening_plies": ladder.judging_deal.opening_plies,
        "distinct_cap": DISTINCT_CAP,
        "boards": list(ladder.boards),
        "board_names": [game.board_name(board) for board in ladder.boards],
        "players": list(ladder.players),
        "roster": roster,
        "claims": ladder.claims.model_dump(exclude_defaults=True),
        "drift": [
            DriftRow(board=board, player=name, **drift)
            for board, matches in by_board
            for name, drift in matches.drift.items()
            if drift
        ],
        "cells": rows["cells"],
        "pairs": rows["pairs"],
        "sums": rows["sums"],
    }
    if ladder.max_games is not None:
        data["max_games"] = ladder.max_games
    if ladder.deal.cap_setting():
        data["move_cap"] = ladder.deal.move_cap
    if ladder.starts:
        data["format"], data["starts"] = STARTS_FORMAT, list(_start_rows(ladder))
    seatings = [matches.game.seating for matches in boards]
    if not all(seating.is_duel for seating in seatings):
        data["format"] = SEATINGS_FORMAT
        data["sides"] = [[*map(list, seating.sides)] for seating in seatings]
    return Results(data)


def _start_rows(ladder: Ladder) -> Iterator[StartRow]:
    """Yield a results row for each of the ladder's start positions that a game can have used.

    With these stored, replaying a game does not need the file of positions.
    """
    for board, starts in ladder.judging_deal.starts.items():
        for moves, seed in starts[: ladder.max_games or ladder.deal.games]:
            row = StartRow(board=board, moves=list(moves))
            yield row if seed is None else {**row, "seed": seed}
