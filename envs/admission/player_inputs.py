"""All that a player reads from a state, gathered so that two states can be compared by it.

Values are kept as *stored data*: a tree of plain dicts, lists, numbers and text.
"""

from dataclasses import dataclass, fields
from typing import Any, cast

import numpy as np

from ..core import FEATURE_SCALE, Mark, State
from .outside_game import OutsideGame
from .stored_data.python_objects import plain_data
from .stored_data.tree import first_difference, path_name, quoted, value_at
from .wording import InputName


@dataclass(frozen=True)
class PlayerInputs:
    """What a player in one seat reads, as stored data. A field is None if the game lacks it."""

    legal_actions: list[int]
    observation: Any
    """This is the seat's observation, or else the grid, which a network reads in its place."""
    action_names: list[str] | None
    action_marks: list[Mark] | None
    features: list[Any] | None
    """There is a row for each legal action, rounded as a table rounds features."""
    tensor: Any
    scores: list[float] | None
    """Only a network with nothing else to observe reads these."""

    def differences(self, other: "PlayerInputs") -> list[InputName]:
        """Return the names of the fields in which `other` differs from these inputs."""
        names = (field.name for field in fields(self))
        return [cast(InputName, n) for n in names if getattr(self, n) != getattr(other, n)]


def observation_of(state: State, seat: int) -> Any:
    """Return what `seat` observes, as stored data that later moves can't change."""
    return plain_data(state.observation(seat))


def player_inputs(game: OutsideGame, state: State, seat: int) -> PlayerInputs:
    """Return what a player in `seat` would read. It has no legal actions unless it is to move."""
    legal = [int(action) for action in state.legal_actions()] if state.to_move() == seat else []
    observation = observation_of(state, seat)
    if observation is None:
        observation = state.grid()
    features = None
    if game.features and legal:
        rows = np.asarray(state.action_features(), float)
        features = np.nan_to_num(np.rint(rows * FEATURE_SCALE) / FEATURE_SCALE).tolist()
    return PlayerInputs(
        legal_actions=legal,
        observation=observation,
        action_names=[*map(state.action_name, legal)] if game.names_moves else None,
        action_marks=[*map(state.action_mark, legal)] if game.has_marks else None,
        features=features,
        tensor=plain_data(state.tensor(seat)) if game.has_own_tensor else None,
        scores=plain_data(state.scores()) if observation is None else None,
    )


def describe_difference(
    game: OutsideGame,
    state: State,
    input_name: InputName,
    inputs: tuple[PlayerInputs, PlayerInputs],
) -> tuple[str, str, str]:
    """Describe where two `PlayerInputs` first differ within their field `input_name`.

    Return three texts for a message: the name of that place, its value in `inputs[0]`, and its
    value in `inputs[1]`. `state` is the state that `inputs[0]` was read from, and supplies move
    names.
    """
    real_inputs, _ = inputs
    first, second = (getattr(side, input_name) for side in inputs)
    name = game.wording.methods[input_name]
    if input_name == "legal_actions":
        legal = set(first)
        first, second = (
            [state.action_name(action) if action in legal else "another" for action in actions]
            for actions in (first, second)
        )
        return name, quoted(first), quoted(second)
    path = first_difference(first, second) or ()
    if input_name == "features" and len(path) == 2:
        row, column = map(int, path)
        move = state.action_name(real_inputs.legal_actions[row])
        name = f"the feature {game.features[column]!r} of the move {move}"
    elif input_name == "action_marks" and path:
        path = path[:1]  # A mark by tier is shown whole.
        name = f"the mark of the move {state.action_name(real_inputs.legal_actions[int(path[0])])}"
    elif input_name != "action_names" and path:
        name = f"{path_name(path)} in {name}"
    return name, quoted(value_at(first, path)), quoted(value_at(second, path))
