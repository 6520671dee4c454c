import json
import re

import pytest

from ladderproof.agents import load_table

CARDS = "--game corporate-cards"


def test_simulate_is_the_same_at_any_worker_count(ladderproof, tmp_path):
    ladderproof.output(f"simulate {CARDS} --workers 1 --no-plots --out one")
    ladderproof.output(f"simulate {CARDS} --workers 2 --no-plots --out two")
    one, two = ((tmp_path / name / "metrics.json").read_text() for name in ("one", "two"))
    assert one == two
    assert (json.loads(one)["games"], json.loads(one)["settings"]["seed"]) == (100, 42)
    assert "resumed 100 games" in ladderproof.output(
        f"simulate {CARDS} --workers 1 --no-plots --out two --resume"
    )
    assert (tmp_path / "two/metrics.json").read_text() == one


def test_a_designers_week(ladderproof, tmp_path):
    ladderproof.output("convert cards cards.xlsx")
    ladderproof.output("convert cards.xlsx cards.csv")
    ladderproof.output(f"convert medium mine.csv {CARDS}")
    cards = tmp_path / "cards.csv"
    cards.write_text(
        cards.read_text().replace(
            "Corner Kiosk,company,economy,produce 3,2 influence",
            "Moon Base,company,economy,produce 3,99 influence",
        )
    )
    options = "--cards cards.csv --players mine.csv,random --games 20 --workers 1 --no-plots"
    assert "Never played: " in ladderproof.output(f"simulate {CARDS} {options} --out batch")
    metrics = json.loads((tmp_path / "batch/metrics.json").read_text())
    assert metrics["cards"]["Moon Base"]["played"] == 0
    longest = metrics["odd_games"]["longest"][0]

    cards.unlink()
    (tmp_path / "mine.csv").unlink()
    story = ladderproof.output(f"replay batch --number {longest['number']}")
    assert f"seed {longest['seed']}" in story
    assert f"The game ended on turn {longest['turns']}." in story
    why = ladderproof.output(f"explain --batch batch --number {longest['number']} --ply 1")
    choice = why.rpartition("Choice: ")[2].partition(" (")[0]
    assert f"2. mine (first): {choice}\n" in story


def test_a_replay_is_refused_once_it_would_be_another_game(ladderproof, tmp_path):
    ladderproof.output("convert cards cards.csv")
    ladderproof.output(
        f"simulate {CARDS} --cards cards.csv --games 1 --workers 1 --no-plots --out batch"
    )
    copy = tmp_path / "batch/setup-cards.csv"
    copy.write_text(copy.read_text().replace("produce 3", "produce 4"))
    assert re.search(
        "can't be played again, because game option cards",
        ladderproof.refusal("replay batch --number 0"),
    )


def test_a_ladder_gives_the_game_and_only_the_players_that_are_needed(ladderproof, tmp_path):
    (tmp_path / "ladder.toml").write_text(
        'game = "corporate-cards"\n[[player]]\nname = "untrained"\nweights = "later.toml"\n'
        '[[player]]\nname = "greedy"\nweights = { token_swing = 1 }\n'
    )
    text = ladderproof.output(
        "simulate --ladder ladder.toml --games 2 --workers 1 --no-plots --out batch"
    )
    assert text.startswith("corporate-cards: greedy against greedy")
    assert "greedy (first)" in ladderproof.output("replay batch --number 1")


def test_sweep_weight_writes_every_metric_and_the_strength(ladderproof, tmp_path):
    ladderproof.output(
        "sweep weight immediate_ai --values=-1,1 --board 4 --games 30 --workers 1 --out sweep"
    )
    worse, same = json.loads((tmp_path / "sweep/sweep.json").read_text())["points"]
    assert worse["metrics"]["share_against_unchanged"]["high"] < 0.5
    assert (same["same_games"], same["metrics"]["share_against_unchanged"]["value"]) == (True, 0.5)
    assert (tmp_path / "sweep/sweep.png").read_bytes().startswith(b"\x89PNG")


def test_sweep_weight_with_no_feature_ranks_every_row(ladderproof, tmp_path):
    text = ladderproof.output("sweep weight --board 3 --games 4 --workers 1 --out sweep")
    assert len(json.loads((tmp_path / "sweep/sweep.json").read_text())["ranking"]) == 14
    assert "Do nothing" in text


def test_explain_takes_moves_by_name_or_number_and_draws_the_board(ladderproof, tmp_path):
    text = ladderproof.output("explain --board 4 --moves B2,10 --out why.png")
    assert text.startswith(ladderproof.output("explain --board 4 --moves 5,c3"))
    assert text.count("immediate_ai") == 14
    assert (tmp_path / "why.png").read_bytes().startswith(b"\x89PNG")


def test_a_person_plays_cell_division_to_the_end(ladderproof):
    squares = "\n".join(f"{column}{row}" for row in "123" for column in "abc")
    text = ladderproof.output("play --board 3 --seed 1", typed=f"zz\nhint\n{squares}\n")
    assert "'zz' is not a legal move" in text and "Choice: b2" in text
    assert text.count("You: ") == 5
    assert ": you " in text.splitlines()[-1]


def test_a_person_plays_cards_and_never_sees_the_other_hand(ladderproof):
    text = ladderproof.output(f"play {CARDS} --against hard --second --seed 1", typed="1\n" * 400)
    assert "Player 2 holds:" in text and "Player 1 holds:" not in text
    assert "The game ended on turn" in text
    assert ladderproof.output(f"play {CARDS} --seed 1", typed="").endswith("You left the game.\n")


def test_convert_goes_round_and_never_overwrites_unasked(ladderproof, tmp_path):
    for step in ("medium a.toml", "a.toml b.xlsx", "b.xlsx c.csv", "c.csv d.toml"):
        ladderproof.output(f"convert {step}")
    assert load_table(tmp_path / "a.toml") == load_table(tmp_path / "d.toml")
    assert re.search("--force", ladderproof.refusal("convert easy a.toml"))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("simulate --games 0", "games: should be greater than or equal to 1"),
        ("simulate --cards cards.csv", "cards: cell-division has no such option"),
        (f"simulate {CARDS} --cards none.csv", "none.csv: there is no such file"),
        (f"simulate {CARDS} --players a,b,c", "one player for both seats, or two"),
        (f"sweep weight token_swing {CARDS} --scales 0,2", "use --values"),
        (f"sweep weight trigger_win {CARDS} --values 1e9", "within ±100,000"),
        ("explain --board 4 --moves b2,b2", r"move 2 \(b2\) is not legal"),
        (f"explain {CARDS} --ply 9999", "--ply must be from 0 to"),
        ("convert cards cards.toml", "must end in .csv"),
    ],
)
def test_bad_input_is_refused_before_any_work(ladderproof, tmp_path, command, message):
    assert re.search(message, ladderproof.refusal(command))
    assert not list(tmp_path.iterdir())
