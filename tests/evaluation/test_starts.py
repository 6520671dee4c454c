"""A file of start positions: how it is read, and that every path and command honours it."""

import json
import re
from pathlib import Path

import hosted_games
import pytest
from ladders import write_ladder
from small_games import LUCK, PLAIN, project

from ladderproof.agents import load_player
from ladderproof.envs import InputError, make_game
from ladderproof.envs.core.batch import Batch
from ladderproof.envs.core.seeding import game_seeds
from ladderproof.evaluation import load_ladder, load_results, run_tournament
from ladderproof.evaluation.play.deal import Start
from ladderproof.evaluation.play.playing import play_game, play_games

QUICK = "--no-plots --workers 1"
NAMED = """
class Table(Scored):
    def action_name(self, action):
        return {}[action]
"""


def read(text, *arguments, **settings):
    Path("starts.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    starts = load_ladder(*arguments, starts="starts.txt", **settings).judging_deal.starts
    return {board: [list(start.moves) for start in own] for board, own in starts.items()}


def logged(folder="runs/tournament"):
    return [json.loads(line) for line in Path(folder, "games.jsonl").read_text().splitlines()]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "b1 a2 c3",
        "1 4 10",
        "B1,A2;10,,",
        "[1, 4, 10]",
        '"b1"\t"a2"\t"c3"',
        "1. b1 a2 2.c3  # the usual",
        "# a book\r\n\r\n,,\r\nboard 4: b1\xa0a2 c3\r\nboard 5: e5",
        "Board 5:\ne5\nboard 4x4:\nb1 a2 c3",
        "b1 a2 c3".encode("utf-16"),
        "b1 a2 c3".encode("utf-8-sig"),
    ],
)
def test_a_line_is_read_as_people_type_it(text):
    assert read(text, boards=[4], players=["easy"]) == {4: [[1, 4, 10]]}


def test_names_may_hold_spaces_commas_and_hashes():
    project(PLAIN + NAMED.format(["take 1", "take 1 twice", "x(0,1)", "Qh7#", "seed 3", "pass"]))
    text = "take 1 twice take 1, X(0, 1) Qh7# seed 3, twice # a remark"
    assert read(text, "ladder.toml") == {"default": [[1, 0, 2, 3, 4, 1]]}
    with pytest.raises(InputError, match="could be take 1 or take 1 twice"):
        read("take", "ladder.toml")


def test_a_number_is_never_taken_for_another_moves_name():
    project(PLAIN + NAMED.format(list("123456")))
    assert read("1 6", "ladder.toml") == {"default": [[0, 5]]}
    with pytest.raises(InputError, match=r"move 1 \(0\) is not legal"):
        read("0", "ladder.toml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# one\na1\n\nb2 b2", r"line 4, on 3×3: move 2 \(b2\) is not legal"),
        ("d4", r"(?s)line 1, on 3×3: move 1 \(d4\).*board 4:"),
        ("0 1 2 3 4 5 6 7 8", "line 1, on 3×3: the game is over"),
        ("0 1 2 3 4 5 6 7 8 9", "move 10 .* after the end"),
        ("My openings\na1", "(?s)line 1.*begin it with #"),
        ("board 4: a1", "no position for 3×3"),
        ("a1\nboard 44: a1", "line 2: board 44 is out of range"),
        ("seed x: a1", "line 1: the seed must be"),
        ("# nothing", "holds no positions"),
    ],
)
def test_a_bad_file_is_refused_before_any_play(ladderproof, text, message):
    Path("starts.txt").write_text(text)
    refusal = ladderproof.refusal("tournament --players easy --boards 3,4 --starts starts.txt")
    assert re.search(message, refusal) and not Path("runs").exists()


@pytest.mark.parametrize("opening", [0, 2])
@pytest.mark.parametrize("names", [("easy", "hard"), ("elite", "medium")])
def test_the_engine_and_plain_states_give_the_same_games(names, opening, monkeypatch):
    game, seeds = make_game("cell-division", 4), game_seeds(1, 4, 0, 8)
    agents = [load_player(name, game).agent(game) for name in names]
    starts = [Start((5,)), Start(), Start((0, 15, 6)), Start((9,))] * 2
    alone = [
        play_game(game, agents, row, opening, start=start)[1]
        for row, start in zip(seeds.tolist(), starts, strict=True)
    ]
    compiled = play_games(game, agents, seeds, opening, starts=starts)[0]
    monkeypatch.setattr(type(game), "batch", lambda self: Batch(self))
    stepped = play_games(game, agents, seeds, opening, starts=starts)[0]
    assert compiled.data() == stepped.data() and compiled.data()[-1] == alone
    assert [line[:3] for line in alone[2::4]] == [[0, 15, 6]] * 2


