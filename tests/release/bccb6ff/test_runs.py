"""The runs that release bccb6ff saved keep opening, give the same games, and resume.

These tests use the command and the documented imports alone. A file may gain fields, and a
message or an interval may change. What was played, and the totals of it, may not.
"""

import json
from pathlib import Path

import pytest

from ladderproof.agents import load_table
from ladderproof.envs import make_game
from ladderproof.evaluation import judge, load_ladder, load_results

from ..test_files import COUNTING, assert_holds, read, resumed
from .pinned import FINISHED, RECORD, RUNS, prepare_rules, unpack

TOTALS = {
    "gauntlet": ("gauntlet.json", ["cells", "roster"]),
    "batch": ("metrics.json", ["metrics", "rows", "odd_games"]),
    "batch-tricks": ("metrics.json", ["metrics", "odd_games"]),
    "people": ("tournament.json", ["cells", "roster"]),
}
"""For a run that is no tournament, the file and the keys that hold what was played."""


def logged(*parts):
    return [json.loads(line) for line in Path(*parts).read_text(encoding="utf-8").splitlines()]


def assert_same_games(folder, name):
    """The run in `folder` played what the release's run of that name did."""
    pinned = Path("done", name)
    if name in TOTALS:
        file, keys = TOTALS[name]
        wanted = {key: read(pinned, file)[key] for key in keys}
        assert_holds(read(folder, file), wanted, but=COUNTING)
        return
    assert_holds(read(folder, "results.json"), read(pinned, "results.json"), COUNTING | {"format"})
    new, old = logged(folder, "games.jsonl"), logged(pinned, "games.jsonl")
    assert len(new) == len(old)
    assert_holds(new, old, but={"format"})


@pytest.mark.parametrize("name", [*RECORD["tournaments"], "gauntlet", "batch", "batch-tricks"])
def test_a_command_plays_the_same_games(ladderproof, name):
    prepare_rules(name)
    unpack(f"done/{name}")
    ladderproof.output(f"{RUNS[name]} --out new")
    assert_same_games("new", name)


@pytest.mark.parametrize("name", [*RECORD["tournaments"], "build", "calibrated", "hard"])
def test_saved_results_open_whole_and_are_judged_the_same(name):
    unpack(f"done/{name}/*.json*")
    folder = Path("done", name)
    results, pinned = load_results(folder), read(folder, "verdict.json")
    assert_holds(results.data, read(folder, "results.json"), but={"format"})
    assert judge(results).status == pinned["status"]
    for step in pinned["steps"]:
        share = results.share(step["board"], step["upper"], step["lower"])
        assert share.value == pytest.approx(step["share"]["value"], abs=1e-5)


@pytest.mark.parametrize("name", ["keys", "starts", "deals", "tricks", "boardgame", "gauntlet"])
def test_a_saved_game_is_played_again(ladderproof, name):
    """`replay` refuses a game whose rules or moves differ from those that were saved."""
    prepare_rules(name)
    unpack(f"done/{name}")
    saved = read("done", name, "gauntlet.json" if name == "gauntlet" else "results.json")
    cell = next(cell for cell in reversed(saved["cells"]) if cell["first"] != cell["second"])
    matchup = f"--board {cell['board']} --first {cell['first']} --second {cell['second']}"
    out = ladderproof.output(f"replay done/{name} {matchup} --number 1")
    assert cell["first"] in out
    assert cell["second"] in out


def test_a_saved_batch_is_played_again_under_its_own_numbers(ladderproof):
    unpack("done/batch", "done/batch-tricks")
    assert "[0, 4]" in ladderproof.output("explain --run done/batch --number 3 --ply 0")
    assert "is on the table" in ladderproof.output("replay done/batch-tricks --number 2")


PAGES = {
    "build": ["easy", "elite"],
    "keys": ["borrowed", "seated", "14 crates"],
    "gauntlet": ["new-hard", "medium"],
    "impact": ["purse", "pebble"],
    "sweep-blend": ["easy", "hard"],
    "sweep-weight": ["breaks"],
    "sweep-ranking": ["worth", "breaks"],
    "sweep-number": ["bonus"],
    "tune": ["bonus"],
    "people": ["ann", "007"],
    "elite": ["tricks"],
}
"""Some names that each folder's page must show."""


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_drawn_from_a_saved_folder_and_no_figure_is_lost(ladderproof, name):
    unpack(f"done/{name}")
    folder = Path("done", name)
    saved = {path: read(path) for path in folder.glob("[!.]*.json") if path.stem != "verdict"}
    ladderproof.output(f"report {folder}")
    page = (folder / "report.html").read_text(encoding="utf-8").lower()
    assert [word for word in PAGES[name] if word not in page] == []
    for path, data in saved.items():
        assert_holds(read(path), data, but={"format", "headline", "notes"})


@pytest.mark.parametrize(
    ("name", "sources", "difference"),
    [("diff", ["plain", "edited"], "blend-0.5"), ("diff-batches", ["batch", "impact"], "bonus")],
)
def test_a_saved_diff_finds_its_runs(ladderproof, name, sources, difference):
    unpack(*(f"done/{folder}" for folder in (name, *sources)))
    assert difference in ladderproof.output(f"report done/{name}")


def test_a_new_run_replaces_an_unedited_one_and_keeps_what_was_edited(ladderproof):
    """The folder's list of written files tells the two apart."""
    unpack("done/plain")
    Path("done/plain/results.csv").write_text("my notes")
    ladderproof.output(f"{RUNS['plain']} --out done/plain")
    kept = [path.name for path in Path("done/plain/earlier-1").glob("[!.]*")]
    assert kept == ["results.csv"]


