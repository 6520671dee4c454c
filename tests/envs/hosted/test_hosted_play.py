"""A hosted game is a game like any other, and gives what its Python twin gives."""

import copy
import json
import pickle
import threading
from pathlib import Path

import hosted_games as hosted
import pytest
import small_games
from clients import CLIENTS
from hosted_games import hosts_left
from ladders import write_ladder
from networks import random_dense
from own_projects import ROOT, copy_example, need_node
from small_games import TIERS, edit

from ladderproof.agents import load_table
from ladderproof.agents.networks.network_file import dense_bytes
from ladderproof.envs import make_game
from ladderproof.envs.core.experiments import state_summary
from ladderproof.envs.hosted.host import host_of, stop_hosts
from ladderproof.envs.programs import pipes, process
from ladderproof.evaluation import load_results

QUICK = "--no-plots --workers 1"
SEARCH = {"name": "search", "mcts": 6}


def cells(folder):
    return json.loads(Path(folder, "results.json").read_bytes())["cells"]


@pytest.mark.parametrize("host", [hosted.javascript, hosted.csharp, hosted.plain_host])
def test_tables_search_and_ppo_give_what_they_give_in_python(ladderproof, host):
    players = *TIERS, SEARCH
    small_games.project(players=players, folder="python", games=12)
    host(players=players, games=12)
    for folder in (".", "python"):
        ladder = f"{folder}/ladder.toml"
        ladderproof.output(f"tournament {ladder} {QUICK} --out {folder}/run")
        train = f"train hard --ladder {ladder} --steps 3000 --envs 8 --no-tournament {QUICK}"
        ladderproof.output(train, "--out", f"{folder}/hard")
    assert cells("run") == cells("python/run")
    assert load_table("hard/hard.toml") == load_table("python/hard/hard.toml")
    assert not hosts_left()


@pytest.mark.parametrize("board", ["places", "words"])
def test_luck_secrets_and_text_moves_play_as_in_python_in_workers_too(ladderproof, board):
    need_node()
    twins = [f"{CLIENTS}/hands.{ending}:Hands" for ending in ("py", "mjs")]
    Path("net.npz").write_bytes(dense_bytes(random_dense(make_game(twins[0], board))))
    Path("bot.py").write_text("def last(state, seed): return state.legal_actions()[-1]")
    players = [
        {"name": "table", "weights": {"points": 1, "half": 9e4}, "temperature": 0.2},
        {"name": "bot", "python": "bot.py:last"},
        {"name": "net", "network": "net.npz", "simulations": 5},
        SEARCH,
    ]
    for number, game in enumerate(twins):
        write_ladder("l.toml", *players, game=game, boards=[board], games=6, opening_plies=1)
        workers = 1 + number * (board == "words")
        ladderproof.output(f"tournament l.toml --no-plots --workers {workers} --out {number}")
    assert cells("0") == cells("1")


def test_whole_games_in_the_host_stop_at_the_cap_and_give_way_to_huge_sums(ladderproof):
    huge = {"name": "huge", "weights": {"gain": 99_999.3}, "temperature": 70_000}
    hosted.javascript(players=[*TIERS, huge])
    small_games.project(players=[*TIERS, huge], folder="python")
    for cap in (7, 10):
        for folder in (".", "python"):
            ladderproof.output(
                f"tournament {folder}/ladder.toml {QUICK} --move-cap {cap} --out {folder}/run"
            )
        assert cells("run") == cells("python/run")


def test_cell_division_in_typescript_gives_the_built_in_cells_and_trains_on_9x9(ladderproof):
    copy_example("cell_division")
    need_node(".")
    line = f"tournament ladder.toml --boards 4:8 --games 10 {QUICK} --out"
    ladderproof.output(line, "theirs")
    ladderproof.output(line, "ours", "--game", "cell-division")
    assert cells("theirs") == cells("ours")
    ladderproof.output(
        f"train hard --ladder ladder.toml --steps 30000 --games 20 {QUICK} --out hard"
    )
    weights = load_table("hard/hard.toml").weights
    assert len(weights) == 15 and weights["best_reply"]
    assert load_results("hard").share(9, "hard", "medium").low > 0.5


