"""`onnx`: a user's model."""

from ...envs.core import placed
from ...envs.programs.listed_files import pack
from ..core import Player
from ..external.onnx_file import read_model
from ..external.onnx_player import Onnx
from . import Context, ListingKeys


class Keys(ListingKeys):
    onnx: str

    def player(self, context: Context, place: str) -> Player:
        with placed("onnx"):
            model, read_from = read_model(context.folder / self.onnx)
        listed = pack(context.folder, self.files).listed
        return Onnx(model, listed=listed, source=place, read_from=read_from)
