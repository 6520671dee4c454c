"""The manual says what the product does."""

import re
from pathlib import Path

import pytest
from ladders import TABLES, write_ladder

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def name(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def test_the_worked_example_prints_what_it_shows(ladderproof):
    Path("ladder.toml").write_text(blocks("tutorial/worked-example.md", "toml")[0])
    steps = "".join(blocks("tutorial/worked-example.md", "console")).split("$ ladderproof ")[1:]
    assert len(steps) > 10
    for step in steps:
        line, _, shown = step.partition("\n")
        assert ladderproof(line).out == shown


def test_the_api_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_ladder("ladder.toml", *TABLES.split(","), boards=[8])
    names = {}
    for block in blocks("reference/api.md", "python"):
        exec(block, names)
    names["test_the_tiers_form_a_ladder"]()
    assert len(names["moves"]) == 36


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []
    assert page.name == "README.md" or name(page) in PAGES[0].read_text(encoding="utf-8")


def test_the_readme_shows_todays_verdict(ladderproof):
    (shown,) = blocks("../README.md", "text")
    assert ladderproof("tournament --no-plots").out.startswith(shown)