def test_the_other_commands_take_a_hosted_game(ladderproof):
    game = hosted.javascript(
        {"  scores() {": "  metrics() { return { first: this.points[0] }; }\n  scores() {"}
    )
    assert "No mistakes" in ladderproof.output("check-game", game, "--games", 2)
    assert "first" in ladderproof.output(
        f"simulate --ladder ladder.toml --players easy,hard --games 9 {QUICK}"
    )
    ladderproof.output(f"tournament ladder.toml {QUICK} --out run")
    assert "hard" in ladderproof.output("replay run --first easy --second hard --number 3")
    assert "gain" in ladderproof.output("explain --ladder ladder.toml --players hard,hard --ply 3")
    ladderproof.output("gate ladder.toml --init --baseline base.json --workers 1")
    assert "passed" in ladderproof.output("gate ladder.toml --baseline base.json --workers 1")
    ladderproof.output(
        f"calibrate --ladder ladder.toml --tiers 3 --games 60 --tolerance 20 {QUICK} --out sub/c"
    )
    ladderproof.output(f"tournament sub/c/ladder.toml --games 4 --no-until-decided {QUICK}")
    assert "0" in ladderproof.output("solve --game", game, "--moves", "1,1,1,1,1,1,1,1")
    assert "Wrote" in ladderproof.output("init", game, "--out", "sub/l.toml")
    edit("parts/length.js", "10", "12")
    assert ladderproof("gate ladder.toml --baseline base.json --workers 1").status == 1


@pytest.mark.parametrize("name", ["picks.mjs", "picks.ts"])
def test_an_edit_to_an_imported_file_is_a_change_of_rules(ladderproof, name):
    hosted.javascript(name=name)
    need_node(".")
    ladderproof.output(line := f"tournament ladder.toml {QUICK} --out run")
    replay = "replay run --first easy --second hard --number 3"
    Path("parts/length.js").write_bytes(b"export const PLIES = 10;\r\n")
    Path("unused.js").write_text("")
    assert "resumed 160 games" in (ran := ladderproof(line, "--resume")).out + ran.err
    ladderproof.output(replay)
    edit("parts/length.js", ";", "; // a comment")
    assert "source" in ladderproof.refusal(line, "--resume")
    assert "rules have changed" in ladderproof.refusal(replay)


def test_a_compiled_game_and_its_listed_files_count_as_its_rules(ladderproof):
    hosted.csharp()
    Path("cards.txt").write_text("one")
    keys = {"command": ["mono", "bin/Rules.exe"], "files": ["*.txt"]}
    hosted.ladder(keys, games=2)
    ladderproof.output(line := f"tournament ladder.toml {QUICK} --out run")
    edit("cards.txt", "one", "two")
    assert "source" in ladderproof.refusal(line, "--resume")
    edit("cards.txt", "two", "one")
    ladderproof.output(line, "--resume")
    hosted.csharp({"ply < 10": "ply < 12"})
    hosted.ladder(keys, games=2)
    assert "source" in ladderproof.refusal(line, "--resume")


def test_states_outlive_their_host_and_cross_threads_and_pickles():
    need_node()
    game, twin = (make_game(f"{CLIENTS}/hands.{e}:Hands", "words") for e in ("mjs", "py"))
    states = [each.new_state(5).search_copy(9) for each in (game, twin)]
    for state in states:
        state.play(state.legal_actions()[2])
    wanted = state_summary(states[1]), states[1].observation(0), states[1].observation(1)

    def look(state):
        seen.append((state_summary(state), state.observation(0), state.observation(1)))

    seen = []
    stop_hosts()
    for state in (states[0], copy.deepcopy(states[0]), pickle.loads(pickle.dumps(states[0]))):
        look(state)
    (thread := threading.Thread(target=look, args=states[:1])).start()
    thread.join()
    assert seen == [wanted] * 4
    with pytest.raises(ValueError, match="not legal"):
        states[0].play(3)


def test_a_host_holds_no_more_states_than_are_in_use():
    need_node()
    game = make_game(f"{CLIENTS}/kalah.mjs:Kalah")
    batch = game.batch()
    for _ in range(30):
        batch.movers(batch.copy(batch.start(range(50)), range(50)))
    with host_of(game.rules) as host:
        assert 100 <= host.slots.used <= 110


