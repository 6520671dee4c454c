import csv
import json
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from ladders import TABLES, write_ladder, write_table
from small_games import project

from ladderproof.envs.core.seeding import game_seeds
from ladderproof.evaluation import assert_graduated, load_ladder, load_results, run_tournament
from ladderproof.evaluation.play import matches
from ladderproof.evaluation.play.playing import play_game
from ladderproof.evaluation.verdicts.findings import findings
from ladderproof.evaluation.verdicts.headline import headline
from ladderproof.evaluation.verdicts.patterns import beat_cycles, disagreements
from ladderproof.evaluation.verdicts.steps import step_parts

TIERS = TABLES.split(",")


def played(players=TIERS, **settings):
    return run_tournament(players=players, **settings)


def test_results_are_the_same_bytes_at_any_worker_count_and_block_size(monkeypatch):
    first = played(games=300, workers=1).results.json()
    assert played(games=300, workers=2).results.json() == first
    monkeypatch.setattr(matches, "_BLOCK_GAMES", 700)
    assert played(games=300, workers=2).results.json() == first
    assert played(games=300, seed=43).results.data["cells"] != json.loads(first)["cells"]


def test_worker_processes_give_the_same_bytes():
    settings = {"game": "corporate-cards", "games": 8}
    one, two = (played(["random", "medium"], workers=n, **settings).results.json() for n in (1, 2))
    assert one == two


def test_adding_renaming_or_moving_a_player_changes_no_other_cell():
    few, more = played().results, played(["random", "top=hard", "medium", "easy"]).results
    for board, a, b in product(few.boards, TIERS, TIERS):
        other = more.cell(board, a.replace("hard", "top"), b.replace("hard", "top"))
        assert few.cell(board, a, b) == other | {"first": a, "second": b}


def test_totals_and_claims_agree_with_the_games_themselves():
    ladder = load_ladder(players=TIERS, boards=[5], games=60)
    results, (game,) = run_tournament(ladder).results, ladder.games
    diffs, lines = {}, {}
    for pair in product(TIERS, TIERS):
        agents = [ladder.player(name).agent(game) for name in pair]
        games = [play_game(game, agents, row, 2) for row in game_seeds(42, 5, 0, 60).tolist()]
        diffs[pair] = np.array([np.subtract(*state.scores()) for state, _ in games])
        lines[pair], cell = [tuple(moves) for _, moves in games], results.cell(5, *pair)
        assert [cell["losses"], cell["draws"], cell["wins"]] == np.bincount(
            np.sign(diffs[pair]) + 1, minlength=3
        ).tolist()
        assert (cell["mean_diff"], cell["distinct_games"]) == (
            diffs[pair].mean(),
            len(set(lines[pair])),
        )
        assert (cell["examples"]["best"]["diff"], cell["examples"]["worst"]["diff"]) == (
            diffs[pair].max(),
            diffs[pair].min(),
        )
    assert len({tuple(line[:2] for line in cell) for cell in lines.values()}) == 1

    def lead(a, b):
        return np.concatenate([diffs[a, b], -diffs[b, a]])

    def field(tier):
        return np.concatenate([lead(tier, other) for other in TIERS])

    wanted = {
        "order": [np.sign(lead("hard", "medium")).mean() / 2],
        "both seats": [
            (diffs["hard", "medium"] - diffs["medium", "medium"]).mean(),
            (diffs["medium", "medium"] - diffs["medium", "hard"]).mean(),
        ],
        "climbing": [
            (field("hard") > 0).mean() - (field("medium") > 0).mean(),
            (field("hard") - field("medium")).mean(),
        ],
        "widening": [
            (np.sign(lead("hard", "medium")) - np.sign(lead("medium", "easy"))).mean() / 2,
            (lead("hard", "medium") - lead("medium", "easy")).mean(),
        ],
    }
    for claim, values in wanted.items():
        assert [part.estimate.value for part in step_parts(results, 5, 2)[claim]] == pytest.approx(
            values
        )


def test_the_shipped_ladder_is_graduated_and_owns_up_to_small_boards():
    verdict = assert_graduated()
    assert headline(verdict).startswith("Graduated on 6×6, 7×7 and 8×8")
    assert any(f.kind == "aside" and "4×4" in f.text for f in findings(verdict))
    assert any(
        "Medium to Hard is a wall" in f.text and "a tier between" in f.text
        for f in findings(verdict)
    )


def test_a_reversed_ladder_fails():
    with pytest.raises(AssertionError, match="Medium does not beat Hard"):
        assert_graduated(players=TIERS[::-1])


