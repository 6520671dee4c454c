"""Every page, in a narrow browser and a wide one, and every command that one prints."""

import html
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
import small_games
from ladders import write_ladder
from networks import write_kuhn_ladder
from page_data import games_of, unpacked
from playwright.sync_api import expect
from simulated_people import write_log

from ladderproof.agents import load_player
from ladderproof.cli import main
from ladderproof.envs import make_game
from ladderproof.envs.io.manifest import read_manifest
from ladderproof.evaluation import load_results

NAMES = ["</script><img src=x onerror=alert(1)>", "$5 or $\\bad{", "=1+1", "Трудный 難"]
TRAIN = "train hard --ladder small.toml --steps 1 --envs 8 --label <b>new</b>"
CARDS = "simulate --game corporate-cards --games 4 --workers 1"
RUNS = {
    "tournament": "tournament named.toml",
    "gauntlet": "tournament named.toml --gauntlet hard.toml --anchor =1+1=1500 --timing",
    "training": TRAIN,
    "training alone": f"{TRAIN} --no-tournament",
    "calibration": "calibrate --ladder small.toml --tiers 3 --games 100 --tolerance 15",
    "self-play": "train elite --game openspiel:kuhn_poker --generations 3 --games 4 --workers 1",
    "blends": "sweep blend --ladder named.toml --points 5 --games 40",
    "weight": "sweep weight openness --ladder small.toml --table hard --values 0,1 --games 10",
    "ranking": "sweep weight --board 3 --games 4",
    "heatmaps": "sweep number handicap=0,5 edge=0,1 --ladder own/ladder.toml --games 4",
    "tuning": "tune --target turns=4 --vary handicap=1:2 --ladder own/ladder.toml --games 100",
    "impact": "simulate --impact --ladder own/ladder.toml --games 20",
    "matchups": "simulate --ladder decks/ladder.toml --games 4",
    "people": "people log.jsonl --ladder named.toml --games 4",
    "personality": "personality <b>bold --ladder kuhn.toml --like easy --more Bet --games 2",
    "batch": CARDS,
    "other batch": f"{CARDS} --seed 1",
    "diff": "diff training calibration",
    "batch diff": "diff batch other_batch",
}
PAGES = [name for name in RUNS if name != "other batch"]
in_one_browser = pytest.mark.parametrize("browser", ["chromium"], indirect=True)
WITH_WORKERS = (
    "personality",
    "tournament",
    "calibrate",
    "sweep",
    "tune",
    "simulate",
    "people",
    "exploit",
)


def run_in(folder, words):
    """Run a command. It plays in this process if it can, since workers are slow to start."""
    if words[1] in WITH_WORKERS and not any(word.startswith("--workers") for word in words):
        words = [*words, "--workers", "1"]
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as stop:
        patch.chdir(folder)
        patch.setattr(sys, "argv", words)
        main()
    return stop.value.code or 0


def page_of(project, name):
    return next((project / name.replace(" ", "_")).glob("*.html"))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    likes = zip(NAMES, ["easy", "medium", "blended-hard", "hard"], strict=True)
    players = [{"name": name, "like": like, "probe": name == NAMES[2]} for name, like in likes]
    write_ladder(folder / "named.toml", *players, boards=[4, 6], verdict={"boards": [6]})
    ladder = write_ladder(folder / "small.toml", "easy", "hard", boards=[5], games=20)
    run_in(folder, ["ladderproof", "export", "hard", "--out", "hard.toml"])
    ladder.write_text(ladder.read_text() + 'weights = "hard.toml"\n')
    small_games.project(
        f"{small_games.TUNABLE}\nPicks.pieces = {NAMES!r}\nTable.give = lambda *_: 0",
        folder=folder / "own",
    )
    pairings = [f"{first} vs {second}" for first in NAMES[:3] for second in NAMES[:2]]
    small_games.project(
        f"{small_games.PLAIN}\nPicks.boards = {pairings!r}\nPicks.__init__ = lambda _, board: None",
        folder=folder / "decks",
    )
    met = [{"person": name, "opponent": name, "seat": 0, "result": "win"} for name in NAMES]
    write_log(folder / "log.jsonl", [row | {"board": board} for row in met for board in (4, 6)])
    write_kuhn_ladder(folder / "kuhn.toml")
    for name, line in RUNS.items():
        status = run_in(folder, ["ladderproof", *line.split(), "--out", name.replace(" ", "_")])
        assert status == (name == "personality")  # Its games are too few to show a style.
    return folder


