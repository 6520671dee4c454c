"""`onnx`: a user's model."""

from ...envs.core import placed
from ...envs.io import read_bytes
from ..core import Player
from ..external.listed_files import pack
from ..external.onnx_player import Onnx
from . import Context, ListingKeys

_MAX_MODEL_BYTES = 2 << 30


class Keys(ListingKeys):
    onnx: str

    def player(self, context: Context, place: str) -> Player:
        with placed("onnx"):
            model = read_bytes(context.folder / self.onnx, _MAX_MODEL_BYTES)
        return Onnx(model, listed=pack(context.folder, self.files).listed, source=place)
