"""Tying a dense network's weights together, so that it treats a position and its mirror alike.

The network then learns each pattern once, and not once for each way round. Its hidden units come in
sets, with one unit for each of the game's symmetries, which turn them into each other. Weights that
a symmetry turns into each other form an *orbit*, and are kept equal. The finished network is an
ordinary one, so its file and the exports know nothing of this.

An *image* is an array that says where one symmetry takes each input, unit or output of a layer.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ....agents.encoding.encoding import Encoding
from ....agents.networks import head_rows
from ..late_actions import OUTPUTS_PER_ROW
from ..model import DenseModel
from .finding import UNKNOWN, Symmetries, Symmetry, composed

_MOST_STRAYING = 0.05
"""Hidden weights count as tied if they stray from that by at most this part of their size."""


class _Orbits:
    """The orbits of one parameter's weights."""

    def __init__(self, parameter: Tensor, *axes: np.ndarray) -> None:
        """Find the orbits, given for each axis of `parameter` its images, by symmetry.

        A weight is tied to no other if an image of it is `UNKNOWN`.
        """
        own = np.arange(parameter.numel()).reshape(parameter.shape)
        lowest = own
        for images in zip(*axes, strict=True):
            lowest = np.minimum(lowest, own[np.ix_(*images)])
        for axis, images in enumerate(axes):
            untied = (slice(None),) * axis + (~_have_whole_orbits(images),)
            lowest[untied] = own[untied]
        _, orbits, sizes = np.unique(lowest.ravel(), return_inverse=True, return_counts=True)
        self._orbits = torch.from_numpy(orbits).to(parameter.device)
        self.sizes = torch.from_numpy(sizes).to(parameter.device, torch.float32)

    def mean(self, values: Tensor, power: float = 1) -> Tensor:
        """Return `values` with each replaced by its orbit's sum, over its size to this `power`."""
        sums = torch.zeros_like(self.sizes).index_add_(0, self._orbits, values.flatten())
        return (sums / self.sizes**power).index_select(0, self._orbits).view(values.shape)


def _have_whole_orbits(images: np.ndarray) -> np.ndarray:
    """Return, for each column of `images`, whether its images and all of theirs are known."""
    is_known = (images != UNKNOWN).all(axis=0)
    return is_known & is_known[images].all(axis=0)


class Ties:
    """The orbits of all the parameters of one model."""

    def __init__(
        self, model: DenseModel, encodings: Sequence[Encoding], symmetries: Sequence[Symmetries]
    ) -> None:
        """Find the orbits. Each of the model's stems has its encoding and its symmetries.

        All have the same turns, and there is at least one.
        """
        self._model, turns = model, sorted(symmetries[0])
        units = _unit_images(model.channels, turns)
        layers = [(layer, units, units) for layer in model.tower]
        for stem, head, encoding, own in zip(
            model.stems, model.heads, encodings, symmetries, strict=True
        ):
            outputs = len(head.get_parameter("bias"))
            inputs = np.array([_input_images(encoding, own[turn]) for turn in turns])
            rows = np.array([_output_images(encoding, own[turn], outputs) for turn in turns])
            layers += [(stem, units, inputs), (head, rows, units)]
        self._orbits: dict[Tensor, _Orbits] = {}
        for layer, output_images, input_images in layers:
            weight, bias = layer.get_parameter("weight"), layer.get_parameter("bias")
            self._orbits[weight] = _Orbits(weight, output_images, input_images)
            self._orbits[bias] = _Orbits(bias, output_images)

    def shared(self, parameter: Tensor, gradient: Tensor | None) -> Tensor | None:
        """Return a parameter's gradient, if it has one, averaged over each orbit."""
        return None if gradient is None else self._orbits[parameter].mean(gradient)

    @torch.no_grad()
    def tie(self, are_random: bool = False) -> None:
        """Make the weights of each orbit equal. If they `are_random`, they keep their variance."""
        for parameter, orbits in self._orbits.items():
            parameter.copy_(orbits.mean(parameter, 0.5 if are_random else 1))

    @torch.no_grad()
    def already_hold(self) -> bool:
        """Return whether the model's hidden layers were trained with these ties."""
        weights = (layer.get_parameter("weight") for layer in self._model.tower)
        return all(
            (self._orbits[weight].mean(weight) - weight).norm() <= _MOST_STRAYING * weight.norm()
            for weight in weights
        )


def _unit_images(channels: int, turns: Sequence[int]) -> np.ndarray:
    """Return the images of a hidden layer's units, with a row for each of `turns`."""
    group = [0, *turns]
    within_set = np.array([[group.index(composed(turn, own)) for own in group] for turn in turns])
    first_of_set = np.arange(0, channels, len(group))
    return (first_of_set[:, None] + within_set[:, None, :]).reshape(len(turns), channels)


def _row_images(encoding: Encoding, symmetry: Symmetry) -> np.ndarray:
    """Return the image of each action that has a row of its own, as an index among those."""
    rows = {action: row for row, action in enumerate(encoding.actions)}
    images = (symmetry.actions.get(action) for action in encoding.actions)
    return np.array([UNKNOWN if image is None else rows.get(image, UNKNOWN) for image in images])


def _input_images(encoding: Encoding, symmetry: Symmetry) -> np.ndarray:
    """Return the image of each of a position's inputs."""
    images, levels = np.full(encoding.width, UNKNOWN), encoding.levels
    seat_column = len(symmetry.slots)
    for column, image in enumerate([*symmetry.slots, seat_column]):
        if image != UNKNOWN and levels.columns[column] == levels.columns[image]:
            images[levels.inputs_of(column)] = levels.inputs_of(image)
    if encoding.shows_legal:
        rows = _row_images(encoding, symmetry)
        legal_inputs = slice(levels.width, levels.width + len(rows))
        images[legal_inputs] = np.where(rows == UNKNOWN, UNKNOWN, levels.width + rows)
    return images


def _output_images(encoding: Encoding, symmetry: Symmetry, outputs: int) -> np.ndarray:
    """Return the image of each of the head's `outputs`.

    The rows of an action's features are left untied, since a feature may say where the action is.
    """
    own, first_own = _row_images(encoding, symmetry), head_rows(encoding) - encoding.rows
    rows = np.full(outputs // OUTPUTS_PER_ROW, UNKNOWN)
    rows[0] = 0  # All actions share this row.
    rows[first_own : first_own + len(own)] = np.where(own == UNKNOWN, UNKNOWN, first_own + own)
    images = OUTPUTS_PER_ROW * rows[:, None] + np.arange(OUTPUTS_PER_ROW)
    return np.where(rows[:, None] == UNKNOWN, UNKNOWN, images).ravel()