@pytest.fixture
def visit(browser, project):
    """Opens a page, which must ask for nothing, raise nothing and fit the width."""
    width = {"chromium": 375, "firefox": 1366}[browser.browser_type.name]
    page, events = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("request", lambda r: r.url.startswith(("data:", "file:")) or events.append(r.url))
    page.on("pageerror", lambda error: events.append(error))
    page.on("dialog", lambda dialog: events.append(dialog))

    def opened(name):
        page.goto(page_of(project, name).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate("performance.getEntriesByType('resource').length") == 0
        return page

    yield opened
    page.close()
    assert events == []


def test_every_page_has_the_one_design_by_mouse_and_by_keyboard(visit):
    for name in PAGES:
        page = visit(name)
        assert page.locator("main > section:first-child.answer h1").count() == 1, name
        assert "`" not in page.text_content("main"), name
        page.locator("nav a").last.click()
        expect(page.locator("#reproduce")).to_be_in_viewport()
        page.locator("#reproduce button").press("Enter")
        expect(page.locator("#reproduce button")).to_have_text(re.compile("Copied|Ctrl"))
        if page.locator(".term").count():
            page.locator(".term").first.focus()
            expect(page.locator(".term [role=tooltip]").first).to_be_visible()
        if (heads := page.locator("thead button:visible")).count():
            heads.first.click()
            heads.first.press("Enter")
            assert page.locator("[aria-sort=descending]").count() == 1, name


def test_the_answer_then_the_ladder_then_heatmaps_of_one_board(visit):
    page = visit("tournament")
    sections = page.evaluate("[...document.querySelectorAll('section')].map(s => s.id)")
    assert sections[:3] == ["verdict", "ladder", "heatmaps"]
    assert page.locator("#first-move tbody th").all_text_contents() == NAMES
    expect(page.locator("#win_rate caption:visible").first).to_contain_text("6×6")
    page.locator(".picker :checked").press("ArrowLeft")
    expect(page.locator("#win_rate caption:visible").first).to_contain_text("4×4")
    page.locator("#ratings thead button").nth(1).click()
    page.locator("#ratings thead button").nth(1).click()
    assert page.locator("#ratings tbody th").first.text_content() == NAMES[3]


def test_the_viewer_is_seen_from_the_row_and_says_why(visit, project):
    page, cell = visit("tournament"), load_results(project / "tournament").cell(6, *NAMES[::3])
    # "Row second": from the first tile, down to the strongest player's row.
    page.locator("#win_rate .heat:visible").nth(1).locator("button").first.focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#cell-title")).to_have_text(
        f"{NAMES[3]}, moving second, against {NAMES[0]}, 6×6"
    )
    assert "Won {losses}, drew {draws}, lost {wins}".format(**cell) in page.inner_text(
        "#cell-figures"
    )
    page.get_by_role("button", name="Best").click()
    assert f"{NAMES[3]} (second) wins" in page.inner_text("#ending")
    assert page.inner_text("#move").startswith("Move 1 of 36")
    place = page.locator("#next").bounding_box()
    for _ in range(5):
        page.click("#next")
    assert page.locator("#next").bounding_box() == place

    moves = list(map(int, cell["examples"]["worst"]["moves"].split()))
    game = make_game("cell-division", 6)
    state, agent = game.new_state(0), load_player("hard", game).agent(game)
    for move in moves[:5]:
        state.play(move)
    shown = page.locator("#board i").all_text_contents()
    for square in state.legal_actions():
        assert float(shown[square]) == pytest.approx(agent.score_action(state, square), rel=0.051)
    name, _, rows = page.locator("#why .played td").all_text_contents()
    assert name.startswith(state.action_name(moves[5])) and "openness" in rows
    assert "".join(page.locator("#board span").all_text_contents()) == "abcdef123456"
    for command in ("#explain", "#replay"):
        assert run_in(project, shlex.split(page.text_content(command))) == 0

    page.keyboard.press("End")
    squares = page.evaluate("[...document.querySelectorAll('#board i')].map(i => i.classList[0])")
    assert squares == [f"seat{moves.index(square) % 2}" for square in range(36)]
    page.keyboard.press("Escape")
    expect(page.locator("#cell")).to_be_hidden()


