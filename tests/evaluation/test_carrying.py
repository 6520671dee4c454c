"""A calibrated ladder has all of the old one's settings, and never drops a claim."""

import shlex
import tomllib
from pathlib import Path

import pytest
from small_games import TUNABLE, project

from ladderproof.evaluation import load_ladder, load_results
from ladderproof.evaluation.calibration.carrying import NewTiers, OldSettings, ladder_keys
from ladderproof.evaluation.ladders import Anchor, Claims
from ladderproof.evaluation.ladders.ladder_file import _File

CALIBRATE = "calibrate --ladder ladder.toml --tolerance 15 --no-plots --workers 1 --out deep/new"
NEW = "deep/new/ladder.toml"
TIERS = [
    {"name": name, "weights": {"gain": gain}, "temperature": 0.3}
    for name, gain in (("easy", -1), ("medium", 0.1), ("hard", 1))
]
VERDICT = {
    "claims": ["order", "both seats", "no filler", "no wall", "believable"],
    "believable": {"misses": {"easy": 50}, "absurd": 100, "games": 5},
    "filler": 52,
    "wall": 99,
    "boards": ["default"],
    "steps": [1, "hard"],
    **{claim: {"steps": [2]} for claim in ("both_seats", "climbing", "widening", "no_filler")},
    "order": {"boards": ["default"]},
    "no_wall": {"steps": ["hard"]},
}
SETTINGS = {
    "game": ("picks.py:Picks", lambda ladder: ladder.game.reference.spec),
    "game_folder": ("rules", lambda ladder: ladder.game.reference.folder),
    "options": ({"edge": 0.5}, lambda ladder: ladder.game.tuned),
    "boards": (["default"], lambda ladder: ladder.boards),
    "games": (60, lambda ladder: ladder.deal.games),
    "seed": (7, lambda ladder: ladder.deal.seed),
    "opening_plies": (1, lambda ladder: ladder.judging_deal.opening_plies),
    "forfeit": (True, lambda ladder: ladder.deal.forfeits),
    "move_cap": (77, lambda ladder: ladder.deal.move_cap),
    "until_decided": (True, lambda ladder: bool(ladder.max_games)),
    "max_games": (120, lambda ladder: ladder.max_games),
    "starts": ("starts.txt", lambda ladder: ladder.judging_deal.starts),
    "anchor": ("easy=1000", lambda ladder: ladder.anchor),
    "verdict": (VERDICT, lambda ladder: ladder.claims),
}
"""By key: a value to write, and where it shows in the ladder once that is loaded."""


def write_starts():
    Path("starts.txt").write_text("".join(f"seed {seed}:\n" for seed in range(120)))


def test_every_key_of_a_ladder_file_carries_over(ladderproof):
    assert {*SETTINGS} == _File.model_fields.keys() - {"format", "player", "cards"}
    assert {*VERDICT} == {*Claims.model_fields}
    project(TUNABLE, folder="rules")
    project(TUNABLE, TIERS, **{key: value for key, (value, _) in SETTINGS.items()})
    Path("picks.py").unlink()
    write_starts()
    assert ladderproof(f"{CALIBRATE} --tiers 3 --games 60").status < 2
    old, new = load_ladder("ladder.toml"), load_ladder(NEW)
    for key, (_, shown) in SETTINGS.items():
        assert shown(new) == shown(old), key
    assert load_results("deep/new").claims == old.claims


def test_a_card_list_carries_over_and_so_does_a_key_that_is_added_later(ladderproof):
    cards = Path(__file__).parents[2] / "envs" / "corporate_cards" / "cards.csv"
    Path("mine.csv").write_bytes(cards.read_bytes())
    source = load_ladder(game="corporate-cards", cards="mine.csv", players=[])
    old = OldSettings({"cards": "other.csv", "later": 3})
    keys = ladder_keys(old, source, NewTiers(["a", "b"], {}, [None]), Path("new"))
    assert (keys["cards"], keys["later"]) == ("../mine.csv", 3)


