"""What admission reads out of a state's objects."""

from dataclasses import dataclass, field

import pytest

from ladderproof.envs.admission.stored_data.python_objects import plain_data


@dataclass(frozen=True)
class CardWithUncomparedSuit:
    rank: int
    suit: str = field(compare=False)


@dataclass(frozen=True)
class CardWithOwnEquality:
    rank: int
    suit: str

    def __eq__(self, other):
        return self.rank == other.rank

    def __hash__(self):
        return self.rank


@pytest.mark.parametrize("card", [CardWithUncomparedSuit, CardWithOwnEquality])
def test_cards_that_compare_equal_keep_their_own_suits(card):
    hand = plain_data([card(1, "hearts"), card(1, "spades")])
    assert [each["suit"] for each in hand] == ["hearts", "spades"]
