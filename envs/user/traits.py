"""The base class of games that a user wrote, in any language, and the traits that they declare.

A *board* is a variant of a game, such as a size or a map. An *experiment* is a function that plays
trial games to learn something about the rules. *Admission* is the set of experiments that check
that no player could cheat.
"""

import json
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..admission import OutsideGame, examine
from ..core import Admission, Board, Game, InputError, Seating, parse_tunables
from ..io import digest
from .actions import MoveNumbering
from .data_files import data_files
from .state import has_own

_findings_by_rules: dict[tuple[str, str], Any] = {}
"""This caches each experiment's result in this process, by `_rules_digest` and its own name."""


class UserWrittenGame(OutsideGame):
    """A game that the user wrote, and so can mend. It runs in Python or in another process."""

    numbering: MoveNumbering
    _default_boards: tuple[Board, ...]

    def _read_traits(self, inner: Any) -> None:
        """Copy the features, version and other traits of the user's object `inner` to this game.

        Raise `InputError` for a trait of the wrong type.
        """
        features = getattr(inner, "features", None) or ()
        if isinstance(features, str) or callable(features):
            raise InputError(f"{self.name}.features must be a tuple of names: ('gain', 'risk')")
        self.features = tuple(features)
        named = all(isinstance(name, str) and name for name in self.features)
        if not named or len(set(self.features)) < len(self.features):
            raise InputError(f"{self.name}.features must be names, each once, not {features}")
        notes = features if isinstance(features, Mapping) else {}
        self.feature_notes = {**notes, **getattr(inner, "feature_notes", {})}
        self.feature_range = getattr(inner, "feature_range", Game.feature_range)
        self.version = self._as_json("version", getattr(inner, "version", 1))
        self._read_seating(getattr(inner, "seats", None), getattr(inner, "teams", None))
        self._read_declarations(lambda key: getattr(inner, key) if has_own(inner, key) else None)
        self.hidden_information = self.declared.get("hidden_information", False)
        self.plays_for_score = bool(getattr(inner, "plays_for_score", False))
        self.tunables = parse_tunables(self.name, getattr(inner, "tunables", {}))
        self.pieces_at_once = self._checked_count(inner, "pieces_at_once") or 1
        self.num_actions, self.length = (
            self._checked_count(inner, n) for n in ("num_actions", "length")
        )

    def _read_seating(self, seats: Any, teams: Any) -> None:
        """Store the `seats` and `teams` that the user gave, or raise `InputError`."""
        try:
            self._seating = Seating.of(Game.seats if seats is None else seats, teams)
        except InputError as error:
            raise InputError(f"{self.name}.{error}") from None
        self.seats = self.seating.seats
        self.teams = self.seating.sides if self.seating.has_partners else None

    def _examine(self) -> Admission:
        """Run all of admission's experiments, and return what they find."""
        return examine(self)

    def _run_experiment(self, experiment: Callable[[Any], Any]) -> Any:
        """Return `experiment(self)`, and run it on the same rules only once in this process.

        A command may load its ladder, and so make its game, several times.
        """
        if not (self.reference and self.source_digest):
            return experiment(self)
        if (key := (self._rules_digest(), experiment.__name__)) not in _findings_by_rules:
            result = experiment(self)
            # A file that the rules first open in play is among their data only afterwards.
            key = self._rules_digest(), experiment.__name__
            _findings_by_rules[key] = result
        return _findings_by_rules[key]

    def _rules_digest(self) -> str:
        """Return a hash of the game's name, code, numbers, board and data files."""
        assert self.reference
        return digest([self.reference.spec, self.identity(), self.board, data_files(self)])

    def _checked_boards(self, given: Any) -> tuple[Board, ...]:
        """Return a declared list of boards as a tuple, or raise `InputError`."""
        boards = () if isinstance(given, str | int) else tuple(given)
        plain = all(isinstance(b, int | str) and not isinstance(b, bool) for b in boards)
        if not boards or not plain or len(set(map(str, boards))) < len(boards):
            raise InputError(
                f"{self.name}.boards must be whole numbers or names, each once, such as (6, 8) "
                f"or ('plains', 'islands'), not {given!r}"
            )
        return boards

    def _checked_pieces(self, given: Any) -> tuple[str, ...]:
        """Return the declared names of the game's pieces as a tuple, or raise `InputError`."""
        names = tuple(given) if isinstance(given, list | tuple | Mapping) else ()
        if not names or not all(isinstance(n, str) for n in names) or len({*names}) < len(names):
            raise InputError(
                f"{self.name}.pieces must be the names that its state can give, each once, such "
                f"as ['sword', 'shield'], not {given!r:.80}"
            )
        return names

    def _checked_count(self, inner: Any, name: str) -> int | None:
        """Return `inner`'s attribute `name` as a whole number or None, or raise `InputError`."""
        given = getattr(inner, name, None)
        if given is not None and not (isinstance(given, int | np.integer) and given >= 0):
            raise InputError(f"{self.name}.{name} must be a whole number or None, not {given!r}")
        return None if given is None else int(given)

    def _as_json(self, name: str, given: Any) -> Any:
        """Return `given` after a round trip through JSON, so that it equals what a saved run holds.

        If JSON can't hold it, raise `InputError`, which calls it the game's attribute `name`.
        """
        try:
            return json.loads(json.dumps(given, allow_nan=False))
        except (TypeError, ValueError):
            raise InputError(f"{self.name}.{name} must be numbers or text, not {given!r}") from None

    @property
    def default_boards(self) -> tuple[Board, ...]:
        """Return the boards that are played when none are named."""
        return self._default_boards
