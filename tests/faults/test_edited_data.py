"""Saved games are never taken for those of rules whose data files have since been edited."""

import json
from pathlib import Path

import pytest
from own_projects import need_node

from ladderproof.envs.registry import make_game
from ladderproof.envs.user.data_files import data_files
from ladderproof.evaluation.play.matches import Matches
from ladderproof.evaluation.running import differences
from ladderproof.evaluation.running.progress import PROGRESS

# The last card is never dealt, so no sample of games could show an edit to it.
CARDS, EDITED = "[0, 1, 2, 3, 4, 5, 6]", "[0, 1, 2, 3, 4, 5, 500]"
PYTHON = """\
import json
from pathlib import Path

HERE = Path(__file__).parent
CARDS = json.loads((HERE / "cards.json").read_text())


class Duel:
    features = ("card",)
    tunables = {"bonus": {"default": 0, "low": 0, "high": 4}}
    pieces = ["gold"]

    def __init__(self, bonus):
        self.bonus = bonus

    def new_state(self, seed):
        return Hand(self.bonus)


class Hand:
    def __init__(self, bonus):
        self.ply, self.points = 0, [0, bonus]

    def give(self, seat, piece):
        self.points[seat] += 2

    def to_move(self):
        return self.ply % 2 if self.ply < 6 else None

    def legal_actions(self):
        return [0, 1, 2, 3, 4, 5]

    def action_features(self):
        return [[card / 5] for card in self.legal_actions()]

    def play(self, card):
        self.points[self.ply % 2] += CARDS[card]
        self.ply += 1

    def scores(self):
        return tuple(self.points)

    def winner(self):
        first, second = self.points
        return None if self.ply < 6 or first == second else int(second > first)
"""
JAVASCRIPT = """\
import { readFileSync } from "node:fs";

const cards = () => JSON.parse(readFileSync(new URL("cards.json", import.meta.url), "utf8"));
const CARDS = cards();

export class Duel {
  static features = ["card"];
  newState() { return new Hand(); }
}

class Hand {
  ply = 0;
  points = [0, 0];
  toMove() { return this.ply < 6 ? this.ply % 2 : null; }
  legalActions() { return [0, 1, 2, 3, 4, 5]; }
  actionFeatures() { return this.legalActions().map((card) => [card / 5]); }
  play(card) { this.points[this.ply++ % 2] += CARDS[card]; }
  scores() { return this.points; }
  winner() { return this.points[0] === this.points[1] ? null : +(this.points[1] > this.points[0]); }
}
"""
LADDER = """\
game = "{}:Duel"
[[player]]
name = "easy"
weights = {{ card = 1 }}
temperature = 2
[[player]]
name = "hard"
weights = {{ card = 1 }}
temperature = 0.2
"""
QUICK = "--no-plots --workers 1 --out run"
TOURNAMENT = f"tournament ladder.toml --games 120 {QUICK}"
SIMULATE = f"simulate --ladder ladder.toml --games 20 {QUICK}"
REFUSAL = "cards.json, which the rules read, has been edited"


def project(source=PYTHON, file="duel.py"):
    if file.endswith(".mjs"):
        need_node()
    Path(file).write_text(source)
    Path("cards.json").write_text(CARDS)
    Path("ladder.toml").write_text(LADDER.format(file))


def stopped(ladderproof, monkeypatch, line, jobs=6):
    left = iter(range(jobs))

    def stop_in_the_end(matches):
        if next(left, None) is None:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Matches, "check", stop_in_the_end)
        assert ladderproof(line).status == 130


def files_read():
    game = make_game("duel.py:Duel")
    return {name for name, digest in data_files(game)[game.source_digest].items() if digest}


@pytest.mark.parametrize(
    "line",
    [
        TOURNAMENT,
        SIMULATE,
        f"{SIMULATE} --impact --games 100",
        f"calibrate --ladder ladder.toml --tiers 2 --games 20 --tolerance 20 {QUICK}",
        f"sweep blend --ladder ladder.toml --points 3 --games 10 {QUICK}",
        f"sweep number bonus=0,1 --ladder ladder.toml --games 10 {QUICK}",
        f"train hard --ladder ladder.toml --steps 100 --games 4 {QUICK}",
    ],
)
def test_no_command_resumes_across_an_edit_to_a_rare_card(ladderproof, line):
    project()
    assert (ran := ladderproof(line)).status < 2, ran
    Path("cards.json").write_text(EDITED)
    assert REFUSAL in ladderproof.refusal(line, "--resume")
    Path("cards.json").write_text(CARDS)
    ran = ladderproof(line, "--resume")
    assert ran.status < 2 and "resumed 0 " not in ran.out, ran


def test_a_build_is_not_resumed_across_an_edit(ladderproof, untimed_build, monkeypatch):
    from ladderproof.training.building import build

    def stop(_):
        raise KeyboardInterrupt

    project()
    untimed_build()
    monkeypatch.setattr(build._Build, "train_table", stop)
    assert ladderproof(line := f"build duel.py:Duel {QUICK}").status == 130
    Path("cards.json").write_text(EDITED)
    assert REFUSAL in ladderproof.refusal(line, "--resume")


@pytest.mark.parametrize("line", [TOURNAMENT, SIMULATE])
def test_replay_refuses_an_edit_but_not_other_line_endings(ladderproof, line):
    project()
    Path("cards.json").write_bytes(f"{CARDS}\n".encode())
    ladderproof.output(line)
    Path("cards.json").write_bytes(f"{CARDS}\r\n".encode())
    ladderproof.output("replay run --number 0")
    Path("cards.json").write_text(EDITED)
    assert REFUSAL in ladderproof.refusal("replay run --number 0")


