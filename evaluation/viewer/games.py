"""Games for a page to step through, with the reasons for the moves of tables and networks.

A *table* is a player that scores each legal move by a weighted sum of its features. A *row* is one
move's feature values. A move's *rating* is a table's score for it, or a network's preference.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...envs.core import CHANCE, WEIGHT_SCALE, Board, CompiledTable, Game, State
from ..play import ending, replay_moves
from ..presentation.seats import SEAT_COLOURS
from .networks import NetworkSeat, network_seats
from .places import Landing, Places, find_places
from .shown_game import ShownGame

MOST_PLIES = 5000
"""A longer game is left to `replay`."""
_MOST_LISTED, _FEWEST_LISTED = 5, 1
"""A reason lists this many of the best moves, and the one that was played. It is the second number
once the page is full."""
_ROOM = 2_500_000
"""A page is full once its reasons hold this many numbers. It then rates no squares, either."""
_TIE = 6
"""Ratings that are equal to this many decimals are a tie."""
_EMPTY = -1


class _Choice(NamedTuple):
    """What a player made of the legal moves in one position."""

    actions: list[int]
    ratings: np.ndarray
    listed: list[tuple[int, str, float]]
    """The best moves and the one played each have an action, a name, and either the index of a
    table's stored row or a network's preference in percent."""
    played: int
    """The move that was played is at this index of `listed`."""
    estimate: float | None
    """A network has its `Opinion.estimate` here."""


class _Replay(NamedTuple):
    """A game that has been played again. Its moves still have the game's own names."""

    frames: list[list[Any]]
    """The start and each move have the mover, the move's name, all scores, and what changed."""
    choices: dict[int, _Choice]
    """These are kept under the index of the frame that each led to."""
    landings: set[Landing]
    shape: tuple[int, int]
    """The grid has this many rows and columns, which are 0 if the game has none."""
    ending: str
    is_brief: bool
    """This is true if the page was full before this game."""
    sealed: list[int]
    """These frames are of choices that still waited for those of other seats."""