@pytest.mark.parametrize("name", RECORD["stopped"])
def test_a_stopped_run_resumes(ladderproof, name):
    prepare_rules(name)
    unpack(f"stopped/{name}", f"done/{name}")
    folder = Path("stopped", name)
    done = sum(work["done"] for work in read(folder, ".progress.json")["work"].values())
    ran = ladderproof(f"{RUNS[name]} --resume --out {folder}")
    assert ran.status in FINISHED, ran.err
    assert resumed(ran, "games") == done > 0
    written = {path.name for path in Path("done", name).glob("[!.]*.json")}
    assert written <= {path.name for path in folder.iterdir()}
    # A search may come to take another path, so only runs of fixed games are held to their ends.
    if name in (*RECORD["tournaments"], *TOTALS):
        assert_same_games(folder, name)
    elif name.startswith("sweep"):
        assert_holds(*(sweep_figures(each) for each in (folder, Path("done", name))), COUNTING)


def sweep_figures(folder):
    figures = {key: read(folder, "sweep.json").get(key) for key in ("boards", "points")}
    assert any(figures.values())
    return figures


@pytest.mark.parametrize("name", RECORD["gates"])
def test_a_baseline_stays_green(ladderproof, name):
    prepare_rules(name)
    unpack("done/batch", "done/impact")
    out = ladderproof.output(f"{RECORD['gates'][name]} --baseline baselines/{name}.json")
    assert "--accept" not in out, "a fingerprint has changed"


def test_a_baseline_still_catches_changed_rules(ladderproof):
    ran = ladderproof(f"{RECORD['gates']['starts']} --baseline baselines/starts.json --set bonus=9")
    assert (ran.status, "bonus" in ran.out) == (1, True)


@pytest.mark.parametrize(("name", "run"), [("metrics", "batch"), ("ranges", "impact")])
def test_a_baseline_of_metrics_still_judges_new_batches(ladderproof, name, run):
    for flags, status in (("", 0), ("--set bonus=12", 1)):
        ladderproof.output(f"{RUNS[run]} {flags} --out new")
        ran = ladderproof(f"gate --metrics new --baseline baselines/{name}.json")
        assert ran.status == status, ran


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_sheet_of_numbers_opens_whole(ladderproof, ending):
    out = ladderproof.output(f"options --game code/crates.py:Crates --set done/options.{ending}")
    assert "2.5" in out


def test_tuned_numbers_are_set_from_their_sheet(ladderproof):
    unpack("done/tune")
    ladderproof.output(f"{RUNS['plain']} --games 1 --set done/tune/options.csv --out new")
    assert_holds(load_results("new").data["game_options"], read("done/tune/tuned.json")["values"])


def test_a_calibrated_ladder_plays_the_same_games(ladderproof):
    unpack("done/calibrated")
    ladderproof.output("tournament done/calibrated/ladder.toml --no-plots --workers 1 --out new")
    pinned = {key: read("done/calibrated/results.json")[key] for key in ("cells", "roster")}
    assert_holds(load_results("new").data, pinned, but=COUNTING)


def test_the_ladder_that_init_wrote_keeps_its_search_players():
    unpack("starters/ladder.toml")
    players = load_ladder("starters/ladder.toml").players
    assert [player.describe()["simulations"] for player in players.values()] == [4, 10, 80]


def test_a_table_from_exploit_is_a_player(ladderproof):
    unpack("done/exploit")
    assert "worth" in ladderproof.output(
        "explain --ladder plain.toml --player done/exploit/exploit.toml --ply 1"
    )


@pytest.mark.parametrize("flags", ["--results done/people", "--moves-are numbers"])
def test_every_game_of_a_log_is_rated_as_it_was(ladderproof, flags):
    """The ratings may improve. Who played, and with what results, may not change."""
    unpack("done/people")
    line = "people logs/games.jsonl --ladder plain.toml --workers 1 --no-plots"
    ladderproof.output(f"{line} {flags} --out new")
    new, pinned = read("new/people.json"), read("done/people/people.json")
    assert (new["rows"], new["rated"]) == (pinned["rows"], pinned["rated"]) == (20, 18)
    counts = "person", "games", "wins", "draws", "losses"
    new, pinned = (
        sorted([person[key] for key in counts] for person in survey["people"])
        for survey in (new, pinned)
    )
    assert new == pinned


def test_a_log_fits_the_same_table(ladderproof):
    ladderproof.output(f"{RECORD['fit']} --out new.toml")
    game = make_game("code/crates.py:Crates")
    new, pinned = (load_table(path, game) for path in ("new.toml", "done/fit/people.toml"))
    assert dict(new.weights) == pytest.approx(dict(pinned.weights), abs=0.02)
    assert new.temperature == pytest.approx(pinned.temperature, rel=0.02)


def test_a_new_game_joins_an_old_log(ladderproof):
    before = Path("logs/games.jsonl").read_bytes()
    typed = "".join(f"{number}\n" for number in range(20))
    ladderproof.output("play --ladder plain.toml --log logs/games.jsonl", typed=typed)
    assert Path("logs/games.jsonl").read_bytes().startswith(before)
    ladderproof.output(f"{RUNS['people']} --out new")
    assert read("new/people.json")["rated"] == 19
