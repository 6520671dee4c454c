"""Starting self-play from a trained network, whose game may have been patched since.

The new network is made to score every position as the old one did, as far as the game still has the
same parts. Inputs are matched by their place in the observation, features by name, and actions by
name where they have one. Whatever is new starts with no weight, and is learned.

A *column* is one number that describes a position or an action. Its `Levels` spread it over a few
inputs, and may differ between the two networks.
"""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from ...agents.encoding.encoding import SPARE_ROWS, ActionKey, Encoding
from ...agents.encoding.levels import INPUT_ONE, UNIT, Levels
from ...agents.networks import Dense, DenseNetwork, head_rows
from ...agents.shipped import load_player
from ...agents.staleness import ActionNames, action_names
from ...envs.core import Game, InputError, prefix_errors
from .late_actions import OUTPUTS_PER_ROW
from .model import DenseModel, RealLayer, real_layers
from .settings import SelfPlaySettings


class WarmStart(NamedTuple):
    """The trained network from which one stem and head of a new network start, on one board."""

    dense: Dense
    encoding: Encoding
    """This is the new network's."""
    rows: Mapping[ActionKey, ActionKey]
    """For each action of the new network that the old one knew, this is the key that it had."""


def load_start(path: str, game: Game) -> DenseNetwork:
    """Return the network that `--from` names, or raise `InputError` if self-play can't use it.

    `path` is the network's file, or the folder of the run or the build that wrote it.
    """
    with prefix_errors("--from"):
        if not Path(path).exists():
            raise InputError(
                f"{path}: does not exist; name an earlier run's folder or its elite.npz"
            )
        # A build's own elite.npz has narrow weights, and its training run has the full ones.
        file = Path(path, "training/elite/elite.npz")
        if not file.is_file():
            file = Path(path, "elite.npz") if Path(path).is_dir() else Path(path)
        network = load_player(file, game)
        if not isinstance(network, DenseNetwork):
            raise InputError(
                f"{path}: is not a network from self-play; name one, or leave this out"
            )
    return network


def with_size_of(start: DenseNetwork, settings: SelfPlaySettings) -> SelfPlaySettings:
    """Return the settings with as many blocks as `start` has, or more.

    Raise `InputError` if the user asked for a smaller network, which could not hold its weights.
    """
    size = start.describe()
    for name in ("blocks", "channels"):
        if name in settings.model_fields_set and (asked := getattr(settings, name)) < size[name]:
            raise InputError(
                f"--{name} {asked}: the network in --from has {size[name]}, and can't shrink; "
                "give that many or more, or leave the flag out"
            )
    if "blocks" in settings.model_fields_set:
        return settings
    return settings.model_copy(update={"blocks": size["blocks"]})


def positions_learned(network: DenseNetwork) -> int:
    """Return from how many positions a network has learned, with those of any it started from."""
    counts = (network.origin.get(key) for key in ("steps", "earlier_steps"))
    return sum(count for count in counts if isinstance(count, int))


def find_start(old: DenseNetwork, board: str, encoding: Encoding, names: ActionNames) -> WarmStart:
    """Return the part of `old` from which to start on `board`, and how its actions match.

    That is its network for the same board, or else the one with which the new `encoding` has the
    most columns in common. `names` are those of the actions in the game as it is now. Unless they
    have been renumbered, the encoding gains the actions that only the old network's skill reached.
    """

    def likeness(other: str) -> tuple[bool, int]:
        """Return how well the old network's board `other` suits the new one, for sorting."""
        theirs = {*_column_names(old.boards[other].encoding)}
        return other == board, len(theirs & {*_column_names(encoding)})

    nearest = max(old.boards, key=likeness)
    dense = old.boards[nearest]
    old_names = action_names(old.learned.values() if old.is_shared else [old.learned.get(nearest)])
    matched = _matched_actions(dense.encoding, old_names, encoding, names)
    is_alike = bool(dense.encoding.names) == bool(encoding.names)
    if is_alike and all(key == old_key for key, old_key in matched.items()):
        unseen = {*dense.encoding.action_keys} - {*encoding.action_keys}
        encoding = encoding.with_actions(sorted({*encoding.action_keys, *unseen}))
        matched |= {key: key for key in unseen}
    return WarmStart(dense, encoding, matched)


def _matched_actions(
    old: Encoding, old_names: ActionNames, new: Encoding, new_names: ActionNames
) -> dict[ActionKey, ActionKey]:
    """Return, for each action of the `new` encoding that the `old` one knows too, its key there.

    Two actions match if they most often had the same name. One with no such match keeps its number,
    unless the names show that the number now means something else.
    """

    def names_by_key(encoding: Encoding, names: ActionNames) -> dict[ActionKey, Counter[str]]:
        """Return how often each action of an encoding had each name."""
        if encoding.names:
            return {name: Counter([name]) for name in encoding.names}
        return {action: names.get(action, Counter()) for action in encoding.actions}

    then, now = names_by_key(old, old_names), names_by_key(new, new_names)
    owners: dict[str, list[ActionKey]] = {}
    for key, names in then.items():
        for name in names:
            owners.setdefault(name, []).append(key)
    matched = {}
    for key, names in now.items():
        votes: Counter[ActionKey] = Counter()
        for name, times in names.items():
            for owner in owners.get(name, ()):
                votes[owner] += min(times, then[owner][name])
        if votes:
            # Where names don't tell actions apart, as with places in a hand, the number does.
            matched[key] = key if key in votes else votes.most_common(1)[0][0]
        elif key in then and not (names and then[key]):
            matched[key] = key
    return matched