def open_tile(page, label, moves):
    """Open the first tile whose accessible name starts with `label`, and step `moves` forward."""
    page.locator("#win_rate").get_by_role("button", name=re.compile(f"^{label}")).first.click()
    expect(page.locator("#cell")).to_be_visible()
    for _ in range(moves):
        page.keyboard.press("ArrowRight")


def test_on_a_phone_the_reason_shows_next_stays_still_and_back_closes(visit):
    """The tile is found by its accessible name, which holds its players and figures."""
    page = visit("tournament")
    address = page.url
    page.set_viewport_size({"width": 375, "height": 667})
    label = f"{NAMES[3]}, moving first, against {NAMES[3]}: \\d+% wins, \\d+% draws$"
    open_tile(page, label, 0)
    place = page.locator("#next").bounding_box()
    for _ in range(4):
        page.evaluate("document.getElementById('cell-body').scrollTop = 9999")
        page.keyboard.press("ArrowRight")
        assert page.locator("#next").bounding_box() == place
    page.evaluate("document.getElementById('cell-body').scrollTop = 0")
    expect(page.locator("#why .played")).to_be_in_viewport(ratio=0.5)
    assert make_game("cell-division").feature_notes["openness"] in page.inner_text("#notes")

    page.evaluate("history.back()")
    expect(page.locator("#cell")).to_be_hidden()
    # Closing it in any other way must not leave a step behind for Back to undo.
    open_tile(page, label, 0)
    page.keyboard.press("Escape")
    for _ in range(100):
        if page.evaluate("history.state === null"):
            break
        page.wait_for_timeout(50)
    assert (page.evaluate("history.state"), page.url) == (None, address)


@in_one_browser
def test_a_networks_move_shows_what_it_likes_and_expects(visit, project):
    """The shipped Elite learned the score, so it gives a lead and no chance of winning."""
    line = "ladderproof tournament --players hard,elite --boards 4 --games 2 --out elite"
    assert run_in(project, line.split()) == 0
    page = visit("elite")
    open_tile(page, "elite, moving first, against elite", 6)
    expect(page.locator("#why-title")).to_contain_text("How much elite likes")
    assert page.locator("#why .played td").nth(1).inner_text().endswith("%")
    assert re.match("It expects to finish.*own estimate", page.text_content("#estimate"))


@in_one_browser
def test_a_patch_report_fits_a_phone_and_keeps_a_moves_name_as_text(visit, project, untimed_build):
    untimed_build(generations=2, aiming=20, proving=10)
    rules = small_games.PLAIN + small_games.SEEN
    line = "ladderproof build patch/picks.py:Picks --tiers 2 --workers 1 --out"
    small_games.project(rules, folder=project / "patch")
    assert run_in(project, [*line.split(), "built"]) <= 1
    patch = f"Table.plies = 8\nTable.action_name = lambda _, action: {NAMES[0]!r} + str(action)"
    small_games.project(rules + patch, folder=project / "patch")
    assert run_in(project, [*line.split(), "patched", "--from", "built"]) <= 1
    section = visit("patched").inner_text("#patch")
    assert NAMES[0] in section and "moves in a game" in section


