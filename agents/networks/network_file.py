"""Reading and writing network files, each of which is a header and some named arrays.

Format 1 holds a convolutional network, which with a search budget makes a `Teacher`. Format 2 holds
a dense network for each board. Format 3 adds games recorded in training, which show if the rules
have changed since. Format 4 holds one dense network that all boards share.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from ...envs.core import MAX_WEIGHT, InputError
from ...envs.io import StrictModel, archive_bytes, read_archive, validate
from ..core import Player
from ..encoding.encoding import Encoding
from ..staleness import LearnedGame, RecordedGames, UnrecordedGame
from .dense import Dense
from .dense_network import DenseNetwork
from .layers import Layer, Layers
from .network import Network
from .payoff import Payoff
from .teacher import Teacher

FORMAT, _RECORDED_FORMAT, _UNRECORDED_FORMAT = 4, 3, 2
_MAX_BYTES = 256 << 20
_RECORD = "recorded_games"


class _ConvolutionalHeader(StrictModel):
    """The header of a file of format 1."""

    format: int
    game: str
    version: int
    blocks: int = Field(ge=1, le=1000)
    simulations: int | None = None
    """Only a teacher's file has this."""
    origin: dict[str, Any] = Field(default_factory=dict)


class _DenseHeader(StrictModel):
    """The header of a file of format 2 or later."""

    format: int
    game: str
    version: Any
    blocks: int = Field(ge=1, le=1000)
    temperature: float = Field(ge=0, le=MAX_WEIGHT)
    payoff: Payoff
    origin: dict[str, Any]
    boards: dict[str, Encoding] = Field(min_length=1)
    shared_by: list[str] = Field(default_factory=list)
    """In format 4, these further boards were learned too, with the first board's network."""


def load_network(path: str | Path) -> Player:
    """Return the player in a network file, which is a `Teacher` if the file has a search budget."""
    data, arrays = read_archive(Path(path), "network file", FORMAT, _MAX_BYTES)
    return network_from(data, arrays, path)


def network_from(
    data: Mapping[str, Any], arrays: Mapping[str, np.ndarray], path: str | Path
) -> Player:
    """Return the player in a file's header `data` and `arrays`. `path` says where the file is."""
    try:
        if data["format"] >= _UNRECORDED_FORMAT:
            return _dense_network(validate(_DenseHeader, data, path), arrays, str(path))
        header = validate(_ConvolutionalHeader, data, path)
        layers = layers_from(arrays, header.blocks)
    except KeyError as missing:
        raise InputError(f"{path}: is damaged: {missing} is missing; train it again") from None
    _refuse_if_damaged(layers.fault(), path)
    network = Network(header.game, header.version, layers, origin=header.origin, source=str(path))
    if header.simulations is None:
        return network
    return Teacher(network, header.simulations)


def _dense_network(header: _DenseHeader, arrays: Mapping[str, np.ndarray], path: str) -> Player:
    """Return the `DenseNetwork` in a file's header and arrays, with its record of the rules.

    Format 2 has no such record, so the files beside `path` are read for one.
    """
    boards = {
        board: Dense(encoding, layers_from(arrays, header.blocks, f"board_{number}/"))
        for number, (board, encoding) in enumerate(header.boards.items())
    }
    for dense in boards.values():
        _refuse_if_damaged(dense.fault(), path)
    boards |= dict.fromkeys(header.shared_by, next(iter(boards.values())))
    known = header.game, header.version, boards, header.payoff, header.temperature
    network = DenseNetwork(*known, origin=header.origin, source=path)
    network = replace(network, is_shared=header.format > _RECORDED_FORMAT)
    learned: dict[str, LearnedGame] = {
        board: RecordedGames(arrays[f"board_{number}/{_RECORD}"].tobytes())
        if header.format > _UNRECORDED_FORMAT
        else UnrecordedGame(Path(path), board, header.origin, network.describe()["digest"])
        for number, board in enumerate(boards)
    }
    return replace(network, learned=learned)


def _refuse_if_damaged(fault: str | None, path: object) -> None:
    """Raise `InputError` that the file `path` is damaged, if there is a `fault`."""
    if fault:
        raise InputError(f"{path}: is damaged: {fault}; train it again")


def layers_from(arrays: Mapping[str, np.ndarray], blocks: int, prefix: str = "") -> Layers:
    """Return a network of `blocks` residual blocks, from the `arrays` named with `prefix`."""
    return Layers.of(
        [
            Layer(*(arrays[f"{prefix}{part}_{number}"] for part in Layer._fields))
            for number in range(2 * blocks + 2)
        ]
    )


def layer_arrays(layers: Layers, prefix: str = "") -> dict[str, np.ndarray]:
    """Return the arrays of `layers` by their names in a file, each beginning with `prefix`."""
    return {
        f"{prefix}{part}_{number}": array
        for number, layer in enumerate(layers.all)
        for part, array in layer._asdict().items()
    }


def network_bytes(network: Network, simulations: int | None = None) -> bytes:
    """Return the content of a convolutional network's file. `simulations` makes it a teacher's."""
    header = _ConvolutionalHeader(
        format=1,
        game=network.game,
        version=network.version,
        blocks=len(network.layers.tower) // 2,
        simulations=simulations,
        origin=dict(network.origin),
    )
    return archive_bytes(header.model_dump(exclude_none=True), layer_arrays(network.layers))


def dense_bytes(network: DenseNetwork) -> bytes:
    """Return the content of a dense network's file, which does not store its search budget."""
    return archive_bytes(*dense_parts(network))


def dense_parts(network: DenseNetwork) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Return the header and the arrays of a dense network's file."""
    records = {
        f"board_{number}/{_RECORD}": np.frombuffer(learned.packed, np.uint8)
        for number, board in enumerate(network.boards)
        if isinstance(learned := network.learned.get(board), RecordedGames)
    }
    stored = dict(islice(network.boards.items(), 1 if network.is_shared else None))
    own_format = _RECORDED_FORMAT if records else _UNRECORDED_FORMAT
    header = _DenseHeader(
        format=FORMAT if network.is_shared else own_format,
        game=network.game,
        version=network.version,
        blocks=network.describe()["blocks"],
        temperature=network.temperature,
        payoff=network.payoff,
        origin=dict(network.origin),
        boards={board: dense.encoding for board, dense in stored.items()},
        shared_by=[board for board in network.boards if board not in stored],
    )
    arrays: dict[str, np.ndarray] = {}
    for number, dense in enumerate(stored.values()):
        arrays |= layer_arrays(dense.layers, f"board_{number}/")
    return header.model_dump(exclude_defaults=True), arrays | records
