"""Tiers as the integers that decide moves, which every port starts from."""

import base64
from collections.abc import Iterator, Mapping
from typing import Any

from ...envs.core import FEATURE_SCALE, NO_SWITCH, WEIGHT_SCALE, Game
from ..core import Player, build_name, if_varied, tier_mark
from ..networks import DenseNetwork, Layer, Network, is_exact, require_engine, search_style
from ..simple.mcts import Search
from ..tables import Table, millionths, require_table

FORMAT, NETWORKS_FORMAT = 1, 2
HOLDS = "weights tables, networks or search"


def portable(
    player: Player, kinds: tuple[type, ...] = (DenseNetwork, Network, Search)
) -> Player | None:
    """The player, if on every board it is a table or one of `kinds`."""
    fits = (part.as_table() or isinstance(part, kinds) for part in player.parts())
    return player if all(fits) else None


def by_board(player: Player, game: Game) -> list[tuple[Game, Player]]:
    """Who a tier is on each board. A network plays only the boards that it has learned."""
    learned = [board for p in player.parts() if isinstance(p, DenseNetwork) for board in p.boards]
    boards = dict.fromkeys([*game.boards, *map(game.find_board, learned)])
    found = [(variant, player.on_board(variant)) for variant in map(game.on, boards)]
    return [
        (variant, own)
        for variant, own in found
        if all(str(variant.board) in p.boards for p in own.parts() if isinstance(p, DenseNetwork))
    ]


def build_of(tiers: Mapping[str, Player], game: Game) -> str:
    """The name of this build of the tiers, for a client to put in its log of people's games."""
    return build_name(
        tier_mark(name, player.fingerprint(variant))
        for name, player in tiers.items()
        for variant, _ in by_board(player, game)
    )


def tiers_data(tiers: Mapping[str, Player], game: Game) -> dict[str, Any]:
    """Every tier on every board. docs/reference/ports.md has the keys."""
    networks: dict[str, Any] = {}
    rows = [
        {"name": name, "boards": [*_rows(player, game, networks)]} for name, player in tiers.items()
    ]
    parts = (part for player in tiers.values() for part in player.parts())
    only_tables = all(part.as_table() and not part.variety for part in parts) and not any(
        "seat" in board for row in rows for board in row["boards"]
    )
    return {
        "format": FORMAT if only_tables else NETWORKS_FORMAT,
        "game": game.name,
        "version": game.version,
        "features": list(game.features),
        "weightScale": WEIGHT_SCALE,
        "featureScale": FEATURE_SCALE,
        "tiers": rows,
    } | ({"networks": networks} if networks else {})


def _rows(player: Player, game: Game, networks: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Where the second seat has a player of its own, that is on a board of its own."""
    for variant, own in by_board(player, game):
        for seat, part in enumerate(own.parts()):
            row = _on_board(variant, part, networks) | if_varied(part.variety)
            yield row | {"board": f"{variant.board}, seat 1", "seat": 1} if seat else row


def _on_board(game: Game, player: Player, networks: dict[str, Any]) -> dict[str, Any]:
    """Tiers that share a network name it by its digest, and `networks` gets it once."""
    data: dict[str, Any] = {"board": game.board}
    if isinstance(player, Search):
        return data | {"playouts": player.simulations}
    if isinstance(player, Network):
        networks[name := player.layers.digest()] = {"layers": [*map(_layer, player.layers.all)]}
        data |= {"network": name, "temperature": millionths(player.temperature)}
        return data | {"planes": require_engine(game)[0].plane_scales}
    if not isinstance(player, DenseNetwork):
        return data | _table_on_board(require_table(player, "a tier"), game)
    dense, exact = player.on(game), is_exact(game)
    networks[dense.digest] = {
        "encoding": dense.encoding.model_dump(mode="json", exclude_defaults=True),
        "layers": [*map(_layer, dense.layers.all)],
    }
    data |= {"network": dense.digest}
    data |= {"temperature": millionths(player.temperature), "simulations": player.simulations}
    style = search_style(exact, player.payoff)._asdict()
    return data | {"search": {"exact": exact, **style, **player.payoff.model_dump()}}


def _layer(layer: Layer) -> dict[str, Any]:
    weights = base64.b64encode(layer.weights.astype("<i2").tobytes()).decode()
    return {"weights": weights, "biases": layer.biases.tolist(), "shifts": layer.shifts.tolist()}


def _table_on_board(table: Table, game: Game) -> dict[str, Any]:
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
