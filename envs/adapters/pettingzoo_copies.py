"""Copies and pickles of a PettingZoo env that keep its game in progress."""

import copy
import random
from typing import Any

import numpy as np

from ..user.copying import copy_with_new_dice


def copy_env(env: Any, seed: int) -> Any:
    """Return a copy of the env and its wrappers, with every random generator seeded from `seed`."""
    duplicate = copy_with_new_dice(ExactlyCopied(env), seed)
    # Search's moves in an env that uses Gymnasium's name depend on this very stream.
    own = getattr(duplicate.unwrapped, "np_random", None)
    if isinstance(own, np.random.RandomState | _EitherGenerator):
        duplicate.unwrapped.np_random = _EitherGenerator(np.random.PCG64(seed))
    elif own is not None and not isinstance(own, random.Random):
        duplicate.unwrapped.np_random = np.random.default_rng(seed)
    return duplicate


class _EitherGenerator(np.random.Generator):
    """A `Generator` that also has the methods of a `RandomState`, such as `randint`."""

    def __getattr__(self, name: str) -> Any:
        """Return a `RandomState` method that draws from this generator's stream."""
        return getattr(np.random.RandomState(self.bit_generator), name)

    def __reduce__(self) -> Any:
        """Pickle as this class, where `Generator` would come back as a plain one."""
        return type(self), (self.bit_generator,)


def layers(env: Any) -> list[Any]:
    """Return the env's wrappers, from the outside in, and then the env itself."""
    name = _name_of_inner_env(env)
    return [env, *layers(vars(env)[name])] if name else [env]


def _name_of_inner_env(env: Any) -> str | None:
    """Return the attribute in which a wrapper keeps its env, or None if `env` is no wrapper."""
    for name in ("env", "aec_env"):
        inner = vars(env).get(name)
        if hasattr(inner, "agent_iter") or is_parallel(inner):
            return name
    return None


def is_parallel(env: Any) -> bool:
    """Return whether an object is a `ParallelEnv`, whose `step` takes all the agents' actions."""
    from pettingzoo import ParallelEnv

    return isinstance(env, ParallelEnv)


class ExactlyCopied:
    """A holder whose deep copy, or unpickled form, is the env with its game in progress.

    Copying the env itself would give a new game, since most envs inherit `EzPickle`.
    """

    def __init__(self, env: Any) -> None:
        """Hold the env, with its wrappers."""
        self.env = env

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        """Return a copy of the env and its wrappers, attribute by attribute."""
        # Empty objects come first, so that an attribute which points back at its env gets the copy.
        originals = layers(self.env)
        memo.update({id(layer): object.__new__(type(layer)) for layer in originals})
        for layer in originals:
            vars(memo[id(layer)]).update(copy.deepcopy(vars(layer), memo))
        return memo[id(self.env)]

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as the env's class and attributes."""
        attributes = dict(vars(self.env))
        if name := _name_of_inner_env(self.env):
            attributes[name] = ExactlyCopied(attributes[name])
        return _rebuild, (type(self.env), attributes)


def _rebuild(cls: Any, attributes: dict[str, Any]) -> Any:
    """Return an env of this class with these attributes, without calling its constructor."""
    env = object.__new__(cls)
    vars(env).update(attributes)
    return env
