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


def assert_shows(shown, printed):
    """The page shows exactly what was printed, but a line of three dots stands for any lines."""
    pattern = "(?:.*\n)+".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
    assert re.fullmatch(pattern, printed), printed


def test_the_worked_example_prints_what_it_shows(ladderproof):
    Path("ladder.toml").write_text(blocks("tutorial/worked-example.md", "toml")[0])
    steps = "".join(blocks("tutorial/worked-example.md", "console")).split("$ ladderproof ")[1:]
    assert len(steps) > 10
    for step in steps:
        line, _, shown = step.partition("\n")
        assert_shows(shown, ladderproof(line).out)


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


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "examples/README.md", ROOT / "CHANGELOG.md"], ids=name
)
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


def test_the_readme_shows_todays_verdict(ladderproof):
    (shown,) = blocks("../README.md", "text")
    assert ladderproof("tournament --no-plots").out.startswith(shown)


def test_the_manual_stays_short():
    assert len(PAGES) <= 34
    assert sum(len(page.read_text(encoding="utf-8").split()) for page in PAGES) <= 33_000


def test_every_page_that_the_source_names_exists():
    files = [
        file
        for folder in ("agents", "benchmarks", "cli", "envs", "evaluation", "training")
        for file in (ROOT / folder).rglob("*")
        if file.suffix in (".py", ".mjs", ".ts", ".cs", ".gd", ".html")
    ]
    text = "".join(file.read_text(encoding="utf-8") for file in files)
    named = set(re.findall(r"docs/[\w/-]+\.md", text))
    assert named and named <= {*map(name, PAGES)}
