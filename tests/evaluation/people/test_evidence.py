"""`people` says no more than the log shows: each game once, against the tier that was met."""

import json
import re
from pathlib import Path

import pytest
import small_games as games
from simulated_people import TIERS, write_log
from small_games import project

from ladderproof.envs import make_game
from ladderproof.evaluation.people.careers import read_careers
from ladderproof.evaluation.people.survey_file import load_survey

PEOPLE = "people log.jsonl --ladder ladder.toml --workers 1 --no-plots --out run"
WIN = {"person": "ann", "opponent": "easy", "seat": 0, "result": "win"}
CLOSE_TIERS = [
    {"name": name, "weights": {"gain": 1}, "temperature": temperature}
    for name, temperature in zip(TIERS, (5, 2, 1.2, 0.9), strict=True)
]


def survey(ladderproof, rows, *flags):
    write_log("log.jsonl", rows)
    out = ladderproof.output(PEOPLE, *flags)
    return json.loads(Path("run/people.json").read_text()), out


def at(day, clock="10:00:00"):
    return {"time": f"2026-03-0{day}T{clock}"}


@pytest.mark.parametrize(
    ("marks", "count"),
    [
        ([at(1) | {"id": "a"}, at(2) | {"id": "b"}] * 4, 2),
        ([at(1, "10:00:07")] * 3, 1),
        ([{"time": 1772359207123}] * 3, 1),
        ([{"Match ID": 7}] * 3, 1),
        ([{"id": 1}, {"id": 2}] * 2, 2),
        ([{"uuid": "a"}, {"uuid": "a", "opponent": " EASY", "seat": "0"}], 1),
        ([{}] * 3, 3),
        ([at(1)] * 3, 3),
        ([{"time": 5}] * 3, 3),
        ([at(1, "10:00:07") | {"id": number} for number in range(3)], 3),
        ([{"id": "ann's account", "date": "2026-03-01"}] * 3, 3),
        ([{"id": "monday"}, {"id": "monday"}, {"id": "monday", "seat": 1}, {"id": "friday"}], 4),
    ],
    ids=[
        *("id and time", "the same second", "milliseconds", "a match's id", "ids alone"),
        "spelt otherwise",
        *("nothing to tell by", "the same minute", "the same round", "other ids"),
        *("a person's id", "a session's id"),
    ],
)
def test_rows_are_one_game_only_if_a_time_or_an_id_shows_it(tmp_path, marks, count):
    log = write_log(tmp_path / "log.jsonl", [WIN | mark for mark in marks])
    found = read_careers(log, make_game("cell-division"), TIERS)
    assert (len(found.games), len(found.left_out.rows)) == (count, len(marks) - count)
    assert any("counted once" in note for note in found.notes) == (count < len(marks))


def test_a_log_with_repeats_gives_the_ratings_and_the_fit_of_one_without(ladderproof):
    project()
    once = [WIN | at(day) | {"id": day, "moves": [day, 0] * 5} for day in range(1, 6)]
    once += [WIN | at(day) | {"id": day, "moves": [5, day - 6] * 5} for day in (6, 7)]
    found = []
    for rows in (once, [row for row in once for _ in range(8)]):
        rated, _ = survey(ladderproof, rows)
        fit = ladderproof.output(f"fit log.jsonl --ladder ladder.toml --out {len(rows)}.toml")
        found.append((rated["boards"], rated["people"], fit.split("\nplayer ")[0]))
    assert found[0] == found[1]


def test_nobody_is_placed_past_the_tiers_that_they_met(ladderproof):
    project(players=CLOSE_TIERS)
    rated, out = survey(ladderproof, [WIN] * 20)
    assert out.startswith("The one person stands above Easy.")
    share = rated["boards"][0]["tiers"][0]["share"]
    assert 0.75 < share["low"] < 0.9 and share["high"] == 1

    def played(person, opponent, wins, losses):
        row = WIN | {"person": person, "opponent": opponent}
        return [row] * wins + [row | {"result": "loss"}] * losses

    rows = [*played("slipped once", "easy", 59, 1), *played("lost", "elite", 0, 20)]
    rows += [*played("champion", "elite", 20, 0), *played("level", "easy", 11, 9)]
    rated, _ = survey(ladderproof, rows, "--results", "run")
    assert {each["person"]: each["stands"] for each in rated["people"]} == {
        "slipped once": "above Easy",
        "lost": "below Elite",
        "champion": "above Elite",
        "level": "between Easy and Medium",
    }
    assert sum(rated["boards"][0]["bands"].values()) == 4


