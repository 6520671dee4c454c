"""Designers' marks, from rules in every language, and what `check-game` makes of them."""

import json
import sys
from pathlib import Path

import hosted_games as hosted
import pytest
import small_games
from own_projects import ROOT, copy_example, need_node
from small_games import edit, line_of

from ladderproof.agents.core.seat_view import SeatView
from ladderproof.envs import make_game
from ladderproof.envs.core import ALWAYS, NEVER, Batch, InputError, mark_for
from ladderproof.envs.hosted.host import Host

pytestmark = pytest.mark.usefixtures("ladderproof")

IN_PYTHON = '{0: "never", 1: {"Easy": "never", "hard": None}, 5: "always" if self.ply else None}'
IN_JAVASCRIPT = '["never", { Easy: "never", hard: undefined }, , , , this.ply ? "always" : null]'
IN_CSHARP = (
    'new object[] { "never", new { Easy = "never" }, null, null, null, ply > 0 ? "always" : null }'
)
AT_THE_START = [NEVER, {"easy": NEVER}, None, None, None, None]
LATER = [*AT_THE_START[:5], ALWAYS]


def python(answer=f"{IN_PYTHON}.get(action)", rules=small_games.PLAIN + small_games.SEEN):
    """Write the small game with `answer` as the code of its mark, and return the game's name."""
    small_games.project(f"{rules}\nTable.action_mark = lambda self, action: {answer}\n")
    return "picks.py:Picks"


def javascript(answer=f"{IN_JAVASCRIPT}[action]"):
    """Do as `python` does, in JavaScript."""
    method = f"  actionMark(action) {{\n    return {answer};\n  }}\n"
    return hosted.javascript({"  scores() {": f"{method}  scores() {{"})


def csharp():
    """Write and compile the small game in C#, with actions of the type long."""
    method = f"public object ActionMark(long action) => {IN_CSHARP}[action];\n"
    return hosted.csharp({"public int[] Scores()": f"{method}    public int[] Scores()"})


def own_host(can=("marks",), marks=AT_THE_START):
    """Write a host that follows the protocol's page, and return the game's name."""
    answers = f'ANSWERS = {{\n    "actionMark": lambda moves: {LATER} if moves else {marks},'
    hosted.plain_host({"ANSWERS = {": answers, '"protocol": 1': f'"protocol": 1, "can": {[*can]}'})
    return f"command:{sys.executable} host.py"


def batch_marks(game):
    """Return a batch's marks for two games, one at its start and one after a move."""
    batch = game.batch()
    positions = batch.start([0, 1])
    batch.play(positions[1:], batch.legal(positions[1:])[0][:1])
    return batch.marks(positions, batch.legal(positions))


def state_marks(state):
    """Return the marks of a state's legal actions."""
    return [*map(state.action_mark, state.legal_actions())]


def test_a_tier_finds_its_mark_whatever_the_case():
    marks = None, NEVER, {"EASY": ALWAYS}, {"medium": NEVER}
    assert [mark_for(mark, "Easy") for mark in marks] == [None, NEVER, ALWAYS, None]


@pytest.mark.parametrize("write", [python, javascript, csharp, own_host])
def test_states_and_batches_give_the_same_marks_in_every_language(write):
    game = make_game(write())
    assert game.has_marks and batch_marks(game) == AT_THE_START + LATER
    state = game.new_state(0)
    assert state_marks(state) == state_marks(SeatView(game, state)) == AT_THE_START
    state.play(0)
    assert Batch(game).marks([state.search_copy(0)], [[5, 0]]) == [ALWAYS, NEVER]


def test_a_game_without_marks_has_none():
    small_games.project()
    for name in ("picks.py:Picks", hosted.javascript(), "cell-division"):
        game = make_game(name)
        assert not game.has_marks and set(batch_marks(game)) == {None}
        assert set(state_marks(game.new_state(0))) == {None}


def test_the_rules_are_asked_about_their_own_moves():
    game = make_game(python('"never" if action == "pass" else None', small_games.WORDS))
    state = game.new_state(0)
    names = [*map(state.action_name, state.legal_actions())]
    marks = [NEVER if name == "pass" else None for name in names]
    assert state_marks(state) == marks and batch_marks(game) == marks * 2


def test_a_mark_may_be_an_enum_of_text():
    rules = small_games.PLAIN + "import enum\nWord = enum.StrEnum('Word', 'NEVER')"
    marks = batch_marks(make_game(python("{'easy': Word.NEVER} if action else Word.NEVER", rules)))
    assert (type(marks[0]), type(marks[1]["easy"])) == (str, str)
    assert json.dumps(marks[:2]) == '["never", {"easy": "never"}]'


