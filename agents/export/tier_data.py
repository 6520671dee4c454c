"""Converting tiers to the integer data that decides their moves, from which every export starts.

A board is one variant of a game, such as a size. A tier may be made of several simple players, its
parts, for different boards or seats. Each is a weights table, a network or a search, and may have a
manner, which is the habits that it follows on top of its scores.
"""

import base64
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ...envs.core import FEATURE_SCALE, NO_SWITCH, WEIGHT_SCALE, Game
from ...envs.user.answers import move_text
from ..core import Manner, Player, build_name, is_exact, moves_of_seat, tier_mark, variety_entry
from ..networks import (
    DenseNetwork,
    Gains,
    Layer,
    Network,
    require_engine,
    search_settings,
    searches_exactly,
)
from ..simple.mcts import Search
from ..tables import Table, millionths, require_table

FORMAT, NETWORKS_FORMAT, MANNERS_FORMAT, SEATINGS_FORMAT, LEANINGS_FORMAT = 1, 2, 3, 4, 5
HOLDS = "weights tables, networks or search"


def portable(
    player: Player, kinds: tuple[type, ...] = (DenseNetwork, Network, Search)
) -> Player | None:
    """Return `player` if it can be exported, or None if a part is no table and none of `kinds`."""
    fits = (part.as_table() or isinstance(part, kinds) for part in player.parts())
    return player if all(fits) else None


def by_board(player: Player, game: Game) -> list[tuple[Game, Player]]:
    """Return (the game on a board, the tier's player there) for each board that the tier can play.

    A dense network plays only the boards that it has learned, unless they all shared it.
    """
    learned = [board for p in player.parts() if isinstance(p, DenseNetwork) for board in p.boards]
    boards = dict.fromkeys([*game.boards, *map(game.find_board, learned)])
    found = [(variant, player.on_board(variant)) for variant in map(game.on, boards)]
    return [
        (variant, own)
        for variant, own in found
        if all(p.knows(variant.board) for p in _seated(own, variant) if isinstance(p, DenseNetwork))
    ]


def _seated(player: Player, game: Game) -> list[Player]:
    """Return a board's one simple player, or else one for each seat that the board has."""
    return player.parts()[: game.seats]


def needs_seating(game: Game) -> bool:
    """Return whether the board of `game` is anything but two opponents who take turns."""
    return not game.seating.is_duel or game.simultaneous


def build_of(tiers: Mapping[str, Player], game: Game) -> str:
    """Return a name like "lp-3f2a1c-9b01de" that identifies these tiers in a client's game log."""
    return build_name(
        tier_mark(name, player.fingerprint(variant))
        for name, player in tiers.items()
        for variant, _ in by_board(player, game)
    )


def tiers_data(tiers: Mapping[str, Player], game: Game) -> dict[str, Any]:
    """Return JSON data for every tier on every board. docs/reference/ports.md has the keys."""
    networks: dict[str, Any] = {}
    rows = [
        {"name": name, "boards": [*_board_entries(player, game, networks)]}
        for name, player in tiers.items()
    ]
    return {
        "format": _format_of(tiers, [entry for row in rows for entry in row["boards"]]),
        "game": game.name,
        "version": game.version,
        "features": list(game.features),
        "weightScale": WEIGHT_SCALE,
        "featureScale": FEATURE_SCALE,
        "tiers": rows,
    } | ({"networks": networks} if networks else {})


def _format_of(tiers: Mapping[str, Player], entries: Sequence[Mapping[str, Any]]) -> int:
    """Return the earliest format that holds `tiers`, whose data on every board is `entries`."""
    if any("leaning" in entry for entry in entries):
        return LEANINGS_FORMAT
    if any("seating" in entry for entry in entries):
        return SEATINGS_FORMAT
    if any("manner" in entry for entry in entries):
        return MANNERS_FORMAT
    parts = (part for player in tiers.values() for part in player.parts())
    only_tables = all(part.as_table() and not part.variety for part in parts)
    has_seats = any("seat" in entry for entry in entries)
    return FORMAT if only_tables and not has_seats else NETWORKS_FORMAT


def _board_entries(
    player: Player, game: Game, networks: dict[str, Any]
) -> Iterator[dict[str, Any]]:
    """Yield a tier's data for each board, and add the networks that it uses to `networks`.

    Where each seat has a player of its own, every seat after the first gets an entry with "seat".
    """
    for variant, own in by_board(player, game):
        for seat, part in enumerate(_seated(own, variant)):
            entry = _player_data(variant, part, networks) | variety_entry(part.variety)
            if part.manner:
                entry["manner"] = _manner_data(part.manner, variant)
            if needs_seating(variant):
                entry["seating"] = _seating_data(variant)
            if seat:
                entry |= {"board": f"{variant.board}, seat {seat}", "seat": seat}
            yield entry