def test_a_level_is_rated_between_its_two_tiers(ladderproof):
    project(players=CLOSE_TIERS)

    def even(person, opponent):
        row = WIN | {"person": person, "opponent": opponent}
        return [row | {"seat": s, "result": r} for s in (0, 1) for r in ("win", "loss")] * 10

    opponents = "easy", "level 1.25", "Level 1,750", "level 2.0", "level 3.5", "level 2"
    rated, out = survey(ladderproof, [row for each in opponents for row in even(each, each)])
    people = {each["person"]: each for each in rated["people"]}
    easy, lower, upper, medium = (people[name]["rating"] for name in opponents[:4])
    assert medium - easy > 40
    assert [lower, upper] == pytest.approx(
        [(3 * easy + medium) / 4, (easy + 3 * medium) / 4], abs=2
    )
    assert people["level 1.25"]["stands"] == "between Easy and Medium"
    assert [people[name]["best_beaten"] for name in opponents[2:4]] == ["level 1.75", "medium"]
    rows = {each["name"]: each["games"] for each in rated["boards"][0]["tiers"] if each["games"]}
    assert rows == {"easy": 40, "medium": 40, "Level 1 to 2": 80, "Level 3 to 4": 40}
    assert "not in the ladder" in out and "level 2" not in people
    assert load_survey(Path("run/people.json")).rated == 200

    # Results that rate only some of the tiers can't say which a level lies between.
    ladderproof.output("tournament ladder.toml --players medium,hard --no-plots --out some")
    write_log("log.jsonl", even("ann", "level 1.5"))
    assert "not in the ladder" in ladderproof.refusal("people log.jsonl --results some --out o")


def test_games_is_all_that_is_played_of_a_ladder_that_would_play_on(ladderproof):
    project(players=CLOSE_TIERS)
    Path("ladder.toml").write_text("until_decided = true\n" + Path("ladder.toml").read_text())
    survey(ladderproof, [WIN], "--games", "3")
    cells = json.loads(Path("run/tournament.json").read_text())["cells"]
    assert {cell["games"] for cell in cells} == {3}


def exported_build(ladderproof, file, *source):
    ladderproof.output("export --ladder ladder.toml --positions 1 --out", file, *source)
    return re.search(r'(?i)const (?:string )?build = "(.*)"', Path(file).read_text())[1]


def test_games_against_an_earlier_build_are_not_rated_against_the_new_one(ladderproof):
    project()
    old = exported_build(ladderproof, "tiers.ts")
    assert {exported_build(ladderproof, name) for name in ("Tiers.cs", "tiers.gd")} == {old}
    rows = [WIN | {"build": old}, WIN | {"build": old, "opponent": "hard"}]
    alone = WIN | {"build": exported_build(ladderproof, "easy.ts", "easy")}
    before, _ = survey(ladderproof, [*rows, alone])
    assert (before["rated"], before["notes"]) == (3, [])
    Path("run").rename("earlier")

    project(players=[games.TIERS[0], games.TIERS[1] | {"temperature": 0.5}])
    after, out = survey(ladderproof, [*rows, WIN | {"build": "1.4.2"}, WIN])
    assert (after["rated"], after["left_out"][0]["rows"]) == (3, [2])
    assert "1 game against hard came from another build" in out
    assert "No build is named in 2 rows" in out

    write_log("log.jsonl", [rows[0] | {"opponent": "level 1.1"}])
    assert "another build's hard" in ladderproof.refusal(PEOPLE)
    write_log("log.jsonl", rows[1:])
    assert "its tournament with --results" in ladderproof.refusal(PEOPLE)
    new = WIN | {"build": exported_build(ladderproof, "tiers.ts"), "opponent": "hard"}
    then, _ = survey(ladderproof, [*rows, new], "--results", "earlier")
    assert (then["rated"], then["left_out"][0]["rows"]) == (2, [3])


def test_play_names_the_build_in_its_log(ladderproof):
    project()
    line = "play --ladder ladder.toml --against hard --log log.jsonl --seed 1"
    ladderproof.output(line, typed="1\n" * 5)
    assert "Rated 1 of 1" in ladderproof.output(PEOPLE)
    project(players=[games.TIERS[0], games.TIERS[1] | {"temperature": 0.5}])
    assert "another build's hard" in ladderproof.refusal(PEOPLE)
