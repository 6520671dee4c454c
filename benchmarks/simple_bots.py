"""Short hand-written bots for games of many seats, against which a build's Elite is measured.

Each is a function for a ladder's `python = "simple_bots.py:NAME"`, in at most 30 lines. They were
chosen, and their numbers set, by playing variants of each against one another.
"""

import random
from typing import Any

_QUEEN_OF_SPADES, _HEARTS, _SPADES = 43, 2, 3
_PASSING_PLIES = 12
_BUCK_NUMBERS = {2: (9, 16, 8, 15), 3: (8, 8, 8, 11), 4: (6, 8, 8, 12), 5: (6, 9, 8, 13)}
"""These suit each number of sides."""


def hearts(state: Any) -> int:
    """Pass and discard dangerous cards, duck as high as possible, and lead low."""
    legal, history = state.legal_actions(), state.inner.history()
    is_passing_deal, moves = history[0] != 0, history[53:]
    played = moves[_PASSING_PLIES * is_passing_deal :]
    trick, queen_is_out = played[len(played) // 4 * 4 :], _QUEEN_OF_SPADES not in played

    def danger(card: int) -> float:
        """Return how much the hand gains by losing this card."""
        length = sum(other % 4 == card % 4 for other in legal)
        if card % 4 == _SPADES and queen_is_out:
            return 99 if card == _QUEEN_OF_SPADES else 50 + card if card > _QUEEN_OF_SPADES else -9
        return card // 4 + 2 * (card % 4 == _HEARTS) - length / 2

    if is_passing_deal and len(moves) < _PASSING_PLIES:
        return max(legal, key=danger)
    if not trick:
        return min(
            legal, key=lambda card: card // 4 + 20 * (danger(card) > 50) - (danger(card) < -8) * 3
        )
    if legal[0] % 4 != trick[0] % 4 or legal[-1] % 4 != trick[0] % 4:
        return max(legal, key=danger)
    best = max(card for card in trick if card % 4 == trick[0] % 4)
    under = [card for card in legal if card < best]
    others = [card for card in legal if card != _QUEEN_OF_SPADES] or legal
    is_clean = not any(card % 4 == _HEARTS or card == _QUEEN_OF_SPADES for card in trick)
    if _QUEEN_OF_SPADES in under:
        return _QUEEN_OF_SPADES
    if len(played) < 4 or (len(trick) == 3 and (is_clean or not under)):
        return max(others)
    return max(under) if under else min(others)


def buck(state: Any) -> int:
    """Take a card once its coins and the need for coins cover it, and milk one that is safe."""
    take, pass_on, seat, seats = 0, 1, state.to_move(), len(state.coins)
    patience, purse, reach, margin = _BUCK_NUMBERS[len(state.sides)]
    coins, cost = state.coins[seat], state.cost(seat)
    if not coins:
        return take
    (side,) = (side for side in state.sides if seat in side)
    rivals = [other for other in range(seats) if other not in side]
    is_safe = all(state.coins[r] > 1 and state.cost(r) - state.pot > margin for r in rivals)
    if any(state.cost(partner) < min(cost, 3) for partner in side):
        return pass_on
    if cost <= 0:
        return pass_on if is_safe else take
    to_come = state.cards_left / 18
    near = sum(abs(card - state.card) == 2 for card in state.hands[seat])
    allowance = to_come * (patience + purse * max(6 - coins, 0) / 5 + reach * near)
    return take if cost - state.pot * (1 + to_come) <= allowance else pass_on


def goofspiel(state: Any, seed: int) -> int:
    """Throw away one round in five, and otherwise bid up to three above the prize."""
    text = state.observation(state.to_move())
    prize = int(text.split("Current point card: ")[1].split()[0]) - 1
    dice = random.Random(f"{seed}/{prize}")
    aim = 0 if dice.random() < 0.2 else prize + dice.randint(0, 3)
    return min(state.legal_actions(), key=lambda card: (abs(card - aim), -card))
