"""The kind `onnx`, which is a user's ONNX model."""

from ...envs.core import prefix_errors
from ...envs.programs.listed_files import pack
from ..core import Player
from ..external.onnx_file import read_model
from ..external.onnx_player import Onnx
from . import Context, ListingKeys


class Keys(ListingKeys):
    """The keys of a [[player]] section that has `onnx`."""

    onnx: str

    def player(self, context: Context, place: str) -> Player:
        """Read the file `onnx`, and return a player that runs it. `place` names it in errors."""
        with prefix_errors("onnx"):
            model, read_from = read_model(context.folder / self.onnx)
        listed = pack(context.folder, self.files).content_digest
        return Onnx(model, listed=listed, source=place, read_from=read_from)