@pytest.mark.parametrize(
    "reading",
    [
        'CARDS = json.load(open(file=HERE / "cards.json"))',
        'import numpy; CARDS = numpy.loadtxt(HERE / "cards.json", str, delimiter="?").item()\n'
        "CARDS = json.loads(CARDS)",
        'import sqlite3; sqlite3.connect(HERE / "cards.json").close(); CARDS = range(6)',
    ],
)
def test_other_ways_of_reading_are_noticed(ladderproof, reading):
    project(PYTHON.replace('CARDS = json.loads((HERE / "cards.json").read_text())', reading))
    assert files_read() == {"cards.json"}


def test_a_module_that_is_imported_by_a_computed_name_counts_and_a_log_does_not(ladderproof):
    project(
        PYTHON
        + '__import__("ra" + "re_card")\nopen(HERE / "log", "a").close()\nopen("log").close()'
    )
    Path("rare_card.py").write_text("COST = 3")
    assert files_read() == {"cards.json", "rare_card.py"}


def test_a_file_that_only_a_worker_has_read_counts(ladderproof):
    in_a_worker = """
import multiprocessing
if multiprocessing.parent_process():
    (HERE / "rare.txt").read_text()
"""
    project(PYTHON + in_a_worker)
    Path("rare.txt").write_text("3")
    ladderproof.output(TOURNAMENT, "--workers", 2)
    Path("rare.txt").write_text("4")
    assert "rare.txt, which the rules read" in ladderproof.refusal(TOURNAMENT, "--resume")
    assert "rare.txt, which the rules read" in ladderproof.refusal("replay run")


def test_a_new_file_in_a_folder_of_cards_and_a_removed_one_are_told(ladderproof):
    project(PYTHON + 'EXTRA = [file.read_text() for file in HERE.glob("more/*.txt")]')
    Path("more").mkdir()
    Path("more/wolf.txt").write_text("3")
    ladderproof.output(TOURNAMENT)
    Path("more/wolf.txt").rename("more/bear.txt")
    said = ladderproof.refusal(TOURNAMENT, "--resume")
    assert "more/wolf.txt, which the rules read, is gone" in said
    assert "the rules now read more/bear.txt too" in said


def test_an_edit_in_the_middle_of_a_run_stops_it(ladderproof, monkeypatch):
    rereading = 'json.loads((HERE / "cards.json").read_text())[card]'
    project(PYTHON.replace("CARDS[card]", rereading))
    add = Matches.add

    def add_and_edit(matches, result):
        add(matches, result)
        Path("cards.json").write_text(EDITED)

    with monkeypatch.context() as patch:
        patch.setattr(Matches, "add", add_and_edit)
        assert "changed while games were being played" in ladderproof.refusal(TOURNAMENT)
    Path("cards.json").write_text(CARDS)
    assert "resumed 50 games" in ladderproof.output(TOURNAMENT, "--resume")


def test_runs_on_two_versions_of_the_data_keep_apart(ladderproof, monkeypatch):
    project()
    line = f"{TOURNAMENT} --game-log"
    ladderproof.output(line, "--out", "whole")
    stopped(ladderproof, monkeypatch, line)
    Path("cards.json").write_text("[5, 4, 3, 2, 1, 0]")
    stopped(ladderproof, monkeypatch, line, jobs=7)
    Path("cards.json").write_text(CARDS)
    assert "resumed 0 " not in ladderproof.output(line, "--resume")
    for name in ("results.json", "games.jsonl"):
        assert Path("run", name).read_bytes() == Path("whole", name).read_bytes()


def test_results_hold_no_trace_of_the_files(ladderproof):
    project()
    ladderproof.output(TOURNAMENT)
    assert "cards.json" in json.dumps(json.loads(Path("run", PROGRESS).read_text())["settings"])
    results = Path("run/results.json").read_bytes()
    Path("cards.json").write_text(EDITED)
    ladderproof.output(TOURNAMENT)
    assert Path("run/results.json").read_bytes() == results


@pytest.mark.parametrize(
    "source",
    [
        JAVASCRIPT,
        JAVASCRIPT.replace("CARDS[card]", "cards()[card]").replace("const CARDS = cards();", ""),
    ],
    ids=["at once", "in play"],
)
def test_data_that_javascript_reads_counts(ladderproof, source):
    project(source, "duel.mjs")
    ladderproof.output(TOURNAMENT)
    Path("cards.json").write_text(EDITED)
    assert REFUSAL in ladderproof.refusal(TOURNAMENT, "--resume")
    assert REFUSAL in ladderproof.refusal("replay run")
    Path("cards.json").write_text(CARDS)
    assert "resumed 480 games" in ladderproof.output(TOURNAMENT, "--resume")


def test_a_refusal_shows_no_digests_and_no_long_lists():
    def settings(digit):
        boards = [{"rules": digit * 8, "observations": "0" * 8}] * 2
        moves = [2**52 + int(digit) * 10**9 + k for k in range(30)]
        return {"source": digit * 16, "play": boards, "moves": moves, "boards": [4, int(digit)]}

    assert differences(settings("5"), settings("6")) == [
        "source has changed",
        "play rules has changed",
        "moves has changed",
        "boards was [4, 5] and is now [4, 6]",
    ]
