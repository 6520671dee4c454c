"""The example page in a real browser, on a phone's screen. Its export is in the current folder."""

import json
import re
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from ladderproof.envs import make_game

PHONE = {"width": 320, "height": 640}
LOW_SCREEN = {"width": 1280, "height": 640}
LOG = "ladderproof log of MyGame"


@contextmanager
def opened(browser, address):
    with browser.new_context(viewport=PHONE) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        yield page
        assert errors == []


def news(page):
    """Wait for the opponent, and return what the page then says."""
    expect(page.locator("#news")).not_to_contain_text("thinking")
    return page.locator("#news").text_content()


def pieces(page):
    return page.locator(".yours").count(), page.locator(".theirs").count()


def logged(page):
    with page.expect_download() as saving:
        page.click("#save")
    return [*map(json.loads, Path(saving.value.path()).read_text().splitlines())]


def check_a_whole_game_with_its_review_and_log(page):
    page.fill("#name", "Ann <b>")
    page.select_option("#tier", "elite")
    page.select_option("#first", "1")
    turn = 0
    while news(page) == "Your move, against elite.":
        assert (pieces(page), page.locator(".theirs.last").count()) == ((turn, turn + 1), 1)
        page.locator(".empty").first.click()
        turn += 1
    expect(page.locator("#review")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    (row,), state = logged(page), make_game("rules.ts:MyGame").new_state(0)
    for move in row["moves"]:
        state.play(move)
    assert (row["person"], row["opponent"], row["seat"]) == ("Ann <b>", "elite", 1)
    assert f'BUILD = "{row["build"]}"' in Path("runs/build/export/tiers.ts").read_text()
    assert state.to_move() is None
    result, words, line = {
        1: ("win", "You won.", ".yours.winning"),
        0: ("loss", "Elite won.", ".theirs.winning"),
        None: ("draw", "A draw.", ".square"),
    }[state.winner()]
    assert (row["result"], news(page)) == (result, words)
    assert page.locator(line).count() >= 4

    # A turning point shows its own position, and then the end again.
    at_the_end = pieces(page)
    for button in page.locator("#turns button").all():
        number = int(re.match(r"Your move (\d+), column \d, took", button.text_content())[1])
        button.click()
        assert (pieces(page), page.locator(".hinted").count()) == ((number, number), 1)
        button.click()
        assert pieces(page) == at_the_end

    # The last move can be taken back, and the game keeps the result that it had.
    page.click("#undo")
    assert news(page) == "Your move, against elite." and pieces(page) == (turn - 1, turn)
    expect(page.locator("#review")).to_be_hidden()
    page.click("#again")
    first, second = logged(page)
    assert (first, second["result"], second["undos"]) == (row, "quit", 1)

    page.reload()
    assert [page.input_value(field) for field in ("#name", "#tier")] == ["Ann <b>", "elite"]


def check_hints_undo_and_keys(page):
    expect(page.locator("#chance")).to_have_text(re.compile(r"\d+%"))
    page.set_viewport_size(LOW_SCREEN)
    expect(page.locator("#hint")).to_be_in_viewport(ratio=1)
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".square:focus")).to_have_count(1)
    page.locator(".square").nth(2).dblclick()
    news(page)
    assert pieces(page) == (1, 1)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    news(page)
    assert pieces(page) == (2, 2)
    assert page.evaluate("document.activeElement.ariaLabel").startswith("Column 4, row 1")

    page.focus("#tier")
    page.keyboard.press("h")
    expect(page.locator(".hinted")).to_have_count(1)
    column = re.fullmatch(r"Try column (\d)\.", news(page))[1]
    assert page.locator(".hinted").get_attribute("aria-label").startswith(f"Column {column},")

    # The move that the opponent was working on is never made.
    page.evaluate(
        "keys => keys.forEach((key) => dispatchEvent(new KeyboardEvent('keydown', { key })))",
        [column, "u"],
    )
    page.wait_for_timeout(500)
    assert pieces(page) == (2, 2)
    page.dblclick("#undo")
    assert pieces(page) == (1, 1)

    page.fill("#name", "")
    page.locator("#name").press_sequentially("u3")
    assert pieces(page) == (1, 1)
    page.click("#again")
    (row,) = logged(page)
    assert (row["result"], row["undos"], row["hints"], len(row["moves"])) == ("quit", 2, 1, 2)


def check_the_opponent_adapts_between_games(page):
    page.locator(".square").first.click()
    news(page)
    page.click("#again")
    (row,) = logged(page)

    def level_after(result, **changes):
        text = f"{json.dumps(row | {'result': result, 'level': 1.5} | changes)}\n" * 12
        page.evaluate("([key, text]) => localStorage.setItem(key, text)", [LOG, text])
        page.click("#again")
        return re.fullmatch(r"Your move, against (.*)\.", news(page))[1]

    assert level_after("loss") == "easy" != level_after("win")
    for result in ("win", "loss"):
        for uncounted in ({"hints": 1}, {"build": "older"}, {"person": "Bo"}):
            assert level_after(result, **uncounted) == row["opponent"]
