"""Exported tiers follow their manners move for move, and no format drops one in silence."""

import json
import subprocess
from collections import Counter
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import clients
import pytest
from clients import CLIENTS, ROOT
from networks import shared_dense

from ladderproof.agents import Table
from ladderproof.agents.core import Manner, SampledPosition, lookout, mannered, read_manner
from ladderproof.agents.core.lookout import Danger, Lookout
from ladderproof.agents.export import TARGETS, vectors
from ladderproof.agents.export.tier_data import tiers_data
from ladderproof.agents.external.protocol import encode, move_request
from ladderproof.agents.simple.mcts import Search
from ladderproof.agents.simple.per_board import PerBoard
from ladderproof.agents.simple.per_seat import PerSeat
from ladderproof.agents.tables import Section
from ladderproof.envs import make_game
from ladderproof.envs.core import draw
from ladderproof.envs.core.random_play import random_moves
from ladderproof.envs.user.actions import action_number_of_text
from ladderproof.evaluation.ladders import load_ladder

KALAH = f"{ROOT}/examples/kalah/kalah.py:FeaturedKalah"
HANDS = f"{CLIENTS}/hands.py:Hands"


def manner(**keys):
    """Return the manner that these keys of a [[player]] section give."""
    return read_manner(keys, "the test")


def kalah_tiers():
    """Return Kalah, and tiers whose looks follow its extra turns."""
    game, network = shared_dense(KALAH)
    table = Table(weights={"banked": -1, "nearness": 0.3, "own_seeds": 1}, temperature=0.2)
    vast = Table(weights={"banked": -100_000, "own_seeds": 99_999.999999}, temperature=9000)
    by_seat = manner(noticing=1, never={"0": [0, "3"], "1": [2]})
    return game, {
        "table": table.in_manner(by_seat),
        "narrow": table.varied(30).in_manner(manner(noticing=0.8, sight=2)),
        "vast": vast.in_manner(manner(noticing=1, sight=3, never=[1])),
        "net": replace(network, temperature=0.5).in_manner(manner(noticing=1, sight=2)),
        "mixed": PerBoard(
            PerSeat((table, Table().in_manner(manner(noticing=1, sight=4)))),
            {"4": Search(9, 50, manner(noticing=1, sight=1))},
        ),
    }


def hands_tiers():
    """Return the card game, and tiers of every kind that look past its secrets and obey marks."""
    game, network = shared_dense(HANDS)
    table = Table(weights={"points": -0.4, "king": 0.1}, temperature=0.1)
    never = {"0": ["four", 2, action_number_of_text("lay three")], "1": ["五", 'lay se"ven', 0]}
    guided = replace(network, simulations=4, temperature=0.2, variety=1)
    return game, {
        "table": table.in_manner(manner(noticing=1, never=never)),
        "easy": table.varied(2).in_manner(manner(noticing=0.5, sight=1, marks="Easy")),
        "net": replace(network, variety=2).in_manner(manner(marks="HARD", never=["king", 1])),
        "guided": guided.in_manner(manner(noticing=1, sight=1)),
        "playouts": Search(5, 2, manner(noticing=1, marks="other")),
    }


def maze_tiers():
    """Return the maze, and tables whose looks run into their limits."""
    table = Table(weights={"door": 1}, switch=0.2, endgame=Section({"door": -1}), temperature=1)
    return make_game(f"{CLIENTS}/maze.py:Maze"), {
        "full": table.in_manner(manner(noticing=1)),
        "narrow": replace(table, switch=0.08).in_manner(manner(noticing=1, sight=2)),
        "blinkered": replace(table, switch=0.04).in_manner(manner(noticing=1, sight=1)),
    }


GAMES = {"kalah": (kalah_tiers, 22, 6), "hands": (hands_tiers, 20, 4), "maze": (maze_tiers, 45, 24)}
"""By the rules' name: what makes the tiers, the games of each board, and the last plies of each."""


def endings(game, games, plies):
    """Yield the last positions of some random games, since that is where a look finds wins."""
    for number in range(games):
        chance, seed = draw(number, 0), draw(number, 1)
        moves, state = random_moves(game.new_state(chance), seed, 1000), game.new_state(chance)
        for ply, action in enumerate(moves):
            if ply >= len(moves) - plies and len(state.legal_actions()) > 1:
                yield SampledPosition(state, seed, moves[:ply], chance)
            state.play(action)


