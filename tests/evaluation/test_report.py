import csv
import os
import shutil

import pytest
from ladders import write_ladder

from ladderproof.evaluation import run_tournament
from ladderproof.evaluation.presentation.drawing import plain_style
from ladderproof.evaluation.reports.heatmap_picture import heatmap_figure
from ladderproof.evaluation.reports.heatmaps import tournament_heatmaps

NAMES = ["</script><img src=x onerror=alert(1)>", "$5 or $\\bad{", "=1+1", "Трудный 難"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    players = [
        {"name": n, "like": like}
        for n, like in zip(NAMES, ["easy", "medium", "blended-hard", "hard"], strict=True)
    ]
    players[2]["probe"] = True
    return folder, run_tournament(
        write_ladder(folder / "l.toml", *players, boards=[4, 6]), out=folder
    ).results


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("google-chrome")
    if not path and not os.environ.get("CI"):
        pytest.skip("needs chromium on PATH")
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=quiet)


@pytest.mark.parametrize("width", [1366, 375])
def test_the_page_works_offline_at_laptop_and_phone_widths(run, browser, width):
    folder, results = run
    page, events = browser.new_page(viewport={"width": width, "height": 800}, offline=True), []
    page.on(
        "request", lambda request: request.url.startswith("data:") or events.append(request.url)
    )
    page.on("pageerror", events.append)
    page.on("dialog", events.append)
    page.goto((folder / "report.html").as_uri())
    assert page.locator("section").first.get_attribute("id") == "verdict"
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("#first-move tr > th:first-child").all_text_contents()[1:] == NAMES

    # In "Row second" on 6×6, the strongest's row and the weakest's column: the weakest moved first.
    page.locator("#win_rate .heat").nth(3).locator("tr").nth(4).locator("button").first.click()
    cell = results.cell(6, NAMES[0], NAMES[3])
    assert page.inner_text("#cell-title") == f"{NAMES[0]} (first) against {NAMES[3]}, 6×6"
    assert "{wins}, {draws}, {losses}".format(**cell) in page.inner_text("#cell-figures")
    page.get_by_role("button", name="Worst").click()
    moves = list(map(int, cell["examples"]["worst"]["moves"].split()))
    squares = "[...document.querySelectorAll('#board i')].map(square => square.classList[0])"
    assert page.evaluate(squares) == [f"seat{moves.index(square) % 2}" for square in range(36)]
    page.click("#back")
    page.keyboard.press("ArrowLeft")
    assert [i for i, name in enumerate(page.evaluate(squares)) if name == "seat-1"] == sorted(
        moves[-2:]
    )
    assert page.locator("#cell").bounding_box()["width"] <= width
    page.get_by_role("button", name="Close").click()
    assert not page.locator("#cell").is_visible()
    assert events == [(folder / "report.html").as_uri()]


def test_names_stay_text_in_the_csv(run):
    rows = csv.DictReader((run[0] / "results.csv").read_text(encoding="utf-8-sig").splitlines())
    assert {row["first"] for row in rows} == {*NAMES[:2], "'=1+1", NAMES[3]}


def test_heatmaps_show_each_seat_from_the_rows_side_with_names_as_text(run):
    heatmaps, cell = tournament_heatmaps(run[1]), run[1].cell(4, NAMES[0], NAMES[3])
    first, second = heatmaps["win_rate"].panels[:2]
    assert first.tiles[0][3][1:] == (f"{2 * cell['wins']}%", f"{2 * cell['draws']}d")
    assert second.tiles[3][0].value == 2 * cell["losses"]
    score = heatmaps["score_diff"]
    assert (score.low, score.panels[1].tiles[3][0].value) == (-score.high, -cell["mean_diff"])
    with plain_style(NAMES):
        texts = {text.get_text(): text for text in heatmap_figure(score).axes[0].texts}
    assert "=1+1 †" in texts
    assert not texts[NAMES[1]].get_parse_math()