def _seating_data(game: Game) -> dict[str, Any]:
    """Return who plays on the board of `game`, and what a finished game is worth there."""
    seating = game.seating
    return {
        "sides": [list(side) for side in seating.sides],
        "sideOf": list(seating.side_of),
        "pot": seating.pot,
        "simultaneous": game.simultaneous,
        "aimsAtScore": game.has_score and seating.side_count == 1,
    }


def _player_data(game: Game, player: Player, networks: dict[str, Any]) -> dict[str, Any]:
    """Return the data of one simple player on the board of `game`.

    A network is named by its digest and goes into `networks`, so tiers that share it store it once.
    """
    data: dict[str, Any] = {"board": game.board}
    if isinstance(player, Search):
        return data | {"playouts": player.simulations}
    if isinstance(player, Network):
        networks[name := player.layers.digest()] = {
            "layers": [*map(_layer_data, player.layers.all)]
        }
        data |= {"network": name, "temperature": millionths(player.temperature)}
        engine, _ = require_engine(game)
        return data | {"planes": engine.plane_scales}
    if not isinstance(player, DenseNetwork):
        return data | _table_data(require_table(player, "a tier"), game)
    dense, exact = player.on(game), searches_exactly(game)
    networks[dense.digest] = {
        "encoding": dense.encoding.model_dump(mode="json", exclude_defaults=True),
        "layers": [*map(_layer_data, dense.layers.all)],
    }
    data |= {"network": dense.digest}
    data |= {"temperature": millionths(player.temperature), "simulations": player.simulations}
    if player.leaning:
        data["leaning"] = _leaning_data(Gains(player.leaning, dense.encoding))
    settings = search_settings(game, player.payoff)._asdict()
    return data | {"search": {"exact": exact, **settings, **player.payoff.model_dump()}}


def _leaning_data(gains: Gains) -> dict[str, Any]:
    """Return a leaning as pairs of a row of the head, or of an action's input, and its gain."""
    rows, inputs = (
        [[index, gain] for index, gain in enumerate(each.tolist()) if gain]
        for each in (gains.by_row, gains.by_input)
    )
    return {"rows": rows, "inputs": inputs} | ({"until": gains.until} if gains.until else {})


def _manner_data(manner: Manner, game: Game) -> dict[str, Any]:
    """Return a manner in integers, with what it needs to know of the board of `game`."""
    only_choices_are_secret = game.simultaneous and not (game.has_luck or game.hidden_information)
    return {
        "noticing": round(manner.noticing * WEIGHT_SCALE),
        "sight": manner.sight,
        "never": [list(moves_of_seat(manner.never, seat)) for seat in range(game.seats)],
        "marks": manner.marks if game.has_marks else "",
        "exact": is_exact(game),
        "hasScore": game.has_score,
        "hasNames": _has_names(game),
    } | ({"onlyChoicesAreSecret": True} if only_choices_are_secret else {})


def _has_names(game: Game) -> bool:
    """Return whether a move's name in `game` may be other than the move's own text."""
    if game.names_moves:
        return True
    # A library's game has names, though it keeps them from networks.
    state = game.new_state(0)
    return any(state.action_name(each) != move_text(state, each) for each in state.legal_actions())


def _layer_data(layer: Layer) -> dict[str, Any]:
    """Return a layer as JSON data, with its weights as little-endian int16 in base 64."""
    weights = base64.b64encode(layer.weights.astype("<i2").tobytes()).decode()
    return {"weights": weights, "biases": layer.biases.tolist(), "shifts": layer.shifts.tolist()}


def packed_weights(layer: Mapping[str, Any]) -> np.ndarray:
    """Return the weights of a layer of `tiers_data`: a byte each if they fit, or else two."""
    weights = np.frombuffer(base64.b64decode(layer["weights"]), "<i2")
    narrow = weights.astype("i1")
    return narrow if (narrow == weights).all() else weights


def _table_data(table: Table, game: Game) -> dict[str, Any]:
    """Return a table's integer weights and temperatures on the board of `game`, by phase."""
    linear = table.linear(game)
    opening, endgame = (
        {"weights": weights, "temperature": temperature}
        for weights, temperature in zip(
            linear.weights.tolist(), linear.temperatures.tolist(), strict=True
        )
    )
    data: dict[str, Any] = {"opening": opening}
    if linear.switch != NO_SWITCH:
        data |= {"switchPly": linear.switch, "endgame": endgame}
    return data
