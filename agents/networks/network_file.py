"""Networks and teachers as files."""

from pathlib import Path
from typing import Any

from pydantic import Field

from ...envs.core import InputError
from ...envs.io import Strict, archive_bytes, read_archive, validate
from ..core import Player
from .layers import Layer, Layers
from .network import Network
from .teacher import Teacher

FORMAT = 1
_MAX_BYTES = 64 << 20


class _Header(Strict):
    format: int
    game: str
    version: int
    blocks: int = Field(ge=1, le=1000)
    simulations: int | None = None
    """Present in a teacher's file."""
    origin: dict[str, Any] = Field(default_factory=dict)


def load_network(path: str | Path) -> Player:
    """The player in a network file: a `Network`, or a `Teacher` if the file names a budget."""
    data, arrays = read_archive(Path(path), "network file", FORMAT, _MAX_BYTES)
    header = validate(_Header, data, path)
    try:
        layers = Layers.of(
            [
                Layer(*(arrays[f"{part}_{number}"] for part in Layer._fields))
                for number in range(2 * header.blocks + 2)
            ]
        )
        fault = layers.fault()
    except KeyError as missing:
        raise InputError(f"{path}: is damaged: {missing} is missing; train it again") from None
    if fault:
        raise InputError(f"{path}: is damaged: {fault}; train it again")
    network = Network(header.game, header.version, layers, origin=header.origin, source=str(path))
    if header.simulations is None:
        return network
    return Teacher(network, header.simulations)


def network_bytes(network: Network, simulations: int | None = None) -> bytes:
    """A network file's content. With `simulations`, it loads as a teacher."""
    header = _Header(
        format=FORMAT,
        game=network.game,
        version=network.version,
        blocks=len(network.layers.tower) // 2,
        simulations=simulations,
        origin=dict(network.origin),
    )
    arrays = {
        f"{part}_{number}": array
        for number, layer in enumerate(network.layers.all)
        for part, array in layer._asdict().items()
    }
    return archive_bytes(header.model_dump(exclude_none=True), arrays)