@torch.no_grad()
def start_model(model: DenseModel, starts: Sequence[WarmStart]) -> None:
    """Give an untrained `model` the weights of a trained network, which may be smaller than it.

    Each of the model's stems has its start. Any units beyond the old network's keep
    their random weights, and nothing reads them yet. Any further blocks pass their input on.
    """
    _, *tower, _ = real_layers(starts[0].dense.layers)
    width = starts[0].dense.layers.channels
    targets = [*zip(model.tower, tower, strict=False)]
    for stem, head, start in zip(model.stems, model.heads, starts, strict=True):
        old_stem, *_, old_head = real_layers(start.dense.layers)
        targets.append((stem, _carried_stem(old_stem, start)))
        targets.append((head, _carried_head(old_head, start)))
    for layer, (weights, biases) in targets:
        outputs, inputs = weights.shape
        weight, bias = layer.get_parameter("weight"), layer.get_parameter("bias")
        weight[:outputs, :inputs], bias[:outputs] = (
            torch.from_numpy(weights),
            torch.from_numpy(biases),
        )
        if layer not in [*model.stems]:
            weight[:outputs, width:] = 0


def _carried_stem(stem: RealLayer, start: WarmStart) -> RealLayer:
    """Return the old first layer, `stem`, with a column of weights for each of the new inputs."""
    old, new = start.dense.encoding, start.encoding
    weights = np.zeros((len(stem.weights), new.width))
    conversion, constant = _conversion(
        old.levels, _column_names(old), new.levels, _column_names(new)
    )
    observed = stem.weights[:, : old.levels.width]
    weights[:, : new.levels.width] = observed @ conversion
    if old.shows_legal and new.shows_legal:
        own, theirs = _matched_rows(start)
        weights[:, new.levels.width + own] = stem.weights[:, old.levels.width + theirs]
    return RealLayer(weights, stem.biases + observed @ constant)


def _carried_head(head: RealLayer, start: WarmStart) -> RealLayer:
    """Return the old last layer, `head`, with a row for each of the new features and actions.

    A new action starts with the mean of the old actions' rows.
    """
    old, new = start.dense.encoding, start.encoding
    # A row's bias rides along as one more weight.
    rows = np.column_stack(head).reshape(head_rows(old), -1)
    old_first, new_first = (head_rows(each) - each.rows for each in (old, new))
    carried = np.zeros((head_rows(new), rows.shape[1]))

    conversion, constant = _conversion(
        old.feature_levels, old.features, new.feature_levels, new.features
    )
    carried[0] = rows[0] + constant @ rows[1:old_first]
    carried[1:new_first] = conversion.T @ rows[1:old_first]

    own, theirs = _matched_rows(start)
    carried[new_first:] = rows[old_first : old_first + old.own_rows].mean(axis=0)
    carried[new_first + own] = rows[old_first + theirs]
    carried[-SPARE_ROWS:] = rows[-SPARE_ROWS:]
    outputs = carried.reshape(OUTPUTS_PER_ROW * len(carried), -1)
    return RealLayer(outputs[:, :-1], outputs[:, -1])


def _matched_rows(start: WarmStart) -> tuple[np.ndarray, np.ndarray]:
    """Return the index of each matched action among the new network's, and among the old one's."""
    own, theirs = (
        {key: row for row, key in enumerate(encoding.action_keys)}
        for encoding in (start.encoding, start.dense.encoding)
    )
    pairs = np.array([(own[key], theirs[old_key]) for key, old_key in start.rows.items()], np.int64)
    own_rows, their_rows = pairs.reshape(-1, 2).T
    return own_rows, their_rows


def _column_names(encoding: Encoding) -> list[Hashable]:
    """Return a name for each of a position's columns, which is the same for the same number."""
    if encoding.observation:
        by_slot = {slot: name for name, slot in encoding.observation.named_slots().items()}
        described = [by_slot.get(slot, slot) for slot in range(encoding.observation.width)]
    else:
        ends = [(end, name) for end in ("lowest", "highest") for name in encoding.features]
        described = [*ends, "legal actions", "lead"]
    return [*described, "seat"]


def _conversion(
    old: Levels, old_names: Sequence[Hashable], new: Levels, new_names: Sequence[Hashable]
) -> tuple[np.ndarray, np.ndarray]:
    """Return a matrix and a constant, such that old inputs = matrix @ new inputs + constant.

    That is exact at each of a column's new levels. A column that is gone reads as 0, as it does
    for a stale network.
    """
    matrix, constant = np.zeros((old.width, new.width)), np.zeros(old.width)
    new_columns = {name: column for column, name in enumerate(new_names)}
    for column, name in enumerate(old_names):
        inputs, levels = old.inputs_of(column), old.columns[column]
        if (new_column := new_columns.get(name)) is None:
            constant[inputs] = _inputs_at(levels, [0])[0]
            continue
        new_inputs, new_levels = new.inputs_of(new_column), new.columns[new_column]
        if levels == new_levels:
            matrix[inputs, new_inputs] = 1
        elif len(new_inputs) == 1:  # Its one input rises from the lower level to the higher.
            low, high = _inputs_at(levels, new_levels)
            constant[inputs], matrix[inputs, new_inputs[0]] = low, high - low
        else:
            matrix[np.ix_(inputs, new_inputs[1:])] = _inputs_at(levels, new_levels).T
    return matrix, constant


def _inputs_at(levels: list[int], values: Sequence[int]) -> np.ndarray:
    """Return the real inputs, a row for each of `values`, that a column with these `levels` gives.

    Both are in fixed point.
    """
    column = Levels(columns=[levels])
    inputs = np.zeros((len(values), column.width), np.uint8)
    column.spread(np.array(values, float)[:, None] / UNIT, inputs)
    return inputs / INPUT_ONE
