"""The `gdscript` target: tiers as one script that both Godot 3 and Godot 4 can run."""

import base64
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from ....envs.core import Game, InputError
from ...core import Player
from .. import Target, templates
from ..dial_data import NO_EXTRAS, Extras, dial_data
from ..feature_bounds import feature_bounds
from ..tier_data import HOLDS, build_of, packed_weights, portable, tiers_data

_PARTS = (
    "api.gd",
    "thinking.gd",
    "sampling.gd",
    "states.gd",
    "in_turn.gd",
    "seating.gd",
    "tables.gd",
    "big.gd",
    "layers.gd",
    "encoding.gd",
    "grid.gd",
    "search.gd",
    "playouts.gd",
    "manner.gd",
    "levels.gd",
    "analysis.gd",
    "json.gd",
    "unknown.gd",
    "check.gd",
)
_LANE = 4
"""The script sums this many of a layer's outputs at once."""
_WEIGHTS_IN_A_PIECE = 8192
"""It unpacks about this many weights in one step."""


def _render(tiers: Mapping[str, Player], game: Game, extras: Extras = NO_EXTRAS) -> dict[str, str]:
    """Return {".gd": the script}, which holds the tiers' data, the fixed code and the networks."""
    data, on_dial = tiers_data(tiers, game), [*extras.tiers_among(tiers)]
    levels = {str(each["board"]): each for each in dial_data(tiers, game, extras)}
    lines = [
        "# AI tiers exported by Ladderproof. To change them, edit the tables and export again.",
        '# For Godot 3 and 4 alike: var tiers = preload("res://tiers.gd").new()',
        "",
        f"const FORMAT = {data['format']}",
        f"const GAME = {_literal(game.name)}",
        f"const BUILD = {_literal(build_of(tiers, game))}",
        f"const NAMES = {_literal(on_dial)}",
        f"const PERSONALITIES = {_literal([name for name in tiers if name not in on_dial])}",
        "const FEATURES = [",
        *(f"\t{_literal(name)}," for name in game.features),
        "]",
        "",
        f"const _FEATURE_BOUNDS = {_literal(feature_bounds(tiers, game))}",
        f"const _LEVELS = {_literal(levels)}",
        "const _TIERS = {",
    ]
    for tier in data["tiers"]:
        lines.append(f"\t{_literal(tier['name'])}: {{")
        for on in tier["boards"]:
            lines.append(
                f"\t\t{_literal(str(on['board']))}: {_literal({'name': tier['name'], **on})},"
            )
        lines.append("\t},")
    lines += ["}", templates("gdscript", *_PARTS), "", "const _NETWORKS = {"]
    for digest, network in data.get("networks", {}).items():
        lines += [f"\t{_literal(digest)}: {{", *_network_lines(network), "\t},"]
    return {".gd": "\n".join([*lines, "}", ""])}


def _network_lines(network: Mapping[str, Any]) -> list[str]:
    """Return the GDScript dictionary entries for the encoding and the layers of one network.

    `network` is one of the "networks" of `tiers_data`.
    """
    encoding, layers = network.get("encoding"), network["layers"]
    lines = [
        f'\t\t"encoding": {_literal(encoding and _script_encoding(encoding))},',
        '\t\t"layers": [',
    ]
    for layer in layers:
        taps = 1 if encoding or layer is layers[-1] else 9
        lines += _layer_lines(layer, taps)
    return [*lines, "\t\t],"]


def _script_encoding(encoding: Mapping[str, Any]) -> dict[str, Any]:
    """Return a network's input `encoding` for the script, with dictionaries for look-ups."""
    layout, own = encoding["observation"], encoding.get("actions") or encoding["names"]
    return {
        "layout": None if layout is None else _script_layout(layout),
        "pairs": encoding.get("pairs", []),
        "levels": encoding["levels"]["columns"],
        "feature_levels": encoding["feature_levels"]["columns"],
        "by_name": "names" in encoding,
        "rows": {key: row for row, key in enumerate(own)},
    }


def _script_layout(layout: Mapping[str, Any]) -> dict[str, Any]:
    """Return an observation's `layout`, the JSON that says how to flatten it, for the script.

    At every depth, its "words" become a dictionary and its "keys" are renamed "fields".
    """
    converted = dict(layout)
    if "words" in layout:
        converted["words"] = dict(layout["words"])
    if "keys" in layout:  # A Dictionary has a method of that name.
        converted["fields"] = {
            key: _script_layout(part) for key, part in converted.pop("keys").items()
        }
    if "items" in layout:
        converted["items"] = [*map(_script_layout, layout["items"])]
    return converted | {
        key: _script_layout(layout[key]) for key in ("each", "last") if key in layout
    }


def _layer_lines(layer: Mapping[str, Any], taps: int) -> list[str]:
    """Return the lines of a layer's dictionary, with its outputs padded to whole lanes.

    Its weights are in base 64, by tap, input and output, and are cut into pieces between inputs.
    `taps` is 9 for a 3×3 convolution, and 1 otherwise.
    """
    outputs = len(layer["biases"])
    spare = -outputs % _LANE
    columns = packed_weights(layer).reshape(outputs, -1, taps).T.reshape(-1, outputs)
    columns = np.pad(columns, ((0, 0), (0, spare)))
    step = max(_WEIGHTS_IN_A_PIECE // outputs, 1)
    pieces = (columns[at : at + step].tobytes() for at in range(0, len(columns), step))
    return [
        "\t\t\t{",
        *(f'\t\t\t\t"{key}": {layer[key] + [0] * spare},' for key in ("biases", "shifts")),
        f'\t\t\t\t"bytes": {columns.itemsize},',
        '\t\t\t\t"weights": [',
        *(f'\t\t\t\t\t"{base64.b64encode(piece).decode()}",' for piece in pieces),
        "\t\t\t\t],",
        "\t\t\t},",
    ]


def _literal(value: Any) -> str:
    """Return `value` as a GDScript literal, which is like JSON except that a key may be a number.

    Godot 3 misreads floats, so there must be none.
    """
    if isinstance(value, str):
        return _string_literal(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(k)}: {_literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_literal, value)) + "]"
    assert not isinstance(value, float)
    return json.dumps(value)


def _string_literal(text: str) -> str:
    """Return `text` as a GDScript string, or raise `InputError` if Godot can't hold it.

    Godot 3 has no escape for a character beyond U+FFFF, so those go in as they are.
    """
    if any(c == "\0" or "\ud800" <= c <= "\udfff" for c in text):
        raise InputError(f"Godot's strings can't hold {text!a}: rename it")
    return '"' + "".join(c if c > "\uffff" else json.dumps(c)[1:-1] for c in text) + '"'


TARGET = Target(".gd", _render, portable, HOLDS, whole_ladders=True, comment="#", has_dial=True)
