"""The reopening of a saved tournament, to replay any of its games or to draw its report again.

A matchup is two players on one board. With two sides, `first` has the first and `second` the other.
Otherwise `first` takes each *place* in turn, and `second` fills the other seats. A gauntlet is a
tournament in which one newcomer plays each of the others.
"""

import logging
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...agents.core import Player, agents_of
from ...agents.tables import described_table
from ...envs.core import CHANCE, Game, InputError, Seating, prefix_errors, unknown
from ...envs.io import Output, damaged_error, find_run, folder_of, lined_json, write_redrawn
from ...envs.registry import BUILT_IN, make_game
from ..ladders import RUN_FILE, RunRecord, find_anchor, load_run
from ..play import Deal, play_game, still_fits, transcript
from ..presentation.seats import company_words, find_seat
from ..verdicts import RESULTS, Results, Verdict, judge, load_gauntlet, load_results
from .cell_games import has_network
from .outputs import drawn_files
from .terminal import tournament_text
from .verdict_file import verdict_data


def load_matchup(
    path: Path, board: str | None, first: str | None, second: str | None
) -> tuple[Results, Game, tuple[str, str], Deal]:
    """Load the results at `path`, and return what is needed to replay one matchup of them.

    That is the results, the game on `board`, the two players' names, and the `Deal`, which holds
    the games' count, seed and random opening. What is None defaults to the last board and the top
    two players, or in a gauntlet to the newcomer and the top other player. A player with no rival
    defaults to itself where it has met nobody else. Raise `InputError` if the saved games no longer
    fit the rules.
    """
    folder = folder_of(path)
    match find_run(path):
        case ("gauntlet", file):
            results = load_gauntlet(file)
        case ("tournament", file):
            results = load_results(file)
        case _:
            results = load_results(path)  # It says what is missing.
    game = game_of(results, load_run(folder), folder)
    game = game.on(results.boards[-1] if board is None else game.find_board(board))
    names = first or results.players[-1], second or results.players[-2:][0]
    if newcomer := results.data.get("newcomer"):
        other = [name for name in results.players if name != newcomer][-1]
        player = first or (other if second == newcomer else newcomer)
        names = player, second or (other if player == newcomer else newcomer)
    if game.seats == 1 or (newcomer and game.seating.side_count == 1):
        name = first or second or names[0]
        names = name, second or name
    if game.board not in results.boards:
        raise InputError(f"{path}: {unknown('board', board, results.boards)}")
    with prefix_errors(str(path)):
        if newcomer and game.seating.side_count != 2:
            _require_gauntlet_cell(game.seating, newcomer, names)
        cell = results.cell(game.board, *names)
    deal = replace(results.deal, games=results.games(game.board, names))
    if not all(still_fits(game, deal, example) for example in cell["examples"].values()):
        raise InputError(
            f"{path}: its games no longer fit {game.name}: the rules or a file that they read have "
            "changed, or the results are damaged; run the tournament again"
        )
    return results, game, names, deal


def _require_gauntlet_cell(seating: Seating, newcomer: str, names: tuple[str, str]) -> None:
    """Raise `InputError` for a matchup that no gauntlet plays, unless it is between two sides."""
    if seating.side_count == 1 and names[0] != names[1]:
        raise InputError("in this gauntlet each player played by itself: leave out --second")
    if seating.side_count > 2 and (names[0] != newcomer or names[1] == newcomer):
        raise InputError(
            f"in this gauntlet {newcomer} sat at each other player's table: name that player with "
            "--second, and leave out --first"
        )


def find_place(seating: Seating, seat: str | None) -> int:
    """Return the index of the place that holds the `seat` that a user named, or else the first.

    Raise `InputError` if a matchup's first player never sits there.
    """
    number = 0 if seat is None else find_seat(seating, seat)
    for place, seats in enumerate(seating.places):
        if number in seats:
            return place
    raise InputError(
        f"--seat {seat}: with two sides, --second is who sits there: leave --seat out, and swap "
        "--first and --second"
    )


def _matchup_words(seating: Seating, names: tuple[str, str], place: int) -> str:
    """Return who sat where in one game, as in "hard (first) against easy"."""
    first, second = names
    if seating.seats == 1:
        return first
    if seating.is_duel:
        return f"{first} (first) against {second}"
    return (
        f"{first} in {seating.group_name(seating.places[place])}, {company_words(seating)} {second}"
    )


def replay_tournament(
    path: Path,
    board: str | None,
    first: str | None,
    second: str | None,
    which: str,
    full: bool = False,
    seat: str | None = None,
) -> str:
    """Return the transcript of one game of the tournament or gauntlet that is saved at `path`.

    `board`, `first` and `second` pick the matchup, as in `load_matchup`. `which` is the game's
    number from 0, or "typical", "best" or "worst" for `first`. Those three are stored, and any
    other game is played again. `full` shows the position after every move, even in a game that
    would show only a summary of what the move did. `seat` names where `first` sits in a numbered
    game.
    """
    (results, game, names, deal), folder = load_matchup(path, board, first, second), folder_of(path)
    cell = results.cell(game.board, *names)
    examples, games, seating = cell["examples"], deal.games, game.seating
    if which not in examples and not (which.isdecimal() and int(which) < games):
        raise InputError(f"--number {which}: give 0 to {games - 1}, or typical, best or worst")
    place = find_place(seating, seat)
    if which not in examples:
        number = int(which)
    elif seat is None or len(seating.places) == 1:
        number, place = examples[which]["number"], examples[which].get("place", 0)
    else:
        raise InputError(f"the {which} game has its own seat: give --seat a game's --number too")
    seeds, start = deal.seeds_and_start(game.board, number)
    saved = [
        example["moves"]
        for example in examples.values()
        # A player at a table of itself plays the same game in every place.
        if example["number"] == number
        and (example.get("place", 0) == place or names[0] == names[1])
    ]
    opening, cap = deal.opening_plies, deal.move_cap
    if saved:
        moves = list(map(int, saved[0].split()))
    else:
        players = [saved_player(results, name, game, folder) for name in names]
        with agents_of(players, game) as (player, others):
            agents = seating.line_up(player, others, place)
            _, moves = play_game(game, agents, seeds, opening, move_cap=cap, start=start)
    title = f"{game.board_name(game.board)}, game {number}: {_matchup_words(seating, names, place)}"
    by_seat = seating.line_up(*names, place)
    moves_text = transcript(game, seeds[CHANCE], moves, by_seat, opening, len(start.moves), full)
    return f"{title}\n\n{moves_text}"


