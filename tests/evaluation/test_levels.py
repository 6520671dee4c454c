"""`levels` and `personality`: measuring the dial and the chance of winning, and making a style."""

import json
import re
import tomllib
from pathlib import Path

import numpy as np
import pytest
from networks import write_network_ladder
from own_projects import ROOT
from scipy.special import expit

from ladderproof.agents.levels import Analyst, chance_on
from ladderproof.evaluation.levels import chances, rounds, steps
from ladderproof.evaluation.running import Deadline
from ladderproof.evaluation.stats import Estimate

DUEL = f"{ROOT}/examples/duel/duel.py:Duel"
KALAH = f"{ROOT}/examples/kalah/kalah.py:FeaturedKalah"
UNMEASURED = Analyst(tier="elite", simulations=0, curve=[(-4096, 0), (4096, 1000)])


@pytest.mark.parametrize(("size", "odds"), [(0.8, 1), (2.5, 3), (1.5, 0.4)])
def test_a_steps_size_and_odds_are_found_from_its_mixtures(size, odds):
    def match(*chances):
        own, other = (chance / (chance + odds * (1 - chance)) for chance in chances)
        return steps._Match(*chances, Estimate(expit(size * (own - other)), 0, 1, 4000))

    step = steps._fit_step([match(chance, end) for chance in (0.25, 0.5, 0.75) for end in (0, 1)])
    assert (step.size, step.odds) == pytest.approx((size, odds), rel=0.06)


def samples_of(games, chance_of):
    random, samples = np.random.default_rng(1), np.zeros(games, chances.SAMPLE)
    samples["game"], samples["value"] = np.arange(games), random.integers(-4000, 4000, games)
    samples["outcome"] = random.random(games) < chance_of(samples)
    return samples


def test_a_curve_follows_the_outcomes_and_is_judged_on_other_games():
    samples = samples_of(30_000, lambda each: expit((each["value"] - 500) / 900))
    analyst, games, bands = chances.calibrate_analyst(UNMEASURED, samples)
    found = [chance_on(analyst.curve, value) / 1000 for value in (-2000, 0, 500, 2000)]
    assert found == pytest.approx(expit((np.array([-2000, 0, 500, 2000]) - 500) / 900), abs=0.03)
    assert (analyst.measured, games, len(bands)) == (True, 30_000, 5)
    assert all(abs(band.predicted - band.outcome.value) < 0.04 for band in bands)

    # A game has no part in the curve that judges it, so it shows if some go otherwise.
    samples["outcome"] = samples["game"] % 3 == 0
    _, _, bands = chances.calibrate_analyst(UNMEASURED, samples)
    assert (bands[0].predicted, bands[0].outcome.value) == (0, 1)
    assert chances.calibrate_analyst(UNMEASURED, samples[:100]) is None


def test_a_curve_from_few_games_still_tells_a_sure_win_from_a_likely_one():
    curve = chances.fit_curve(samples_of(400, lambda each: expit(each["value"] / 900)))
    assert chance_on(curve, -3900) < 50 and chance_on(curve, 3900) > 950


@pytest.mark.parametrize("values", [[7], [7, 8], [7, 9, 3000]])
def test_a_curve_is_fitted_however_few_values_there_are(values):
    samples = samples_of(600, lambda _: 0.7)
    samples["value"] = np.resize(values, len(samples))
    analyst = Analyst(tier="elite", simulations=0, curve=chances.fit_curve(samples))
    assert chance_on(analyst.curve, 7) == pytest.approx(700, abs=60)


def test_rounds_double_up_to_their_limit_and_none_starts_when_time_is_up():
    assert [*rounds.growing_rounds(3, 20, Deadline())] == [3, 3, 6, 8]
    assert [*rounds.growing_rounds(3, 20, Deadline(-1))] == []


def exported_levels():
    text = Path("tiers.ts").read_text()
    return json.loads(re.search(r"const LEVELS: .*? = (.*);", text)[1])[0]


