"""Card game positions for tests, set up with the shipped cards."""

from ladderproof.agents import load_player
from ladderproof.envs import make_game
from ladderproof.envs.corporate_cards.position import ACTION
from ladderproof.envs.corporate_cards.rules import Company

GAME = make_game("corporate-cards")
CARDS = {card.name: card for card in GAME.cards}
MEDIUM = load_player("medium", GAME)


def side(pools=(5, 5, 5, 5), hand=(), companies=(), exposure=0):
    """Pools are economy, technology, reputation, influence."""
    return pools, hand, companies, exposure


def position(first=None, second=None, turn=5, phase=ACTION, actions=3):
    state = GAME.new_state(1)
    table = state.position
    table.turn, table.phase, table.actions_left = turn, phase, actions
    for player, spec in zip(table.sides, (first, second), strict=True):
        player.pools, hand, companies, player.exposure = spec or side()
        player.hand = [CARDS[name] for name in hand]
        for slot, card in enumerate(CARDS[name] for name in companies):
            player.companies[slot] = Company(card, 1, card.sustain, card.output)
    return state


def actions(state):
    return {state.action_name(action): action for action in state.legal_actions()}


def play(state, *names):
    for name in names:
        state.play(actions(state)[name])
    return state


def score(state, name):
    return MEDIUM.agent(GAME).score_action(state, actions(state)[name])


def rows(state, name):
    """The designer's twelve rows that are not 0 for an action."""
    values = state.action_features()[state.legal_actions().index(actions(state)[name])]
    named = zip(GAME.features, values.tolist(), strict=True)
    return {row: value for row, value in named if value and row in MEDIUM.weights}


def pools(state):
    return [player.pools for player in state.position.sides]
