"""A plain alpha-beta bot for Kalah, which judges a position by the difference of the stores."""


def choose(state, seed, depth=6):
    """`depth` counts moves, an extra turn's too. A ladder can set it, and `calibrate` turn it."""
    seat, best, choice = state.to_move(), -1000, None
    for action in reversed(state.legal_actions()):
        value = _value(_after(state, action), seat, depth - 1, best, 1000)
        if value > best:
            best, choice = value, action
    return choice


def _after(state, action):
    twin = state.search_copy(0)
    twin.play(action)
    return twin


def _value(state, seat, depth, low, high):
    if not depth or state.to_move() is None:
        return state.scores()[seat] - state.scores()[1 - seat]
    for action in reversed(state.legal_actions()):
        value = _value(_after(state, action), seat, depth - 1, low, high)
        if state.to_move() == seat:
            low = max(low, value)
        else:
            high = min(high, value)
        if low >= high:
            break
    return low if state.to_move() == seat else high
