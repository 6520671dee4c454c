"""Copies of a PettingZoo env as it stands."""

import copy
import random
from typing import Any

import numpy as np

from ..user.copying import copy_with_new_dice


def copy_env(env: Any, seed: int) -> Any:
    """A copy in which every generator starts afresh, those of its wrappers too."""
    twin = copy_with_new_dice(Whole(env), seed)
    # Search's moves in an env that uses Gymnasium's name depend on this very stream.
    own = getattr(twin.unwrapped, "np_random", None)
    if isinstance(own, np.random.RandomState | _EitherGenerator):
        twin.unwrapped.np_random = _EitherGenerator(np.random.PCG64(seed))
    elif own is not None and not isinstance(own, random.Random):
        twin.unwrapped.np_random = np.random.default_rng(seed)
    return twin


class _EitherGenerator(np.random.Generator):
    """A `Generator` that also has the methods of a `RandomState`, such as `randint`."""

    def __getattr__(self, name: str) -> Any:
        return getattr(np.random.RandomState(self.bit_generator), name)

    def __reduce__(self) -> Any:
        return type(self), (self.bit_generator,)


def layers(env: Any) -> list[Any]:
    """The env's wrappers, from the outside in, and then the env."""
    inner = vars(env).get("env")
    return [env, *layers(inner)] if hasattr(inner, "agent_iter") else [env]


class Whole:
    """Copies and pickles to the env as it stands, where `EzPickle` would give a new game."""

    def __init__(self, env: Any) -> None:
        self.env = env

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        # The shells come first, so that a part which points back at its env gets the copy.
        originals = layers(self.env)
        memo.update({id(layer): object.__new__(type(layer)) for layer in originals})
        for layer in originals:
            vars(memo[id(layer)]).update(copy.deepcopy(vars(layer), memo))
        return memo[id(self.env)]

    def __reduce__(self) -> tuple[Any, ...]:
        parts = dict(vars(self.env))
        if len(layers(self.env)) > 1:
            parts["env"] = Whole(parts["env"])
        return _rebuild, (type(self.env), parts)


def _rebuild(cls: Any, parts: dict[str, Any]) -> Any:
    env = object.__new__(cls)
    vars(env).update(parts)
    return env
