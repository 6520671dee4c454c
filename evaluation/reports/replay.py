"""Any game of a finished tournament, played again."""

from pathlib import Path

from ...agents.core.player import Player
from ...agents.tables.table_file import table_from_data
from ...envs.core.errors import InputError, unknown
from ...envs.core.game import Game
from ...envs.core.seeding import CHANCE, game_seeds
from ..ladders.run_record import ladder_from_record, load_run
from ..play.playing import play_game
from ..play.transcript import transcript
from ..verdicts.results import Results, is_simulation, load_results
from .outputs import game_of


def replay(path: Path, board: str | None, first: str | None, second: str | None, which: str) -> str:
    """`which` is a game's number, or typical, best or worst. By default the top two players."""
    if is_simulation(path):
        from ..balance.batch_replay import replay_batch

        if not which.isdecimal():
            raise InputError("--number: give the number of one of the batch's games, from 0")
        return replay_batch(path, int(which))
    results, folder = load_results(path), path if path.is_dir() else path.parent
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
        agents = [_player(results, name, game, folder).agent(game) for name in names]
        try:
            _, moves = play_game(game, agents, seeds, opening)
        finally:
            for agent in agents:
                agent.close()
    title = f"{game.board_name(game.board)}, game {number}: {names[0]} (first) against {names[1]}"
    return f"{title}\n\n{transcript(game, seeds[CHANCE], moves, names, opening)}"


def _player(results: Results, name: str, game: Game, folder: Path) -> Player:
    """A table is whole in the results. Any other player must still be as it was."""
    entry, run = results.roster[name], load_run(folder)
    data = dict(entry["player"])
    if data.pop("kind") == "table":
        return table_from_data(data, name)
    player = ladder_from_record(run, folder).player(name) if run else None
    if (
        not player
        or player.fingerprint(game) != entry["fingerprints"][results.boards.index(game.board)]
    ):
        raise InputError(
            f"{name} has changed or gone since these games, so only the typical, best and worst "
            "of its games can be shown"
        )
    return player
