"""Counting obvious mistakes, and the claim that rests on the counts."""

import json
from collections import Counter
from pathlib import Path

import pytest
from archers import STAB_SELF, WAIT
from ladders import write_ladder
from small_games import project

from ladderproof.agents import Table
from ladderproof.agents.core import Manner
from ladderproof.envs import make_game
from ladderproof.envs.core import InputError
from ladderproof.evaluation import load_ladder, load_results
from ladderproof.evaluation.believability import (
    MoveHabits,
    Watch,
    miss_limit,
    survey_habits,
    watched_games,
)
from ladderproof.evaluation.calibration.files import _with_manners
from ladderproof.evaluation.play import Deal
from ladderproof.evaluation.running import Arena

ARCHERS = Path(__file__).parents[1] / "support/archers.py"
SENSIBLE = {"shoot": 1, "bandage": 0.7, "wait": 0.5, "stab": -1000}


def game(rules):
    return make_game(f"{ARCHERS}:{rules}")


def rates(rules, player, games=150, **watch):
    counts = watched_games(Watch(game(rules), player, "easy", **watch), Deal(games, 1, 0))
    return {figure: rate.value for figure, rate in counts.rates().items()}, counts


def test_random_play_misses_what_the_odds_say():
    """One move in four wins. Where a threat can be stopped, only the bandage mostly does it."""
    found, counts = rates("Archers", Table())
    assert counts.win_chances > 200 and 0.68 < found["missed_wins"] < 0.82
    assert counts.block_chances > 100 and 0.4 < found["missed_blocks"] < 0.8
    assert found["absurd"] == 0


@pytest.mark.parametrize("rules", ["Archers", "Volleys", "Dice"])
def test_a_player_that_always_notices_misses_nothing(rules):
    found, counts = rates(rules, Table(manner=Manner(1)), games=60)
    assert min(counts.win_chances, counts.block_chances) > 5
    assert found["missed_wins"] == found["missed_blocks"] == 0


def test_a_win_of_two_moves_is_one_chance():
    """One side shoots, then waits, and so lets slip each win that takes both of its moves."""
    dawdler = Table(weights={"wait": 1})
    _, counts = rates("Volleys", Table(weights={"shoot": 1}), games=1, opponent=dawdler)
    assert (counts.win_chances, counts.missed_wins, counts.results) == (2, 0, [0, 0, 2])
    found, _ = rates("Volleys", Table())
    assert found["missed_wins"] > rates("Archers", Table())[0]["missed_wins"] - 0.15


def test_a_repeated_game_counts_once():
    assert rates("Archers", Table(weights={"shoot": 1}), games=20)[1].games == 2


def test_the_limit_on_moves_bounds_the_work():
    watch = Watch(game("Archers"), Table(), "easy")
    assert 2 <= watched_games(watch, Deal(500), most_moves=2000).games < 100


@pytest.mark.parametrize("rules, move", [("Archers", STAB_SELF), ("Shuffled", "stab self")])
def test_the_move_that_nobody_plays_is_found_and_counted(rules, move):
    with Arena(workers=1) as arena:
        top = Table(weights=SENSIBLE, temperature=1)
        habits = survey_habits(game(rules), top, Deal(), arena, part=0.05)
    assert habits.absurd == habits.banned == ((move,), (move,))
    found, counts = rates(rules, Table(), games=40, absurd=habits.absurd)
    assert found["absurd"] > 0.4 and [*counts.absurd_moves] == ["stab self"]
    mended = Table(manner=Manner(never=habits.banned))
    assert rates(rules, mended, games=40, absurd=habits.absurd)[0]["absurd"] == 0


def test_a_move_may_be_rare_in_one_seat_alone():
    due = {(seat, move): 100 * 10**6 for seat in (0, 1) for move in range(3)}
    picks = {(0, 0): 0, (1, 0): 150, (0, 1): 4, (1, 1): 8, (0, 2): 296, (1, 2): 142}
    habits = MoveHabits(Counter(picks), Counter(due), Counter(dict.fromkeys(due, 300)))
    assert habits.banned == habits.absurd == ((0,), ())


def test_a_player_with_one_move_makes_no_other_absurd():
    with Arena(workers=1) as arena:
        habits = survey_habits(game("Archers"), Table(weights={"shoot": 1}), Deal(), arena, 0.05)
    assert habits.picks.total() > 500 and habits.absurd == habits.banned == ((), ())
    assert habits.has_sudden_wins


def test_a_game_that_is_always_as_long_has_no_wins_to_look_for(ladderproof):
    project()
    with Arena(workers=1) as arena:
        habits = survey_habits(make_game("picks.py:Picks"), Table(), Deal(), arena, 0.01)
    assert habits.lengths == {10} and not habits.has_sudden_wins


def test_going_against_a_mark_is_absurd():
    assert {*rates("Marked", Table(), games=40)[1].absurd_moves} == {"stab self", "wait"}
    assert rates("Marked", Table(manner=Manner(marks="easy")), games=40)[0]["absurd"] == 0


def test_limits_follow_a_tiers_name_or_else_its_place():
    assert [miss_limit(name, 0, 1) for name in ("easy", "Medium", "hard", "elite")] == [
        35,
        25,
        10,
        2,
    ]
    assert [miss_limit("x", index, 4) for index in range(4)] == [35, 25, 10, 2]
    assert [miss_limit("x", index, 2) for index in range(2)] == [35, 2]


def tier(name, temperature, **keys):
    return {"name": name, "weights": SENSIBLE | {"stab": -3}, "temperature": temperature, **keys}


CARELESS = tier("easy", 50)
CAREFUL = tier("easy", 50, noticing=0.8, never=[STAB_SELF, WAIT])
HARD = tier("hard", 0.12, noticing=1)
CLAIMED = {"claims": ["order", "believable"]}