@pytest.mark.parametrize("name", ["easy", "hard"])
def test_two_copies_of_a_player_are_never_a_step(name):
    verdict = played([name, f"copy={name}"], games=500)
    assert verdict.status == "fails"
    assert "the same player" in findings(verdict)[0].text


def test_one_tier_proves_nothing():
    assert not played(["hard", "blended-hard"]).graduated


def test_an_undecided_claim_is_not_proof_and_says_how_to_decide_it(ladderproof):
    ran = ladderproof(
        "tournament --players easy-legacy,medium-legacy --boards 4 --games 12 --no-plots --check"
    )
    assert ran.status == 1
    assert "Not proved" in ran.out
    assert "add --until-decided" in ran.out


def test_one_game_repeated_is_not_proof(tmp_path):
    players = ({"name": name, "weights": {"gain": gain}} for name, gain in (("a", -1), ("b", 1)))
    ladder = project(players=players, folder=tmp_path, opening_plies=0, games=400)
    verdict = run_tournament(ladder, workers=1)
    share = verdict.steps[0].share
    assert (share.value, share.samples, verdict.status) == (1, 1, "undecided")


def test_a_ladder_file_chooses_its_claims(tmp_path):
    def status(**verdict):
        return run_tournament(
            write_ladder(tmp_path / "l.toml", *TIERS, boards=[4, 8], games=200, verdict=verdict)
        ).status

    assert status() == "fails"
    assert status(widening={"boards": [8]}) == "holds"
    assert status(claims=["order", "no wall"]) == "fails"
    assert status(claims=["order", "no-wall"], steps=["medium"]) == "holds"
    assert status(claims=["no filler"], filler=90) == "fails"


def test_cycles_and_disagreements_are_found():
    results = played(boards=[8]).results
    assert beat_cycles(results, 8) == disagreements(results) == []
    next(p for p in results.data["pairs"] if (p["player"], p["opponent"]) == ("easy", "hard"))[
        "points"
    ].reverse()
    assert beat_cycles(results, 8) == [["easy", "hard", "medium"]]
    results.cell(8, "hard", "easy")["mean_diff"] = -1
    assert disagreements(results) == [results.cell(8, "hard", "easy")]


def test_the_files_agree_and_hold_no_paths(ladderproof, tmp_path):
    write_table("mine.toml", openness=1)
    assert (
        ladderproof(
            "tournament --boards 4,5 --out o --no-plots --players", f"{tmp_path}/mine.toml,hard"
        ).status
        == 0
    )
    text = Path("o/results.json").read_text(encoding="utf-8")
    assert tmp_path.name not in text
    rows = list(csv.DictReader(Path("o/results.csv").read_text().splitlines()))
    assert [int(row["wins"]) for row in rows] == [
        cell["wins"] for cell in json.loads(text)["cells"]
    ]
    assert load_results("o").json() == text


def test_report_redraws_from_the_results_alone_and_replay_prints_any_game(ladderproof):
    ladderproof(f"tournament --players {TABLES} --boards 4 --out o")
    Path("moved").mkdir()
    Path("o/results.json").rename("moved/results.json")
    assert ladderproof("report moved").status == 0
    assert Path("moved/win_rate.png").read_bytes() == Path("o/win_rate.png").read_bytes()
    assert ladderproof("report moved --colour-blind").status == 0
    assert Path("moved/win_rate.png").read_bytes() != Path("o/win_rate.png").read_bytes()
    endings = [
        ladderproof(f"replay moved --first easy --second hard --number {n}").out for n in range(50)
    ]
    wins = sum("easy (first) wins" in text for text in endings)
    assert wins == load_results("moved").cell(4, "easy", "hard")["wins"]
    assert ladderproof("replay moved --number 50").status == 2


def test_a_ladder_can_vary_a_player_by_board_and_borrow_from_another(tmp_path):
    write_ladder(tmp_path / "other.toml", {"name": "theirs", "weights": {"edge": 1}})
    mixed = {
        "name": "mixed",
        "like": "hard",
        "board": {"4": {"temperature": 1}, "5": {"like": "theirs", "ladder": "other.toml"}},
    }
    ladder = load_ladder(write_ladder(tmp_path / "l.toml", mixed, boards=[4, 5, 6]))
    on = [ladder.player("mixed").on_board(game) for game in ladder.games]
    assert [(table.temperature or 0, len(table.weights)) for table in on] == [
        (1, 14),
        (0, 1),
        (0, 14),
    ]


def test_accuracy_against_perfect_play_is_reported_on_request(ladderproof):
    ran = ladderproof("tournament --players random,hard --boards 3 --accuracy --out o")
    assert "Points lost per move" in ran.out
    assert "Against perfect play" in Path("o/report.html").read_text(encoding="utf-8")