def test_start_positions_get_no_random_opening_that_they_did_not_have(ladderproof):
    project(TUNABLE, TIERS, max_games=50)
    write_starts()
    ladderproof(f"{CALIBRATE} --tiers 2 --games 120 --starts starts.txt --move-cap 9 --forfeit")
    made = Path(NEW).read_text(encoding="utf-8")
    deal = load_ladder(NEW).judging_deal
    assert (deal.opening_plies, deal.move_cap, deal.forfeits) == (0, 9, True) and deal.starts
    made_by = shlex.split(made.splitlines()[0].removeprefix("# Made by: ladderproof"))
    ladderproof("", *made_by, "--no-plots", "--workers", 1, "--out", "deep/again")
    assert Path("deep/again/ladder.toml").read_text(encoding="utf-8") == made


@pytest.mark.parametrize(
    ("names", "kept", "steps", "moved"),
    [
        ("a b c", {"easy": "a", "hard": "c"}, [1, "hard"], [1, "c"]),
        ("easy b c medium hard", {n: n for n in ("easy", "medium", "hard")}, ["medium"], [1, 2, 3]),
        ("easy b c medium hard", {n: n for n in ("easy", "medium", "hard")}, [2], [4]),
        ("easy b c hard", {"easy": "easy", "hard": "hard"}, [2], [1, 2, 3]),
        ("medium b hard", {"medium": "medium", "hard": "hard"}, [2], [1, 2]),
        ("medium b hard", {"medium": "medium", "hard": "hard"}, [1], None),
    ],
)
def test_a_claim_about_some_steps_follows_them(names, kept, steps, moved):
    verdict = {"claims": ["no wall"], "no_wall": {"steps": steps}}
    old = OldSettings({"verdict": verdict}, ["easy", "medium", "hard"])
    keys = ladder_keys(old, load_ladder(players=[]), NewTiers(names.split(), kept, []), Path())
    assert keys["verdict"]["claims"] == ["no wall", "believable"]
    assert keys["verdict"]["no_wall"].get("steps") == moved


def test_a_kept_tier_keeps_its_limit_or_exemption_and_a_new_one_has_none():
    believable = {"misses": {"easy": 50, "medium": 40}, "tiers": ["easy"]}
    old = OldSettings({"verdict": {"believable": believable}}, ["easy", "medium", "hard"])
    new = NewTiers(["a", "b", "c"], {"easy": "a", "hard": "c"}, [])
    keys = ladder_keys(old, load_ladder(players=[]), new, Path())
    assert keys["verdict"]["believable"] == {"misses": {"a": 50}, "tiers": ["a", "b"]}


@pytest.mark.parametrize(
    ("anchor", "now", "players"),
    [("easy", "low", ["low", "high"]), ("medium", "medium", ["low", "high", "medium"])],
)
def test_the_anchor_is_still_the_same_player(ladderproof, anchor, now, players):
    project(TUNABLE, TIERS, anchor=f"{anchor}=1500")
    ladderproof(f"{CALIBRATE} --names low,high --games 20")
    old, new = load_ladder("ladder.toml"), load_ladder(NEW)
    assert (new.anchor, [*new.players], new.tiers) == (Anchor(now, 1500), players, players[:2])
    assert new.player(now).fingerprint(new.game) == old.player(anchor).fingerprint(old.game)


def test_a_claim_that_fails_stays_in_the_ladder(ladderproof):
    project(TUNABLE, TIERS, verdict={"claims": ["order", "no wall"], "wall": 60})
    ran = ladderproof(f"{CALIBRATE} --tiers 2 --games 40")
    assert ran.status == 1 and "not proved" in ran.out and "is a wall" in ran.out, ran
    assert "Graduated" not in ran.out and "To play on" not in ran.out
    assert ladderproof(f"tournament {NEW} --check --no-plots --workers 1").status == 1


def test_an_open_claim_is_not_proved_until_the_printed_command_has_played_on(ladderproof):
    project(TUNABLE, TIERS[1:])
    ran = ladderproof(f"{CALIBRATE} --tiers 2 --games 2 --max-games 2")
    assert ran.status == 1 and "Not proved" in ran.out, ran
    claims = tomllib.loads(Path(NEW).read_text(encoding="utf-8"))["verdict"]
    assert claims == {"claims": ["order", "both seats", "climbing", "believable"]}
    while "To play on" in ran.out and load_ladder(NEW).max_games < 2000:
        play_on = ran.out.split("To play on:\n")[1].splitlines()[0]
        ran = ladderproof("", *shlex.split(play_on)[1:], "--workers", 1)
    assert ran.status == 0 and "5 of 5 deciding claims hold" in ran.out, ran
    assert "resumed 0" not in ran.out
