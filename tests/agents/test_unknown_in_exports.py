"""An exported tier tells its client of what it does not know, and self-checks name the moves."""

import json
import re
import subprocess
from types import SimpleNamespace

import clients
import pytest
from clients import CLIENTS, ClientError
from networks import shared_dense

from ladderproof.agents import Table
from ladderproof.agents.core import spread_positions
from ladderproof.agents.export import TARGETS, export


@pytest.fixture(scope="module")
def hands():
    game, network = shared_dense(f"{CLIENTS}/hands.py:Hands")
    return game, {"net": network, "table": Table(weights={"points": 1})}


@pytest.fixture(scope="module", params=clients.PROGRAMS)
def client(request, hands, tmp_path_factory):
    clients.need(language := request.param)
    (game, tiers), folder = hands, tmp_path_factory.mktemp(language)
    export(tiers, game, language, folder / f"tiers{TARGETS[language].suffix}", 6)
    return SimpleNamespace(
        language=language, folder=folder, command=clients.program(language, folder)
    )


def case_of(state, board, tier="net"):
    legal = state.inner.legal_actions()
    return {
        "tier": tier,
        "board": board,
        "seat": state.to_move(),
        "legal": legal,
        "names": [*map(state.inner.action_name, legal)],
        "features": state.action_features().tolist(),
        "observation": state.observation(state.to_move()),
        "points": state.scores(),
    }


def changed(game, board, change, tier="net"):
    case = case_of(game.on(board).new_state(0), board, tier)
    change(SimpleNamespace(**case))
    return case


def play(client, cases, listener="listen"):
    """Each case's move and what was told, and the warnings that were printed."""
    (client.folder / "cases.json").write_text(json.dumps(cases))
    words = *client.command, "tell", client.folder, listener
    done = subprocess.run(words, cwd=client.folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0 and not re.search("SCRIPT ERROR|ERROR: call", done.stderr), (
        done.stderr
    )
    played = json.loads(next(line for line in done.stdout.splitlines() if line.startswith("{")))
    return played["cases"], re.findall("Ladderproof: (.*)", done.stderr)


def test_the_measured_game_is_told_nothing_and_gets_pythons_moves(client, hands):
    (game, tiers), cases, wanted = hands, [], []
    for board in game.boards:
        for name, tier in tiers.items():
            agent = tier.agent(game.on(board))
            for state, *_ in spread_positions(game.on(board)):
                cases.append(json.loads(json.dumps(case_of(state, board, name))))
                move = state.legal_actions().index(agent.choose_action(state, 0, []))
                wanted.append({"move": move, "told": []})
    assert play(client, cases) == (wanted, [])
    assert play(client, cases, "default") == (wanted, [])


def test_each_kind_of_unknown_is_told_and_the_tier_plays_on(client, hands):
    def seen(**fields):
        return lambda case: case.observation.update(fields)

    def in_other_units(case):
        case.features[1][0] = 500

    def renamed(case):
        case.observation["teams"] = case.observation.pop("sides")

    def with_new_move(case):
        case.legal[0] = case.names[0] = "lay joker"

    def with_new_name(case):
        case.names[0] = "joker"

    def with_short_list(case):
        case.observation["sides"]["points"].pop()

    points = "observation.sides.points"
    changes = [
        ("words", with_new_move, ["move: the move lay joker"]),
        ("places", with_new_name, ["move: the move joker"]),
        ("words", seen(hand=["ace", "joker"]), ['input: observation.hand[] = "joker"']),
        ("words", seen(mana=3, nothing=None), ["input: observation.mana = 3"]),
        ("words", seen(part="half"), ['input: observation.part = "half"']),
        ("words", seen(part=100), ["input: observation.part = 100"]),
        ("words", seen(marks="?....."), ['input: observation.marks[0] = "?"']),
        ("words", with_short_list, [f"input: a missing {points}[1]"]),
        ("words", renamed, [f"input: observation.teams.points[{k}] = 0" for k in (0, 1)]),
        ("blind", in_other_units, ["feature: the feature points = 500"]),
    ]
    cases = [changed(hands[0], board, change) for board, change, _ in changes]
    cases.append(changed(hands[0], "words", in_other_units, "table"))
    played, warnings = play(client, cases)
    for each, (_, _, wanted) in zip(played, changes, strict=False):
        assert each["told"] == [f"net, {text}" for text in wanted]
    assert played[-1] == {"move": 1, "told": ["table, feature: the feature points = 500"]}
    assert not warnings and all(each["move"] >= 0 for each in played)


def test_by_default_a_few_warnings_are_printed_and_rare_moves_hide_no_input(client, hands):
    def with_new_move(number):
        return lambda case: case.legal.__setitem__(0, f"lay word {number // 2}")

    cases = [changed(hands[0], "words", with_new_move(number)) for number in range(40)]
    cases.append(changed(hands[0], "words", lambda case: case.observation.update(mana=3)))
    played, warnings = play(client, cases, "default")
    assert [each["move"] for each in played] == [each["move"] for each in play(client, cases)[0]]
    subjects = [re.search("net does not know (.*), and plays on", text)[1] for text in warnings]
    assert subjects == [*(f"the move lay word {k}" for k in range(5)), "observation.mana = 3"]
    assert ["No further moves" in text for text in warnings] == [False] * 4 + [True, False]


def test_rows_of_features_that_do_not_fit_are_never_silent(client, hands):
    """TypeScript has always played on with these, and the other two refuse them."""
    fewer = changed(hands[0], "words", lambda case: case.features.pop(), "table")
    wider = changed(hands[0], "words", lambda case: [row.append(1) for row in case.features])
    if client.language == "typescript":
        assert [each["told"] for each in play(client, [fewer, wider])[0]] == [
            ["table, feature: 3 rows of features for 4 moves"],
            ["net, feature: a row of 4 features (it has 3)"],
        ]
        return
    for case in (fewer, wider):
        with pytest.raises(AssertionError, match="row"):
            play(client, [case])


def test_a_failing_self_check_names_the_moves(client):
    file = client.folder / "tiers.vectors.json"
    vectors = file.read_text()

    def complaint(change):
        data = json.loads(vectors)
        data["positions"] = [p for p in data["positions"] if p["board"] == "words" and p["moves"]]
        change(SimpleNamespace(**data["positions"][0]))
        file.write_text(json.dumps(data))
        with pytest.raises(ClientError) as error:
            clients.output(*client.command, "check", client.folder, "hands", folder=client.folder)
        said = next(line for line in str(error.value).splitlines() if "on board words" in line)
        assert not re.search(r"\d{16}", re.sub(r"from seed \d+|\.\d+", "", said)), said
        return said.replace('"', "")

    def with_another_move(position):
        tier = position.tiers[0]
        tier["move"] = next(move for move in position.legal if move != tier["move"])

    def with_other_features(position):
        position.features[0][0] += 1

    assert re.search(
        r"the moves \[lay .*: \[lay .*, and not \[lay ", complaint(lambda p: p.legal.pop())
    )
    assert re.search(r"net's move .*: lay .*, and not lay ", complaint(with_another_move))
    assert re.search(
        r"net's scores .*, for lay ", complaint(lambda p: p.tiers[0]["scores"].reverse())
    )
    assert re.search(r"eatures\(\) .*, for lay ", complaint(with_other_features))
    assert re.search(r"allow move \d \(lay ", complaint(lambda p: p.moves.append(p.moves[0])))
