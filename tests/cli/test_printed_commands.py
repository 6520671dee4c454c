"""Every command that we print runs as printed, on the user's own game, whatever things are called.

Each scenario runs a command and harvests the commands in its output and its pages. A real shell
splits each into words. It is then run, and must neither be refused nor turn to another game.
"""

import base64
import html
import json
import re
import subprocess
import zlib
from pathlib import Path

import pytest
import typer
from ladders import write_ladder
from small_games import BASE, SEEN

from ladderproof.cli.app import app
from ladderproof.envs.cell_division.game import CellDivision

RULES = """
class Picks:
    features = ("gain",)
    boards = ("Forest, night", "it's 2:3")
    tunables = {"head start": {"default": 0, "low": -3, "high": 3}}
    def __init__(self, board, **numbers):
        self.head_start = numbers["head start"]
    def new_state(self, seed):
        table = Table(seed)
        table.points[1] = self.head_start
        return table

class Table(Scored):
    plies = 6
"""
GAME, LADDER, OUT = "my game.py:Picks", "-my $ladder.toml", "-a run's (1)"
LOW, TWIN, BOSS = 'T=1 ("easy")', "a, b & c", "-Boss, final"
PLAYERS = {
    LOW: {"weights": {"gain": -1}, "temperature": 0.2},
    TWIN: {"weights": {"gain": 1}, "temperature": 0.05},
    BOSS: {"weights": {"gain": 1}},
}
OWN = [f"--ladder={LADDER}", "--set=head start=1"]
RUN = [f"--out={OUT}", "--workers=1"]
SHORTER = {
    "exploit": ["--games=6", "--generations=1", "--book=0"],
    "calibrate": ["--games=12", "--max-games=12", "--tolerance=20"],
    "levels": ["--games=1"],
    "tournament": ["--games=4", "--max-games=4"],
}
"""By command, flags that are added to a printed one unless it chose its own number of games."""


def write_project(*names, **keys):
    Path("my game.py").write_text(BASE + RULES + SEEN, encoding="utf-8")
    players = [{"name": name, **PLAYERS[name]} for name in names]
    write_ladder(Path(LADDER), *players, game=GAME, **{"games": 12, **keys})


def in_terminal(text):
    """A command stands in backticks, or else ends its line, but for a remark."""
    quoted = re.findall(r"`(ladderproof [^`]*)`", text)
    return quoted + re.findall(r"(?m)(?:^\s*|:\s+)(ladderproof .*?)(?:\s+# .*)?$", text)


def in_page(path):
    """Those in its text, and those that its viewer puts together for one game."""
    page = path.read_text(encoding="utf-8")
    text = re.sub(r"(?s)<script.*?</script>", "", page)
    found = [*map(html.unescape, re.findall(r"<code[^>]*>(ladderproof .*?)</code>", text))]
    found += re.findall(r"`(ladderproof [^`]*)`", html.unescape(text))
    for packed in re.findall(r'id="page-data">(.*?)<', page):
        data = json.loads(zlib.decompress(base64.b64decode(packed)))
        game = f"{[*data['cells'].values()][-1]['flags'] if 'cells' in data else ''} --number=0"
        found.append(f"{data['replay']} {game}")
        if not any(path.parent.glob("elite.npz")):  # The viewer offers this only for a table.
            found.append(f"{data['explain']} {game} --ply=2")
    return found


def shell_words(line):
    script = f"ladderproof() {{ printf '%s\\0' \"$@\"; }}; {line}"
    printed = subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True)
    return printed.stdout.split("\0")[:-1]


def flags_of(words):
    """The name of the command that these words run, word by word, and the flags that it has."""
    command, name = typer.main.get_command(app), []
    while hasattr(command, "commands"):
        name.append(words[len(name)])
        command = command.commands[name[-1]]
    return name, {flag for each in command.params for flag in each.opts + each.secondary_opts}


@pytest.fixture
def follow(ladderproof, light_checks, monkeypatch):
    """Run a command, and then all that it prints. Returns the names of those."""

    def refuse(*_, **__):
        raise AssertionError("a printed command lost the user's game, and made the built-in one")

    monkeypatch.setattr(CellDivision, "__init__", refuse)

    def run(*words):
        ran = ladderproof("", *words)
        assert ran.status < 2, ran
        lines = in_terminal(ran.out + ran.err)
        prose = re.sub(r"ladderproof [^`\n]*|.*in a tournament of.*", "", ran.out)
        assert {*re.findall(r"(?<![\w-])--[a-z][a-z-]+", prose)} <= flags_of(words)[1], prose
        lines += [line for page in Path().glob("**/*.html") for line in in_page(page)]
        names = set()
        # A command that writes over this run goes last, since the others read it.
        for line in sorted(dict.fromkeys(lines), key=lambda line: "--out" in line):
            printed = shell_words(line)
            name, flags = flags_of(printed)
            quick = [flag for flag in ("--workers=1", "--no-plots") if flag.split("=")[0] in flags]
            quick += [] if "--games" in printed else SHORTER.get(name[0], [])
            done = ladderproof("", *name, *quick, *printed[len(name) :])
            assert done.status < 2, (line, done)
            names.add(" ".join(name))
        return names

    return run


