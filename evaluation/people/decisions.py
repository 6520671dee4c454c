"""The positions in a log at which a person had a choice, and what they chose."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from ...agents.core import Agent, Player, agents_of
from ...envs.core import Batch, Board, Game, InputError, counted, derive, placed
from ...envs.io import fold, plain_text
from ..play import Played, choices_in_step
from ..stats import Choices
from .cells import BadRow, text_of
from .log import EvenSample, LeftOut, PeopleLog, read_log
from .replaying import LoggedGame, MovesAre, mark_rounded_seeds, replay

_SLOW_PLAYERS_MOVES = 2000
"""A player that is no table may search at each move, so it is asked in games of about this many."""
_MOST_NUMBERS = 50_000_000


@dataclass(frozen=True)
class Selection:
    """Which of a log's moves to learn from."""

    people: Sequence[str] = ()
    opponents: Sequence[str] = ()
    board: Board | None = None
    """Only games on it. Rows that name none are taken to be."""
    games: int = 2000
    skip: int = 0
    """Moves at the start of each game."""
    moves_are: MovesAre = None


@dataclass(frozen=True)
class Decisions:
    choices: Choices
    game: np.ndarray
    """By position. Games with the same moves and luck share a number."""
    person: np.ndarray
    tiers: Mapping[str, np.ndarray]
    """By position, whether that player makes the same move. NaN where it was not asked."""
    games: int
    rows: int
    left_out: LeftOut
    notes: Sequence[str]


def read_decisions(
    path: Path, game: Game, wanted: Selection, players: Mapping[str, Player], seed: int
) -> Decisions:
    if not game.features:
        raise InputError(
            f"{game.name} has no features, and a table is a weight for each: "
            + game.reworded("give the game `features`, and its states `action_features()`")
        )
    log, (games, people, notes) = read_log(path, game, lambda log: _selected(log, wanted))
    mark_rounded_seeds(games)
    notebook = _Notebook(games, players, wanted.skip, seed)
    for board in dict.fromkeys(each.board for each in games):
        with agents_of([*players.values()], game.on(board)) as notebook.agents, placed(str(path)):
            replay(game, [e for e in games if e.board == board], wanted.moves_are, notebook.look)
    for each in games:
        if each.fault:
            log.left_out.add(each.row, each.fault)
    if not (sound := [each for each in games if not each.fault]):
        filtered = wanted.people or wanted.opponents or wanted.board is not None
        raise log.left_out.nothing_left(path, " with these filters: loosen them" * bool(filtered))
    if not notebook.rows:
        raise InputError(f"{path}: has no move at which a person had a choice: log whole games")
    lines: dict[tuple, int] = {}
    same = {e.row: lines.setdefault((e.board, e.seed, *e.moves), len(lines)) for e in sound}
    keep = np.isin(notebook.rows, [*same])
    rows = list(compress(notebook.rows, keep))
    features = np.concatenate(notebook.features)
    choices = Choices(features, np.array(notebook.counts), np.array(notebook.picked)).only(keep)
    if both := sum(each.seat is None for each in sound):
        notes.append(f"Both sides' moves were used in {counted(both, 'game')} with no seat.")
    return Decisions(
        choices, np.array([same[row] for row in rows]), np.array([people[row] for row in rows]),
        {name: np.array(each)[keep] for name, each in zip(players, notebook.matches, strict=True)},
        len(sound), log.count, log.left_out, notes + log.notes(),
    )  # fmt: skip


