"""Makes a game from its name, whether it is built in, a user's own, or another library's."""

import importlib
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from .core import Board, Game, GameReference, InputError, unknown
from .hosted.rules import find_rules
from .user.code import Code, as_portable_code, find_code, forget_edited_rules
from .user.data_files import finish_set_up
from .user.game import UserGame

# Each module is imported on demand, so that one game never pays for another's compiler.
BUILT_IN = {
    "cell-division": (".cell_division.game", "CellDivision"),
    "corporate-cards": (".corporate_cards.game", "CorporateCards"),
}
DEFAULT_GAME = "cell-division"
CARDS = "cards"
"""This is the one option that names a file, as ladder files and commands give it."""
PLUGINS = "ladderproof.games"
"""An installed package offers games by name in this entry-point group."""


def built_in(name: str) -> type[Game]:
    """Import and return the class of a built-in game."""
    module, attribute = BUILT_IN[name]
    return getattr(importlib.import_module(module, __package__), attribute)


def make_game(
    name: str | Any, board: Board | None = None, *, folder: Path | None = None, **options: Any
) -> Game:
    """Return the game `name` on `board`, or by default on the last board that the game lists.

    `name` is a built-in game or a plugin, `file.py:Class`, `module:Class`, `file.ts:Class`,
    `boardgame.io:file.js:Game`, `command:WORDS`, `openspiel:NAME` or `pettingzoo:NAME`. From Python
    it may also be a game's class, or a game. Paths in `name` are relative to `folder`, by default
    the current one. `options` go to the game's constructor, as `cards` does for the card game.
    """
    if isinstance(name, Game) and type(name).__module__.startswith(f"{__package__}."):
        return name if board is None else name.on(board)
    folder = (folder or Path()).resolve()
    forget_edited_rules()
    if isinstance(name, str):
        game = _make_named_game(name, board, folder, options)
    else:
        code = as_portable_code(name)
        game = UserGame(code, board, options)
        name = code.spec_from(folder) if isinstance(code, Code) else None
    files = {k: str(Path(v).resolve()) for k, v in options.items() if k == CARDS and v is not None}
    finish_set_up(game, files.values())
    if name and all(key == CARDS for key in options):
        game.reference = GameReference(name, str(folder) if game.source_digest else None, files)
    return game


def find_game(reference: GameReference) -> Game:
    """Make the game that a stored reference describes, with its files and its tuned numbers."""
    files: dict[str, Any] = {name: Path(path) for name, path in reference.files.items()}
    game = make_game(reference.spec, folder=Path(reference.folder or "."), **files)
    return game.with_numbers(reference.numbers)


def name_from(reference: GameReference, folder: Path) -> str:
    """Return the name of the referenced game, with its paths rewritten relative to `folder`."""
    if reference.folder in (None, str(folder.resolve())):
        return reference.spec
    if rules := find_rules(reference.spec, Path(reference.folder)):
        return rules.spec_from(folder)
    code = reference.spec.removeprefix("pettingzoo:")
    found = find_code(code, Path(reference.folder), "my_game.py:MyGame")
    return reference.spec.removesuffix(code) + found.spec_from(folder)


def _make_named_game(name: str, board: Board | None, folder: Path, options: dict[str, Any]) -> Game:
    """Make a game of the kind that the form of its name asks for, or raise `InputError`."""
    # The rules may be in another language, and run in a host.
    if rules := find_rules(name, folder):
        from .hosted.game import HostedGame
        from .hosted.opened_files import read_record_of

        for option in options:
            raise InputError(f"{option}: {rules.label} has no such option; remove it")
        game = HostedGame(rules, board)
        read_record_of(game.rules)  # Its record begins now, even if it reads nothing until later.
        return game

    # They may be another library's.
    library, _, rest = name.partition(":")
    if library == "openspiel":
        from .adapters.openspiel import OpenSpielGame

        return OpenSpielGame(rest.strip(), board, options)
    if library == "pettingzoo":
        from .adapters.pettingzoo import PettingZooGame
        from .adapters.pettingzoo_names import find_env

        return PettingZooGame(find_env(rest.strip(), folder), board, options)

    # Otherwise they are built in, in a user's Python file, or in an installed plugin.
    if name in BUILT_IN:
        kind = built_in(name)
        for option in options.keys() - kind.file_options.keys():
            raise InputError(
                f"{option}: {name} has no such option; remove it, or name another game"
            )
        return kind(board, **options)
    if ":" in name or name.lower().endswith(".py"):
        return UserGame(find_code(name, folder, "my_game.py:MyGame"), board, options)
    plugins = {plugin.name: plugin for plugin in entry_points(group=PLUGINS)}
    if name not in plugins:
        raise InputError(
            f"{unknown('game', name, [*BUILT_IN, *plugins])} "
            "(your own is named like my_game.py:MyGame, or openspiel:connect_four)"
        )
    if not plugins[name].attr:
        raise InputError(f"the plugin {name!r} should point to a class: {name} = 'module:MyGame'")
    return UserGame(Code(plugins[name].module, plugins[name].attr), board, options)
