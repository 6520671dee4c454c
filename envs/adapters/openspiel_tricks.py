"""OpenSpiel's trick-taking games, described to a network as a card player would see them.

Their information state lists every trick in a place of its own, in thousands of numbers, so that a
network would have to learn each trick's play afresh. It is summed up here as which cards have gone,
who lacks which suit, and what lies on the table. Each card also gets features, so a table of
weights can play. All of this is read from the seat's own information state, and so holds no secret.
Nothing here knows of trumps or of scoring, which are left to be learned.

A card's number is its rank × the number of suits + its suit, and is also the action that plays it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..compiling import inlined, kernel
from ..core import LegalActions, Positions
from .openspiel_state import OpenSpielBatch, OpenSpielState

FEATURES = {
    "leads": "the card's rank, from 0 to 1, when nothing is on the table",
    "beats": "it is the highest so far of the suit that was led",
    "beats with": "its rank, when it does so",
    "beats last": "it does so as the last card of the trick",
    "ducks with": "its rank, when it follows suit under a higher card",
    "discards": "its rank, when it does not follow suit",
    "higher unseen": "the cards of its suit that are higher and not yet seen, as a part of a suit",
    "lower unseen": "those that are lower and not yet seen",
    "top": "no unseen card of its suit is higher",
    "bottom": "no unseen card of its suit is lower",
    "suit length": "the cards of its suit in the hand, as a part of a suit",
    "void to come": "a seat that has yet to play to the trick has failed to follow its suit",
}
(
    _LEADS,
    _BEATS,
    _BEATS_WITH,
    _BEATS_LAST,
    _DUCKS_WITH,
    _DISCARDS,
    _HIGHER_UNSEEN,
    _LOWER_UNSEEN,
    _TOP,
    _BOTTOM,
    _SUIT_LENGTH,
    _VOID_TO_COME,
) = range(len(FEATURES))

_PLAYED, _TAKEN, _ON_TABLE = range(_CARD_ROWS := 3)
"""For each card, a summary says if it was played, is in our tricks, or is on the table."""
_LED, _HELD, _UNSEEN, _FIRST_VOID = range(4)
"""For each suit, it says if it was led, how many are held and unseen, and which seats lack it."""
_ON_TABLE_COUNT, _BEST_RANK, _FIRST_TRICKS_TAKEN = range(3)
"""Last come the number of cards on the table, the best of their ranks, and each seat's tricks."""


class TrickLayout(NamedTuple):
    """Where a game's information state keeps its cards.

    It ends in the `tricks`, each with 2 × `seats` - 1 rows of `cards`. A trick begins in its
    leader's row, and has a card in each row from there on.
    """

    seats: int
    suits: int
    cards: int
    tricks: int
    hand: int
    """The seat's hand is a row of `cards` from this index."""
    kept: int
    """So many of the first numbers, which hold the hand and any bids, are shown as they are."""


def trick_layout(short_name: str, game: Any) -> TrickLayout:
    """Return the layout of OpenSpiel's `game` of this name: Hearts, Euchre or Oh Hell."""
    seats, parameters = game.num_players(), game.get_parameters()
    match short_name:
        case "hearts":
            return TrickLayout(seats, suits=4, cards=52, tricks=13, hand=160, kept=212)
        case "euchre":
            return TrickLayout(seats, suits=4, cards=24, tricks=5, hand=71, kept=95)
        case _:
            suits = parameters["num_suits"]
            cards = suits * parameters["num_cards_per_suit"]
            tricks = (cards - 1) // seats
            kept = game.information_state_tensor_size() - tricks * (2 * seats - 1) * cards
            return TrickLayout(seats, suits, cards, tricks, tricks + seats + 2 * cards, kept)


