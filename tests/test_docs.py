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


def anchors(page):
    """As GitHub makes them from the headings."""
    prose = re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))
    headings = re.findall(r"(?m)^#+ (.*)", prose)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "examples/README.md"], ids=name)
def test_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", text):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_links_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [name(page) for page in PAGES[1:] if f"]({name(page)})" not in readme] == []


@pytest.mark.parametrize("page", ["../README.md", "tutorial/first-ladder.md"])
def test_the_first_pages_show_todays_verdict(ladderproof, page):
    (shown,) = blocks(page, "text")
    assert ladderproof("tournament --no-plots").out.startswith(shown)
