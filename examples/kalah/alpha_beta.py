"""A plain alpha-beta bot for Kalah, which judges a position by the difference of the stores."""

INFINITY = 1000  # No lead is this large.


def choose(state, seed, depth=6):
    """Return the best move, looking `depth` moves ahead. An extra turn counts as a move.

    A ladder can set `depth`, and `calibrate` can adjust it.
    """
    seat, best, choice = state.to_move(), -INFINITY, None
    for action in reversed(state.legal_actions()):
        value = _alpha_beta(_after(state, action), seat, depth - 1, best, INFINITY)
        if value > best:
            best, choice = value, action
    return choice


def _after(state, action):
    """Return a copy of the state in which `action` has been played."""
    child = state.search_copy(0)
    child.play(action)
    return child


def _alpha_beta(state, seat, depth, alpha, beta):
    """Return the lead that `seat` can force in `depth` moves, if between `alpha` and `beta`."""
    if not depth or state.to_move() is None:
        return state.scores()[seat] - state.scores()[1 - seat]
    for action in reversed(state.legal_actions()):
        value = _alpha_beta(_after(state, action), seat, depth - 1, alpha, beta)
        if state.to_move() == seat:
            alpha = max(alpha, value)
        else:
            beta = min(beta, value)
        if alpha >= beta:
            break
    return alpha if state.to_move() == seat else beta
