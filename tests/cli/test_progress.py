"""The time left is told only where it is known, and every command that draws can be told not to."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from small_games import TUNABLE, project

from ladderproof.cli import pace


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(pace, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


@pytest.mark.parametrize("open_ended", [True, False])
def test_a_search_of_short_rounds_foretells_no_end(clock, capsys, open_ended):
    report = pace.Pace("Playing", open_ended).report
    for clock.now in range(301):
        report(25 * clock.now, 100 * (clock.now // 4 + 1))
    lines = capsys.readouterr().err.splitlines()
    assert len(lines) == 33 and not any("left" in line for line in lines)
    assert lines[-1].startswith("Playing: 7,425 in 5 min")


@pytest.mark.parametrize(("open_ended", "ending"), [(False, "left"), (True, "left in this round")])
def test_a_long_round_is_timed_from_its_own_start(clock, open_ended, ending):
    timed = pace.Pace("Playing", open_ended)
    timed.text(500, 1000)
    clock.now = 20
    assert timed.text(600, 1000) == f"600 of 1,000, about 80 s {ending}"


OWN = "--ladder ladder.toml --players hard --games 4 --workers 1"
PLAYED = "tournament ladder.toml --games 2 --workers 1"


@pytest.mark.parametrize(
    ("before", "line"),
    [
        ("", f"sweep number handicap=0,1 {OWN}"),
        ("", f"sweep weight {OWN.replace('--players', '--table')}"),
        (f"simulate {OWN}", "diff a a"),
        (PLAYED, "diff a a"),
    ],
)
def test_no_plots_writes_only_data(ladderproof, before, line):
    project(TUNABLE)
    if before:
        ladderproof.output(f"{before} --no-plots --out a")
    said = ladderproof.output(f"{line} --no-plots --out run")
    (written,) = Path("run").glob("[!.]*")
    assert json.loads(written.read_text())["format"] and str(written) in said
    if not before:
        ladderproof.output("report run")
        assert "Figures" in Path("run/report.html").read_text(encoding="utf-8")
