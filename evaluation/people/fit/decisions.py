"""Finding the positions in a log at which a person had a choice, and what they chose, for `fit`.

A log has a row for each game. A *table* is a player made of feature weights, and is quick to ask.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ....agents.core import Agent, Player, agents_of
from ....envs.core import (
    SEEDS_PER_GAME,
    Batch,
    Board,
    Game,
    InputError,
    Seating,
    counted,
    derive,
    prefix_errors,
)
from ....envs.io import normalize_name, plain_text
from ...play import PlayedGame, choices_in_step, usual_opening_plies
from ...stats import Choices
from ..cells import BadRow, text_of
from ..log import EvenSample, LeftOut, PeopleLog, read_log
from ..replaying import LoggedGame, MovesAre, mark_rounded_seeds, replay

_SLOW_PLAYERS_MOVES = 2000
"""A player that is no table may search at each move, so it is asked in games of about this many."""
_MOST_FEATURE_VALUES = 50_000_000


@dataclass(frozen=True)
class Selection:
    """Which of a log's moves to learn from."""

    people: Sequence[str] = ()
    opponents: Sequence[str] = ()
    board: Board | None = None
    """If set, only games on this board are used, and rows that name none are taken to be on it."""
    games: int = 2000
    skip: int = 0
    """How many moves at the start of each game are not learnt from."""
    moves_are: MovesAre = None


@dataclass(frozen=True)
class Decisions:
    """People's choices from one log. Each array has one entry for each position."""

    choices: Choices
    game: np.ndarray
    """The number of the position's game. Games with the same moves and luck share a number."""
    person: np.ndarray
    """The name of the person who chose."""
    tiers: Mapping[str, np.ndarray]
    """For each tier, 1 where it makes the same move, 0 where not, and NaN if it was not asked."""
    games: int
    """How many games were used."""
    rows: int
    """How many rows the log has, used or not."""
    left_out: LeftOut
    notes: Sequence[str]


class _SelectedRow(NamedTuple):
    """A row that passed the filters. Its `seats` are empty if every seat's moves are to be used."""

    row: int
    record: dict[str, Any]
    board: Board
    seats: tuple[int, ...]
    person: str


def read_decisions(
    path: Path, game: Game, wanted: Selection, players: Mapping[str, Player], seed: int
) -> Decisions:
    """Replay the `wanted` games of the log at `path`, and return the choices that people made.

    The result also says where each of `players`, whose randomness comes from `seed`, would agree.
    """
    if not game.features:
        raise InputError(
            f"{game.name} has no features, and a table is a weight for each: "
            + game.reworded("give the game `features`, and its states `action_features()`")
        )
    log, (games, person_by_row, notes) = read_log(path, game, lambda log: _select(log, wanted))

    # Replay the games, and record each choice on the way.
    mark_rounded_seeds(games)
    recorder = _ChoiceRecorder(games, players, wanted.skip, seed)
    for board in dict.fromkeys(each.board for each in games):
        on_board = [each for each in games if each.board == board]
        with (
            agents_of([*players.values()], game.on(board)) as recorder.agents,
            prefix_errors(str(path)),
        ):
            replay(game, on_board, wanted.moves_are, recorder.record)
    for each in games:
        if each.fault:
            log.left_out.add(each.row, each.fault)
    sound = [each for each in games if not each.fault]
    if not sound:
        is_filtered = wanted.people or wanted.opponents or wanted.board is not None
        fix = " with these filters: loosen them" if is_filtered else ""
        raise log.left_out.nothing_left(path, fix)
    if not recorder.rows:
        raise InputError(f"{path}: has no move at which a person had a choice: log whole games")

    # Number the different games, and drop the choices of those that turned out to be faulty.
    numbers: dict[tuple, int] = {}
    number_by_row = {
        each.row: numbers.setdefault(_identity(each, log.game_on(each.board)), len(numbers))
        for each in sound
    }
    keep = np.isin(recorder.rows, [*number_by_row])
    rows = list(compress(recorder.rows, keep))
    features = np.concatenate(recorder.features)
    choices = Choices(features, np.array(recorder.counts), np.array(recorder.picked))
    if seatless := [each for each in sound if not each.seats]:
        are_duels = all(log.game_on(each.board).seating.is_duel for each in seatless)
        whose = "Both sides'" if are_duels else "All the seats'"
        notes.append(f"{whose} moves were used in {counted(len(seatless), 'game')} with no seat.")
    return Decisions(
        choices=choices.only(keep),
        game=np.array([number_by_row[row] for row in rows]),
        person=np.array([person_by_row[row] for row in rows]),
        tiers={
            name: np.array(matches)[keep]
            for name, matches in zip(players, recorder.matches, strict=True)
        },
        games=len(sound),
        rows=log.count,
        left_out=log.left_out,
        notes=notes + log.notes(),
    )


