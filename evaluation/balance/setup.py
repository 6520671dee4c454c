"""What a batch plays: the game, the two seats and the deal. Kept in its folder for replays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ...agents.core import AllowStale, Player, agents_of
from ...agents.tables import table_from_data
from ...envs.core import Game, InputError, relative
from ...envs.io import folder_of, lined_json, read_bytes, read_json, stored, validate
from ..ladders import BatchSection, Ladder, RunRecord, command_line, load_ladder, stale_notes
from ..play import Deal, play_game
from ..running import differences

FORMAT = 2
SETUP = "setup.json"


@dataclass(frozen=True)
class Setup:
    game: Game
    names: tuple[str, str]
    players: tuple[Player, Player]
    deal: Deal
    ladder: Ladder | None = None
    """What found the game and the players. Workers have no use for it, nor for the cards."""
    card_list: bytes | None = None
    """The designer's card list as it was read, since they will go on editing the file."""

    def settings(self) -> dict[str, Any]:
        """All that decides the games, with no paths."""
        seats = zip(("first player", "second player"), self.players, strict=True)
        return {
            "game": self.game.name,
            "rules version": self.game.version,
            "game option": dict(self.game.options()),
            "board": self.game.board,
            "games": self.deal.games,
            "seed": self.deal.seed,
            "opening plies": self.deal.opening_plies,
            **self.deal.cap(),
            **{seat: player.fingerprint(self.game) for seat, player in seats},
        }

    def stale_notes(self) -> list[str]:
        """A sentence for each player that learned another game than this one."""
        return stale_notes(dict(zip(self.names, self.players, strict=True)), [self.game])

    def seeds(self, number: int) -> list[int]:
        return self.deal.dealt(self.game.board, number)[0]


def load_setup(
    game: str | None = None,
    board: str | None = None,
    players: Sequence[str] | None = None,
    *,
    cards: Path | None = None,
    options: Sequence[str] | None = None,
    ladder: Path | None = None,
    replace: Sequence[str] | None = None,
    games: int = 100,
    seed: int = 42,
    opening_plies: int | None = None,
    move_cap: int | None = None,
    allow_stale: AllowStale = False,
) -> Setup:
    """One player takes both seats. By default it is the ladder's medium, or else its strongest."""
    if players is not None and len(players) not in (1, 2):
        raise InputError("--players takes one player for both seats, or two: first,second")
    load = partial(
        load_ladder,
        ladder,
        game=game,
        cards=cards,
        options=options,
        replace=replace,
        games=games,
        seed=seed,
        move_cap=move_cap,
        allow_stale=allow_stale,
    )
    whole = load(players=[])
    if not players:
        players = ["medium" if "medium" in whole.listed or not whole.listed else whole.listed[-1]]
    if opening_plies is None:
        # Hidden cards are dealt anew each game, so these games need no help to differ.
        opening_plies = 0 if whole.game.hidden_information else 2
    # Only those who play are loaded: a ladder may list a tier that is still to be trained.
    loaded = load(
        players=[*dict.fromkeys(players)],
        boards=[whole.boards[-1] if board is None else whole.game.find_board(board)],
        opening_plies=opening_plies,
    )
    names = [Path(name).stem if Path(name).is_file() else name for name in players]
    seated = loaded.entrants[0].player, loaded.entrants[-1].player
    copy = cards and read_bytes(cards)
    return Setup(loaded.games[0], (names[0], names[-1]), seated, loaded.deal, loaded, copy)


def batch_command(
    setup: Setup, plots: bool = True, words: str = "simulate", *rows: str, **more: Any
) -> str:
    assert setup.ladder
    given = {**setup.ladder.origin, "boards": None, "board": setup.game.board, **more}
    return command_line(words, *rows, ladder=given.pop("path", None), **given, no_plots=not plots)


def setup_files(setup: Setup, folder: Path, command: str) -> dict[str, str | bytes]:
    assert setup.ladder
    first, second = (table and table.as_data() for table in (p.as_table() for p in setup.players))
    cards = setup.ladder.origin.get("cards")
    copy = cards and f"setup-cards{Path(cards).suffix.lower()}"
    batch = BatchSection(
        (first, second), setup.names, copy, setup.settings(), setup.game.editables()
    )
    record = RunRecord.of(setup.ladder, folder, format=FORMAT, command=command, batch=batch)
    text = lined_json(record.data())
    return {SETUP: text, copy: setup.card_list} if copy and setup.card_list else {SETUP: text}


def editables_beside(saved: Path) -> dict[str, str]:
    """Of the batch in this folder, or that this file is of. Empty if it has lost its setup."""
    try:
        data = read_json(folder_of(saved) / SETUP, "batch setup", FORMAT)
        return validate(BatchSection, data.get("batch"), "").editables
    except InputError:
        return {}


def _from_format_1(data: dict[str, Any], folder: Path) -> dict[str, Any]:
    """It was no run record. Its paths were absolute, and its settings held the deal."""
    settings = dict(data["settings"]) if isinstance(data.get("settings"), dict) else {}
    arguments = {key: data.get(key) for key in ("game", "players")}
    arguments |= {"path": data.get("ladder"), "boards": [settings.get("board")]}
    for key in ("games", "seed", "opening plies"):
        arguments[key.replace(" ", "_")] = settings.get(key)
    record = {"code": settings.pop("the game's code", None), "arguments": arguments}
    batch = {key: data.get(key) for key in ("tables", "names", "cards")} | {"settings": settings}
    return record | {"working_folder": relative(".", folder), "batch": batch}


def restore_setup(saved: Path) -> Setup:
    """The setup of a saved batch, or an error if it would now play other games."""
    folder = saved.parent if saved.is_file() else saved
    if not (path := folder / SETUP).is_file():
        raise InputError(f"{saved}: has no {SETUP}: give the --out folder of a `simulate` run")
    data = read_json(path, "batch setup", FORMAT)
    data = _from_format_1(data, folder) if data["format"] == 1 else data
    record = stored(RunRecord, data, path, "batch setup", "run `simulate` again")
    batch, named = record.batch, record.arguments.get("players")
    if not batch or not named:
        raise InputError(f"{path}: is not a batch setup, or is damaged; run `simulate` again")
    seats = list(zip((named[0], named[-1]), batch.tables, strict=True))
    others = [*dict.fromkeys(name for name, table in seats if table is None)]
    cards = batch.cards and (folder / Path(batch.cards).name).absolute()
    unneeded = {} if others else {"replace": None}
    # A network that was stale in the batch is stale again. Any change since then is told below.
    ladder = record.ladder(folder, players=others, cards=cards, allow_stale=True, **unneeded)
    first, second = (
        ladder.entrants[others.index(name)].player if table is None
        else table_from_data(table, str(path))
        for name, table in seats
    )  # fmt: skip
    setup = Setup(ladder.games[-1], batch.names, (first, second), ladder.deal)
    then = batch.settings | {"the game's code": record.code}
    if changes := differences(
        then, setup.settings() | {"the game's code": setup.game.source_digest}
    ):
        raise InputError(
            f"{folder}: its games can't be played again, because {'; '.join(changes)}. "
            "Restore that, or run `simulate` again"
        )
    record.check_behaviour(setup.game, folder)
    return setup


def game_moves(setup: Setup, number: int) -> list[int]:
    """The moves of game `number` of the batch."""
    game, deal = setup.game, setup.deal
    seeds, start = deal.dealt(game.board, number)
    with agents_of(setup.players, game) as agents:
        return play_game(game, agents, seeds, deal.opening_plies, None, deal.move_cap, start)[1]