@in_one_browser
def test_no_table_loses_a_column_at_1280_pixels(visit):
    """This holds even with every claim's figures open."""
    page = visit("tournament")
    page.set_viewport_size({"width": 1280, "height": 800})
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    boxes = "[...document.querySelectorAll('.scroll:has(.figures)')]"
    assert page.evaluate(f"{boxes}.filter((box) => box.scrollWidth > box.clientWidth).length") == 0


@in_one_browser
def test_each_answer_is_about_what_was_asked(visit):
    """An impact report leads with the pieces, and a weaker table with better ways to train."""
    assert "overpowered" in visit("impact").inner_text("h1")
    assert visit("batch").inner_text("h1").startswith("Games last")
    answer = visit("training").inner_text("#retrain")
    assert re.search("Weaker.*stays in use.*train for longer.*all the same", answer, re.DOTALL)


@in_one_browser
def test_a_cards_text_is_not_cut_off(visit):
    """Lines of words wrap, and the position is as tall as it needs to be."""
    page = visit("batch")
    page.locator("[data-game]").first.click()
    expect(page.locator("#board .prose").first).to_be_visible()
    overflows = "(x) => x.scrollWidth > x.clientWidth || x.scrollHeight > x.clientHeight + 1"
    assert not page.locator("#board").evaluate(overflows)
    expect(page.locator("#why .played")).to_be_in_viewport()


def test_a_batchs_odd_games_open_in_the_viewer(visit, project):
    page = visit("batch")
    page.locator("[data-game]").first.click()
    expect(page.locator("#why .played")).to_have_count(1)
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#move").startswith("Move 2 of")
    for command in ("#explain", "#replay"):
        assert run_in(project, shlex.split(page.text_content(command))) == 0


@pytest.mark.parametrize("name", PAGES)
def test_every_command_that_a_page_prints_runs(project, name, tmp_path):
    copy = shutil.copytree(project, tmp_path / "copy")
    commands = re.findall(
        r'<div class="command"><code>(.+?)</code>', page_of(copy, name).read_text()
    )
    assert commands
    for line in map(html.unescape, commands):
        # A barely trained player is rightly found to break its ladder, or to leave no room.
        may_fail = "--check" in line or "=self-play" in line or name == "personality"
        line += " --games 20 --workers 1 --no-plots" * ("=self-play" in line)
        # Advice to train for longer is followed only briefly.
        line += " --steps 100 --seeds 1 --envs 8 --no-plots" * (" train hard " in line)
        assert run_in(copy, shlex.split(line)) in (0, int(may_fail)), line


def test_every_folder_records_its_kind(project):
    folders = {name: project / name.replace(" ", "_") for name in PAGES}
    assert {name: read_manifest(folder).kind for name, folder in folders.items()} == {
        **dict.fromkeys(("tournament", "training", "calibration", "self-play"), "tournament"),
        **dict.fromkeys(("weight", "ranking", "heatmaps"), "sweep"),
        **dict.fromkeys(("impact", "batch"), "batch"),
        **dict.fromkeys(("diff", "batch diff"), "diff"),
        "gauntlet": "gauntlet",
        "training alone": "training",
        "blends": "blend sweep",
        "tuning": "tune",
        "people": "people",
        "personality": "personality",
        "matchups": "matchups",
    }


@pytest.mark.parametrize("name", PAGES)
def test_report_draws_any_folder_again(project, name, tmp_path):
    copy = shutil.copytree(project, tmp_path / "copy")
    page = page_of(copy, name)
    before = page.read_text()
    page.unlink()
    assert run_in(copy, ["ladderproof", "report", page.parent.name]) == 0
    assert page.read_text() == before
    assert not list(page.parent.glob("earlier-*"))


def test_the_default_report_explains_every_move_in_under_3_mb(ladderproof):
    ladderproof.output("tournament")
    report = Path("runs/tournament/report.html")
    assert report.stat().st_size < 3_000_000
    opening = unpacked(report, "viewer-data")["opening"]
    for game in games_of(report):
        assert len(game["why"]) == len(game["frames"]) - 1 - opening
        assert all("squares" in why for why in game["why"].values())