def count_branches(patch, seen):
    """Count in `seen` each notable thing that Python's looks do."""

    def watch(owner, name, events):
        """Count the true entries of `events`, which is given each call's result and arguments."""
        original = getattr(owner, name)

        def watched(*arguments):
            """Call the original, and count its events."""
            result = original(*arguments)
            seen.update(event for event, is_so in events(result, *arguments).items() if is_so)
            return result

        patch.setattr(owner, name, watched)

    watch(
        Lookout,
        "_winning_line",
        lambda line, look, _, seat, actions, before: {
            "long win": line and len(line) > 1 and not before,
            "longest win": line and len(line) == lookout.LONGEST_TURN,
            "long threat": line and len(line) > 1 and before,
            "threat among ranked replies": line and before and len(actions) > look._sight,
        },
    )
    watch(
        Lookout,
        "danger_at_best",
        lambda danger, look, action: {
            "block": danger is Danger.NONE,
            "block by a follow-up": danger is Danger.NONE and look.danger(action) is None,
        },
    )
    watch(Lookout, "_danger", lambda danger, *_: {"loss at once": danger is Danger.LOSES_AT_ONCE})
    watch(
        Lookout,
        "_always_ends",
        lambda wins, look, line, outcome: {
            "win in only some copies": not wins
            and look._ends_in_copy(line, outcome, draw(look._seed, lookout._FIRST_REDRAW))
        },
    )
    watch(
        mannered,
        "_noticed",
        lambda move, _, intended, ranked, usual: {"banned move": move not in usual},
    )


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    """Return by the rules' name the export's folder, its count of moves, and what looks did."""
    made = {}
    for rules, (make_tiers, games, plies) in GAMES.items():
        (game, tiers), folder, seen = make_tiers(), tmp_path_factory.mktemp(rules), Counter()
        with pytest.MonkeyPatch.context() as patch:
            count_branches(patch, seen)
            patch.setattr(vectors, "spread_positions", partial(endings, games=games, plies=plies))
            patch.setattr(vectors, "_EVERY", 1)
            text = vectors.vectors_text(tiers, game, None)
        (folder / "tiers.vectors.json").write_text(text)
        for language in clients.PROGRAMS:
            for ending, code in TARGETS[language].render(tiers, game).items():
                (folder / f"tiers{ending}").write_text(code, encoding="utf-8")
        made[rules] = folder, len(tiers) * len(json.loads(text)["positions"]), seen
    return made


@cache
def compiled(language, folder):
    """Return what runs a task with the export in `folder`, which is compiled only once."""
    clients.need(language)
    return clients.compiled(language, folder, checks_types=folder.name.startswith("hands"))


def test_the_positions_take_every_branch_of_a_look(exports):
    """Without this, the ports could match by never having anything to notice."""
    both = {"long win", "block", "threat among ranked replies", "loss at once"}
    assert {*exports["kalah"][2]} >= both | {"long threat", "block by a follow-up", "banned move"}
    assert {*exports["hands"][2]} >= both | {"win in only some copies"}
    assert {*exports["maze"][2]} >= {"longest win", "win in only some copies"}


@pytest.mark.parametrize("rules", GAMES)
@pytest.mark.parametrize("language", clients.PROGRAMS)
def test_every_port_makes_pythons_moves(exports, language, rules):
    """The self-check compares each tier's scores and move, in the client's own rules."""
    folder, moves, _ = exports[rules]
    assert compiled(language, folder)("check", rules) == {"checked": moves, "skipped": 0}


@pytest.mark.parametrize("language", clients.PROGRAMS)
def test_without_rules_the_check_compares_scores_and_says_so(exports, language):
    """The tiers that search are skipped altogether, and so the note leaves them out."""
    folder, moves, _ = exports["hands"]
    run, file = compiled(language, folder), folder / "tiers.vectors.json"
    note = (
        "the scores of table, easy, net were checked, but not the moves: a manner needs your rules"
    )
    assert run("check") == {"checked": 0, "skipped": moves, "note": note}
    changed = json.loads(text := file.read_text())
    changed["positions"][0]["tiers"][0]["scores"][0] = "1"
    file.write_text(json.dumps(changed))
    try:
        with pytest.raises(clients.ClientError, match="table's scores"):
            run("check")
    finally:
        file.write_text(text)


