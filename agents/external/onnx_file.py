"""Reading an ONNX model whole, with the weights that it keeps in files beside it."""

from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

from ...envs.core import InputError, import_extra
from ...envs.io import digest, read_bytes

_MAX_MODEL_BYTES = 2 << 30
"""A protocol buffer can hold no more than this."""
_EXTERNAL_DATA_MARK = b"\x0a\x08location"
"""A tensor's reference to another file begins so. A model without one needs no parsing."""


def read_model(path: Path) -> tuple[bytes, str]:
    """Return the model at `path` with all its weights inside, and a digest of the files read.

    Given only the bytes of `path`, onnxruntime would look for the others in the working folder.
    """
    data = read_bytes(path, _MAX_MODEL_BYTES)
    if _EXTERNAL_DATA_MARK not in data:
        return data, digest(data)
    onnx = import_extra("onnx", "onnx", "A model with its weights in another file")
    try:
        model = onnx.load_model_from_string(data)
    except Exception:  # onnxruntime will say what is wrong with it.
        return data, digest(data)
    files: dict[str, bytes] = {}
    size = len(data)
    for tensor in _tensors(model, onnx.TensorProto):
        if tensor.data_location == onnx.TensorProto.EXTERNAL:
            weights = _external_weights({e.key: e.value for e in tensor.external_data}, path, files)
            if (size := size + len(weights)) >= _MAX_MODEL_BYTES:
                raise InputError(f"{path}: is over the limit of 2 GB, with its weights")
            tensor.raw_data = weights
            tensor.ClearField("external_data")
            tensor.ClearField("data_location")
    if not files:
        return data, digest(data)
    return model.SerializeToString(), digest([digest(each) for each in (data, *files.values())])


def _tensors(message: Any, kind: type) -> Iterator[Any]:
    """Yield every tensor in a protobuf `message`, even in branches and functions.

    `kind` is ONNX's class of tensors.
    """
    if isinstance(message, kind):
        yield message
        return
    for field, value in message.ListFields():
        if field.message_type is not None:
            for part in [value] if hasattr(value, "ListFields") else value:
                yield from _tensors(part, kind)


def _external_weights(entry: dict[str, str], model: Path, files: dict[str, bytes]) -> bytes:
    """Return the bytes that a tensor's external-data `entry` points to, beside the file `model`.

    `files` caches the content of each weights file by its name, and is added to.
    """
    name = entry.get("location", "")
    if name not in files:
        files[name] = read_bytes(_find_weights_file(name, model), _MAX_MODEL_BYTES)
    start, length = entry.get("offset") or "0", entry.get("length") or "0"
    if not (start + length).isdecimal() or int(start) + int(length) > len(files[name]):
        raise InputError(
            f"{model}: {name} does not hold the weights that the model expects: "
            "copy both files from the same export"
        )
    return files[name][int(start) :][: int(length) or None]


def _find_weights_file(name: str, model: Path) -> Path:
    """Return the path of the weights file `name`, which must be in the model's folder."""
    # Windows' rules know both kinds of slash.
    if not name or PureWindowsPath(name).anchor or ".." in PureWindowsPath(name).parts:
        raise InputError(
            f"{model}: keeps its weights in {name!r}, which is not in the model's folder: "
            "export it again"
        )
    # A link to a model has its weights beside the model, or else links to them beside itself.
    for folder in (model.resolve().parent, model.parent):
        if (folder / name).is_file():
            return folder / name
    raise InputError(f"{model}: keeps its weights in {name}, which is missing: copy it there too")
