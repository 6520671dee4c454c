"""Checking whether a game has changed since a network with no recorded games learned it.

Such a network has a file of format 2. Its `Encoding` shows which actions and observation keys the
game had. The training run, or a tournament that it played in, may also have left digests of how the
game played, in files beside it. A network's `origin` is its own record of how it was trained, and a
game's tuned numbers are the constants of its rules that a designer has set.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from ...envs.core import Game, InputError, behaviour_digests, random_walk
from ...envs.io import digest, read_archive, read_bytes, read_json, validate
from ..encoding.encoding import MAX_NAMED_ROWS, MAX_NUMBERED_ROWS, Encoding
from ..encoding.layout import Layout, leaves, plain
from .differences import Difference, Part, fields_of, fields_text, quoted_names
from .learned_game import LearnedGame

_GAMES, _PLIES, _POSITIONS = 16, 100, 500
"""Positions this early in these random games were all among those that made the encoding."""
_ANY_FORMAT = 2**31
_MOST_BYTES = 1 << 30
_NO_EXAMPLE = "its file is too old to hold an example"


class _Identity(BaseModel):
    """The part of a stored `Game.identity` that holds the game's options."""

    option: dict[str, Any]


class _Recipe(BaseModel):
    """The part of a saved self-play run's recipe that describes its game on each board."""

    boards: list[int | str]
    game: _Identity = Field(alias="the game's")
    play: list[dict[str, str]]


class _SavedRun(BaseModel):
    """The part of a saved self-play run's header that is read here."""

    generations: int
    recipe: _Recipe


class _TournamentRun(BaseModel):
    """The part of a tournament's run.json that holds a digest of the game's play on each board."""

    behaviour: dict[str, str]


class _Evidence(NamedTuple):
    """What the files beside a network say of its game, on one board."""

    options: Mapping[str, Any] | None = None
    """These were the game's `options()`."""
    by_part: Mapping[str, str] | None = None
    """This was the game's `behaviour_digests`, which has a digest for each part of the game."""
    whole: str | None = None
    """This was one digest of the whole `behaviour_digests`."""


class UnrecordedGame(LearnedGame):
    """The game that a network with no recorded games learned, as far as nearby files tell."""

    def __init__(self, path: Path, board: str, origin: Mapping[str, Any], weights: str) -> None:
        """Read what the files beside the network's file `path` say of its game on `board`.

        `weights` is the digest of the network's weights.
        """
        super().__init__()
        self._evidence = _evidence_from_training(path, board, origin) or _evidence_from_tournament(
            path, board, weights
        )
        self._command = str(origin.get("command", "")).split()

    def _numbers_in_training(self, game: Game) -> Mapping[str, float]:
        """Return the numbers that were tuned in training, or today's if nothing says."""
        if (options := self._evidence.options) is not None:
            return {name: value for name, value in options.items() if name in game.tunables}
        # A command with no ladder and no --set was of the game as it is. Others don't say.
        is_plain = self._command and not {"--ladder", "--set"} & {*self._command}
        return {} if is_plain else game.tuned

    def _edited_numbers(self, game: Game) -> list[str]:
        """Return a text for each number, and each file of the game, that differs from training."""
        tuned = self._numbers_in_training(game)
        edits = [
            f"{name} was {tuned.get(name, 'at its default')}, and is now {game.value_of(name):g}"
            for name in {**tuned, **game.tuned}
            if tuned.get(name) != game.value_of(name)
        ]
        then, now = self._evidence.options or {}, game.options()
        files = (name for name in game.file_options if then.get(name, now[name]) != now[name])
        return [*edits, *(f"it learned other {name}" for name in files)]

    def _differences_in_play(self, game: Game, encoding: Encoding) -> list[Difference]:
        """Return how random games differ from the encoding, and from any stored digests."""
        positions = [*_early_positions(game)]
        examples: dict[Part, str] = {
            "actions": _new_actions(positions, encoding),
            "observation": _changed_fields(positions, encoding.observation),
        }
        found = {part: Difference(part, text) for part, text in examples.items() if text}
        # Other actions make other random games, and so change every digest.
        if "actions" not in found:
            for part, text in self._changed_digests(game, encoding, positions):
                found.setdefault(part, Difference(part, text, None if part == "rules" else 1))
        return [*found.values()]

    def _changed_digests(
        self, game: Game, encoding: Encoding, positions: list["_Position"]
    ) -> Iterator[tuple[Part, str]]:
        """Yield (part, text) for each part of the game whose stored digest no longer matches.

        A part is "rules", "observation" or "features". Observations are not compared if those of
        the sample `positions` hold fractions, whose digests vary by processor.
        """
        _, then, whole = self._evidence
        if not (then or whole):
            return
        now = behaviour_digests(game)
        # A digest of fractions changes with a processor's last bits, and so shows nothing.
        is_exact = not any(_has_fractions(each.observation) for each in positions)
        if not then:
            if is_exact and whole != digest(now):
                yield "rules", f"random games go otherwise, or look otherwise; {_NO_EXAMPLE}"
        elif then.get("rules") != now["rules"]:
            yield "rules", f"random games go otherwise than they did in training; {_NO_EXAMPLE}"
        else:
            if is_exact and then.get("observations") != now["observations"]:
                yield "observation", f"the same positions look otherwise; {_NO_EXAMPLE}"
            columns = {name: f"feature {name}" for name in encoding.features}
            changed = [name for name, key in columns.items() if then.get(key) != now.get(key)]
            if changed:
                yield "features", f"the same moves have other values of {quoted_names(changed)}"


