"""The setup of a batch of games: the game, the player in each seat and the deal.

The *deal* is the number of games, their seed, their random opening moves and their move cap. A
*ladder* is the file that lists a game's players, weakest first.

`simulate` saves the setup in its folder as setup.json, so that any game can be played again.
"""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from ...agents.core import AllowStale, Player, agents_of
from ...agents.tables import described_table
from ...envs.core import DUEL, Board, Game, InputError, Seating, listed, relative_path
from ...envs.io import folder_of, lined_json, read_bytes, read_json, validate, validate_stored
from ..ladders import BatchSection, Ladder, RunRecord, command_line, load_ladder, stale_notes
from ..play import Deal, play_game, usual_opening_plies
from ..running import differences

FORMAT, SEATINGS_FORMAT = 2, 3
"""A setup has the second format unless its game is a duel."""
SETUP = "setup.json"
_CODE_SETTING = "the game's code"
"""A refusal to replay a batch calls the digest of the game's source by this name."""


@dataclass(frozen=True)
class Setup:
    """One game on one board, the player in each seat, and how the games are dealt."""

    game: Game
    names: tuple[str, ...]
    players: tuple[Player, ...]
    """The players are indexed by seat, as are their `names`."""
    deal: Deal
    ladder: Ladder | None = None
    """This ladder supplied the game and the players. It is None in a restored setup."""
    card_list: bytes | None = None
    """This is the card list as it was read, since the designer will go on editing the file."""

    @property
    def boards(self) -> tuple[Board, ...]:
        """Return the game's board, followed by any others that the setup was loaded for."""
        return self.ladder.boards if self.ladder else (self.game.board,)

    def settings(self) -> dict[str, Any]:
        """Return everything that decides the games, as JSON data that holds no paths."""
        seat_name = self.game.seating.seat_name
        seats = ((f"{seat_name(seat)} player", player) for seat, player in enumerate(self.players))
        return {
            "game": self.game.name,
            "rules version": self.game.version,
            "game option": dict(self.game.options()),
            "board": self.game.board,
            "games": self.deal.games,
            "seed": self.deal.seed,
            "opening plies": self.deal.opening_plies,
            **self.deal.cap_setting(),
            **{seat: player.fingerprint(self.game) for seat, player in seats},
        }

    def stale_notes(self) -> list[str]:
        """Return a warning for each player that was trained on another version of the game."""
        return stale_notes(dict(zip(self.names, self.players, strict=True)), [self.game])

    def seeds(self, number: int) -> list[int]:
        """Return game `number`'s row of `game_seeds`."""
        seeds, _ = self.deal.seeds_and_start(self.game.board, number)
        return seeds

    def on(self, board: Board) -> "Setup":
        """Return the setup on another of its `boards`, with the players seated for that table."""
        assert self.ladder
        return _seated_setup(self.ladder, self.game.on(board), self.card_list)

    def rotations(self) -> list[Self]:
        """Return setups in which the players move round the table, until each has sat everywhere.

        Rival teams that have one player each move as teams. The first setup is this one.
        """
        seating = self.game.seating
        if all(player is self.players[0] for player in self.players):
            return [self]
        groups = seating.sides
        if any(self.players[seat] is not self.players[side[0]] for side in groups for seat in side):
            groups = tuple((seat,) for seat in range(seating.seats))
        group_of = {seat: index for index, group in enumerate(groups) for seat in group}
        setups = []
        for shift in range(len(groups)):
            sources = [groups[group_of[seat] - shift][0] for seat in range(seating.seats)]
            names = tuple(self.names[seat] for seat in sources)
            players = tuple(self.players[seat] for seat in sources)
            setups.append(replace(self, names=names, players=players))
        return setups

    def for_workers(self) -> Self:
        """Return a copy without the ladder and the card list, which workers don't need."""
        return replace(self, ladder=None, card_list=None)


