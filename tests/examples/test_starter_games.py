"""`init --language`, and the guide from TypeScript rules to a game in the browser."""

import re
import shlex
from pathlib import Path

import clients
import pytest
import web_page
from hosted_games import compile_csharp
from own_projects import ROOT, need_node

from ladderproof.agents.levels import levels_beside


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
            ran = ladderproof("", *words, *fewer.split())
            assert ran.status <= (words[0] == "build"), ran.err
            if ran.status:  # So short a training proves no ladder, and so exports none.
                ladderproof.output("export --ladder runs/build/ladder.toml --out runs/build/export")
    ladderproof.output("report runs/build")
    assert "Against the lower" in Path("runs/build/report.html").read_text()
    assert levels_beside(Path("runs/build/ladder.toml")).boards
    shipped, narrow = (Path("runs/build", each, "elite.npz") for each in ("", "training/narrow"))
    assert shipped.read_bytes() == narrow.read_bytes()
    Path("check.ts").write_text(re.search(r"(?s)```ts\n(// check.ts.*?)```", guide)[1])
    esbuild = clients.MODULES / ".bin/esbuild"
    clients.output(esbuild, "check.ts", "--bundle", "--outfile=check.cjs")
    assert "skipped: 0" in clients.output("node", "check.cjs")
    strictly = "--strict --noEmit --target es2022 --module preserve --typeRoots none play.ts"
    clients.output("node", clients.TSC, *strictly.split())

    address = Path("index.html").resolve().as_uri()
    for check in (
        web_page.check_a_whole_game_with_its_review_and_log,
        web_page.check_hints_undo_and_keys,
        web_page.check_the_opponent_adapts_between_games,
    ):
        with web_page.opened(browser, address) as page:
            check(page)
