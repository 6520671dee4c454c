"""No command gets past admission, its remedies work, and the verdict says what it found."""

import json
import logging
import re
import threading
from pathlib import Path

import cloudpickle
import pytest
import typer
from ladders import write_ladder
from own_projects import NIM
from small_games import edit

from ladderproof.cli.app import app
from ladderproof.envs import InputError, heartbeat, make_game, pettingzoo_env
from ladderproof.envs.checking import inspection
from ladderproof.envs.user import traits
from ladderproof.evaluation import load_results, run_tournament

LEAKY = "guessing_games.py:UncopiedFeatureReadsDeckGame"
TOURNAMENT = "tournament ladder.toml --no-plots --workers 1 --out run"
SEARCHERS = "random", {"name": "search", "mcts": 12}
ON_LADDER = "--ladder ladder.toml"
PLAYING = {
    "build": LEAKY,
    "tournament": "ladder.toml",
    "gate": "ladder.toml --init",
    "compare": f"hard easy {ON_LADDER}",
    "calibrate": ON_LADDER,
    "exploit": f"hard {ON_LADDER}",
    "export": f"hard.toml --game {LEAKY} --out tiers.ts",
    "levels": ON_LADDER,
    "personality": f"bold {ON_LADDER} --like easy --more hint",
    "solve": f"--game {LEAKY}",
    "simulate": ON_LADDER,
    "tune": f"{ON_LADDER} --target plies=5 --vary bonus",
    "explain": ON_LADDER,
    "play": ON_LADDER,
    "people": f"log.jsonl {ON_LADDER}",
    "fit": f"log.jsonl {ON_LADDER} --out fitted.toml",
    "init": f"{LEAKY} --out new.toml",
    "train hard": ON_LADDER,
    "train teacher": f"--game {LEAKY}",
    "train elite": ON_LADDER,
    "train elite-linear": f"--game {LEAKY}",
    "sweep blend": ON_LADDER,
    "sweep weight": f"hint {ON_LADDER}",
    "sweep number": f"bonus {ON_LADDER}",
}
NOT_PLAYING = {"report", "history", "replay", "diff", "options", "convert", "adopt", "check-game"}


def command_names(group=None, prefix=""):
    for name, command in (group or typer.main.get_command(app)).commands.items():
        is_group = hasattr(command, "commands")
        yield from command_names(command, f"{name} ") if is_group else [prefix + name]


@pytest.fixture
def leaky_ladder(project):
    Path("hard.toml").write_text(
        'format = 1\ngame = "UncopiedFeatureReadsDeck"\n[weights]\nhint = 1'
    )
    Path("log.jsonl").write_text('{"player": "a", "tier": "easy", "result": "win"}\n')
    tiers = {"name": "easy", "weights": {"hint": 0}}, {"name": "hard", "weights": "hard.toml"}
    write_ladder("ladder.toml", *tiers, game=LEAKY)


def test_every_command_is_known_to_play_or_not():
    assert set(command_names()) == PLAYING.keys() | NOT_PLAYING


@pytest.mark.parametrize("command", PLAYING)
def test_each_refuses_a_leak_before_it_writes_anything(ladderproof, leaky_ladder, command):
    before = set(Path().iterdir())
    assert "action_features() reads deck" in ladderproof.refusal(f"{command} {PLAYING[command]}")
    assert {path.name for path in set(Path().iterdir()) - before} <= {"__pycache__"}


def test_so_do_check_game_and_the_python_api(ladderproof, leaky_ladder):
    ran = ladderproof(f"check-game {LEAKY} --games 2")
    assert ran.status == 1 and re.search(
        r"mistake: .* reads deck.*\n  evidence: .*\n  fix: ", ran.out
    )
    for call in (lambda: run_tournament("ladder.toml"), lambda: pettingzoo_env.env(LEAKY)):
        with pytest.raises(InputError, match="reads deck"):
            call()


def declare(message, key):
    """Follow a message's advice: give the game the line for `key` that it prints."""
    line = re.search(rf"put  ({key} = .*?)  on the game", message)[1]
    edit("mine.py", "    def new_state", f"    {line}\n    def new_state")


