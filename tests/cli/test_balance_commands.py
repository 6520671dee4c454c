import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from ladderproof.agents import load_table
from ladderproof.cli.app import app
from ladderproof.envs import InputError

CARDS = "--game corporate-cards"


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command, typed=None):
    result = CliRunner().invoke(app, command.split(), input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_simulate_is_the_same_at_any_worker_count(tmp_path):
    run(f"simulate {CARDS} --workers 1 --no-plots --out one")
    command = f"-m ladderproof.cli simulate {CARDS} --workers 2 --no-plots --out two"
    subprocess.run([sys.executable, *command.split()], check=True, capture_output=True)
    one, two = ((tmp_path / name / "metrics.json").read_text() for name in ("one", "two"))
    assert one == two
    assert (json.loads(one)["games"], json.loads(one)["settings"]["seed"]) == (100, 42)
    assert "resumed 100 games" in run(f"simulate {CARDS} --workers 1 --no-plots --out two --resume")
    assert (tmp_path / "two/metrics.json").read_text() == one


def test_a_designers_week(tmp_path):
    run("convert cards cards.xlsx")
    run("convert cards.xlsx cards.csv")
    run(f"convert medium mine.csv {CARDS}")
    cards = tmp_path / "cards.csv"
    cards.write_text(
        cards.read_text().replace(
            "Corner Kiosk,company,economy,produce 3,2 influence",
            "Moon Base,company,economy,produce 3,99 influence",
        )
    )
    options = "--cards cards.csv --players mine.csv,random --games 20 --workers 1 --no-plots"
    assert "Never played: " in run(f"simulate {CARDS} {options} --out batch")
    metrics = json.loads((tmp_path / "batch/metrics.json").read_text())
    assert metrics["cards"]["Moon Base"]["played"] == 0
    longest = metrics["odd_games"]["longest"][0]

    cards.unlink()
    (tmp_path / "mine.csv").unlink()
    story = run(f"replay batch --number {longest['number']}")
    assert f"seed {longest['seed']}" in story
    assert f"The game ended on turn {longest['turns']}." in story
    why = run(f"explain --batch batch --number {longest['number']} --ply 1")
    choice = why.rpartition("Choice: ")[2].partition(" (")[0]
    assert f"2. mine (first): {choice}\n" in story


def test_a_replay_is_refused_once_it_would_be_another_game(tmp_path):
    run("convert cards cards.csv")
    run(f"simulate {CARDS} --cards cards.csv --games 1 --workers 1 --no-plots --out batch")
    copy = tmp_path / "batch/setup-cards.csv"
    copy.write_text(copy.read_text().replace("produce 3", "produce 4"))
    with pytest.raises(InputError, match="can't be played again, because game option cards"):
        run("replay batch --number 0")


def test_a_ladder_gives_the_game_and_only_the_players_that_are_needed(tmp_path):
    (tmp_path / "ladder.toml").write_text(
        'game = "corporate-cards"\n[[player]]\nname = "untrained"\nweights = "later.toml"\n'
        '[[player]]\nname = "greedy"\nweights = { token_swing = 1 }\n'
    )
    text = run("simulate --ladder ladder.toml --games 2 --workers 1 --no-plots --out batch")
    assert text.startswith("corporate-cards: greedy against greedy")
    assert "greedy (first)" in run("replay batch --number 1")


def test_sweep_weight_writes_every_metric_and_the_strength(tmp_path):
    run("sweep weight immediate_ai --values=-1,1 --board 4 --games 30 --workers 1 --out sweep")
    worse, same = json.loads((tmp_path / "sweep/sweep.json").read_text())["points"]
    assert worse["metrics"]["share_against_unchanged"]["high"] < 0.5
    assert (same["same_games"], same["metrics"]["share_against_unchanged"]["value"]) == (True, 0.5)
    assert (tmp_path / "sweep/sweep.png").read_bytes().startswith(b"\x89PNG")


def test_sweep_weight_with_no_feature_ranks_every_row(tmp_path):
    text = run("sweep weight --board 3 --games 4 --workers 1 --out sweep")
    assert len(json.loads((tmp_path / "sweep/sweep.json").read_text())["ranking"]) == 14
    assert "Do nothing" in text


def test_explain_takes_moves_by_name_or_number_and_draws_the_board(tmp_path):
    text = run("explain --board 4 --moves B2,10 --out why.png")
    assert text.startswith(run("explain --board 4 --moves 5,c3"))
    assert text.count("immediate_ai") == 14
    assert (tmp_path / "why.png").read_bytes().startswith(b"\x89PNG")


def test_a_person_plays_cell_division_to_the_end():
    squares = "\n".join(f"{column}{row}" for row in "123" for column in "abc")
    text = run("play --board 3 --seed 1", f"zz\nhint\n{squares}\n")
    assert "'zz' is not a legal move" in text and "Choice: b2" in text
    assert text.count("You: ") == 5
    assert ": you " in text.splitlines()[-1]


def test_a_person_plays_cards_and_never_sees_the_other_hand():
    text = run(f"play {CARDS} --against hard --second --seed 1", "1\n" * 400)
    assert "Player 2 holds:" in text and "Player 1 holds:" not in text
    assert "The game ended on turn" in text
    assert run(f"play {CARDS} --seed 1", "").endswith("You left the game.\n")


def test_convert_goes_round_and_never_overwrites_unasked(tmp_path):
    for step in ("medium a.toml", "a.toml b.xlsx", "b.xlsx c.csv", "c.csv d.toml"):
        run(f"convert {step}")
    assert load_table(tmp_path / "a.toml") == load_table(tmp_path / "d.toml")
    with pytest.raises(InputError, match="--force"):
        run("convert easy a.toml")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("simulate --games 0", "--games must be from 1"),
        ("simulate --cards cards.csv", "cell-division takes no card list"),
        (f"simulate {CARDS} --cards none.csv", "none.csv: there is no such file"),
        (f"simulate {CARDS} --players a,b,c", "one player for both seats, or two"),
        (f"sweep weight token_swing {CARDS} --scales 0,2", "use --values"),
        (f"sweep weight trigger_win {CARDS} --values 1e9", "within ±100,000"),
        ("explain --board 4 --moves b2,b2", "move 2: .*'b2'"),
        (f"explain {CARDS} --ply 9999", "--ply must be from 0 to"),
        ("convert cards cards.toml", "must end in .csv"),
    ],
)
def test_bad_input_is_refused_before_any_work(tmp_path, command, message):
    with pytest.raises(InputError, match=message):
        run(command)
    assert not list(tmp_path.iterdir())
