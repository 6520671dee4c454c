"""Fair copies of OpenSpiel's Hearts while its cards are being passed.

OpenSpiel's own copy keeps the cards that are on their way to the seat, which has not seen them yet.
It also deals them to other hands, so that the copy is a position that no game could reach.
"""

from collections.abc import Callable
from typing import Any

from .openspiel_tricks import TrickState

_SEATS, _CARDS, _CARDS_PASSED = 4, 52, 3
_NO_PASSING = 0
"""A game's first action says which way the cards are passed, and this one that they are not."""


class HeartsState(TrickState):
    """A game of Hearts in progress."""

    def _resampled(self, seat: int, uniform: Callable[[], float]) -> Any:
        """Return one of OpenSpiel's states that `seat` can't tell from this one."""
        direction, *actions = self.inner.history()
        deal, moves = actions[:_CARDS], actions[_CARDS:]
        if direction == _NO_PASSING or len(moves) >= _SEATS * _CARDS_PASSED:
            return super()._resampled(seat, uniform)

        # The cards are dealt one to each seat in turn, and then the seats pass in their order.
        hand = sorted(deal[seat::_SEATS])
        unseen = sorted(
            (card for card in range(_CARDS) if card not in hand), key=lambda _: uniform()
        )
        new_deal = [(hand if turn % _SEATS == seat else unseen).pop() for turn in range(_CARDS)]
        others_passes = [
            card for other in range(seat) for card in new_deal[other::_SEATS][:_CARDS_PASSED]
        ]
        state = self.game.inner.new_initial_state()
        for action in (direction, *new_deal, *others_passes, *moves[len(others_passes) :]):
            state.apply_action(action)
        return state
