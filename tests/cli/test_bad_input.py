import shutil
from pathlib import Path

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from ladderproof.envs import InputError
from ladderproof.evaluation import load_ladder

MINE = '[[player]]\nname = "mine"\nweights = "t.toml"\n'
BLEND = '[[player]]\nname = "b"\nblend = {{ from = "{}", to = "hard", amount = {} }}'


@pytest.mark.parametrize(
    ("ladder", "table", "words"),
    [
        (
            MINE,
            "[weights]\nopeness = 1",
            "t.toml: weights: unknown feature 'openess': did you mean 'openness'?",
        ),
        (MINE, "[weights]\nedge = nan", "t.toml: weights.edge: should be a finite number"),
        (MINE, "[weights]\nedge = 1e9", "t.toml: weights.edge: must be a number within"),
        (MINE, "temperature = -1", "t.toml: temperature: must be from 0"),
        (MINE, "[board.9]\ntemperature = 1", "t.toml: board.9: unknown board"),
        (MINE, 'game = "corporate-cards"', "is for 'corporate-cards', not 'cell-division'"),
        (MINE, "format = 2", "t.toml: format 2 is newer"),
        (MINE, "[weights]\nedge = 0,5", "t.toml: is not valid TOML"),
        (MINE.replace("t.toml", "gone.toml"), "", "gone.toml: there is no such file"),
        ('[[player]]\nname = "meduim"', "", "did you mean 'medium'?"),
        (
            '[[player]]\nnam = "easy"',
            "",
            "unknown key 'nam': did you mean 'name'?",
        ),
        (MINE + 'wieghts = "x"', "", "did you mean 'weights'?"),
        (MINE + "games = 5", "", "games: move it above the first [[player]]"),
        (MINE + "mcts = 5", "", "has both weights and mcts"),
        (MINE + MINE, "", "l.toml: player 2: duplicate name 'mine'"),
        ("boards = [9]\n" + MINE, "", "l.toml: boards: board 9 is out of range"),
        ("boards = [4, 4]\n" + MINE, "", "listed twice"),
        ("games = 0\n" + MINE, "", "l.toml: games: should be greater than or equal to 1"),
        ("games = true\n" + MINE, "", "l.toml: games"),
        ("games = 10_000_000_000\n" + MINE, "", "l.toml: games: should be less than"),
        ('game = "cell-divison"\n' + MINE, "", "did you mean 'cell-division'?"),
        (BLEND.format("medium", 1.5), "", "player 'b': blend.amount: must be from 0 to 1"),
        (BLEND.format("b", 0.5), "", "made from itself"),
        (BLEND.format("elite", 0.5), "", "needs a weights table"),
        ('[[player]]\nname = "a"\nladder = "l.toml"', "", "in a circle"),
        ('[verdict]\nclaims = ["ordre"]\n' + MINE, "", "did you mean 'order'?"),
        ("[verdict]\nfiller = 0.6\n" + MINE, "", "a share in percent"),
        ("[verdict]\nsteps = [7]\n" + MINE, "[weights]", "unknown step 7"),
        ("[[player]\n", "", "l.toml: is not valid TOML"),
        ("", "", "has no players"),
        (MINE * 101, "", "limit of 100 players"),
        ("a = " + "[" * 5000, "", "nested deeper"),
        ("#" * 17_000_000, "", "over the limit of 16 MB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_gets_one_message_before_any_work(ladderproof, ladder, table, words):
    Path("l.toml").write_text(ladder)
    Path("t.toml").write_text(table)
    ran = ladderproof("tournament l.toml")
    assert words in ran.err
    assert (ran.status, ran.err.count("\n"), Path("runs").exists()) == (2, 1, False)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("tournament --players easy,hrad", "did you mean 'hard'?"),
        ("tournament --players easy,easy", "duplicate name"),
        ("tournament --players ,", "lists nothing"),
        ("tournament --boards 2", "out of range"),
        ("tournament --boards ,", "boards"),
        ("tournament --seed -1", "seed"),
        ("tournament --workers 0", "workers"),
        ("tournament --replace hrad=easy", "did you mean 'hard'?"),
        ("tournament --out file/inside", "can't write to this folder"),
        ("train hard --out file", "can't write to this folder"),
        ("gate --init --baseline file/b.json", "can't"),
        ("report file", "not a results file"),
        ("sweep blend --to elite", "needs a weights table"),
    ],
)
def test_bad_flags(ladderproof, line, words):
    Path("file").write_text("")
    ran = ladderproof(line)
    assert (ran.status, words in ran.err) == (2, True), ran


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(tmp_path, encoding):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "t.toml").write_text("# é\n[weights]\nedge = 1", encoding, newline="\r\n")
    text = "[[player]]\nname = 'Débutant'\nweights = 'sub\\t.toml'"
    (tmp_path / "l.toml").write_text(text, encoding, newline="\r\n")
    assert load_ladder(tmp_path / "l.toml").player("Débutant").weights == {"edge": 1}


KEYS = ["format", "game", "boards", "games", "seed", "verdict", "claims", "steps", "name", "probe"]
KEYS += ["weights", "blend", "from", "to", "amount", "like", "board", "4", "temperature", "mcts"]
KEYS += ["network", "ladder", "edge"]
LEAVES = st.sampled_from(
    ["hard", "elite", "", "a/b.toml", "\0.", "order", 0, 1, 4, -1, 0.5, float("nan"), True]
)
VALUES = st.recursive(
    LEAVES,
    lambda v: st.lists(v, max_size=2) | st.dictionaries(st.sampled_from(KEYS), v, max_size=3),
    max_leaves=4,
)
SECTIONS = st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=2)


@settings(max_examples=400)
@given(st.dictionaries(st.sampled_from(KEYS[:6]), VALUES, max_size=1), SECTIONS)
def test_no_ladder_file_crashes_the_reader(tmp_path, top, section):
    (tmp_path / "l.toml").write_text(
        tomlkit.dumps({**top, "player": [{"name": "hard", **section}]})
    )
    try:
        assert len(load_ladder(tmp_path / "l.toml").entrants) == 1
    except InputError as error:
        assert "l.toml" in str(error)


@pytest.mark.parametrize(
    "line",
    [
        "export t.toml --out t.toml",
        "export hard --out hard.js",
        "tournament t.toml",
    ],
)
def test_a_slip_of_the_path_loses_no_file(ladderproof, line):
    files = {"l.toml": MINE, "t.toml": "[weights]\nedge = 1  # mine", "b.json": '{"format": 1}'}
    for name, text in files.items():
        Path(name).write_text(text)
    assert ladderproof(line).status == 2
    assert {file.name: file.read_text() for file in Path().iterdir()} == files


def test_an_export_replaces_an_earlier_one(ladderproof):
    for name in ("medium", "hard"):
        assert ladderproof(f"export {name} --out tiers.json").status == 0
    assert '"hard"' in Path("tiers.json").read_text()


def test_games_are_not_replayed_under_edited_rules(ladderproof):
    shutil.copy(Path(__file__).parents[2] / "examples" / "reversi" / "reversi.py", "mine.py")
    for command in ("tournament", "simulate"):
        ladderproof(
            f"{command} --game mine.py:Reversi --games 2 --workers 1 --no-plots --out {command}"
        )
        assert ladderproof(f"replay {command} --number 1").status == 0
    Path("mine.py").write_text(Path("mine.py").read_text() + "\nEDITED = True\n")
    assert [
        ladderproof(f"replay {run} --number 1").status for run in ("tournament", "simulate")
    ] == [2, 2]
