"""A host or its rules go wrong: the user gets their own line, and no process is left."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import hosted_games as hosted
import pytest
from hosted_games import hosts_left
from ladders import COMMAND
from own_projects import eventually, need_node
from small_games import edit, line_of

from ladderproof.envs.hosted import host

PLAY = "tournament ladder.toml --no-plots --workers 1 --out run"
MOVE = "this.points[this.ply++ % 2] += action;"
SHARP_MOVE = "points[ply++ % 2] += (int)action;"

JAVASCRIPT = {
    "throws": ({MOVE: "this.nothing.here;"}, "this.nothing", "threw TypeError"),
    "throws text": ({MOVE: 'throw "no";'}, "play(action)", 'threw "no"'),
    "exits": ({MOVE: "process.exit(0);"}, "process.exit", "tried to end the process"),
    "recurses": ({MOVE: "this.play(action);"}, "this.play", "Maximum call stack"),
    "reads the clock": ({"+= action": "+= performance.now()"}, "performance", "another game"),
    "async": ({"  play(": "  async play("}, "async play", "is async"),
    "seat": ({"this.ply % 2 :": "1 + (this.ply % 2) :"}, "toMove() {", "toMove() gave 2"),
    "no actions": ({"[0, 1, 2, 3, 4, 5]": "[]"}, "legalActions() {", "it is empty while toMove()"),
    "no list": ({"return [0, 1, 2, 3, 4, 5]": "return"}, "legalActions() {", "gave null"),
    "wide": ({"[action / 5]": "[action, 1]"}, "actionFeatures() {", "6 rows"),
    "NaN": ({"[action / 5]": "[0 / action]"}, "actionFeatures() {", "finite"),
    "winner": ({": +(this.points[1] > this.points[0])": ': "X"'}, "winner() {", "null for a draw"),
    "scores": ({"return this.points;": "return { a: 1 };"}, "scores() {", "two numbers"),
    "lacks": ({"  winner() {": "  victor() {"}, "newState(seed)", "lacks winner()"),
    "syntax": ({"  scores() {": "  scores() {{{ ) "}, "{{{", "not valid JavaScript"),
    "import": ({"./parts/length": "./parts/gone"}, "import {", "./parts/gone"),
}


@pytest.mark.parametrize("fault", JAVASCRIPT)
def test_javascript_gets_its_own_line(ladderproof, fault):
    changes, line, words = JAVASCRIPT[fault]
    hosted.javascript(changes, games=4)
    said = ladderproof.refusal(PLAY)
    assert line_of(line, "picks.mjs") in said and words in said, said
    assert not hosts_left()


@pytest.mark.parametrize("fault", ["throws", "exits", "import"])
def test_typescript_gets_its_own_line(ladderproof, fault):
    changes, line, words = JAVASCRIPT[fault]
    types = {"export class": "interface Gone {\n  a: number;\n}\n\nexport class"}
    hosted.javascript(changes | types, "picks.ts")
    need_node(".")
    said = ladderproof.refusal(PLAY)
    assert line_of(line, "picks.ts") in said and words in said, said


CSHARP = {
    "throws": ({SHARP_MOVE: "points[9] = 1;"}, "points[9]", "threw IndexOutOfRangeException"),
    "rolls": ({"+= (int)action": "+= new Random().Next(99)"}, "new Random", "another game"),
    "exits": ({SHARP_MOVE: "Environment.Exit(0);"}, "void Play", "tried to end the process"),
    "seed": ({"NewState(long": "NewState(int"}, "NewState(", "NewState(long seed)"),
    "seat": ({"? ply % 2 :": "? ply + 2 :"}, "ToMove()", "ToMove() gave 2"),
    "NaN": ({"/ 5.0": "/ 0.0"}, "ActionFeatures()", "division by zero"),
}


@pytest.mark.parametrize("fault", CSHARP)
def test_csharp_gets_its_own_line(ladderproof, fault):
    changes, line, words = CSHARP[fault]
    hosted.csharp(changes, games=4)
    said = ladderproof.refusal(PLAY)
    assert line_of(line, "Picks.cs") in said and words in said, said
    assert not hosts_left()


@pytest.mark.parametrize("language", ["picks.mjs", "picks.ts", "Picks.cs"])
def test_a_hang_is_interrupted_where_it_is(ladderproof, monkeypatch, language):
    monkeypatch.setenv("LADDERPROOF_STALL_SECONDS", "1.5")
    if language == "Picks.cs":
        game = hosted.csharp({SHARP_MOVE: "while (ply < 5) action++;"})
    else:
        game = hosted.javascript({MOVE: "while (this.ply < 5) action++;"}, language)
        need_node(".")
    ran = ladderproof("check-game", game)
    assert ran.status == 1 and "has run for too long" in ran.out, ran
    assert line_of("while (", language) in ran.out
    assert not hosts_left()


@pytest.mark.parametrize("file", ["picks.mjs", "Picks.cs"])
def test_prints_go_to_stderr_with_their_line_and_change_nothing(ladderproof, file):
    write, move, prints = {
        "picks.mjs": (hosted.javascript, MOVE, 'console.log("{}"); process.stdout.write("hello");'),
        "Picks.cs": (hosted.csharp, SHARP_MOVE, 'Console.WriteLine("{} hello");'),
    }[file]
    write(games=3)
    quiet = ladderproof(PLAY)
    write({move: f"{prints}\n{move}"}, games=3)
    loud = ladderproof(PLAY)
    assert (loud.status, loud.out) == (0, quiet.out)
    assert f"{line_of('hello', file)}: the rules print" in loud.err and "hello\n" in loud.err


def test_check_game_speaks_the_games_language(ladderproof):
    def said(changes):
        ran = ladderproof("check-game", hosted.javascript(changes), "--games", 2)
        assert ran.status == 1
        return ran.out

    assert "legalActions() lists an action twice" in said({"[0, 1, 2,": "[1, 1, 2,"})
    assert "observation() holds a Set" in said({"ply: this.ply,": "ply: new Set(),"})
    drift = said(JAVASCRIPT["reads the clock"][0])
    assert line_of("performance", "picks.mjs") in drift and "random.Random" not in drift
    shared = "  searchCopy() { return Object.assign(new Table(), this); }\n  scores() {"
    assert "searchCopy" in said({"  scores() {": shared})


def test_search_is_refused_where_a_copy_would_know_the_dice(ladderproof):
    lucky = {"ply: 0,": "ply: 0, seed,", "+= action": "+= action * ((this.seed + this.ply) % 3)"}
    players = [{"name": "search", "mcts": 2}]
    hosted.javascript(lucky, players=players)
    message, declaration = ladderproof.refusal(PLAY), 'static inPlainView = ["seed"];'
    assert "anew in the state's searchCopy(seed)" in message and declaration in message
    edit("picks.mjs", "static features", f"{declaration}\n  static features")
    ladderproof.output(PLAY, "--games", 2)


PROTOCOL = {
    "garbage": ({"print(json.dumps(reply),": "print('Welcome!',"}, "garbage: 'Welcome!'"),
    "version": ({'"protocol": 1': '"protocol": 2'}, '{"protocol": 1}'),
    "files": ({'"protocol": 1': '"protocol": 1, "files": 3'}, "files:"),
    "boards": ({'"protocol": 1': '"protocol": 1, "boards": [[]]'}, "boards must be"),
    "methods": ({'"methods"': '"method"'}, '"methods" lists'),
    "short": ({'in request["slots"]]': 'in request["slots"][1:]]'}, "one answer for each slot"),
    "crash": ({"reply = step(request)": "reply = 1 / 0"}, 'host.py", line'),
    "silent": ({", flush=True": ", end=''"}, "Flush after each reply"),
    "error": (
        {"reply = step(request)": 'reply = {"error": "no", "file": "host.py", "line": 3}'},
        "host.py, line 3: no\n    import json",
    ),
}


@pytest.mark.parametrize("fault", PROTOCOL)
def test_a_host_that_breaks_the_protocol(ladderproof, monkeypatch, fault):
    if fault == "silent":
        monkeypatch.setenv("LADDERPROOF_STALL_SECONDS", "0.1")
        monkeypatch.setattr(host, "_GRACE_SECONDS", 0)
    hosted.plain_host(PROTOCOL[fault][0])
    assert PROTOCOL[fault][1] in ladderproof.refusal(PLAY)
    assert not hosts_left()


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("gone.ts:Game", "no such file"),
        ("picks.mjs", "picks.mjs:MyGame"),
        ("picks.mjs:Pick", "exports no Pick, but Picks"),
        ("boardgame.io:picks.mjs:Picks", "npm install boardgame.io"),
        ("Game.cs:Game", "C# is compiled first"),
        ("command:no-such-program", "on the PATH"),
        ("command:", "a program and its arguments"),
        ('{ comand = ["x"] }', "did you mean 'command'"),
        ('{ command = "mono x.exe" }', "should be a list"),
    ],
)
def test_names_that_lead_nowhere(ladderproof, game, words):
    hosted.javascript()
    assert words in ladderproof.refusal("check-game", game)


def test_without_node_or_esbuild_the_message_says_what_to_install(ladderproof, monkeypatch):
    game = hosted.javascript(name="picks.ts")
    strips = subprocess.check_output(["node", "-p", "process.features.typescript || ''"]).strip()
    if not strips and not shutil.which("esbuild"):
        assert "npm install --save-dev esbuild" in ladderproof.refusal("check-game", game)
    monkeypatch.setenv("PATH", os.devnull)
    assert "need Node" in ladderproof.refusal("check-game", game)


@pytest.mark.parametrize("crash", ["throw new Error('late')", "process.kill(process.pid, 9)"])
def test_finished_games_are_kept_across_a_crash(ladderproof, monkeypatch, crash):
    late = f"if (process.env.CRASH && (Picks.moves = (Picks.moves ?? 0) + 1) > 9000) {crash};"
    hosted.javascript({MOVE: f"{late}\n{MOVE}"}, games=300)
    ladderproof.output(PLAY, "--out", "whole")
    monkeypatch.setenv("CRASH", "1")
    assert "It happened in game" in ladderproof.refusal(PLAY)
    monkeypatch.delenv("CRASH")
    ran = ladderproof(PLAY, "--resume")
    assert int((ran.out + ran.err).split("resumed ")[1].split()[0]) >= 200
    assert json.loads(Path("run/results.json").read_text()) == json.loads(
        Path("whole/results.json").read_text()
    )


def test_no_host_outlives_a_command_that_is_killed(ladderproof):
    hosted.javascript({MOVE: "for (;;);"})
    with subprocess.Popen([*COMMAND, *PLAY.split()]) as command:
        eventually(lambda: len(hosts_left()) == 2)
        command.kill()
    eventually(lambda: not hosts_left())