def mine(state, *lines):
    body = "".join(f"    {line}\n" for line in lines)
    imports = f"from guessing_games import {state}\n"
    Path("mine.py").write_text(
        f"{imports}class Mine:\n{body}    def new_state(_, s): return {state}(s)"
    )
    write_ladder("ladder.toml", *SEARCHERS, game="mine.py:Mine", games=60, opening_plies=0)


def search_share():
    return load_results("run").share("default", "search", "random")


def test_one_line_says_that_a_deck_is_face_down_and_search_then_only_guesses(ladderproof, project):
    mine("Calls")
    message = ladderproof.refusal(TOURNAMENT)
    assert "luck lays out market" in message and "copies keep deck" in message
    assert "luck_in_plain_view" not in message, "it would cover the deck too"
    declare(message, "face_down")
    assert ladderproof(TOURNAMENT, "--check").status == 1
    assert search_share().low < 0.5 < search_share().high


def test_or_that_it_is_face_up_which_the_verdict_records(ladderproof, project):
    mine("Calls", 'in_plain_view = ["deck", "market"]')
    ladderproof.output("tournament ladder.toml --workers 1 --out run --check")
    assert search_share().value > 0.9
    [record] = json.loads(Path("run/verdict.json").read_text())["admission"]
    assert record["declared"] == {"in_plain_view": ["deck", "market"]}
    assert "Both seats move." in record["checked"] and record["look_ahead"]
    Path("run/report.html").unlink()
    ladderproof.output("report run")
    assert "in_plain_view = deck, market" in Path("run/report.html").read_text()


def test_face_down_deals_the_other_hand_from_the_stock(ladderproof, project):
    mine("Guesses", "hidden_information = True", 'face_down = ["stock", "hands[other]"]')
    assert ladderproof(TOURNAMENT, "--check").status == 1
    assert search_share().low < 0.5 < search_share().high


def test_a_shuffle_is_not_offered_or_accepted_for_coins_that_were_tossed(ladderproof, project):
    mine("Calls", 'in_plain_view = ["market"]')
    edit(
        "guessing_games.py",
        "deck = self.dice.sample(range(20), 20)",
        "deck = self.dice.choices((0, 1), k=8)",
    )
    assert "face_down" not in ladderproof.refusal(TOURNAMENT)
    mine("Calls", 'face_down = ["deck"]')
    assert "change only the order of deck" in ladderproof.refusal(TOURNAMENT)


def test_a_game_with_no_copy_may_say_that_it_shows_a_part_of_something(ladderproof, project):
    Path("mine.py").write_text(
        "from table_games import Seas\n"
        "del Seas.search_copy\n"
        "class Mine:\n"
        "    hidden_information = True\n"
        "    def new_state(_, seed): return Seas(seed, True)\n"
    )
    write_ladder("ladder.toml", "random", game="mine.py:Mine", games=2)
    declare(ladderproof.refusal(TOURNAMENT), "partly_shown")
    ladderproof.output(TOURNAMENT)
    assert "keep ships" in make_game("mine.py:Mine").copy_fault


def test_a_move_that_is_not_shown_is_declared_secret_or_open(ladderproof, project):
    mine("SealedThrows")
    declare(ladderproof.refusal(TOURNAMENT), "hidden_information")
    ladderproof.output(TOURNAMENT)
    assert search_share().low < 0.5 < search_share().high
    mine("Throws", "hidden_information = False")
    ladderproof.output(TOURNAMENT)
    assert search_share().value > 0.7


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('in_plain_view = ["markets"]', "did you mean 'market'?"),
        ("in_plain_view = True", "must list parts of the state by name"),
        ('face_down = ["ply"]', "the state has no list ply"),
    ],
)
def test_a_declaration_that_would_do_nothing_is_an_error(ladderproof, project, line, words):
    mine("Calls", line)
    assert words in ladderproof.refusal(TOURNAMENT)


