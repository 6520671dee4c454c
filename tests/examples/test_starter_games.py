"""`init --language`, and the guide from TypeScript rules to a game in the browser."""

import json
import re
import shlex
from pathlib import Path

import clients
import pytest
from hosted_games import compile_csharp
from own_projects import ROOT, need_node
from playwright.sync_api import expect

from ladderproof.envs import make_game


@pytest.mark.parametrize(
    "language", ["python", "javascript", "TypeScript", "boardgame.io", "csharp"]
)
def test_a_starter_passes_the_check_that_init_suggests(ladderproof, language):
    said = ladderproof.output("init --language", language)
    words = shlex.split(re.search(r"ladderproof (check-game .*)", said)[1], comments=True)
    if language == "csharp":
        words[1] = compile_csharp("Kalah.cs", "Program.cs", "LadderproofHost.cs")
        twin = f"{ROOT}/examples/kalah/kalah.py:Kalah"
        assert "agree" in ladderproof.output("", *words, "--twin", twin, "--games", 3)
    elif language != "python":
        need_node(".")
    assert "No mistakes" in ladderproof.output("", *words, "--games", 1)
    assert "--force" in ladderproof.refusal("init --language", language)


def test_a_starter_is_asked_for_alone_and_by_a_known_name(ladderproof):
    assert "did you mean 'typescript'" in ladderproof.refusal("init --language typscript")
    assert "name no other" in ladderproof.refusal("init x.py:X --language python")
    ladderproof.output("init --language python --out new/game")
    assert Path("new/game/kalah.py").is_file()


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_the_guide_gets_from_rules_to_playing_elite_in_a_browser(
    ladderproof, untimed_build, browser
):
    need_node(".")
    untimed_build(generations=3, games=30, aiming=20, proving=6)
    guide = (ROOT / "docs/tutorial/typescript-game.md").read_text(encoding="utf-8")
    for line in "".join(re.findall(r"(?s)```sh\n(.*?)```", guide)).splitlines():
        program, *words = shlex.split(line, comments=True)
        if program == "npx":
            clients.output(clients.MODULES / ".bin" / words[0], *words[1:])
        elif program == "ladderproof":
            fewer = {"build": "--no-plots --workers 1", "check-game": "--games 1"}.get(words[0], "")
            status = ladderproof("", *words, *fewer.split()).status
            assert status <= (words[0] == "build")
            if status:  # So short a training proves no ladder, and so exports none.
                ladderproof.output("export --ladder runs/build/ladder.toml --out runs/build/export")
    Path("check.ts").write_text(re.search(r"(?s)```ts\n(// check.ts.*?)```", guide)[1])
    esbuild = clients.MODULES / ".bin/esbuild"
    clients.output(esbuild, "check.ts", "--bundle", "--outfile=check.cjs")
    assert "skipped: 0" in clients.output("node", "check.cjs")
    strictly = "--strict --noEmit --target es2022 --module preserve --typeRoots none play.ts"
    clients.output("node", clients.TSC, *strictly.split())

    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(Path("index.html").resolve().as_uri())
    page.select_option("#tier", "elite")
    page.select_option("#first", "1")
    news = page.locator("#news")
    for turn in range(22):
        expect(news).not_to_contain_text("thinking")
        if news.text_content() != "Your move.":
            break
        assert page.locator(".theirs").count() == turn + 1
        page.locator("#moves button").first.click()
    assert news.text_content() in ("elite won.", "You won.", "A draw.")
    assert (errors, page.locator("#moves button").count()) == ([], 0)
    with page.expect_download() as saving:
        page.click("#save")
    saving.value.save_as("games.jsonl")
    row, state = (
        json.loads(Path("games.jsonl").read_text()),
        make_game("rules.ts:MyGame").new_state(0),
    )
    for move in row["moves"]:
        state.play(move)
    assert (row["opponent"], row["seat"], state.to_move()) == ("elite", 1, None)
    assert row["result"] == {1: "win", 0: "loss", None: "draw"}[state.winner()]