def _evidence_from_training(path: Path, board: str, origin: Mapping[str, Any]) -> _Evidence | None:
    """Return the evidence in the nearby saved run that wrote the file `path`, or else None."""
    generation = origin.get("generations")
    for folder in (path.parent, path.parent.parent, path.parent / "training" / "elite"):
        with suppress(InputError):
            header, _ = read_archive(folder / "self-play.npz", "saved run", 1, _MOST_BYTES)
            run = validate(_SavedRun, header, folder)
            last = [folder / "elite.npz"] if run.generations == generation else []
            written = [*last, folder / "generations" / f"{generation}.npz"]
            content = read_bytes(path, _MOST_BYTES)
            if any(file.is_file() and read_bytes(file, _MOST_BYTES) == content for file in written):
                digests = dict(zip(map(str, run.recipe.boards), run.recipe.play, strict=False))
                return _Evidence(run.recipe.game.option, digests.get(board))
    return None


def _evidence_from_tournament(path: Path, board: str, weights: str) -> _Evidence:
    """Return the evidence in the tournament results beside the network's file `path`.

    It is empty unless a player there has the digest `weights`.
    """
    with suppress(InputError):
        results = read_json(path.with_name("results.json"), "results file", _ANY_FORMAT)
        if weights in json.dumps(results.get("roster")):
            options = validate(dict[str, Any], results.get("game_options"), path)
            with suppress(InputError):
                run = validate(
                    _TournamentRun, read_json(path.with_name("run.json"), "run", _ANY_FORMAT), path
                )
                return _Evidence(options, whole=run.behaviour.get(board))
            return _Evidence(options)
    return _Evidence()


class _Position(NamedTuple):
    """What the seat to move is offered, and what it sees, in one position."""

    actions: dict[int, str]
    """Each legal action has its name here."""
    observation: Any


def _early_positions(game: Game) -> Iterator[_Position]:
    """Yield the early positions of a few random games, which training also sampled."""
    count = 0
    for seed in range(_GAMES):
        state = game.new_state(seed)
        for ply in random_walk(state, seed):
            if (seat := state.to_move()) is None or ply >= _PLIES:
                break
            if (count := count + 1) > _POSITIONS:
                return
            names = {int(action): state.action_name(action) for action in state.legal_actions()}
            yield _Position(names, json.loads(json.dumps(state.network_view(seat), default=plain)))


def _new_actions(positions: list[_Position], encoding: Encoding) -> str:
    """Return a text on the legal actions that the encoding does not know, or ""."""
    # A network with this many rows had to leave some actions without one.
    if len(encoding.actions) >= MAX_NUMBERED_ROWS or len(encoding.names) >= MAX_NAMED_ROWS:
        return ""
    known = {*encoding.actions, *encoding.names}
    new = {
        name: None
        for position in positions
        for action, name in position.actions.items()
        if (name if encoding.names else action) not in known
    }
    return f"the network is offered {quoted_names(new)}, which it never met" if new else ""


def _changed_fields(positions: list[_Position], layout: Layout | None) -> str:
    """Return a text on how the observations' keys or lengths differ from `layout`, or "".

    `layout` is the structure that observations had in training, or None if none were read.
    """
    if layout is None or not positions:
        return ""
    seen = [each.observation for each in positions]
    fields = [*map(fields_of, seen)]
    # A field that may be absent has a slot to say so, unless it is a word.
    always_there = {k for k, part in layout.keys.items() if part.present is None and not part.words}
    gone = always_there - set.union(*fields)
    # What is empty throughout, such as {} or [], has no place in a layout.
    new = {key for key in set.intersection(*fields) - {*layout.keys} if _has_content(seen[0][key])}
    return fields_text(gone, new) or _changed_length(seen[0], layout, "observation")


def _changed_length(value: Any, layout: Layout, place: str) -> str:
    """Return a text on the first list in `value` whose length is not the one fixed in `layout`.

    Return "" if there is none. `place` is what the text calls `value`.
    """
    if isinstance(value, dict):
        inner = (
            _changed_length(value.get(key), part, f"{place}[{key!r}]")
            for key, part in layout.keys.items()
        )
        return next(filter(None, inner), "")
    is_fixed = layout.items and layout.length is None
    if is_fixed and isinstance(value, list) and len(value) != len(layout.items):
        return f"{place} had {len(layout.items)} items, and now has {len(value)}"
    return ""


def _has_content(value: Any) -> bool:
    """Return whether `value` holds any number or text."""
    return any(True for _ in leaves(value))


def _has_fractions(value: Any) -> bool:
    """Return whether `value` holds a number that is not a whole multiple of 1/1024."""
    return any(isinstance(leaf, float) and (leaf * 1024) % 1 for leaf in leaves(value))