def test_a_function_is_not_shown_a_deck_through_render(ladderproof, project):
    mine("Calls", 'in_plain_view = ["market"]')
    edit(
        "guessing_games.py", "class Deal(", "Calls.render = lambda s: str(s.deck[-1])\nclass Deal("
    )
    Path("bot.py").write_text("def choose(state): return int(state.render() or 0) % 2")
    bot = {"name": "search", "python": "bot.py:choose"}
    write_ladder("ladder.toml", "random", bot, game="mine.py:Mine", games=60, opening_plies=0)
    ladderproof.output(TOURNAMENT)
    assert search_share().low < 0.5 < search_share().high


def test_an_endless_boardgame_is_told_so_in_its_own_words(game_named, monkeypatch):
    monkeypatch.setattr(inspection, "MAX_PLIES", 20)
    found = inspection.Inspection(600).run(
        [game_named("boardgame.io:guessing_games.mjs:Endless")], 1
    )
    [(problem, fix, where, _)] = found.mistakes
    assert problem == "the game never ends" and "endIf" in fix
    assert not re.search("toMove|newState", fix + where)


@pytest.mark.parametrize("pile", ["13", "2000"])
def test_a_seat_that_never_moves_is_named(ladderproof, pile):
    Path("solo.py").write_text(NIM.replace("self.seat = 1 - self.seat", "pass").replace("13", pile))
    write_ladder("ladder.toml", *SEARCHERS, game="solo.py:Nim")
    assert "seat 1 never moves" in ladderproof.refusal(TOURNAMENT)


def test_an_edit_to_the_rules_data_is_examined_anew(ladderproof, project):
    Path("shown.txt").write_text("0")
    mine("Deal")
    peek = '| {"next": self.deck[len(self.deck) - int(open("shown.txt").read()) :]}'
    edit("guessing_games.py", '"left": len(self.deck)}', f'"left": len(self.deck)}} {peek}')
    assert make_game("mine.py:Mine").admission.refusal is None
    Path("shown.txt").write_text("1")
    assert "changes in a copy" in make_game("mine.py:Mine").admission.refusal.problem


def test_the_experiments_run_once_and_travel_with_the_game(project, monkeypatch):
    game = make_game("guessing_games.py:DuelGame")
    found = game.admission
    monkeypatch.setattr(traits, "examine", None)
    assert make_game("guessing_games.py:DuelGame").admission == found
    monkeypatch.setattr(traits, "_findings_by_rules", {})
    assert cloudpickle.loads(cloudpickle.dumps(game)).on("default").admission == found


def test_luck_is_looked_for_once_until_the_rules_data_is_edited(project):
    Path("sides.txt").write_text("1")
    Path("pile.py").write_text(NIM.replace("13", '13 + seed % int(open("sides.txt").read())'))
    assert not make_game("pile.py:Nim").has_luck
    again = make_game("pile.py:Nim")
    again.new_state = None
    assert not again.has_luck
    Path("sides.txt").write_text("22")
    assert make_game("pile.py:Nim").has_luck


@pytest.mark.parametrize(
    ("command", "line"),
    [
        (TOURNAMENT, "Checking that no player can cheat in Nim: playing random games"),
        ("options --game slow.py:Nim", "Still working"),
    ],
)
def test_a_long_silence_is_broken(ladderproof, monkeypatch, command, line):
    """The game waits, in the place that the line speaks of, until that line has been logged."""
    heard = threading.Event()

    def hear(text, *parts):
        if re.fullmatch(rf"{line} \(\d+ s so far\)", text % parts):
            heard.set()

    monkeypatch.setattr(heartbeat, "SILENT_SECONDS", 0.01)
    monkeypatch.setattr(heartbeat, "heard", heard, raising=False)
    monkeypatch.setattr(logging.getLogger(heartbeat.__name__), "info", hear)
    wait = "from ladderproof.envs import heartbeat; assert heartbeat.heard.wait(25)"
    slow = NIM.replace("self.left -= action", f"{wait}; self.left -= action")
    Path("slow.py").write_text(slow if "cheat" in line else f"{wait}\n{NIM}")
    write_ladder("ladder.toml", "random", game="slow.py:Nim", games=2)
    ladderproof(command)
    assert heard.is_set()