class TrickState(OpenSpielState):
    """A trick-taking game in progress. Its game has a `trick_layout`."""

    def network_view(self, seat: int) -> np.ndarray:
        """Return the summary of all that `seat` has seen."""
        return self._summary(seat).views[0]

    def action_features(self) -> np.ndarray:
        """Return a row of `FEATURES` for each legal action. That of a bid is all 0."""
        return self._summary(self._seat or 0).features_of([self._legal])

    def _summary(self, seat: int) -> "_Summaries":
        """Return what `seat` knows, as a batch of one."""
        tensors = np.array([self.inner.information_state_tensor(seat)], np.float32)
        return _summarise(self.game.trick_layout, tensors, [seat])


class TrickBatch(OpenSpielBatch):
    """A batch that sums up many trick-taking games in one compiled call."""

    def observations(self, positions: Positions, seats: Sequence[int]) -> Any:
        """Return the `network_view` of each position, for the matching seat in `seats`."""
        return self._summaries(positions, seats).views

    def features(self, positions: Positions, legal: LegalActions) -> np.ndarray:
        """Return a row of `FEATURES` for each legal action, one position after another."""
        movers = [seat or 0 for seat in self.movers(positions)]
        return self._summaries(positions, movers).features_of(legal)

    def _summaries(self, positions: Positions, seats: Sequence[int]) -> "_Summaries":
        """Return what each of the `seats` knows of its position."""
        game: Any = self.game
        return _summarise(game.trick_layout, self.tensors(positions, seats), seats)


class _Summaries(NamedTuple):
    """What one seat knows in each of some positions."""

    views: np.ndarray
    """These have the shape (positions, numbers)."""
    card_features: np.ndarray
    """These have the shape (positions, cards + 1, features). The last row, for bids, is all 0."""

    def features_of(self, legal: LegalActions) -> np.ndarray:
        """Return the features of each position's `legal` actions, one position after another."""
        owners = np.repeat(np.arange(len(legal)), [*map(len, legal)])
        actions = np.array([action for own in legal for action in own], np.int64)
        return self.card_features[owners, np.minimum(actions, self.card_features.shape[1] - 1)]


def _summarise(layout: TrickLayout, tensors: np.ndarray, seats: Sequence[int]) -> _Summaries:
    """Return the summaries of information states, which are the `tensors` of these `seats`."""
    count = len(tensors)
    by_card = np.zeros((count, _CARD_ROWS, layout.cards), np.float32)
    by_suit = np.zeros((count, _FIRST_VOID + layout.seats, layout.suits), np.float32)
    totals = np.zeros((count, _FIRST_TRICKS_TAKEN + layout.seats), np.float32)
    features = np.zeros((count, layout.cards + 1, len(FEATURES)))
    trick = np.empty(layout.seats, np.int64)
    _fill(layout, tensors, np.array(seats, np.int64), trick, by_card, by_suit, totals, features)
    parts = (tensors[:, : layout.kept], by_card, by_suit, totals)
    return _Summaries(np.hstack([part.reshape(count, -1) for part in parts]), features)


@inlined
def _read_trick(
    layout: TrickLayout, tensor: np.ndarray, number: int, trick: np.ndarray
) -> tuple[int, int]:
    """Fill `trick` with the cards of the trick of this `number`. Return their count and leader."""
    rows, count, leader = 2 * layout.seats - 1, 0, 0
    start = len(tensor) - (layout.tricks - number) * rows * layout.cards
    for row in range(rows if number < layout.tricks else 0):
        for card in range(layout.cards):
            if tensor[start + row * layout.cards + card] and count < len(trick):
                leader = leader if count else row
                trick[count] = card
                count += 1
    return count, leader