def played(ladderproof, *players, status=0, flags="--no-plots", **keys):
    write_ladder("ladder.toml", *players, game=f"{ARCHERS}:Archers", games=40, **keys)
    ran = ladderproof(f"tournament ladder.toml --check --workers 1 --out run {flags}")
    assert ran.status == status, ran
    return json.loads(Path("run/verdict.json").read_text()), ran.out


def test_every_tournament_counts_mistakes_but_only_a_claim_decides(ladderproof):
    verdict, printed = played(ladderproof, CARELESS, HARD, verdict={"claims": ["order"]})
    easy, hard = verdict["obvious"]
    assert (easy["player"], easy["against"], easy["decides"]) == ("easy", "itself", False)
    assert easy["missed_wins"]["low"] > 0.5 and easy["absurd"]["low"] > 0.3
    assert hard["missed_wins"]["value"] == hard["missed_blocks"]["value"] == 0
    assert "Easy does not play like a person" in printed and "“stab self”" in printed
    assert "obvious" not in load_results("run").data and load_results("run").data["format"] == 1


def test_the_claim_fails_a_careless_tier_and_passes_it_once_mended(ladderproof):
    verdict, printed = played(ladderproof, CARELESS, HARD, status=1, verdict=CLAIMED)
    assert verdict["status"] == "fails" and "`noticing = 0.8`" in printed
    verdict, printed = played(ladderproof, CAREFUL, HARD, verdict=CLAIMED, flags="")
    assert [row["against"] for row in verdict["obvious"]] == ["novice"] * 2
    assert "3 of 3 deciding claims hold" in printed and "to the novice." in verdict["headline"]
    assert "It checks for a win and for a threat at 80%" in Path("run/report.html").read_text()
    assert verdict["headline"] in ladderproof.output("report run")


def test_a_ladder_may_set_its_own_limits(ladderproof):
    lenient = CLAIMED | {"believable": {"misses": {"easy": 100}, "absurd": 100, "games": 20}}
    assert played(ladderproof, CARELESS, HARD, verdict=lenient)[0]["obvious"][0]["decides"]
    played(ladderproof, CARELESS, HARD, verdict=CLAIMED | {"believable": {"tiers": ["hard"]}})
    write_ladder(
        "typo.toml", HARD, game=f"{ARCHERS}:Archers", verdict={"believable": {"tiers": ["hrad"]}}
    )
    with pytest.raises(InputError, match="hrad"):
        load_ladder("typo.toml")


def test_the_counts_are_the_same_on_two_workers_and_damage_to_them_is_noticed(ladderproof):
    played(ladderproof, CAREFUL, HARD, verdict=CLAIMED)
    ladderproof.output("tournament ladder.toml --workers 2 --no-plots --out two")
    text = Path("run/results.json").read_text()
    assert text == Path("two/results.json").read_text()
    for damage in (lambda rows: rows.pop(), lambda rows: rows[0].update(missed_wins=10**6)):
        data = json.loads(text)
        damage(data["obvious"])
        Path("run/results.json").write_text(json.dumps(data))
        with pytest.raises(InputError, match="obvious moves"):
            load_results("run")


def test_the_gate_will_not_accept_a_tier_that_stops_being_believable(ladderproof):
    keys = {"game": f"{ARCHERS}:Archers", "games": 40, "verdict": CLAIMED}
    write_ladder("ladder.toml", CAREFUL, HARD, **keys)
    ladderproof.output("gate ladder.toml --baseline baseline.json --init --workers 1")
    write_ladder("ladder.toml", CARELESS, HARD, **keys)
    ran = ladderproof("gate ladder.toml --baseline baseline.json --accept easy --workers 1")
    assert ran.status == 1 and "- easy: believable" in ran.out


def test_probes_that_are_bots_place_the_ladder(ladderproof):
    probes = [{"name": name, "bot": name, "probe": True} for name in ("novice", "greedy")]
    verdict, _ = played(ladderproof, CARELESS, HARD, *probes, verdict={"claims": ["order"]})
    assert "Easy loses" in verdict["headline"] and "the greedy bot" in verdict["headline"]
    assert {row["against"] for row in verdict["landmarks"]} == {"the novice", "the greedy bot"}


def test_a_kept_tier_is_written_with_its_own_manner_on_each_board(tmp_path):
    manners = {"4": Manner(1, never=((0,), (1,))), "6": Manner(1, sight=8)}
    keys = _with_manners({"weights": {"banked": 1}, "sight": 2}, manners)
    rules = f"{ARCHERS.parents[2]}/examples/kalah/kalah.py:FeaturedKalah"
    path = write_ladder(tmp_path / "l.toml", {"name": "top", **keys}, game=rules, boards=[4, 6])
    ladder = load_ladder(path)
    assert {str(g.board): ladder.player("top").on_board(g).manner for g in ladder.games} == manners


def test_calibrate_makes_believable_tiers_and_mends_its_ends(ladderproof):
    rules = f"{ARCHERS}:Marked"
    write_ladder("ladder.toml", {"name": "random"}, tier("top", 0.1), game=rules, opening_plies=0)
    printed = ladderproof(
        "calibrate --ladder ladder.toml --names easy,medium,hard --games 100 --tolerance 10 "
        "--workers 1 --no-plots --out new"
    ).out
    assert "Graduated" in printed and "random was not shown to err only as people do" in printed
    ladder = load_ladder("new/ladder.toml")
    assert "believable" in ladder.claims.claims
    manners = [player.manner for player in ladder.players.values()]
    assert [manner.marks for manner in manners[:2]] == ["easy", "medium"]
    assert 0.8 <= manners[0].noticing < manners[1].noticing < 1
    assert STAB_SELF in manners[1].never[0]
