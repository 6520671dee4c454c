"""The record that a network carries of the game that it learned, and checking a game against it.

A game's tunable numbers are constants of its rules that a designer may set, and the tuned ones are
those that were set. Its cells are its other editable values, such as those of a card list. An
`Encoding` says how the network reads the game.
"""

import json
import zlib
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from pydantic import Field, ValidationError, field_validator

from ...envs.core import Game, InputError
from ...envs.io import StrictModel, digest
from ..encoding.encoding import Encoding
from .differences import Difference, differences_between
from .recording import ActionNames, Playthrough, replay

_MOST_UNPACKED_BYTES = 64 << 20
_MOST_EDITS_LISTED = 3


class LearnedGame(ABC):
    """What is known of the game that a network learned, on one board."""

    def __init__(self) -> None:
        """Start with an empty cache of the results of `differences`."""
        self._checked: dict[str, list[Difference]] = {}
        """The differences are cached by the game's identity, and pickled so that no worker checks
        again."""

    def differences(self, game: Game, encoding: Encoding) -> list[Difference]:
        """Return how `game` differs from the one that was learned, or [] if they play the same."""
        if (key := digest(game.identity())) not in self._checked:
            self._checked[key] = self._find_differences(game, encoding)
        return self._checked[key]

    def _find_differences(self, game: Game, encoding: Encoding) -> list[Difference]:
        """Return the edits to the game's numbers, and then whatever else playing it shows."""
        if not (edits := self._edited_numbers(game)):
            return self._differences_in_play(game, encoding)
        more = len(edits) - _MOST_EDITS_LISTED
        shown = [*edits[:_MOST_EDITS_LISTED], *([f"and {more:,} more"] if more > 0 else [])]
        # With its numbers put back, the game shows whether anything else has changed. The many
        # settings of a sweep then need only one replay between them.
        restored = _with_only_numbers(game, self._numbers_in_training(game))
        if restored.tuned == game.tuned:
            # They can't be put back, and so explain any other values that a seat is shown.
            others = [
                d for d in self._differences_in_play(game, encoding) if d.share_of_games is None
            ]
        else:
            others = [d for d in self.differences(restored, encoding) if d.part != "numbers"]
        return [Difference("numbers", "; ".join(shown)), *others]

    @abstractmethod
    def _numbers_in_training(self, game: Game) -> Mapping[str, float]:
        """Return the tunable numbers that were not at their defaults in training."""

    @abstractmethod
    def _edited_numbers(self, game: Game) -> list[str]:
        """Return a text for each number or cell of `game` that has been edited since training."""

    @abstractmethod
    def _differences_in_play(self, game: Game, encoding: Encoding) -> list[Difference]:
        """Return the differences that show when `game` is played."""


def _with_only_numbers(game: Game, tuned: Mapping[str, float]) -> Game:
    """Return `game` with the numbers `tuned` set, and all others at their defaults.

    If the game refuses those numbers, it is returned unchanged.
    """
    defaults = {name: game.tunables[name].default for name in game.tuned}
    with suppress(InputError):
        return game.with_numbers(defaults | {n: v for n, v in tuned.items() if n in game.tunables})
    return game


class _Record(StrictModel):
    """The JSON in a network's file that holds its recorded games."""

    tuned: dict[str, float]
    numbers: dict[str, str]
    """These are the game's `editables` that are tunable numbers."""
    cells: dict[str, str]
    """These are its other `editables`, such as the cells of a card list."""
    games: list[Playthrough] = Field(min_length=1)

    @field_validator("games")
    @classmethod
    def _check_complete(cls, games: list[Playthrough]) -> list[Playthrough]:
        """Return `games`, or raise `ValueError` if one is empty or has an illegal or unnamed
        move.
        """
        for game in games:
            moves_are_legal = all(each.move in each.legal for each in game.positions[:-1])
            all_are_named = all(len(each.legal) == len(each.names) for each in game.positions)
            if not (game.positions and moves_are_legal and all_are_named):
                raise ValueError("a game is not whole")
        return games


class RecordedGames(LearnedGame):
    """Some games as they went when the network was trained, and the numbers that they had.

    `packed` is zlib-compressed JSON of `tuned` (the numbers that were off their defaults),
    `numbers`, `cells` (those of a card list) and `games`, each of which is a `Playthrough`.
    """

    def __init__(self, packed: bytes) -> None:
        """Keep the compressed record, which is unpacked only when a game must be checked."""
        super().__init__()
        self.packed = packed

    @classmethod
    def of(cls, game: Game, played: Sequence[Playthrough]) -> "RecordedGames":
        """Return a record of the games `played`, which must be true to the rules of `game`."""
        numbers, cells = _split_editables(game)
        record = {"tuned": dict(game.tuned), "numbers": numbers, "cells": cells, "games": played}
        learned = cls(zlib.compress(json.dumps(record, separators=(",", ":")).encode()))
        learned._checked[digest(game.identity())] = []
        return learned

    def extended(self, game: Game, more: Sequence[Playthrough]) -> "RecordedGames":
        """Return a copy that also has the games `more`, in place of any from the same seeds.

        All the games, old and new, must be true to the rules of `game`.
        """
        by_seed = {each.seed: each for each in (*self._record.games, *more)}
        return self.of(game, [*by_seed.values()])

    @property
    def games(self) -> Sequence[Playthrough]:
        """Return the recorded games."""
        return self._record.games

    def __getstate__(self) -> dict[str, object]:
        """Return what to pickle, which leaves out the large unpacked record."""
        return {"packed": self.packed, "_checked": self._checked}

    @cached_property
    def _record(self) -> _Record:
        """Return the unpacked record, or raise `InputError` if it is damaged."""
        try:
            text = zlib.decompressobj().decompress(self.packed, _MOST_UNPACKED_BYTES)
            return _Record.model_validate_json(text)
        except (zlib.error, ValidationError):
            raise InputError(
                "is damaged: its recorded games can't be read; train it again"
            ) from None

    def _numbers_in_training(self, game: Game) -> Mapping[str, float]:
        """Return the tuned numbers that the record holds."""
        return self._record.tuned

    def _edited_numbers(self, game: Game) -> list[str]:
        """Return a text for each number or cell that differs from the record's.

        A number that has only become tunable, or has stopped being so, is no edit.
        """
        record, (numbers, cells) = self._record, _split_editables(game)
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
        """Replay the recorded games in `game`, and return how they differ."""
        recorded = self._record.games
        return differences_between(recorded, replay(game, encoding, recorded), encoding)


def action_names(records: Iterable[LearnedGame | None]) -> ActionNames:
    """Return the names that each action had wherever it was legal in any recorded games here."""
    names: ActionNames = defaultdict(Counter)
    games = (game for each in records if isinstance(each, RecordedGames) for game in each.games)
    for position in (position for game in games for position in game.positions):
        for action, name in zip(position.legal, position.names, strict=True):
            names[action][name] += 1
    return dict(names)


def _split_editables(game: Game) -> tuple[dict[str, str], dict[str, str]]:
    """Return the game's `editables` that are tunable numbers, and then the others."""
    editables = game.editables()
    numbers = {name: value for name, value in editables.items() if name in game.tunables}
    return numbers, {name: value for name, value in editables.items() if name not in numbers}