def test_a_hosted_batch_fetches_all_its_marks_in_one_request(monkeypatch):
    batch = make_game(javascript()).batch()
    positions = batch.start(range(20))
    legal, requests, ask = batch.legal(positions), [], Host.ask
    monkeypatch.setattr(Host, "ask", lambda *given: requests.append(given) or ask(*given))
    assert batch.marks(positions, legal) == AT_THE_START * 20
    assert state_marks(positions[7]) == AT_THE_START and len(requests) == 1


def test_boardgame_io_marks_a_move_from_the_movers_view():
    copy_example("boardgame_io")
    need_node(".")
    mark = "({ G, playerID }, { args }) => G.players[1 - playerID] ? 1 : { 10: 'never' }[args[0]]"
    edit("game.mjs", "    inPlainView", f"    actionMark: {mark},\n    inPlainView")
    game = make_game("boardgame.io:game.mjs:Harvest")
    assert game.has_marks and state_marks(game.new_state(0)) == [NEVER, None, None, None]
    edit("game.mjs", "'never'", "true")
    with pytest.raises(InputError, match=r"line \d+: ladderproof.actionMark gave True: .* null "):
        batch_marks(make_game("boardgame.io:game.mjs:Harvest"))


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ('"Never "', "gave 'Never ': a mark is in lower case, with no spaces, so return \"never\""),
        ("True", 'gave True: return "never", "always", None for no mark, or marks by tier'),
        ("False", "gave False: return"),
        ('["easy"]', "gave ['easy']: return"),
        ('{"easy": True}', 'give the tier \'easy\' "never", "always" or None'),
        ('{"never": "easy"}', "give the tier 'never'"),
        ('{0: "never"}', "0 is no tier's name"),
        ('{"easy ": "never"}', "'easy ' is no tier's name"),
        ('{"easy": "never", "Easy": "always"}', "name 'easy' only once"),
        ("1 / action", "action_mark(0) raised ZeroDivisionError"),
    ],
)
def test_a_bad_mark_is_refused_at_its_line(answer, words):
    game = make_game(python(answer))
    for read in (lambda: batch_marks(game), lambda: state_marks(game.new_state(0))):
        with pytest.raises(InputError) as error:
            read()
        assert words in str(error.value) and line_of("action_mark") in str(error.value)


def test_a_hosts_bad_mark_is_refused_in_its_own_words():
    with pytest.raises(InputError, match=r"picks.mjs, line \d+: actionMark\(\) gave False.* null "):
        batch_marks(make_game(javascript('action > 2 && "never"')))
    with pytest.raises(InputError, match="give each legal action a mark, or null"):
        batch_marks(make_game(own_host(marks=[None])))


def test_marks_that_nobody_would_read_get_a_warning():
    small_games.project(small_games.PLAIN + "Picks.action_mark = lambda self, action: 'never'")
    assert "move it to the state" in make_game("picks.py:Picks").warnings()[0]
    game = make_game(own_host(can=()))
    assert not game.has_marks and 'add "marks"' in game.warnings()[0]


def test_an_older_csharp_host_still_plays_and_is_said_to_be_old():
    csharp()
    host = (ROOT / "envs/hosted/csharp/LadderproofHost.cs").read_text()
    without_marks = hosted.changed(host, {'"marks", ': "", '"ActionMark Obs': '"Obs'})
    Path("LadderproofHost.cs").write_text(without_marks)
    game = make_game(hosted.compile_csharp("Picks.cs", "LadderproofHost.cs"))
    assert not game.has_marks and set(batch_marks(game)) == {None}
    assert "knows nothing of marks" in game.warnings()[0]


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        ("None", 0, "action_mark() never marked a move"),
        ('{"easy": "never"} if self.ply == 2 else None', 0, "all 6 legal moves for easy"),
        ('"always" if self.ply < 9 else "Always"', 1, "gave 'Always'"),
        ('"never" if random.random() < 0.5 else None', 1, "the marks differed in a second game"),
    ],
)
def test_check_game_reads_every_mark(ladderproof, answer, status, words):
    ran = ladderproof("check-game --games 2", python(answer))
    assert ran.status == status and words in ran.out, ran


def test_twins_must_have_the_same_marks(ladderproof):
    line = f"check-game {python()} --twin picks.mjs:Picks --games 1"
    javascript(f"this.ply < 3 ? {IN_JAVASCRIPT}[action] : null")
    ran = ladderproof(line)
    assert ran.status == 1 and "The twins part: the mark of 0" in ran.out, ran
    assert len(ran.out.split("after the moves")[1].splitlines()[0].split()) == 3
    assert 'picks.py:Picks: "never"' in ran.out and "picks.mjs:Picks: no mark" in ran.out
    hosted.javascript()
    assert "Only picks.py:Picks has marks" in ladderproof.output(line)
