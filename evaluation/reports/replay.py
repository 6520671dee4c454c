"""A finished tournament again: any of its games, or its pictures and report."""

from collections.abc import Callable
from pathlib import Path

from ...agents.core import Player, agents_of
from ...agents.tables import table_from_data
from ...envs.core import CHANCE, Game, InputError, game_seeds, unknown
from ...envs.io import folder_of, write_files
from ...envs.registry import BUILT_IN, make_game
from ..ladders import RUN_FILE, RunRecord, load_run
from ..play import play_game, transcript
from ..running import held_folder
from ..verdicts import Results, Verdict, judge, load_results
from .outputs import drawn_files
from .terminal import tournament_text


def replay_tournament(
    path: Path, board: str | None, first: str | None, second: str | None, which: str
) -> str:
    """`which` is a game's number, or typical, best or worst. By default the top two players."""
    results, folder = load_results(path), folder_of(path)
    game = game_of(results, load_run(folder), folder)
    game = game.on(results.boards[-1] if board is None else game.find_board(board))
    names = [first or results.players[-1], second or results.players[-2:][0]]
    if game.board not in results.boards:
        raise InputError(f"{path}: {unknown('board', board, results.boards)}")
    for name in names:
        if name not in results.players:
            raise InputError(f"{path}: {unknown('player', name, results.players)}")
    examples, games = results.cell(game.board, *names)["examples"], results.data["games"]
    if which not in examples and not (which.isdecimal() and int(which) < games):
        raise InputError(f"--number {which}: give 0 to {games - 1}, or typical, best or worst")
    number = examples[which]["number"] if which in examples else int(which)
    seeds = game_seeds(results.data["seed"], game.board, number, 1)[0].tolist()
    saved = [example["moves"] for example in examples.values() if example["number"] == number]
    opening = results.data["opening_plies"]
    if saved:
        moves = list(map(int, saved[0].split()))
    else:
        with agents_of([_player(results, name, game, folder) for name in names], game) as agents:
            _, moves = play_game(game, agents, seeds, opening)
    title = f"{game.board_name(game.board)}, game {number}: {names[0]} (first) against {names[1]}"
    return f"{title}\n\n{transcript(game, seeds[CHANCE], moves, names, opening)}"


def _player(results: Results, name: str, game: Game, folder: Path) -> Player:
    """A table is whole in the results. Any other player must still be as it was."""
    entry, run = results.roster[name], load_run(folder)
    data = dict(entry["player"])
    if data.pop("kind") == "table":
        return table_from_data(data, name)
    player = run.ladder(folder).player(name) if run else None
    if (
        not player
        or player.fingerprint(game) != entry["fingerprints"][results.boards.index(game.board)]
    ):
        raise InputError(
            f"{name} has changed or gone since these games, so only the typical, best and worst "
            "of its games can be shown"
        )
    return player


def game_of(results: Results, run: RunRecord | None, folder: Path) -> Game:
    """The game that gave `results`, or InputError if it is gone or has changed."""
    name = results.data["game"]
    if name in BUILT_IN and make_game(name).options() == results.data["game_options"]:
        game = make_game(name)
    elif run:
        game = run.game(folder)
    else:
        raise InputError(f"{folder}: has no {RUN_FILE} to say where the game {name!r} is")
    then = results.data["game_version"], results.data["game_options"], run.code if run else ""
    if (game.version, game.options(), game.source_digest) != then:
        raise InputError(f"{name}'s rules have changed since these games; run the tournament again")
    return game


def redraw(
    saved: Path, out: Path | None, colour_blind: bool, say: Callable[[str], None]
) -> tuple[Verdict, str]:
    """The pictures and the report, from saved results and with no game played."""
    results, folder = load_results(saved), folder_of(saved)
    verdict, run, out = judge(results), load_run(folder), out or folder
    with held_folder(out):
        try:
            files = drawn_files(verdict, game_of(results, run, folder), run, colour_blind)
        except InputError as error:
            say(f"The report will have no games to step through: {error}")
            files = drawn_files(verdict, None, run, colour_blind)
        write_files({out / name: content for name, content in files.items()})
    return verdict, tournament_text(verdict, None, out)