def test_a_hosted_game_gives_the_same_games_as_python():
    Path("starts.txt").write_text("0 1 2\n3\n")
    cells = []
    for write in (project, hosted_games.javascript):
        write(starts="starts.txt", games=6)
        cells.append(run_tournament("ladder.toml", workers=1).results.data["cells"])
    assert cells[0] == cells[1]
    assert re.match("0 1 2 |3 ", cells[1][0]["examples"]["best"]["moves"])


def test_games_take_the_positions_in_turn_and_replay_without_the_file(ladderproof):
    project(folder="mine", starts="starts.txt", games=7)
    Path("mine/starts.txt").write_text("0 0 0\n1\n2 2\n")
    ladderproof.output(f"tournament mine/ladder.toml {QUICK} --game-log --until-decided")
    for game in logged():
        line = [[0, 0, 0], [1], [2, 2]][game["number"] % 3]
        assert game["moves"][: len(line)] == line
    data = load_results("runs/tournament").data
    assert (data["format"], data["opening_plies"]) == (3, 0)
    Path("mine/starts.txt").unlink()
    wanted = {"number": 5, "first": "hard", "second": "easy"}.items()
    (moves,) = (game["moves"] for game in logged() if wanted <= game.items())
    told = ladderproof.output("replay runs/tournament --number 5")
    assert list(map(int, re.findall(r"\): (\d)", told))) == moves
    assert told.count("(start position)") == 2 and "random opening" not in told
    explain = "explain --run runs/tournament --number 3"
    assert "leads to the start position" in ladderproof.output(explain, "--ply", 2)
    assert ladderproof.output(explain).startswith("Game 3, ply 3: easy moves as player 2.\n")


def test_repeated_positions_are_no_proof_until_random_moves_follow(ladderproof):
    players = [{"name": "easy", "weights": {"gain": -1}}, {"name": "hard", "weights": {"gain": 1}}]
    project(players=players, starts="starts.txt")
    Path("starts.txt").write_text("0\n1\n0\n")
    ran = ladderproof(f"tournament ladder.toml {QUICK} --check")
    assert ran.status == 1 and "only 2 of 40 games differ, so add start positions" in ran.out
    compare = "compare hard easy --ladder ladder.toml --games 60 --workers 1"
    assert "add start positions" in ladderproof.output(compare)
    assert "hard is stronger" in ladderproof.output(compare, "--opening-plies", 2)


def test_a_game_with_luck_needs_seeds_and_is_dealt_by_them(ladderproof):
    project(LUCK, [{"name": "only", "weights": {"gain": 1}}], starts="starts.txt", games=8)
    Path("starts.txt").write_text("5 1\n")
    assert "line 1: Picks has luck" in ladderproof.refusal("tournament ladder.toml")
    Path("starts.txt").write_text("seed 7: 5 1\nseed 9: 5 1\nseed 7:\n")
    ladderproof.output(f"tournament ladder.toml {QUICK} --game-log")
    diffs = [game["diff"] for game in logged()]
    assert diffs[:5] == diffs[3:] and diffs[0] != diffs[1]
    assert load_results("runs/tournament").data["cells"][0]["distinct_games"] == 3
    ending = ladderproof.output("replay runs/tournament --number 7").splitlines()[-1]
    first, second = map(int, re.findall(r"\d+", ending))
    assert first - second == diffs[7]


def test_resume_and_the_gate_notice_other_positions_but_not_other_spellings(ladderproof):
    write_ladder("ladder.toml", "easy", "hard", boards=[4], games=6)
    play, gate = f"tournament ladder.toml {QUICK} --starts s.txt", "gate ladder.toml --workers 1"
    Path("s.txt").write_text("a1 b1\nc1")
    ladderproof.output(play)
    ladderproof.output(gate, "--init", "--starts", "s.txt")
    Path("s.txt").write_text("# The same.\n0, 1\n2")
    assert "resumed 24 games" in ladderproof.output(play, "--resume")
    ladderproof.output(gate, "--starts", "s.txt")
    Path("s.txt").write_text("a1 b1\nd1")
    assert "starts was 2 positions" in ladderproof.refusal(play, "--resume")
    ran = ladderproof(gate, "--starts", "s.txt")
    assert ran.status == 1 and "starts was" in ran.out and "--starts s.txt" in ran.out