def load_setup(
    game: str | None = None,
    board: str | None = None,
    players: Sequence[str] | None = None,
    *,
    boards: Sequence[str] | None = None,
    all_pairings: bool = False,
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
    """Load the game and the players that a command's options name, and return their setup.

    `players` are seated as `_by_seat` says. The default player is the ladder's medium, or else its
    strongest. The default board is the ladder's last.

    `boards` names several in place of `board`. With `all_pairings`, the default is all of the
    ladder's boards if two or more of them pair two sides, as "aggro vs control" does.

    `cards` is a card list for the game, and `options` are NAME=VALUE texts for its constructor.
    `replace` has NAME=PATH texts that swap a ladder's player for another. `allow_stale` admits a
    player that was trained on another version of the game.
    """
    if players is not None and not players:
        raise InputError("--players: name a player")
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
    listing = load(players=[], boards=boards)
    if board is not None:
        played = [listing.game.find_board(board)]
    elif boards or (all_pairings and _count_pairings(listing) > 1):
        played = listing.boards
    else:
        played = listing.boards[-1:]
    if not players:
        players = [
            "medium" if "medium" in listing.listed or not listing.listed else listing.listed[-1]
        ]
    variants = [listing.game.on(each) for each in played]
    for variant in variants:
        _by_seat(players, variant.seating)  # Refuse a wrong number before any player is loaded.
    if opening_plies is None and len(usual := {*map(_usual_opening, variants)}) == 1:
        (opening_plies,) = usual

    # Only the seated players are loaded, since a ladder may list a tier that is not yet trained.
    different = [*dict.fromkeys(players)]
    loaded = load(players=different, boards=played, opening_plies=opening_plies)
    if len(different) > 1:
        origin: Any = {**loaded.origin, "players": [*players]}
        loaded = dataclasses.replace(loaded, origin=origin)
    return _seated_setup(loaded, loaded.games[0], cards and read_bytes(cards))


def _usual_opening(game: Game) -> int:
    """Return how many random moves open a batch's games, unless the user says."""
    # Hidden cards are dealt anew each game, so these games need no help to differ.
    return 0 if game.hidden_information else usual_opening_plies([game])


def _by_seat(players: Sequence[str], seating: Seating) -> list[str]:
    """Return who sits in each seat, given the items of `--players`, or raise `InputError`.

    One player takes every seat. Otherwise there is one for each seat or for each team, or there are
    two, of which the second plays all but the first side.
    """
    if len(players) == 1:
        return [players[0]] * seating.seats
    if len(players) == seating.seats:
        return [*players]
    if len(players) == seating.side_count:
        return [players[side] for side in seating.side_of]
    if len(players) == 2 and seating.seats > 2:
        return seating.line_up(players[0], players[1])
    if seating.seats == 1:
        raise InputError("--players takes one player in a game for one")
    if seating.seats == 2:
        raise InputError("--players takes one player for both seats, or two: first,second")
    groups = "seat or team" if seating.has_partners and seating.side_count > 1 else "seat"
    raise InputError(
        f"--players has {len(players)} players for {seating}: give one for all, two for the first "
        f"and the rest, or one for each {groups}"
    )


def listed_names(ladder: Ladder) -> list[str]:
    """Return the names of a setup's players in the order of `--players`, given its ladder."""
    return [*map(_name_of, ladder.origin.get("players") or ())]


def _name_of(item: str) -> str:
    """Return what reports call an item of `--players`, which may be a file."""
    return Path(item).stem if Path(item).is_file() else item


def _seated_setup(ladder: Ladder, game: Game, card_list: bytes | None) -> Setup:
    """Return the setup of `game`, with the players that `load_setup` loaded into `ladder`."""
    items = ladder.origin.get("players") or ()
    entrants = dict(zip(dict.fromkeys(items), ladder.entrants, strict=True))
    seated, deal = _by_seat(items, game.seating), ladder.deal
    if ladder.origin.get("opening_plies") is None:  # The boards' usual openings differ.
        deal = replace(deal, opening_plies=_usual_opening(game))
    players = tuple(entrants[item].player for item in seated)
    return Setup(game, tuple(map(_name_of, seated)), players, deal, ladder, card_list)


def line_up_text(names: Sequence[str], is_duel: bool) -> str:
    """Return who plays, as in "hard against easy" or "hard in every seat", given names by seat."""
    if is_duel:
        return " against ".join(names)
    if len({*names}) > 1:
        return f"{listed(names)}, in that order"
    return f"{names[0]} in every seat" if len(names) > 1 else names[0]


def _count_pairings(ladder: Ladder) -> int:
    """Return how many of the ladder's boards are named for two sides."""
    return sum(ladder.game.sides_of(board) is not None for board in ladder.boards)


def batch_command(
    setup: Setup, plots: bool = True, command: str = "simulate", *arguments: str, **options: Any
) -> str:
    """Return the command line that runs the subcommand `command` on this setup.

    `arguments` are positional, and `options` become flags. Without `plots`, it has `--no-plots`.
    """
    assert setup.ladder
    flags = {**setup.ladder.origin, "boards": None, "board": setup.game.board, **options}
    ladder_path = flags.pop("path", None)
    return command_line(command, *arguments, ladder=ladder_path, **flags, no_plots=not plots)


def setup_files(setup: Setup, folder: Path, command: str) -> dict[str, str | bytes]:
    """Return the contents of setup.json and of any copy of the card list, by file name.

    They are to be written to `folder`, and record the command line `command` that made them.
    """
    assert setup.ladder
    tables = (player.as_table() for player in setup.players)
    copies = tuple(table and table.as_data() | table.manner.keys() for table in tables)
    cards_path = setup.ladder.origin.get("cards")
    copy_name = cards_path and f"setup-cards{Path(cards_path).suffix.lower()}"
    batch = BatchSection(copies, setup.names, copy_name, setup.settings(), setup.game.editables())
    number = FORMAT if setup.game.seating.is_duel else SEATINGS_FORMAT
    record = RunRecord.of(setup.ladder, folder, format=number, command=command, batch=batch)
    files: dict[str, str | bytes] = {SETUP: lined_json(record.data())}
    if copy_name and setup.card_list:
        files[copy_name] = setup.card_list
    return files


def saved_editables(saved: Path) -> dict[str, str]:
    """Return the game's numbers and cards in words, as a saved batch recorded them.

    `saved` is the batch's folder, or a file in it. The result is empty if setup.json can't be read.
    """
    try:
        data = read_json(folder_of(saved) / SETUP, "batch setup", SEATINGS_FORMAT)
        return validate(BatchSection, data.get("batch"), "").editables
    except InputError:
        return {}


def _upgrade_format_1(data: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Convert the data of a format 1 setup.json, which lies in `folder`, to a `RunRecord`'s.

    In format 1, paths are absolute, and the settings hold the deal.
    """
    settings = dict(data["settings"]) if isinstance(data.get("settings"), dict) else {}
    arguments = {key: data.get(key) for key in ("game", "players")}
    arguments |= {"path": data.get("ladder"), "boards": [settings.get("board")]}
    for key in ("games", "seed", "opening plies"):
        arguments[key.replace(" ", "_")] = settings.get(key)
    record = {"code": settings.pop(_CODE_SETTING, None), "arguments": arguments}
    batch = {key: data.get(key) for key in ("tables", "names", "cards")} | {"settings": settings}
    return record | {"working_folder": relative_path(".", folder), "batch": batch}


def restore_setup(saved: Path) -> Setup:
    """Return the setup of the batch whose folder is `saved`, or holds the file `saved`.

    Raise `InputError` if the game or a player has changed, so that its games would now differ.
    """
    # Read the record.
    folder = saved.parent if saved.is_file() else saved
    if not (path := folder / SETUP).is_file():
        raise InputError(f"{saved}: has no {SETUP}: give the --out folder of a `simulate` run")
    data = read_json(path, "batch setup", SEATINGS_FORMAT)
    if data["format"] == 1:
        data = _upgrade_format_1(data, folder)
    record = validate_stored(RunRecord, data, path, "batch setup", "run `simulate` again")
    batch, names = record.batch, record.arguments.get("players")
    if not batch or not names or not 0 < len(batch.names) == len(batch.tables):
        raise InputError(f"{path}: is not a batch setup, or is damaged; run `simulate` again")

    # Find who sat where.
    cards = batch.cards and (folder / Path(batch.cards).name).absolute()
    # A network that was stale in the batch is stale again. Any later change is reported below.
    load = partial(record.ladder, folder, cards=cards, allow_stale=True)
    is_duel = record.format < SEATINGS_FORMAT
    seating = DUEL if is_duel else load(players=[], replace=None).games[-1].seating
    if seating.seats != len(batch.tables):
        raise _changed_error(folder, ["the number of seats has changed"])
    seats = list(zip(_by_seat(names, seating), batch.tables, strict=True))

    # Tables are copied into the record. Any other player has to be loaded through the ladder.
    to_load = [*dict.fromkeys(name for name, table in seats if table is None)]
    ladder = load(players=to_load, **({} if to_load else {"replace": None}))
    players = tuple(
        ladder.entrants[to_load.index(name)].player
        if table is None
        else described_table(table, str(path))
        for name, table in seats
    )
    setup = Setup(ladder.games[-1], batch.names, players, ladder.deal)
    if setup.game.seating != seating:
        raise _changed_error(folder, ["the game is no longer a duel"])

    # Check that nothing which decides the games has changed.
    recorded = batch.settings | {_CODE_SETTING: record.code}
    current = setup.settings() | {_CODE_SETTING: setup.game.source_digest}
    if changes := differences(recorded, current):
        raise _changed_error(folder, changes)
    record.check_behaviour(setup.game, folder)
    return setup


def _changed_error(folder: Path, changes: Sequence[str]) -> InputError:
    """Return the refusal to replay the batch in `folder`, given a clause for each change since."""
    return InputError(
        f"{folder}: its games can't be played again, because {'; '.join(changes)}. "
        "Restore that, or run `simulate` again"
    )


def game_moves(setup: Setup, number: int) -> list[int]:
    """Play game `number` of the batch, and return its moves."""
    game, deal = setup.game, setup.deal
    seeds, start = deal.seeds_and_start(game.board, number)
    with agents_of(setup.players, game) as agents:
        _, moves = play_game(game, agents, seeds, deal.opening_plies, None, deal.move_cap, start)
    return moves
