"""Games whose moves are names: results never depend on the workers, and messages name the moves."""

import pickle
import sys
from contextlib import closing
from pathlib import Path

import cloudpickle
import pytest
from own_projects import need_node

from ladderproof.agents.simple.book import Book
from ladderproof.agents.simple.mcts import Search
from ladderproof.envs.registry import make_game
from ladderproof.evaluation.calibration.review import outsiders
from ladderproof.evaluation.ladders import load_ladder
from ladderproof.evaluation.play import Deal, Matches, both_seats
from ladderproof.evaluation.running import arena
from ladderproof.evaluation.running.pools import Inline

# There are many words, so every job meets new ones. Games differ in length, so the last game of a
# job goes on alone, and its agents are then asked about one position at a time.
PYTHON = """\
import random


class Words:
    def new_state(self, seed):
        return Row(seed)


class Row:
    def __init__(self, seed):
        self.dice, self.ply, self.points, self.length = random.Random(seed), 0, [0, 0], 4
        self.row = ["word 1", "word 5", "word 9"]

    def to_move(self):
        return self.ply % 2 if self.ply < self.length else None

    def legal_actions(self):
        return self.row

    def play(self, word):
        if word not in self.row:
            raise ValueError(word)
        self.points[self.ply % 2] += int(word[-1])
        self.ply += 1
        self.length += self.dice.random() < 0.5
        self.row = [f"word {number}" for number in self.dice.sample(range(90), 3)]

    def scores(self):
        return tuple(self.points)

    def winner(self):
        first, second = self.points
        return None if self.to_move() is not None or first == second else int(second > first)

    def observation(self, seat):
        row = [int(word[-1]) for word in self.row]
        return {"row": row, "left": self.length - self.ply, "lead": self.points[0] - self.points[1]}
"""
JAVASCRIPT = """\
export class Words {
  newState(seed) { return new Row(seed); }
}

class Row {
  constructor(seed) {
    Object.assign(this, { dice: (seed % 2147483646) + 1, ply: 0, points: [0, 0], length: 4 });
    this.row = ["word 1", "word 5", "word 9"];
  }
  roll(sides) {
    this.dice = (this.dice * 48271) % 2147483647;
    return this.dice % sides;
  }
  searchCopy(seed) {
    const { ply, length, points, row } = this;
    return Object.assign(new Row(seed), { ply, length, points: [...points], row: [...row] });
  }
  toMove() { return this.ply < this.length ? this.ply % 2 : null; }
  legalActions() { return this.row; }
  play(word) {
    this.points[this.ply++ % 2] += Number(word.at(-1));
    this.length += this.roll(2);
    this.row = [0, 30, 60].map((least) => `word ${least + this.roll(30)}`);
  }
  scores() { return this.points; }
  winner() { return this.points[0] === this.points[1] ? null : +(this.points[1] > this.points[0]); }
  observation(seat) {
    const row = this.row.map((word) => Number(word.at(-1)));
    return { row, left: this.length - this.ply, lead: this.points[0] - this.points[1] };
  }
}
"""
FILES = {"python": ("words.py", PYTHON), "javascript": ("words.mjs", JAVASCRIPT)}
BOTS = """\
import json
import sys


def plays_ahead(state):
    move = state.legal_actions()[-1]
    state.play(move)
    return move


if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        is_stale = "stale" in sys.argv and request["ply"] > 0
        print(json.dumps({"move": request["moves" if is_stale else "legal"][0]}), flush=True)
"""


def write_game(language):
    if language == "javascript":
        need_node()
    file, source = FILES[language]
    Path(file).write_text(source)
    Path("bots.py").write_text(BOTS)
    return f"{file}:Words"


def write_ladder(game, **players):
    sections = [f'[[player]]\nname = "{name}"\n{keys}\n' for name, keys in players.items()]
    Path("ladder.toml").write_text(f'game = "{game}"\nopening_plies = 0\n' + "".join(sections))


def program(*words):
    return f"command = {[sys.executable, 'bots.py', *words]}"


def by_workers(ladderproof, line):
    """The results that the command writes with one worker, and with two."""
    written = []
    for workers in (1, 2):
        out = Path(f"{line.split()[0]}-{workers}")
        ran = ladderproof(line, "--no-plots", "--workers", workers, "--out", out)
        assert ran.status < 2, ran
        written.append((out / "results.json").read_bytes())
    return written


@pytest.mark.parametrize("language", FILES)
def test_a_number_from_one_copy_of_a_game_is_played_in_another(ladderproof, language):
    game = make_game(write_game(language))
    other = pickle.loads(pickle.dumps(game))
    state, batch = game.new_state(3), other.batch()
    positions = batch.start([3])
    while state.to_move() is not None:
        action = state.legal_actions()[-1]
        state.play(action)
        batch.play(positions, [action])
    assert tuple(batch.scores(positions)[0]) == state.scores() != (0, 0)


class Couriers(Inline):
    """Each job gets a copy of its game, as in a process, but no process has to start."""

    def __init__(self, workers):
        super().__init__()

    def submit(self, job):
        return pickle.loads(cloudpickle.dumps(job))


@pytest.mark.parametrize("language", FILES)
def test_one_worker_and_two_give_the_same_results(
    ladderproof, untimed_build, monkeypatch, language
):
    game = write_game(language)
    untimed_build(generations=1, games=8, aiming=10, proving=10)
    network = 'network = "build-1/training/elite/elite.npz"'
    with monkeypatch.context() as patch:
        patch.setattr(arena, "Processes", Couriers)
        # The panel that judges a calibrated ladder still searches, but need not search deeply.
        patch.setattr(outsiders, "Search", lambda _: Search(2))
        one, two = by_workers(ladderproof, f"build {game} --tiers 2")
        assert one == two

        write_ladder(game, easy="weights = {}", elite=network)
        line = "calibrate --ladder ladder.toml --tiers 2 --games 10 --max-games 40 --tolerance 20"
        one, two = by_workers(ladderproof, line)
        assert one == two

        ladder = load_ladder("ladder.toml")
        elite, opening = ladder.player("elite"), ladder.game.new_state(0).legal_actions()[0]
        players, totals = {"book": Book({(0, ()): opening}, elite), "elite": elite}, []
        for workers in (1, 2):
            matches = Matches(ladder.game, players, both_seats(*players), Deal(40, opening_plies=0))
            with arena.Arena(workers=workers) as opened:
                opened.run([matches])
            totals.append([cell.examples for cell in matches.cells.values()])
        assert totals[0] == totals[1]

    write_ladder(game, program=program(), search="mcts = 2", elite=f"{network}\nsimulations = 2")
    one, two = by_workers(ladderproof, "tournament ladder.toml --games 4")
    assert one == two


def test_a_function_may_play_its_move_in_its_own_copy(ladderproof):
    game = make_game(write_game("python"))
    write_ladder("words.py:Words", function='python = "bots.py:plays_ahead"')
    state = game.new_state(0)
    with closing(load_ladder("ladder.toml").player("function").agent(game)) as agent:
        assert state.action_name(agent.choose_action(state, 0, [])) == "word 9"


@pytest.mark.parametrize("language", FILES)
def test_a_program_s_illegal_move_is_told_by_name(ladderproof, language):
    write_ladder(write_game(language), sound=program(), stale=program("stale"))
    said = ladderproof.refusal("tournament ladder.toml --games 2 --workers 1")
    assert "the illegal move word 1 (legal: word " in said and "after moves [word 1" in said
    assert not any(word.strip(",.[]()").isdecimal() and len(word) > 14 for word in said.split())