def _identity(played: LoggedGame, game: Game) -> tuple[Any, ...]:
    """Return a key that is equal for two logged games if one merely repeats the other.

    Where seats choose at once, each one's choices are luck to the others, so no game is a repeat.
    """
    return (played.row,) if game.simultaneous else (played.board, played.seed, *played.moves)


def _tier_in_game(
    record: dict[str, Any], tiers: Sequence[str], seating: Seating
) -> tuple[str, str, tuple[int, ...]] | None:
    """Return the first of `tiers` in a row of a tournament's log, its opponent and its seats.

    The seats are empty if only those tiers played. Return None if none of them did.
    """
    pair = [text_of(record["first"]), text_of(record["second"])]
    line_up = pair if seating.is_duel else record.get("seats")
    if not isinstance(line_up, list) or len(line_up) != seating.seats:
        raise BadRow("has no `seats` that list the player in each seat")
    if not (seats := tuple(seat for seat, name in enumerate(line_up) if name in tiers)):
        return None
    tier = line_up[seats[0]]
    return tier, pair[pair[0] == tier], () if len(seats) == seating.seats > 1 else seats


def _select(
    log: PeopleLog, wanted: Selection
) -> tuple[list[LoggedGame], dict[int, str], list[str]]:
    """Filter and sample a log's rows, and add the unusable ones to `log.left_out`.

    Return the games to replay, each one's person by row number, and notes for the report.
    """
    game, sample = log.game, EvenSample[_SelectedRow](wanted.games)
    usual_board = game.boards[0] if len(game.boards) == 1 else wanted.board
    opponents = {*map(normalize_name, wanted.opponents)}
    filtered_out, is_tournament_log = 0, False
    usual_seating = (game if usual_board is None else log.game_on(usual_board)).seating
    for row, record in log.rows("moves"):
        try:
            person = plain_text(text_of(record.get("person")))
            opponent = plain_text(text_of(record.get("opponent")))
            seating = log.seating_of(record, usual_seating)
            seat = log.seat_of(record.get("seat"), seating)
            seats, board = () if seat is None else (seat,), log.boards.of(record.get("board"))
            if "first" in record and "second" in record and not person:
                # In a game between tiers, the wanted tier takes the place of the person.
                is_tournament_log = True
                if wanted.people and (found := _tier_in_game(record, wanted.people, seating)):
                    person, opponent, seats = found
            if (
                (wanted.people and person not in wanted.people)
                or (opponents and normalize_name(opponent) not in opponents)
                or (wanted.board is not None and board not in (None, wanted.board))
            ):
                filtered_out += 1
                continue
            board = usual_board if board is None else board
            if board is None:
                raise BadRow(f"has no board, and {game.name} has several: give --board")
            if record.get("moves") in (None, "", []):
                raise BadRow("has no moves")
            sample.offer(_SelectedRow(row, record, board, seats, person))
        except BadRow as bad:
            log.left_out.add(row, bad)

    games, person_by_row = [], {each.row: each.person for each in sample.items()}
    for each in sample.items():
        try:
            games.append(LoggedGame.of(each.row, each.record, each.seats, log.game_on(each.board)))
        except BadRow as bad:
            log.left_out.add(each.row, bad)
    notes = [f"The filters passed over {counted(filtered_out, 'row')}."] if filtered_out else []
    if len(person_by_row) < sample.offered:
        notes.append(
            f"{len(person_by_row):,} of {sample.offered:,} games were read, evenly spread through "
            "the log. --games reads more."
        )
    if is_tournament_log and not wanted.skip and games:
        opening = usual_opening_plies([*map(log.game_on, {each.board for each in games})])
        notes.append(
            "This is a tournament's log, whose games open with random moves: --skip-opening "
            f"{opening} leaves those out, and --person picks a tier."
            if opening
            else "This is a tournament's log: --person picks a tier."
        )
    return games, person_by_row, notes


