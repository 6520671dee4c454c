import filelock
import pytest

from ladderproof.agents import load_table
from ladderproof.agents.networks.network_file import load_network


@pytest.mark.parametrize(
    ("arguments", "value"),
    [
        ("--board 3", 15),
        ("--board 4", 0),
        # X X O
        # X X O   X has the square and a corner on its diagonal; O has a chain of four.
        # O O X
        ("--board 3 --moves a1,c1,b1,c2,A2,6,4,7,8", 26 - 12),
    ],
)
def test_solve_ends_with_the_value(ladderproof, arguments, value):
    assert int(ladderproof.output(f"solve {arguments}").splitlines()[-1]) == value


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve --board 9", "has boards 3, 4, 5, 6, 7, 8"),
        ("solve --board 3 --moves 4,4", "move 2 (4) is not legal"),
        ("solve --board 3 --moves 0,1,2,3,4,5,6,7,8,0", "after the end"),
        ("solve --board 8 --budget 5000", "raise --budget"),
        ("solve --game corporate-cards --board default", "has no solver"),
        ("train teacher --generations 0", "generations: should be greater"),
        ("train elite --teacher missing.npz", "no such file"),
        ("train elite-linear --start herd", "did you mean 'hard'"),
    ],
)
def test_bad_input_is_one_message(ladderproof, line, message):
    ran = ladderproof(line)
    complaints = [row for row in ran.err.splitlines() if not row.startswith("Training by ")]
    assert (ran.status, ran.out, len(complaints)) == (2, "", 1)
    assert message in ran.err


def test_the_trainers_chain_and_record_their_commands(ladderproof):
    tiny = "--boards 3 --generations 1 --games 4 --seed 5"
    lines = [
        f"train teacher {tiny} --blocks 2 --out t",
        f"train elite {tiny} --algorithm distil --blocks 1 --teacher t/teacher.npz --out e",
        f"train elite-linear {tiny} --out l",
    ]
    assert [ladderproof(line).status for line in lines] == [0, 0, 0]
    made = load_network("t/teacher.npz").network, load_network("e/elite.npz")
    for line, player in zip(lines, [*made, load_table("l/elite-linear.toml")], strict=True):
        assert (player.origin["command"], player.origin["seed"]) == (f"ladderproof {line}", 5)


def test_a_network_is_not_trained_into_a_folder_that_another_run_holds(ladderproof, tmp_path):
    (tmp_path / "o").mkdir()
    with filelock.FileLock(tmp_path / "o" / ".lock"):
        ran = ladderproof("train teacher --boards 3 --generations 1 --games 2 --out o")
    assert (ran.status, "another run is writing" in ran.err) == (2, True)