def test_typescript_says_what_a_manner_needs(exports):
    """The C# and GDScript exports' own tests hold the same cases."""
    folder = exports["hands"][0]
    compiled("typescript", folder)
    cases = {
        'chooseIndex("table", "places", [[0, 0, 0]], 0, 0)': "play it with chooseAction()",
        'answer("net", { board: "places", legal: [0], features: [[0, 0, 0]] })': "chooseAction()",
        'move("easy", { actionMark: undefined })': "needs the state's actionMark()",
        'move("easy", { actionMark: () => "Never" })': 'or those by tier, not "Never"',
        'move("easy", { searchCopy: undefined })': "needs the state's searchCopy()",
        'move("easy", { scores: undefined })': "needs the state's scores()",
        'move("table", { actionName: undefined })': "needs the state's actionName()",
    }
    script = f"""
        import {{ answer, chooseAction, chooseIndex }} from "./tiers.js";
        import {{ Hands }} from {json.dumps((CLIENTS / "hands.mjs").as_uri())};
        const state = (changes) => Object.assign(new Hands("places").newState(0), changes);
        const move = (tier, changes) => chooseAction(tier, "places", state(changes), 0, 0);
        for (const call of [{", ".join(f"() => {code}" for code in cases)}]) {{
          try {{ console.log(call()); }} catch (error) {{ console.log(error.message); }}
        }}"""
    said = clients.output("node", "--input-type=module", "--eval", script, folder=folder)
    for line, wanted in zip(said.splitlines(), cases.values(), strict=True):
        assert wanted in line


def test_the_node_bot_plays_a_manner_once_it_has_the_rules(exports):
    """Without the rules, it answers with an error that says how to give them."""
    folder, (game, tiers) = exports["kalah"][0], kalah_tiers()
    compiled("typescript", folder)
    agent, requests, wanted = tiers["table"].agent(game), [], []
    for state, seed, moves, _ in endings(game, 5, 9):
        requests.append(encode(move_request(game, state, seed, moves, features=True)))
        wanted.append({"move": agent.choose_action(state, seed, moves)})

    def replies(*rules):
        """Return the bot's replies to the requests."""
        words = "node", ROOT / "examples/node-bot/exported.mjs", folder / "tiers.js", "table"
        done = subprocess.run([*words, *rules], input=b"\n".join(requests), capture_output=True)
        return [*map(json.loads, done.stdout.splitlines())]

    assert replies(CLIENTS / "kalah.mjs", "FeaturedKalah") == wanted
    assert "add your rules' file and class" in replies()[0]["error"]


def test_only_an_export_with_a_manner_has_format_3():
    """The manner's data leaves out marks, which Kalah does not have."""
    game, table = make_game(KALAH), Table(weights={"banked": 1})
    habits = manner(noticing=0.8, sight=8, never={"1": ["2", 3]}, marks="easy")
    data = json.loads(TARGETS["json"].render({"easy": table.in_manner(habits)}, game)[".json"])
    assert data["format"] == 3
    assert data["tiers"][0]["boards"][0]["manner"] == {
        "noticing": 800_000,
        "sight": 8,
        "never": [[], [3, "2"]],
        "marks": "",
        "exact": True,
        "hasScore": True,
        "hasNames": False,
    }
    plain = tiers_data({"easy": table.in_manner(Manner(sight=8))}, game)
    assert (plain["format"], "manner" in json.dumps(plain)) == (1, False)


def test_a_tables_file_says_how_to_get_its_manner_back(ladderproof, caplog):
    """With the keys that the file's comment gives, a ladder has the very same tier again."""
    head = f'game = {json.dumps(KALAH)}\n[[player]]\nname = "easy"\n'
    habits = 'noticing = 0.8\nsight = 3\nnever = { 0 = [1, "a\\"\\nb"] }\nmarks = "easy"\n'
    Path("ladder.toml").write_text(head + "weights = { banked = 1 }\n" + habits)
    ladderproof.output("export --ladder ladder.toml --out easy.toml")
    assert "can't hold the manner of easy" in caplog.text
    comments = [line[2:] for line in Path("easy.toml").read_text().splitlines() if line[:1] == "#"]
    Path("again.toml").write_text(head + 'weights = "easy.toml"\n' + "\n".join(comments[1:]))
    first, again = (load_ladder(Path(name)) for name in ("ladder.toml", "again.toml"))
    assert again.players["easy"].manner == first.players["easy"].manner
