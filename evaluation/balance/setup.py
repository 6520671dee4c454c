"""What a batch plays: the game, the two seats and the deal. Kept in its folder for replays."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...agents.core.player import Player
from ...agents.shipped import everyday_player, load_player
from ...agents.tables.table import Table
from ...agents.tables.table_file import table_from_data
from ...envs.core.errors import InputError
from ...envs.core.game import Game
from ...envs.core.limits import MAX_GAMES, MAX_PLIES
from ...envs.core.seeding import MAX_SEED, game_seeds
from ...envs.io.documents import read_json, read_toml
from ...envs.io.text import read_bytes
from ...envs.io.validation import Strict, validate
from ...envs.registry import make_game
from ..ladders.ladder_file import DEFAULT_GAME, load_ladder
from ..play.match_job import Deal
from ..running.progress import differences

FORMAT = 1
SETUP = "setup.json"


@dataclass(frozen=True)
class Setup:
    game: Game
    names: tuple[str, str]
    players: tuple[Player, Player]
    deal: Deal
    source: dict[str, Any] = field(default_factory=dict)
    """The arguments of `load_setup` that find the game and the players again."""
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
            **{seat: player.fingerprint(self.game) for seat, player in seats},
        }

    def seeds(self, number: int) -> list[int]:
        return game_seeds(self.deal.seed, self.game.board, number, 1)[0].tolist()


def load_setup(
    game: str | None = None,
    board: str | None = None,
    players: Sequence[str | Player] | None = None,
    *,
    cards: Path | None = None,
    ladder: Path | None = None,
    games: int = 100,
    seed: int = 42,
    opening_plies: int | None = None,
) -> Setup:
    """One player takes both seats. By default it is the game's medium, or else random."""
    _check_range("--games", games, 1, MAX_GAMES)
    _check_range("--seed", seed, 0, MAX_SEED)
    _check_range("--opening-plies", opening_plies or 0, 0, MAX_PLIES)
    if players is not None and len(players) not in (1, 2):
        raise InputError("--players takes one player for both seats, or two: first,second")
    if ladder and cards:
        raise InputError('with --ladder, name the card list in the ladder file: cards = "..."')
    known: dict[str, Player] = {}
    if ladder:
        # Only those who play are loaded: a ladder may list a tier that is still to be trained.
        players = players or [_usual_player(ladder)]
        named = [each for each in players if isinstance(each, str)]
        loaded = load_ladder(ladder, game=game, players=list(dict.fromkeys(named)) or ["random"])
        rules, known = (
            loaded.games[-1],
            dict(zip(dict.fromkeys(named), loaded.players.values(), strict=False)),
        )
    else:
        rules = _game_with(game or DEFAULT_GAME, cards)
    rules = rules if board is None else rules.on(rules.find_board(board))
    wanted = ([*(players or [everyday_player(rules)])] * 2)[:2]
    seated = [
        (known.get(each) or load_player(each, rules)) if isinstance(each, str) else each
        for each in wanted
    ]
    names = [each if isinstance(each, str) else "table" for each in wanted]
    if opening_plies is None:
        # Hidden cards are dealt anew each game, so these games need no help to differ.
        opening_plies = 0 if rules.hidden_information else 2
    source = {
        "game": game and _anchored(game),
        "ladder": ladder and str(ladder.absolute()),
        "cards": cards and f"setup-cards{cards.suffix.lower()}",
        "players": [*map(_anchored, names)],
    }
    first, second = (Path(name).stem if Path(name).is_file() else name for name in names)
    return Setup(
        rules,
        (first, second),
        (seated[0], seated[1]),
        Deal(games, seed, opening_plies),
        source,
        cards and read_bytes(cards),
    )


def _usual_player(ladder: Path) -> str:
    """Its medium, or else its strongest."""
    sections = read_toml(ladder).get("player")
    listed = sections if isinstance(sections, list) else []
    names = [str(each.get("name")).strip() for each in listed if isinstance(each, dict)]
    return "medium" if "medium" in names or not names else names[-1]


def _check_range(flag: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise InputError(f"{flag} must be from {least} to {most:,}, not {value}")


def _game_with(name: str, cards: Path | None) -> Game:
    options: dict[str, Any] = {"cards": cards} if cards else {}
    try:
        return make_game(name, folder=Path(), **options)
    except TypeError as error:
        if "'cards'" not in str(error):
            raise
        raise InputError(
            f"--cards: {name} takes no card list; name a card game with --game"
        ) from None


def _anchored(name: str) -> str:
    """A name in which any file can be found from another working folder."""
    parts = name.split(":")
    return ":".join(
        str(Path(part).absolute()) if Path(part).suffix and Path(part).is_file() else part
        for part in (parts if len(parts[0]) > 1 else [name])
    )


def _exact_settings(setup: Setup) -> dict[str, Any]:
    return setup.settings() | {"the game's code": setup.game.source_digest}


def setup_files(setup: Setup) -> dict[str, str | bytes]:
    """Tables and cards are copied, so a replay still works after they have been edited."""
    tables = [player.as_data() if isinstance(player, Table) else None for player in setup.players]
    data = {"format": FORMAT, **setup.source, "names": setup.names, "tables": tables}
    files: dict[str, str | bytes] = {
        SETUP: json.dumps(data | {"settings": _exact_settings(setup)}, indent=1) + "\n"
    }
    if setup.card_list:
        files[setup.source["cards"]] = setup.card_list
    return files


class _File(Strict):
    format: int
    game: str | None
    ladder: Path | None
    cards: str | None
    players: tuple[str, str]
    names: tuple[str, str]
    tables: tuple[dict[str, Any] | None, dict[str, Any] | None]
    settings: dict[str, Any]


class _Deal(Strict):
    games: int
    seed: int
    opening_plies: int


def restore_setup(folder: Path) -> Setup:
    """The setup of the batch in `folder`, or an error if it would now play other games."""
    path = (folder.parent if folder.is_file() else folder) / SETUP
    if not path.is_file():
        raise InputError(f"{folder}: has no {SETUP}: give the --out folder of a `simulate` run")
    file = validate(_File, read_json(path, "batch setup", FORMAT), path)
    given = {key: file.settings.get(key.replace("_", " ")) for key in _Deal.model_fields}
    deal = validate(_Deal, given, path)
    players = [
        name if table is None else table_from_data(table, str(path))
        for name, table in zip(file.players, file.tables, strict=True)
    ]
    setup = load_setup(
        file.game,
        str(file.settings.get("board")),
        players,
        cards=path.with_name(Path(file.cards).name) if file.cards else None,
        ladder=file.ladder,
        **deal.model_dump(),
    )
    if changes := differences(file.settings, json.loads(json.dumps(_exact_settings(setup)))):
        raise InputError(
            f"{path.parent}: its games can't be played again, because {'; '.join(changes)}. "
            "Restore that, or run `simulate` again"
        )
    return Setup(setup.game, file.names, setup.players, setup.deal)