class Viewer:
    """The builder of the data that `viewer.js` reads, for all the games on one page.

    Names of moves, rows of features and tables are each stored once, and games refer to them by
    index. The page itself multiplies features by weights.
    """

    def __init__(self, game: Game | None, opening_plies: int) -> None:
        """Start with no games. `game` is None if the page will have none.

        `opening_plies` is how many random moves each game begins with.
        """
        self._game, self._opening, self._room = game, opening_plies, _ROOM
        self._rows: dict[bytes, int] = {}
        self._names: dict[str, int] = {}
        self._tables: dict[tuple[Any, ...], int] = {}

    def data(self) -> dict[str, Any]:
        """Return the JSON data that the page's games share. Call this after `add`."""
        features, notes = (
            (self._game.features, self._game.feature_notes) if self._game else ((), {})
        )
        return {
            "features": list(features),
            "notes": [notes.get(feature, "") for feature in features],
            "scored": bool(self._game and self._game.has_score),
            "opening": self._opening,
            "colours": list(SEAT_COLOURS),
            "moves": list(self._names),
            "tables": [{"switch": switch, "weights": weights} for switch, *weights in self._tables],
        }

    def rows(self) -> bytes:
        """Return every row of features, one after another, as little-endian float32."""
        return b"".join(self._rows)

    def add(self, games: Sequence[ShownGame]) -> list[dict[str, Any]]:
        """Replay `games`, and return each one's JSON data for the page.

        Every move of a table or a network gets its reason, and the first games get the fullest.
        """
        tables = [_linear_tables(shown) for shown in games]
        networks = network_seats(games, self._opening)
        replays = list(map(self._replay, games, tables, networks))

        # A board is labelled by what all of its games show.
        landings: dict[tuple[Board, tuple[int, int]], set[Landing]] = defaultdict(set)
        for shown, replay in zip(games, replays, strict=True):
            landings[shown.game.board, replay.shape] |= replay.landings
        places = {
            (board, shape): find_places(*shape, seen) for (board, shape), seen in landings.items()
        }

        return [
            self._game_data(shown, replay, places[shown.game.board, replay.shape])
            | {"players": [self._player_data(table, seats.get(n)) for n, table in enumerate(own)]}
            for shown, replay, own, seats in zip(games, replays, tables, networks, strict=True)
        ]

    def _replay(
        self,
        shown: ShownGame,
        tables: Sequence[CompiledTable | None],
        networks: dict[int, NetworkSeat],
    ) -> _Replay:
        """Play one game again, given its `tables` and its `networks` by seat."""
        frames, choices, landings, previous_cells, grid = [], {}, set(), [], None
        game, moves, is_brief = shown.game, shown.moves, self._room <= 0
        state, sealed = game.new_state(shown.seeds[CHANCE]), []
        for ply, (state, seat, name) in enumerate(replay_moves(game, shown.seeds[CHANCE], moves)):
            # A frame holds only the squares, or the lines of text, that the move changed.
            grid = state.grid()
            cells = (
                [owner for row in grid for owner in row] if grid else state.render().splitlines()
            )
            cells += [""] * (len(previous_cells) - len(cells))
            changed = [
                index
                for index, cell in enumerate(cells)
                if index >= len(previous_cells) or cell != previous_cells[index]
            ]
            scores = (_without_decimals(round(float(score), 3)) for score in state.scores())
            frames.append([seat, name, *scores, [x for i in changed for x in (i, cells[i])]])
            if grid and len(cells) == len(previous_cells):
                filled = [i for i in changed if (previous_cells[i], cells[i]) == (_EMPTY, seat)]
                if len(filled) == 1:
                    landings.add(Landing(moves[ply - 1], name, filled[0]))
            previous_cells, mover = cells, state.to_move()
            sealed += [ply] if state.pending_choices() else []

            # Where a table or a network chose the next move, record what it made of the choice.
            is_choice = shown.start_plies + self._opening <= ply < len(moves)
            if is_choice and mover is not None and (tables[mover] or mover in networks):
                player = tables[mover] or networks[mover]
                choices[ply + 1] = self._choice(state, ply, moves[ply], player, is_brief)
                self._room -= len(choices[ply + 1].actions) if grid else 0
        shape = (len(grid), len(grid[0])) if grid else (0, 0)
        how_it_ended = ending(game.seating, state, shown.names)
        return _Replay(frames, choices, landings, shape, how_it_ended, is_brief, sealed)

    def _choice(
        self,
        state: State,
        ply: int,
        played: int,
        player: CompiledTable | NetworkSeat,
        is_brief: bool,
    ) -> _Choice:
        """Return how `player` rated the moves of `state`, after `ply` moves, and store their rows.

        The action `played` is always listed, since a tier need not play one of its best.
        """
        actions = list(map(int, state.legal_actions()))
        rows, estimate = None, None
        if isinstance(player, NetworkSeat):
            preferences, estimate = player.opinions[ply]
            ratings = 100 * preferences
        else:
            weights = player.weights[int(ply >= player.switch)] / WEIGHT_SCALE
            rows = np.zeros((len(actions), len(weights)), "<f4")
            if weights.any():
                # A feature with no weight is stored as 0, which makes more rows alike.
                features = np.reshape(np.asarray(state.action_features(), float), rows.shape)
                rows[:] = np.where(weights, features, 0)
            ratings = rows @ weights

        # Rank the moves, with the one that was played first among its equals.
        own = actions.index(played)
        order = np.lexsort((np.arange(len(actions)) != own, -ratings.round(_TIE))).tolist()
        best = order[: _FEWEST_LISTED if is_brief else _MOST_LISTED]
        best += [own] * (own not in best)
        listed = []
        for index in best:
            if rows is None:
                detail = _without_decimals(round(float(ratings[index]), 1))
            else:
                detail = _index_of(self._rows, rows[index].tobytes())
            listed.append((actions[index], state.action_name(actions[index]), detail))
        self._room -= len(best) * (2 + (0 if rows is None else rows.shape[1]))
        return _Choice(actions, ratings, listed, best.index(own), estimate)

    def _game_data(self, shown: ShownGame, replay: _Replay, places: Places) -> dict[str, Any]:
        """Return a game's JSON data, less its players, with its moves named to suit `places`."""

        def name_index(action: int, name: str) -> int:
            """Store a move's name as the board shows it, and return its index."""
            return _index_of(self._names, places.move_name(action, name))

        start, *rest = replay.frames
        frames = [
            [seat, name_index(action, name), *others]
            for action, (seat, name, *others) in zip(shown.moves, rest, strict=True)
        ]
        reasons = {}
        for ply, choice in replay.choices.items():
            reason = reasons[ply] = {
                "legal": len(choice.actions),
                "names": [name_index(action, name) for action, name, _ in choice.listed],
                "details": [detail for *_, detail in choice.listed],
                "played": choice.played,
            }
            if choice.estimate is not None:
                reason["estimate"] = round(choice.estimate, 3)
            if places.moves_are == "squares" and not replay.is_brief:
                reason["squares"] = _square_ratings(choice, places)
        return {
            "number": shown.number,
            "names": list(shown.names),
            "seats": [*map(shown.game.seating.seat_name, range(len(shown.names)))],
            "sides": [*map(list, shown.game.seating.sides)],
            "sealed": replay.sealed,
            "ending": replay.ending,
            "start": shown.start_plies,
            "frames": [start, *frames],
            "why": reasons,
            "columns": replay.shape[1],
            "across": list(places.across),
            "down": list(places.down),
        }

    def _player_data(
        self, table: CompiledTable | None, network: NetworkSeat | None
    ) -> dict[str, Any]:
        """Return what the page must know of the player in one seat, storing it if it is a table."""
        if table:
            weights = (tuple(phase) for phase in (table.weights / WEIGHT_SCALE).tolist())
            return {"table": _index_of(self._tables, (int(table.switch), *weights))}
        if network:
            value, simulations = network.reader.value_kind, network.reader.simulations
            return {"value": value, "simulations": simulations, "searches": network.searches}
        return {}


def _linear_tables(shown: ShownGame) -> list[CompiledTable | None]:
    """Return each seat's table in integers, or None for a player that is no table."""
    tables = (player and player.as_table() for player in shown.players)
    return [table.linear(shown.game) if table else None for table in tables]


def _square_ratings(choice: _Choice, places: Places) -> str:
    """Return each square's rating to two figures, with commas between, and "" where it has none.

    A network's preferences are in whole percent.
    """
    texts = [""] * (len(places.across) * len(places.down))
    style = ".2g" if choice.estimate is None else ".0f"
    for action, rating in zip(choice.actions, choice.ratings.round(_TIE).tolist(), strict=True):
        if (square := places.square(action)) is not None:
            texts[square] = format(rating, style)
    return ",".join(texts)


def _index_of(known: dict[Any, int], item: Hashable) -> int:
    """Return the index of `item` in `known`, adding it if it is new."""
    return known.setdefault(item, len(known))


def _without_decimals(number: float) -> float:
    """Return a whole number as an int, so that JSON writes it without ".0"."""
    return int(number) if number.is_integer() else number
