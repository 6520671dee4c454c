import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ladderproof.agents.encoding.encoding import SPARE_ROWS, Encoding, RawPositions
from ladderproof.agents.encoding.layout import Layout
from ladderproof.agents.encoding.levels import Levels
from ladderproof.agents.encoding.survey import learn_layout
from ladderproof.envs import InputError

LEAVES = st.none() | st.booleans() | st.integers(-3, 3) | st.sampled_from([0.5, "a", "bc", ""])
DATA = st.recursive(
    LEAVES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("xy"), inner),
    max_leaves=6,
)


def by_the_book(layout, value, row):
    """docs/reference/ports.md, with none of the reader's short cuts."""

    def add(slot, amount):
        if slot is not None:
            row[slot] += amount

    if value is None:
        return row
    add(layout.present, 1)
    if isinstance(value, dict):
        for key, part in layout.keys.items():
            by_the_book(part, value.get(key), row)
        return row
    if not isinstance(value, list):
        add(dict(layout.words).get(value), 1)
    if isinstance(value, int | float):
        add(layout.number, value)
    elif isinstance(value, list) or layout.items:
        add(layout.length, len(value))
        parts = [*zip(layout.items, value, strict=False), *((layout.each, item) for item in value)]
        for part, item in [*parts, *((layout.last, item) for item in value[-1:])]:
            if part:
                by_the_book(part, item, row)
    return row


@settings(max_examples=60)
@given(st.lists(DATA, min_size=1, max_size=4), st.lists(DATA, max_size=3))
def test_any_data_is_read_as_specified_whether_or_not_the_samples_were_like_it(samples, others):
    layout = learn_layout(samples)
    layout = Layout.model_validate_json(layout.model_dump_json(exclude_defaults=True))
    wanted = [by_the_book(layout, each, [0] * layout.width) for each in samples + others]
    assert layout.read(samples + others).tolist() == wanted


def test_tuples_arrays_and_number_keys_read_as_their_json_does():
    plain = [{"1": [[k, 2], [3, 4]], "on": k > 0, "who": "ab"[k]} for k in (0, 1)]
    own = [
        {1: np.array([[k, 2], [3, 4]]), "on": np.bool_(k), "who": np.str_("ab"[k])} for k in (0, 1)
    ]
    own.append({1: ((1, 2), (3, 4)), "on": True, "who": "b"})
    layout = learn_layout(own)
    assert layout == learn_layout(plain)
    assert layout.read(own).tolist() == layout.read([*plain, plain[1]]).tolist()


def test_a_hand_says_which_cards_are_in_it_in_any_order():
    layout = learn_layout([[], [3, 9], [5], [9, 5, 3]])
    counts = [slot for _, slot in layout.each.words]
    assert layout.read([[9, 3], [3, 9], [5, 5]])[:, counts].tolist() == [
        [1, 0, 1],
        [1, 0, 1],
        [0, 2, 0],
    ]


def test_a_picture_of_a_board_is_read_letter_by_letter():
    random = np.random.default_rng(0)
    layout = learn_layout(["".join(random.choice([*"XO."], 9)) for _ in range(100)])
    one, other = layout.read(["XO.XO.XO.", "XO.XO.XOX"])
    assert one.sum() == 9 and (one != other).sum() == 2


def test_a_number_is_shared_between_the_levels_around_it():
    levels, out = (
        Levels.learn(np.array([[0, 0], [1, 1], [2, 0], [4, 1]]), 100),
        np.zeros((3, 6), np.uint8),
    )
    levels.spread(np.array([[1, 1], [3, 0], [99, -5]]), out)
    assert out.tolist() == [[16, 0, 64, 0, 0, 64], [48, 0, 0, 32, 32, 0], [64, 0, 0, 0, 64, 0]]


def test_actions_that_the_samples_never_showed_still_get_a_row():
    def sight(legal):
        return RawPositions([0], [2], [legal], [[1]], None, None, None)

    encoding = Encoding.learn(sight([-(2**62), 7]), [])
    rows = encoding.encode(sight([7, 8, 2**62, -(2**62)])).rows.tolist()
    assert rows[::3] == [1, 0] and all(2 <= row < 2 + SPARE_ROWS for row in rows[1:3])


@pytest.mark.parametrize(
    ("observation", "words"),
    [([float("nan")], "NaN"), ({"a": {1, 2}}, "holds a set"), ([0] * 9000, "9,000 numbers")],
)
def test_what_no_network_can_read_is_refused(observation, words):
    with pytest.raises(InputError, match=words):
        learn_layout([observation]).read([observation])
