"""All that a player reads from a state when it is its seat's turn."""

from dataclasses import dataclass, fields
from typing import Any, cast

import numpy as np

from ..core import FEATURE_SCALE, State
from .outside_game import OutsideGame
from .stored_data.python_objects import plain_data
from .stored_data.tree import first_difference, path_name, quoted, value_at
from .wording import Reading


@dataclass(frozen=True)
class SeatSight:
    """Each field is stored data, and is None where the game offers players no such thing."""

    legal_actions: list[int]
    observation: Any
    """The seat's observation, or else the grid, which a network then reads in its place."""
    action_names: list[str] | None
    features: list[Any] | None
    """A row for each legal action, rounded as a table rounds them."""
    tensor: Any
    scores: list[float] | None
    """Only a network with nothing else to observe reads these."""

    def differences(self, other: "SeatSight") -> list[Reading]:
        """The readings in which the two differ."""
        names = (field.name for field in fields(self))
        return [cast(Reading, n) for n in names if getattr(self, n) != getattr(other, n)]


def observation_of(state: State, seat: int) -> Any:
    """What `seat` observes, as stored data that later moves can't change."""
    return plain_data(state.observation(seat))


def sight_of(game: OutsideGame, state: State, seat: int) -> SeatSight:
    """What a player in `seat` would read. The legal actions are empty if it is not to move."""
    legal = [int(action) for action in state.legal_actions()] if state.to_move() == seat else []
    observation = observation_of(state, seat)
    if observation is None:
        observation = state.grid()
    features = None
    if game.features and legal:
        rows = np.asarray(state.action_features(), float)
        features = np.nan_to_num(np.rint(rows * FEATURE_SCALE) / FEATURE_SCALE).tolist()
    return SeatSight(
        legal_actions=legal,
        observation=observation,
        action_names=[*map(state.action_name, legal)] if game.names_moves else None,
        features=features,
        tensor=plain_data(state.tensor(seat)) if game.has_own_tensor else None,
        scores=plain_data(state.scores()) if observation is None else None,
    )


def describe_difference(
    game: OutsideGame, state: State, reading: Reading, sights: tuple[SeatSight, SeatSight]
) -> tuple[str, str, str]:
    """The name of one thing in which two sights differ, and its value in each, for a message.

    `state` has the legal actions of the first sight, and names them.
    """
    first, second = (getattr(sight, reading) for sight in sights)
    name = game.wording.readings[reading]
    if reading == "legal_actions":
        legal = set(first)
        first, second = (
            [state.action_name(action) if action in legal else "another" for action in actions]
            for actions in (first, second)
        )
        return name, quoted(first), quoted(second)
    path = first_difference(first, second) or ()
    if reading == "features" and len(path) == 2:
        row, column = map(int, path)
        move = state.action_name(sights[0].legal_actions[row])
        name = f"the feature {game.features[column]!r} of the move {move}"
    elif reading != "action_names" and path:
        name = f"{path_name(path)} in {name}"
    return name, quoted(value_at(first, path)), quoted(value_at(second, path))