def test_the_pipes_that_windows_uses_work_too(ladderproof, monkeypatch):
    monkeypatch.setattr(process, "Pipes", pipes.ThreadedPipes)
    hosted.plain_host(games=4)
    ladderproof.output(f"tournament ladder.toml {QUICK}")
    hosted.plain_host({"reply = step(request)": "sys.exit(3)"})
    assert "exited with status 3" in ladderproof.refusal(f"tournament ladder.toml {QUICK}")


def test_a_csharp_state_may_use_enums_and_objects(ladderproof):
    seen = """new { ply, grid = new int[,] { { 1, 2 } }, names = new System.Collections.Hashtable
        { { 7, Pick.Two }, { "\\"é", 'c' } }, half = 0.5f, none = (string)null, on = true };"""
    changes = {
        "int[] LegalActions() => new[] { 0, 1, 2, 3, 4, 5 }": "Pick[] LegalActions() => "
        "(Pick[])Enum.GetValues(typeof(Pick))",
        "Play(int action)": "Play(Pick action)",
        "new { ply, points };": seen,
    }
    state = make_game(hosted.csharp(changes)).new_state(0)
    assert [*map(state.action_name, state.legal_actions())][:2] == ["None", "One"]
    state.play(state.legal_actions()[4])
    assert state.scores() == (4, 0)
    assert state.observation(0) == {
        "ply": 1,
        "grid": [[1, 2]],
        "names": {"7": "Two", '"é': "c"},
        "half": 0.5,
        "none": None,
        "on": True,
    }


def test_typescript_is_read_as_a_bundler_would(ladderproof):
    need_node(".")
    files = {
        "tsconfig.json": '{"compilerOptions": {"paths": {"@parts/*": ["./parts/*"]}}}',
        "parts/index.ts": 'export { Seat, Size } from "./kinds.js";',
        "parts/kinds.ts": "export enum Size { Long = 12 }\nexport type Seat = 0 | 1;",
        "plies.json": '{"fewer": 4}',
        "plies.txt": "2",
    }
    head = """import { Size, Seat } from "@parts/index";
import { fewer } from "./plies.json";
import { Chess } from "chess.js";
import { readFileSync } from "node:fs";
const data: number = +readFileSync(new URL("plies.txt", import.meta.url));
const PLIES = Size.Long - fewer - data + new Chess().moves().length;"""
    game = hosted.javascript({'import { PLIES } from "./parts/length";': head}, "picks.ts")
    for name, text in files.items():
        Path(name).write_text(text)
    assert " 26.0 " in ladderproof.output("check-game", game, "--games", 1)


def test_commonjs_and_actions_that_are_objects(ladderproof):
    changes = {
        'import { PLIES } from "./parts/length";': "const PLIES = 4;",
        "export class Picks": "exports.Picks = class",
        "[0, 1, 2, 3, 4, 5]": "new Set([1, 2].map((gain) => ({ gain })))",
        "this.legalActions().map((action) => [action / 5])": "[[0.5], [1]]",
        "+= action": "+= action.gain",
    }
    hosted.javascript(changes, "picks.cjs")
    ladderproof.output(f"tournament ladder.toml {QUICK} --out run")
    assert '{"gain":2}' in ladderproof.output("replay run --first hard --second hard --number 1")


def test_chess_js_plays_a_tournament_through_a_short_adapter(ladderproof):
    copy_example("chess")
    need_node(".")
    assert len((ROOT / "examples/chess/chess.mjs").read_text().splitlines()) < 40
    ladderproof.output(
        f"tournament ladder.toml --players easy,hard --games 2 --move-cap 12 {QUICK} --out run"
    )
    assert load_results("run").data["game"] == "chess"
    state = make_game("chess.mjs:ChessGame").new_state(0)
    for move in ("f3", "e5", "g4", "Qh4#"):
        state.play(state.action_number(move))
    assert (state.to_move(), state.winner()) == (None, 1)


def test_a_host_names_any_few_of_the_legal_moves(ladderproof):
    copy_example("chess")
    need_node(".")
    batch = make_game("chess.mjs:ChessGame").batch()
    positions = batch.start([0])
    (legal,) = batch.legal(positions)
    names = batch.names(positions, [legal])
    assert batch.names(positions, [[legal[7], legal[2]]]) == [names[7], names[2]]