def test_a_tournament_with_a_wall(follow):
    write_project(LOW, BOSS, games=30)
    ran = follow("tournament", f"./{LADDER}", "--set=head start=1", "--move-cap=50", *RUN)
    assert ran == {"tournament", "calibrate", "exploit", "replay", "explain"}


@pytest.mark.parametrize("players", [f'"{BOSS}",{LOW}', f'"{TWIN}","{BOSS}"'])
def test_a_tournament_that_fails_or_is_undecided(follow, players):
    write_project(LOW, TWIN, BOSS)
    picked = [f"--players={players}", '--boards="Forest, night"']
    assert "tournament" in follow("tournament", f"./{LADDER}", *picked, *RUN)


def test_a_gauntlet(follow):
    write_project(LOW, BOSS)
    assert follow("tournament", f"./{LADDER}", f"--gauntlet={BOSS}", *RUN) == {
        "tournament",
        "replay",
    }


def test_the_gate(follow, ladderproof):
    write_project(LOW, BOSS)
    gate = ["gate", f"./{LADDER}", '--boards="Forest, night"', "--baseline=-b 1.json"]
    assert follow(*gate, "--workers=1") == {"gate"}
    write_ladder(
        Path(LADDER),
        {"name": LOW, **PLAYERS[LOW]},
        {"name": BOSS, "weights": {"gain": 1}, "temperature": 0.3},
        game=GAME,
        games=12,
    )
    assert ladderproof("", *gate, "--workers=1").status == 1
    assert follow(*gate, "--workers=1") == {"gate"}
    assert ladderproof("", *gate, "--workers=1").status == 0


def test_a_calibration_that_is_not_proved(follow):
    write_project(TWIN, BOSS)
    asked = [f'--names=low,"{BOSS}"', "--games=12", "--max-games=12"]
    assert {"calibrate", "exploit"} <= follow("calibrate", *OWN, *asked, *RUN)


def test_a_build_that_is_not_proved(follow, untimed_build):
    untimed_build(generations=1, games=2, aiming=4, proving=4)
    write_project()
    asked = ["--tiers=2", "--max-games=4", "--variety=0", '--boards="Forest, night"']
    ran = follow("build", GAME, "--set=head start=1", *asked, *RUN)
    assert {"build", "play", "exploit"} <= ran


def test_a_retrain(follow):
    write_project(LOW, TWIN, BOSS, games=4, boards=["Forest, night"], max_games=4)
    ran = follow("train", "hard", *OWN, f"--player={LOW}", "--steps=100", *RUN)
    assert {"train hard", "exploit", "tournament"} <= ran


def test_a_target_that_is_not_proved(follow):
    write_project(LOW, TWIN)
    asked = ["--target=first_player_win_rate=30%:34%", "--vary=head start=0:1", "--games=100"]
    assert follow("tune", *OWN, *asked, "--max-games=100", "--no-tournament", *RUN) == {"tune"}


@pytest.mark.parametrize(
    ("words", "printed"),
    [
        (["simulate", f'--players="{BOSS}"'], {"simulate", "replay", "explain"}),
        (["sweep", "number", "head start=0,1", f'--players="{BOSS}"'], {"sweep number"}),
        (["sweep", "weight", "gain", "--values=-1,1", f"--table={BOSS}"], {"sweep weight"}),
        (["sweep", "blend", "--points=3", f"--to={BOSS}"], {"sweep blend", "tournament"}),
    ],
)
def test_batches_and_sweeps(follow, words, printed):
    write_project(LOW, BOSS, games=2)
    assert follow(*words, *OWN, "--games=6", *RUN) == printed


def test_people(follow):
    write_project(LOW, BOSS)
    game = {"opponent": BOSS, "board": "Forest, night", "seat": 0, "result": "loss"}
    rows = (json.dumps({"person": f"p{number}", **game}) for number in range(8))
    Path("-our log.jsonl").write_text("\n".join(rows))
    assert follow("people", "./-our log.jsonl", *OWN, *RUN) == {"people"}


def test_init(follow):
    Path("my game.py").write_text(BASE + "class Table(Scored):\n    plies = 3\n")
    assert follow("init", GAME, f"--out={LADDER}") == {"tournament"}


def test_a_name_that_was_split_at_its_comma_is_shown_as_it_must_be_typed(ladderproof):
    write_project(LOW, BOSS, games=2)
    line = ["tournament", f"./{LADDER}", "--no-plots", *RUN, "--boards"]
    shown = ladderproof.refusal("", *line, "Forest, night").split(" as ")[1]
    ladderproof.output("", *line, *shell_words(f"ladderproof {shown}"))