def saved_player(results: Results, name: str, game: Game, folder: Path) -> Player:
    """Return the player `name` as it was in these results, which lie in `folder`.

    A weight table is rebuilt from the results, and any other player is loaded from the run's
    ladder. Raise `InputError` if the player has since changed or gone.
    """
    entry, run = results.roster[name], load_run(folder)
    if entry["player"]["kind"] == "table":
        player = described_table(entry["player"], name)
    else:
        # The game is as it was for these results, whichever game a network has learned.
        player = run.ladder(folder, game=game, allow_stale=True).players.get(name) if run else None
    fingerprint = entry["fingerprints"][results.boards.index(game.board)]
    if not player or player.fingerprint(game) != fingerprint:
        raise InputError(
            f"{name} has changed or gone since these games, so only the typical, best and worst "
            "of its games can be shown"
        )
    return player


def game_of(results: Results, run: RunRecord | None, folder: Path) -> Game:
    """Load the game that gave `results`. Raise `InputError` if it is gone or has changed.

    `run` is the record in the results' `folder`, which says where a user's own game is.
    """
    name = results.data["game"]
    # A record from version 0.1 has no reference, and its ladder file may be gone.
    is_built_in = name in BUILT_IN and not (run and (run.reference or run.code))
    if is_built_in and make_game(name).options() == results.data["game_options"]:
        game = make_game(name)
    elif run:
        game = run.game(folder)
    else:
        raise InputError(f"{folder}: has no {RUN_FILE} to say where the game {name!r} is")
    recorded = results.data["game_version"], results.data["game_options"], run.code if run else ""
    if game.name != name or (game.version, game.options(), game.source_digest) != recorded:
        raise InputError(f"{name}'s rules have changed since these games; run the tournament again")
    if run and run.behaviour:
        for board in results.boards:
            run.check_behaviour(game.on(board), folder)
    return game


def _game_and_networks(
    results: Results, run: RunRecord | None, folder: Path
) -> tuple[Game, dict[str, Player]]:
    """Return the game that gave `results`, as `game_of` does, and their networks by name.

    A network that has changed or gone is left out, with a warning.
    """
    game, networks = game_of(results, run, folder), {}
    names = [name for name, row in results.roster.items() if has_network(row["player"])]
    if names and run:
        with suppress(InputError):
            players = run.ladder(folder, game=game, allow_stale=True).players
            boards = [game.on(board) for board in results.boards]
            for name in filter(players.__contains__, names):
                fingerprints = [players[name].fingerprint(each) for each in boards]
                if fingerprints == results.roster[name]["fingerprints"]:
                    networks[name] = players[name]
    for name in names:
        if name not in networks:
            logging.getLogger(__name__).warning(
                f"The report gives no reasons for the moves of {name}, which has changed or gone."
            )
    return game, networks


def reanchored(
    run: RunRecord | None, results: Results, anchor: str | None, folder: Path, out: Path | None
) -> tuple[RunRecord, dict[str, Output]]:
    """Return the run's record with a new anchor for its Elo ratings, and the files to rewrite.

    The anchor is the player whose rating is fixed, given as NAME or NAME=RATING. None keeps the
    recorded one. The files hold `run.json` if an anchor is given and the report's folder, `out`, is
    None or the run's own `folder`. Otherwise there are none. Nothing is written here.
    """
    shown = run or RunRecord(working_folder=".", arguments={})
    if anchor is None:
        if shown.anchor and shown.anchor.player not in results.players:
            reason = "its anchor is none of the players"
            raise damaged_error(folder / RUN_FILE, "run record", reason, "give another --anchor")
        return shown, {}
    with prefix_errors("--anchor"):
        shown = shown.model_copy(update={"anchor": find_anchor(anchor, results.players)})
    is_in_place = run and (out or folder).resolve() == folder.resolve()
    return shown, {RUN_FILE: lined_json(shown.data())} if is_in_place else {}


def redraw_tournament(
    saved: Path, out: Path | None, colour_blind: bool, anchor: str | None = None
) -> tuple[Verdict, str]:
    """Write the pictures and the page of the tournament at `saved` again, into `out` or in place.

    `anchor`, as NAME or NAME=RATING, fixes one player's Elo rating, and has `verdict.json`
    rewritten too, and `run.json` if in place. Return the verdict and the text for the terminal.
    """
    results, folder = load_results(saved), folder_of(saved)
    verdict, run = judge(results), load_run(folder)
    shown, files = reanchored(run, results, anchor, folder, out)
    if anchor is not None:
        files["verdict.json"] = lined_json(verdict_data(verdict, shown))
    files |= drawn_files(
        verdict, lambda: _game_and_networks(results, run, folder), shown, folder, colour_blind
    )
    return verdict, tournament_text(verdict, shown, write_redrawn(folder, RESULTS, out, files))