@inlined
def _fill_history(
    layout: TrickLayout,
    tensor: np.ndarray,
    seat: int,
    trick: np.ndarray,
    by_card: np.ndarray,
    by_suit: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Go through the tricks of one information state, and fill in the last three arrays.

    Seats are counted round the table from `seat`. `trick` is scratch, with room for one trick.
    """
    seats, suits = layout.seats, layout.suits
    count, leader = _read_trick(layout, tensor, 0, trick)
    for number in range(layout.tricks):
        if not count:
            return
        # Put the trick on the table. It is over if it is full, or if the seat has played to it.
        led, best_rank = trick[0] % suits, 0
        is_over = count == seats or (seat - leader) % seats < count
        for turn in range(count):
            card = trick[turn]
            by_card[_PLAYED, card] = by_card[_ON_TABLE, card] = 1
            if card % suits == led:
                best_rank = max(best_rank, card // suits)
            else:
                by_suit[_FIRST_VOID + (leader + turn - seat) % seats, led] = 1
        next_count, next_leader = _read_trick(layout, tensor, number + 1, trick)
        if not (next_count or is_over):
            by_suit[_LED, led], totals[_ON_TABLE_COUNT], totals[_BEST_RANK] = 1, count, best_rank
            return

        # Whoever leads next has taken it. If nobody has led yet, that is the seat to move.
        taker = (next_leader - seat) % seats if next_count else 0
        totals[_FIRST_TRICKS_TAKEN + taker] += 1
        for card in range(layout.cards):
            if by_card[_ON_TABLE, card]:
                by_card[_ON_TABLE, card], by_card[_TAKEN, card] = 0, taker == 0
        count, leader = next_count, next_leader


@inlined
def _fill_suit(
    layout: TrickLayout,
    hand: np.ndarray,
    suit: int,
    by_card: np.ndarray,
    by_suit: np.ndarray,
    totals: np.ndarray,
    features: np.ndarray,
) -> None:
    """Count one suit's cards into `by_suit`, and fill in the `features` of those in the `hand`."""
    ranks, on_table = layout.cards // layout.suits, int(totals[_ON_TABLE_COUNT])
    for card in range(suit, layout.cards, layout.suits):
        by_suit[_HELD, suit] += hand[card]
        by_suit[_UNSEEN, suit] += not (hand[card] or by_card[_PLAYED, card])
    follows, is_void_to_come = by_suit[_LED, suit] > 0, False
    for later in range(1, layout.seats - on_table):
        is_void_to_come = is_void_to_come or by_suit[_FIRST_VOID + later, suit] > 0

    lower_unseen = 0
    for rank in range(ranks):
        card = rank * layout.suits + suit
        if not hand[card]:
            lower_unseen += not by_card[_PLAYED, card]
            continue
        own, height = features[card], (rank + 1) / ranks
        beats, higher_unseen = follows and rank > totals[_BEST_RANK], by_suit[_UNSEEN, suit]
        higher_unseen -= lower_unseen
        own[_LEADS] = height * (on_table == 0)
        own[_BEATS], own[_BEATS_WITH] = beats, height * beats
        own[_BEATS_LAST] = beats and on_table == layout.seats - 1
        own[_DUCKS_WITH] = height * (follows and not beats)
        own[_DISCARDS] = height * (on_table > 0 and not follows)
        own[_HIGHER_UNSEEN], own[_LOWER_UNSEEN] = higher_unseen / ranks, lower_unseen / ranks
        own[_TOP], own[_BOTTOM] = higher_unseen == 0, lower_unseen == 0
        own[_SUIT_LENGTH] = by_suit[_HELD, suit] / ranks
        own[_VOID_TO_COME] = is_void_to_come and (follows or on_table == 0)


@kernel
def _fill(
    layout: TrickLayout,
    tensors: np.ndarray,
    seats: np.ndarray,
    trick: np.ndarray,
    by_card: np.ndarray,
    by_suit: np.ndarray,
    totals: np.ndarray,
    features: np.ndarray,
) -> None:
    """Fill in the last four arrays, which begin as zeros, for each seat's information state."""
    for row in range(len(tensors)):
        tensor = tensors[row]
        _fill_history(layout, tensor, seats[row], trick, by_card[row], by_suit[row], totals[row])
        hand = tensor[layout.hand : layout.hand + layout.cards]
        for suit in range(layout.suits):
            _fill_suit(layout, hand, suit, by_card[row], by_suit[row], totals[row], features[row])
