"""What a network carries of the game that it learned, and the check of today's game against it."""

import json
import zlib
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from pydantic import Field, ValidationError, field_validator

from ...envs.core import Game, InputError
from ...envs.io import Strict, digest
from ..encoding.encoding import Encoding
from .differences import Difference, differences_between
from .recording import Playthrough, replay

_MOST_UNPACKED_BYTES = 64 << 20
_MOST_NUMBERS_TOLD = 3


class LearnedGame(ABC):
    """What is known of the game that a network learned, on one board."""

    def __init__(self) -> None:
        self._checked: dict[str, list[Difference]] = {}
        """What was found, by game. It is pickled too, so that no worker checks again."""

    def differences(self, game: Game, encoding: Encoding) -> list[Difference]:
        """How `game` differs from the one that was learned. It is empty if they play the same."""
        if (key := digest(game.identity())) not in self._checked:
            self._checked[key] = self._find_differences(game, encoding)
        return self._checked[key]

    def _find_differences(self, game: Game, encoding: Encoding) -> list[Difference]:
        if not (edits := self._edited_numbers(game)):
            return self._differences_in_play(game, encoding)
        more = len(edits) - _MOST_NUMBERS_TOLD
        told = [*edits[:_MOST_NUMBERS_TOLD], *([f"and {more:,} more"] if more > 0 else [])]
        # With its numbers put back, the game shows whether anything else has changed. The many
        # settings of a sweep then need only one replay between them.
        restored = _with_only(game, self._tuned(game))
        if restored.tuned == game.tuned:
            # They can't be put back, and so explain any other values that a seat is shown.
            others = [d for d in self._differences_in_play(game, encoding) if d.spread is None]
        else:
            others = [d for d in self.differences(restored, encoding) if d.part != "numbers"]
        return [Difference("numbers", "; ".join(told)), *others]

    @abstractmethod
    def _tuned(self, game: Game) -> Mapping[str, float]:
        """The tunable numbers that were not at their defaults in training."""

    @abstractmethod
    def _edited_numbers(self, game: Game) -> list[str]:
        """The edits that `game` can name itself, however rarely they bear on play."""

    @abstractmethod
    def _differences_in_play(self, game: Game, encoding: Encoding) -> list[Difference]:
        """What playing `game` shows."""


def _with_only(game: Game, tuned: Mapping[str, float]) -> Game:
    """The game with `tuned` set and all else at its default, or as it is if that can't be."""
    defaults = {name: game.tunables[name].default for name in game.tuned}
    with suppress(InputError):
        return game.with_numbers(defaults | {n: v for n, v in tuned.items() if n in game.tunables})
    return game


class _Record(Strict):
    tuned: dict[str, float]
    numbers: dict[str, str]
    """Those of the game's `editables` that are tunable numbers."""
    cells: dict[str, str]
    """The rest of them, such as the cells of a card list."""
    games: list[Playthrough] = Field(min_length=1)

    @field_validator("games")
    @classmethod
    def _are_whole(cls, games: list[Playthrough]) -> list[Playthrough]:
        for game in games:
            moves_are_legal = all(each.move in each.legal for each in game.moments[:-1])
            all_are_named = all(len(each.legal) == len(each.names) for each in game.moments)
            if not (game.moments and moves_are_legal and all_are_named):
                raise ValueError("a game is not whole")
        return games


class RecordedGames(LearnedGame):
    """Some games as they went when the network was trained, and the numbers that they had.

    `packed` is compressed JSON, which docs/reference/networks.md describes.
    """

    def __init__(self, packed: bytes) -> None:
        super().__init__()
        self.packed = packed

    @classmethod
    def of(cls, game: Game, played: Sequence[Playthrough]) -> "RecordedGames":
        """From games that have just been played under the rules of `game`."""
        numbers, cells = _editables(game)
        record = {"tuned": dict(game.tuned), "numbers": numbers, "cells": cells, "games": played}
        learned = cls(zlib.compress(json.dumps(record, separators=(",", ":")).encode()))
        learned._checked[digest(game.identity())] = []
        return learned

    def extended(self, game: Game, more: Sequence[Playthrough]) -> "RecordedGames":
        """A copy that has these games of `game` too, in place of any from the same seeds."""
        by_seed = {each.seed: each for each in (*self._record.games, *more)}
        return self.of(game, [*by_seed.values()])

    def __getstate__(self) -> dict[str, object]:
        return {"packed": self.packed, "_checked": self._checked}

    @cached_property
    def _record(self) -> _Record:
        try:
            text = zlib.decompressobj().decompress(self.packed, _MOST_UNPACKED_BYTES)
            return _Record.model_validate_json(text)
        except (zlib.error, ValidationError):
            raise InputError(
                "is damaged: its recorded games can't be read; train it again"
            ) from None

    def _tuned(self, game: Game) -> Mapping[str, float]:
        return self._record.tuned

    def _edited_numbers(self, game: Game) -> list[str]:
        """A number that has only become tunable, or has stopped being so, is no edit."""
        record, (numbers, cells) = self._record, _editables(game)
        set_since = {name: "at its default" for name in game.tuned if name in numbers}
        before = (
            set_since | {n: v for n, v in record.numbers.items() if n in numbers} | record.cells
        )
        after = {name: value for name, value in numbers.items() if name in before} | cells
        return [
            f"{name} was {before.get(name, 'absent')}, and is now {after.get(name, 'absent')}"
            for name in before | after
            if before.get(name) != after.get(name)
        ]

    def _differences_in_play(self, game: Game, encoding: Encoding) -> list[Difference]:
        recorded = self._record.games
        return differences_between(recorded, replay(game, encoding, recorded), encoding)


def _editables(game: Game) -> tuple[dict[str, str], dict[str, str]]:
    """The game's `editables` that are tunable numbers, and the others."""
    editables = game.editables()
    numbers = {name: value for name, value in editables.items() if name in game.tunables}
    return numbers, {name: value for name, value in editables.items() if name not in numbers}