class _ChoiceRecorder:
    """Watches games being replayed, and records each choice that a person made.

    `counts`, `picked`, `rows` and each list of `matches` have one entry for each choice.
    """

    def __init__(
        self, games: Sequence[LoggedGame], players: Mapping[str, Player], skip: int, seed: int
    ) -> None:
        """Decide in which of the games each of `players` is asked what it would have played.

        The first `skip` plies of each game are not recorded. `seed` fixes the players' randomness.
        """
        stride = sum(len(each.written) for each in games) // _SLOW_PLAYERS_MOVES + 1
        all_rows, some_rows = {each.row for each in games}, {each.row for each in games[::stride]}
        self._rows_to_ask = [
            all_rows if player.as_table() else some_rows for player in players.values()
        ]
        self._seeds = {each.row: derive(seed, each.row) for each in games}
        self._skip, self._feature_values = skip, 0
        self.agents: list[Agent] = []
        """The players, made ready for the board that is being replayed."""
        self.features: list[np.ndarray] = []
        """Blocks with a row of features for each legal move."""
        self.counts: list[int] = []
        """How many moves were legal."""
        self.picked: list[int] = []
        """The index, among the legal moves, of the one that the person made."""
        self.rows: list[int] = []
        self.matches: list[list[float]] = [[] for _ in players]

    def record(
        self,
        batch: Batch,
        games: list[LoggedGame],
        seats: list[int],
        legal: list[Sequence[int]],
        actions: list[int],
    ) -> None:
        """Record one ply of these games, wherever the person is to move and has a choice.

        For each game, `seats` has the seat to move, `legal` its legal actions, and `actions` the
        one that the log says was played.
        """
        ply = len(games[0].moves)
        choosing = [
            index
            for index, game in enumerate(games)
            if (not game.seats or seats[index] in game.seats) and len(legal[index]) > 1
        ]
        if ply < self._skip or not choosing:
            return
        features = batch.features(
            [games[index].position for index in choosing], [legal[index] for index in choosing]
        )
        self._feature_values += features.size
        if self._feature_values > _MOST_FEATURE_VALUES:
            raise InputError(
                f"its moves have more than the limit of {_MOST_FEATURE_VALUES:,} feature values: "
                "lower --games"
            )
        self.features.append(features)
        self.counts += [len(legal[index]) for index in choosing]
        self.picked += [list(legal[index]).index(actions[index]) for index in choosing]
        self.rows += [games[index].row for index in choosing]

        for agent, rows, matches in zip(self.agents, self._rows_to_ask, self.matches, strict=True):
            asked = [index for index in choosing if games[index].row in rows]
            moves = self._ask(agent, batch, [games[i] for i in asked], [seats[i] for i in asked])
            is_same = {
                index: float(move == actions[index])
                for index, move in zip(asked, moves, strict=True)
            }
            matches += [is_same.get(index, np.nan) for index in choosing]

    def _ask(
        self, agent: Agent, batch: Batch, games: list[LoggedGame], seats: list[int]
    ) -> Sequence[int]:
        """Return the move that the agent would make now in each game, given its seat to move."""
        if not games:
            return []
        played = [
            PlayedGame(each.position, [self._seeds[each.row]] * SEEDS_PER_GAME, each.moves)
            for each in games
        ]
        by_seat = [agent.in_seat(seat) for seat in range(batch.seating.seats)]
        moves = choices_in_step(batch, by_seat, played, seats, len(games[0].moves))
        if forfeit := next((each.forfeit for each in played if each.forfeit), None):
            raise forfeit
        return moves