def _selected(
    log: PeopleLog, wanted: Selection
) -> tuple[list[LoggedGame], dict[int, str], list[str]]:
    """The games to replay, the person of each row, and notes."""
    game, sample = log.game, EvenSample[tuple[int, dict[str, Any], Board, Any, str]](wanted.games)
    usual = game.boards[0] if len(game.boards) == 1 else wanted.board
    opponents, passed, between_tiers = {*map(fold, wanted.opponents)}, 0, False
    for row, record in log.rows("moves"):
        try:
            person, opponent = (plain_text(text_of(record.get(k))) for k in ("person", "opponent"))
            seat, board = log.seats.of(record.get("seat")), log.boards.of(record.get("board"))
            if "first" in record and "second" in record and not person:
                between_tiers = True
                sides = [text_of(record["first"]), text_of(record["second"])]
                if seats := [at for at in (0, 1) if sides[at] in wanted.people]:
                    person, opponent = sides[seats[0]], sides[1 - seats[0]]
                    seat = seats[0] if len(seats) == 1 else None
            if (
                (wanted.people and person not in wanted.people)
                or (opponents and fold(opponent) not in opponents)
                or (wanted.board is not None and board not in (None, wanted.board))
            ):
                passed += 1
                continue
            if (board := usual if board is None else board) is None:
                raise BadRow(f"has no board, and {game.name} has several: give --board")
            if record.get("moves") in (None, "", []):
                raise BadRow("has no moves")
            sample.offer((row, record, board, seat, person))
        except BadRow as bad:
            log.left_out.add(row, bad)
    games, people = [], {}
    for row, record, board, seat, people[row] in sample.items():
        try:
            games.append(LoggedGame.of(row, record, board, game))
            games[-1].seat = seat
        except BadRow as bad:
            log.left_out.add(row, bad)
    notes = [f"The filters passed over {counted(passed, 'row')}."] * bool(passed)
    if len(people) < sample.offered:
        notes.append(
            f"{len(people):,} of {sample.offered:,} games were read, evenly spread through the "
            "log. --games reads more."
        )
    if between_tiers and not wanted.skip:
        notes.append(
            "This is a tournament's log, whose games open with random moves: --skip-opening 2 "
            "leaves those out, and --person picks a tier."
        )
    return games, people, notes


class _Notebook:
    """Looks on while games are replayed, and writes down each choice of a person's."""

    def __init__(
        self, games: Sequence[LoggedGame], players: Mapping[str, Player], skip: int, seed: int
    ) -> None:
        stride = sum(len(each.written) for each in games) // _SLOW_PLAYERS_MOVES + 1
        everywhere, some = {e.row for e in games}, {e.row for e in games[::stride]}
        self._asked = [everywhere if player.as_table() else some for player in players.values()]
        self._seeds = {each.row: derive(seed, each.row) for each in games}
        self._skip, self._numbers = skip, 0
        self.agents: list[Agent] = []
        self.features: list[np.ndarray] = []
        self.counts: list[int] = []
        self.picked: list[int] = []
        self.rows: list[int] = []
        self.matches: list[list[float]] = [[] for _ in players]

    def look(
        self, batch: Batch, games: list[LoggedGame], seats: list[int],
        legal: list[Sequence[int]], actions: list[int],
    ) -> None:  # fmt: skip
        ply = len(games[0].moves)
        own = [
            at for at, e in enumerate(games) if e.seat in (None, seats[at]) and len(legal[at]) > 1
        ]
        if ply < self._skip or not own:
            return
        features = batch.features([games[at].position for at in own], [legal[at] for at in own])
        self._numbers += features.size
        if self._numbers > _MOST_NUMBERS:
            raise InputError(
                f"its moves have more than the limit of {_MOST_NUMBERS:,} feature values: "
                "lower --games"
            )
        self.features.append(features)
        self.counts += [len(legal[at]) for at in own]
        self.picked += [list(legal[at]).index(actions[at]) for at in own]
        self.rows += [games[at].row for at in own]
        for agent, rows, matches in zip(self.agents, self._asked, self.matches, strict=True):
            asked = [at for at in own if games[at].row in rows]
            played = [
                Played(each.position, [self._seeds[each.row]] * 2, each.moves)
                for each in (games[at] for at in asked)
            ]
            sides, movers = [agent.in_seat(0), agent.in_seat(1)], [seats[at] for at in asked]
            chosen = choices_in_step(batch, sides, played, movers, ply) if asked else []
            if failed := next((each.forfeit for each in played if each.forfeit), None):
                raise failed
            same = {at: float(move == actions[at]) for at, move in zip(asked, chosen, strict=True)}
            matches += [same.get(at, np.nan) for at in own]
