import csv
import io
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ladderproof.envs import InputError, make_game
from ladderproof.envs.corporate_cards.card_file import cards_bytes, load_cards
from ladderproof.envs.corporate_cards.cards import POOLS, Card, Effect
from ladderproof.envs.corporate_cards.game import SHIPPED_CARDS

TEXT = SHIPPED_CARDS.read_text()
SHIPPED = load_cards(SHIPPED_CARDS)


def saved(tmp_path, text):
    (path := tmp_path / "cards.csv").write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_a_list_survives_saving_and_formulas_stay_text(tmp_path, suffix):
    cards = load_cards(saved(tmp_path, TEXT.replace("Corner Kiosk", "=1+1 Café")))
    (path := tmp_path / f"again{suffix}").write_bytes(cards_bytes(cards, path))
    assert load_cards(path) == cards
    assert suffix == ".xlsx" or "\n'=1+1 Café" in path.read_text(encoding="utf-8")


def test_a_designers_own_layout_gives_the_same_game(tmp_path):
    header, *rows = csv.reader(io.StringIO(TEXT))
    text = io.StringIO()
    text.write("\ufeffMy cards, v2\r\n\r\n")
    writer = csv.writer(text, delimiter=";")
    writer.writerows([["", *map(str.upper, header), "Artist"], ["", "Companies"]])
    for name, *rest in reversed(rows):
        rest = [
            cell.title().replace("Technology", "Tech").replace("Defense", "Defence")
            for cell in rest
        ]
        writer.writerows([["", f" {name} ", *rest, "me"], []])
    game, shipped = (
        make_game("corporate-cards", cards=p) for p in (saved(tmp_path, text.getvalue()), None)
    )
    assert game.options() == shipped.options()
    assert game.new_state(1).render() == shipped.new_state(1).render()


def test_a_new_card_needs_no_code(tmp_path):
    text = "name,type,pool,effect,cost,copies\n"
    text += "Raid,offense,economy,steal 5 influence and expose 4 and gain 2,1,20\n"
    text += "Calm,public,economy,gain 1,,1\n"
    game = make_game("corporate-cards", cards=saved(tmp_path, text))
    assert game.on("default").options() == game.options() != make_game("corporate-cards").options()
    state = game.new_state(0)
    for _ in range(3):
        state.play(state.legal_actions()[0])
    me, other = state.position.sides
    assert (me.pools, other.pools, other.exposure) == ((7, 5, 5, 9), (6, 5, 5, 1), 4)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Kiosk,company", "Kiosk,compnay", r"row 2, column B \(type\).*did you mean 'company'"),
        ("produce 3,2 influence", "prodce 3,2 influence", r"row 2, column D.*mean 'produce'"),
        ("produce 3,2 influence", "block 3,2 influence", "row 2, column D.*company can't block"),
        ("produce 3,2 influence", "produce 3,2.5 influence", "row 2, column E.*whole numbers"),
        ("produce 3,2 influence", "produce 3,−2 influence", "row 2, column E.*whole numbers"),
        ("produce 3,2 influence", "produce 3,2 money", "row 2, column E.*unknown pool 'money'"),
        ("2 reputation,,", "2 reputation,1,", r"row 2, column H \(upkeep\): means nothing"),
        ("2 reputation,,", "2 reputation,,yes", "row 2, column I.*not a number"),
        ("Freight Yard", "corner kiosk", "row 3, column A.*also in row 2"),
        ("Freight Yard", "", "row 3, column A.*give the card a name"),
        ("sustain", "sustian", "row 1, column G.*did you mean 'sustain'"),
        ("effect", "rules", "no row has the headings"),
        ("Privacy Law,", "format,2\nPrivacy Law,", "upgrade Ladderproof"),
    ],
)
def test_a_mistake_names_its_row_and_column(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"cards.csv.*{message}"):
        load_cards(saved(tmp_path, TEXT.replace(old, new, 1)))


def test_too_few_cards_are_refused(tmp_path):
    with pytest.raises(InputError, match="has 4 private and 0 public"):
        load_cards(saved(tmp_path, "\n".join(TEXT.splitlines()[:5])))


WORDS = [
    *["0", "1", "3", "99", "100", "-", "+", ",", ";", ".", '"', "\n", "٣"],
    " ",
    "attack ",
    "steal ",
    "gain ",
    "lose ",
    " eco",
]


def test_any_cell_gives_a_playable_game_or_a_message(tmp_path):
    outcomes = Counter()

    @settings(max_examples=120)
    @given(st.integers(0, 84), st.integers(0, 8), st.lists(st.sampled_from(WORDS), max_size=6))
    def check(line, column, words):
        rows = list(csv.reader(io.StringIO(TEXT)))
        is_changed, rows[line][column] = rows[line][column] != "".join(words), "".join(words)
        csv.writer(text := io.StringIO()).writerows(rows)
        try:
            game = make_game("corporate-cards", cards=saved(tmp_path, text.getvalue()))
        except InputError:
            outcomes["refused"] += 1
            return
        outcomes["loaded"] += is_changed
        if line:  # A heading bears on every card, and any other cell on one.
            assert set(SHIPPED) - set(game.cards) <= {SHIPPED[line - 1]}
        state = game.new_state(line)
        while state.to_move() is not None:
            state.play(state.legal_actions()[0])

    check()
    assert outcomes["loaded"] and outcomes["refused"]


@settings(max_examples=40)
@given(
    pool=st.sampled_from(range(len(POOLS))),
    verb=st.sampled_from(["attack", "steal"]),
    amount=st.integers(1, 99),
    cost=st.tuples(*[st.integers(0, 99)] * len(POOLS)),
    copies=st.integers(0, 99),
    spell=st.sampled_from([str, str.upper, str.title]),
)
def test_any_well_formed_card_loads_as_it_was_written(
    tmp_path_factory, pool, verb, amount, cost, copies, spell
):
    cost_text = " and ".join(f"{n} {name}" for n, name in zip(cost, POOLS, strict=True))
    row = spell(f"offense,{POOLS[pool]},{verb} {amount},{cost_text},{copies}")
    text = "name,type,pool,effect,cost,copies\nCalm,public,economy,gain 1,,1\n"
    text += f"Kiosk,company,economy,produce 1,,10\nRaid,{row}\n"
    *_, card = load_cards(saved(tmp_path_factory.getbasetemp(), text))
    assert card == Card("Raid", "offense", pool, (Effect(verb, amount),), cost, copies=copies)