def test_measured_levels_are_exported_for_as_long_as_the_tiers_are_the_same(ladderproof):
    write_network_ladder("ladder.toml", KALAH, {"easy": 5, "hard": 1, "elite": 0})
    measure = "levels --ladder ladder.toml --games 7 --workers"
    said = ladderproof.output(measure, 1)
    assert "easy and hard" in said and "all as strong as hard" in said
    text = Path("levels.json").read_text()
    assert (ladderproof.output(measure, 2), Path("levels.json").read_text()) == (said, text)

    export = "export --ladder ladder.toml --out tiers.ts --positions 1"
    assert ladderproof(export).err == ""
    stored = json.loads(text)["boards"]["6"]
    assert stored["analyst"]["measured"]
    assert exported_levels() | {"tiers": stored["tiers"]} == {"board": 6, **stored}

    write_network_ladder("ladder.toml", KALAH, {"easy": 6, "hard": 1, "elite": 0})
    assert "ladderproof levels --ladder ladder.toml" in ladderproof(export).err
    assert not exported_levels()["analyst"]["measured"]

    stored["ratings"].reverse()
    Path("levels.json").write_text(json.dumps({"format": 1, "boards": {"6": stored}}))
    assert "measure them again" in ladderproof.refusal(export)


PERSONALITY = "personality --ladder ladder.toml --like easy --workers 1"


@pytest.mark.parametrize(
    ("style", "key"),
    [
        ("--more own_life", "features"),
        ("--less turns", ""),
        ("--more SUMMON* --until 9", "moves"),
    ],
)
def test_a_personality_has_its_style_and_joins_the_ladder(ladderproof, monkeypatch, style, key):
    """So few games can't show a match within five points, so any share is taken for one."""
    monkeypatch.setattr(
        "ladderproof.evaluation.personalities.personality_file.is_level", lambda share: True
    )
    write_network_ladder("ladder.toml", DUEL, {"easy": 50, "elite": 0})
    said = ladderproof.output(f"{PERSONALITY} --games 100 {style}", "<b>old")
    assert "<b>old plays in its own style" in said
    assert 30 < int(re.search(r"(?m)^easy +(\d+)% \(\d+ to \d+\)$", said)[1]) < 70
    assert "&lt;b&gt;old" in Path("runs/personality/report.html").read_text()

    text = Path("ladder.toml").read_text()
    *_, section = tomllib.loads(text)["player"]
    assert text.startswith("# Mine.") and section["probe"]
    assert not key or min(section["leaning"][key].values()) > 0
    ladderproof.output("export --ladder ladder.toml --out tiers.ts --positions 1")
    assert 'PERSONALITIES: readonly TierName[] = ["<b>old"]' in Path("tiers.ts").read_text()
    assert len(exported_levels()["ratings"]) == 2


def test_a_personality_that_is_not_as_asked_leaves_the_ladder_alone(ladderproof):
    write_network_ladder("ladder.toml", DUEL, {"easy": 50, "elite": 0})
    text = Path("ladder.toml").read_text()
    ran = ladderproof(f"{PERSONALITY} --games 2 --more kills brute")
    assert (ran.status, "Not as asked" in ran.out) == (1, True)
    assert Path("ladder.toml").read_text() == text


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("brute", "name its style with --more or --less"),
        ("brute --more kills --less kills", "in both"),
        ("Elite --more kills", "already has a player"),
        ("brute --more kills --like esy", "did you mean 'easy'"),
        ("brute --more anger", "features: enemy_life, own_life"),
        ("brute --more *", "no choice of a player's was seen to change *"),
    ],
)
def test_a_style_that_cannot_be_made_is_refused(ladderproof, words, complaint):
    write_network_ladder("ladder.toml", DUEL, {"easy": 50, "elite": 0})
    assert complaint in ladderproof.refusal(f"{PERSONALITY} --games 2 {words}")
