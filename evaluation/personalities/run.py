"""The work of `ladderproof personality`: making one, adding it to a ladder file, and its report."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit

from ...envs.core import MAX_PLAYERS, InputError, relative_path, unknown
from ...envs.io import OutputFolder, read_toml_to_edit
from ..ladders import Ladder, command_line
from ..ladders.roster import checked_name
from ..presentation.pages import page
from ..presentation.wording import figure_table, interval_text, metric_text, percent, share_text
from ..running import Arena
from .making import LEVEL_WITHIN, Made, Wish, is_level, make_personality

REPORT = "personality.html"


@dataclass(frozen=True)
class Personality:
    """A new personality on each of a ladder's boards."""

    wish: Wish
    boards: list[Made]

    @property
    def shortfalls(self) -> list[str]:
        """Return a sentence on each way in which it is not shown to be what was asked for."""
        name, lines = self.wish.name, []
        for made in self.boards:
            where = f" on {made.game.board_name(made.game.board)}" * (len(self.boards) > 1)
            lines += [
                f"{name} is not shown to have {'more' if trait.sign > 0 else 'less'} of "
                f"“{trait.name}” than {self.wish.like}{where}. A lower tier in --like leaves more "
                "room for a style, and more --games show a smaller difference."
                for trait, _, is_clear in made.style
                if not is_clear
            ]
            lines += [
                f"{name} takes {share_text(share)} from {opponent}{where}, which is more than "
                f"{100 * LEVEL_WITHIN:g} points from {percent(0.5)}. More --games aim it better, "
                "unless one style simply beats the other."
                for opponent, share in made.shares.items()
                if not is_level(share)
            ]
        return lines

    @property
    def headline(self) -> str:
        """Return the one sentence that says whether it is what was asked for."""
        if self.shortfalls:
            return f"Not as asked. {self.wish.name} was not added to the ladder."
        return f"{self.wish.name} plays in its own style, and is as strong as {self.wish.like}."

    def tables(self) -> list[tuple[str, list[list[str]], list[list[str]]]]:
        """Return each board's name, and its tables of style and of strength with their heads."""
        return [
            (made.game.board_name(made.game.board), self._style_rows(made), self._share_rows(made))
            for made in self.boards
        ]

    def _style_rows(self, made: Made) -> list[list[str]]:
        """Return a row for each player, with its figure for each trait."""
        when = f", before move {self.wish.until + 1}" if self.wish.until else ""
        labels = [each.trait.label + when * (each.trait.kind != "metric") for each in made.style]
        rows = [["Player", *labels]]
        for name in made.style[0].figures:
            figures = [each.figures[name] for each in made.style]
            rows.append([name, *(f"{metric_text(own)} ({interval_text(own)})" for own in figures)])
        return rows

    def _share_rows(self, made: Made) -> list[list[str]]:
        """Return a row for each opponent, with the personality's share against it."""
        rows = [[opponent, share_text(share)] for opponent, share in made.shares.items()]
        return [["Opponent", f"Share of {self.wish.name}"], *rows]

    def text(self) -> str:
        """Return what the terminal shows."""
        blocks = []
        for name, *tables in self.tables():
            blocks += [*[name] * (len(self.boards) > 1), *map(figure_table, tables)]
        return "\n\n".join([*blocks, "\n".join([self.headline, *self.shortfalls])])


def check_wish(wish: Wish, ladder: Ladder) -> None:
    """Raise `InputError` unless the wish has a style, a tier of the ladder and a free name."""
    if not (wish.more or wish.less):
        raise InputError("name its style with --more or --less, and a feature, metric or move")
    for trait in {*wish.more} & {*wish.less}:
        raise InputError(f"{trait!r} is in both --more and --less: keep one")
    if wish.like not in ladder.tiers:
        raise InputError(f"--like: {unknown('tier', wish.like, ladder.tiers)}")
    if wish.name != checked_name(wish.name):
        raise InputError(f"{wish.name!r} begins or ends with a space: remove that")
    if wish.name not in ladder.personalities:
        if wish.name.casefold() in map(str.casefold, ladder.players):
            raise InputError(f"the ladder already has a player {wish.name}: choose another name")
        if len(ladder.players) >= MAX_PLAYERS:
            raise InputError(f"a ladder has at most {MAX_PLAYERS} players: remove one first")


def add_personality(wish: Wish, ladder: Ladder, path: Path, arena: Arena, out: Path) -> Personality:
    """Make a personality, and report on it in the folder `out`.

    If it is what was asked for, it is written into the file `path`, which `ladder` was loaded from.
    """
    boards = [make_personality(wish, ladder, game, arena) for game in ladder.games]
    personality = Personality(wish, boards)
    command = command_line(
        "personality",
        wish.name,
        ladder=path,
        like=wish.like,
        more=tuple(wish.more),
        less=tuple(wish.less),
        until=wish.until,
        games=wish.games,
        seed=ladder.deal.seed,
    )
    export = command_line("export", ladder=path, out=path.with_name("export"))
    html = page(
        REPORT, personality=personality, game=ladder.game.name, command=command, export=export
    )
    with OutputFolder(out, "personality", history=True).locked() as folder:
        folder.write({REPORT: html})
    if not personality.shortfalls:
        _write_section(path, wish.name, _section(wish.name, boards, path.parent), command)
    return personality


def _section(name: str, boards: Sequence[Made], folder: Path) -> dict[str, Any]:
    """Return the personality's [[player]] section, for a ladder file in `folder`."""
    by_board = {}
    for made in boards:
        file, settings = made.player.own_file()
        keys = {"network": relative_path(file, folder), **settings, **made.player.habit_keys()}
        by_board[str(made.game.board)] = keys
    _, usual = by_board.popitem()
    return {"name": name, "probe": True, **usual} | ({"board": by_board} if by_board else {})


def _write_section(path: Path, name: str, section: dict[str, Any], command: str) -> None:
    """Put the `section` that `command` made into a ladder file, in place of any of this `name`.

    The file as it was is kept in an `earlier-N` folder.
    """
    document, table = read_toml_to_edit(path), tomlkit.table()
    table.add(tomlkit.comment(f"Made by: {' '.join(command.splitlines())}"))
    table.update(section)
    players = document["player"]
    for index in reversed(range(len(players))):
        if str(players[index]["name"]).strip() == name:
            del players[index]
    players.append(table if isinstance(players, tomlkit.items.AoT) else section)
    OutputFolder(path.parent).write({path.name: tomlkit.dumps(document)})
