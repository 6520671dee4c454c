import pickle
import random
from collections import Counter

import numpy as np
import pytest
from card_positions import CARDS, GAME, MEDIUM, actions, play, pools, position, side

from ladderproof.envs.corporate_cards.cards import POOLS
from ladderproof.envs.corporate_cards.position import PUBLIC_DECK, UPKEEP

ATTACK_2 = dict(zip(POOLS, ("Undercut", "Feature Race", "Open Letter", "Red Tape"), strict=True))
DAMAGE = {
    #             economy, technology, reputation, influence
    "economy": (2, 3, 2, 1),
    "technology": (1, 2, 3, 2),
    "reputation": (2, 1, 2, 3),
    "influence": (3, 2, 1, 2),
}


def test_the_list_has_72_private_and_12_public_cards():
    public = [card for card in GAME.cards if card.kind == "public"]
    assert (len(GAME.cards), len(public)) == (84, 12)
    assert all(sorted(card.change) == [-3, 0, 2, 2] for card in public)
    assert all(2 <= effect.amount <= 5 for card in GAME.cards for effect in card.effects)


@pytest.mark.parametrize("target", range(4))
@pytest.mark.parametrize("pool", POOLS)
def test_the_wheel_for_all_16_pairings(pool, target):
    state = position(side(hand=[ATTACK_2[pool]]))
    name, damage = f"attack {POOLS[target]} with {ATTACK_2[pool]}", DAMAGE[pool][target]
    row = state.action_features()[state.legal_actions().index(actions(state)[name])]
    assert row[GAME.features.index("counter_wheel_advantage")] == (damage == 3)
    play(state, name, "take the hit")
    assert pools(state)[1] == tuple(5 - damage * (i == target) for i in range(4))


def test_a_card_needs_its_cost_and_its_minimum():
    def offered(economy):
        return "attack economy with Hostile Bid" in actions(
            position(side((economy, 5, 5, 5), ["Hostile Bid"]))
        )

    assert (offered(2), offered(6), offered(7)) == (False, False, True)


def test_a_defense_blocks_on_the_wheel_and_retaliates():
    state = position(side((9, 5, 5, 5), ["Hostile Bid"]), side(hand=["Countersuit", "Undercut"]))
    play(state, "attack technology with Hostile Bid")
    assert state.to_move() == 1
    assert list(actions(state)) == ["defend with Countersuit", "take the hit"]
    play(state, "defend with Countersuit")
    # 5 + 1 against 2 + 1; the attacker paid 3 and lost 2 more.
    assert pools(state) == [(4, 5, 5, 5), (5, 2, 5, 4)]
    assert state.to_move() == 0


def test_a_steal_takes_only_what_is_there():
    state = position(side(hand=["Talent Raid"]), side((5, 1, 5, 5)))
    play(state, "attack technology with Talent Raid", "take the hit")
    assert pools(state) == [(3, 6, 5, 5), (5, 0, 5, 5)]


def test_a_company_produces_starves_and_closes():
    state = position(second=side((5, 5, 2, 2), companies=["Corner Kiosk", "Freight Yard"]))
    play(state, "pass")
    assert pools(state)[1] == (8, 5, 2, 2)  # the yard needs 3 influence
    assert "Freight Yard (INACTIVE)" in state.render()
    for _ in range(2):
        state.position.phase, state._legal = "action", None
        play(state, "pass")
    assert [c.card.name for c in state.position.sides[1].companies.values()] == ["Corner Kiosk"]
    assert state.metrics()["starvation/influence"] == 1


def test_an_ongoing_offense_hits_again_until_it_is_dropped():
    state = position(side(hand=["Price War"]), actions=1)
    play(state, "attack reputation with Price War", "take the hit")
    assert (pools(state)[1][2], state.position.phase) == (1, PUBLIC_DECK)
    state.position.phase, state._legal = "action", None
    play(state, "pass")
    assert state.position.phase == UPKEEP
    assert list(actions(state)) == ["pay 1 economy for Price War", "drop Price War"]
    play(state, "drop Price War")
    assert CARDS["Price War"] in state.position.discards
    assert not state.position.sides[0].ongoing


@pytest.mark.parametrize(
    ("exposure", "left", "after"),
    [(2, (4, 5, 5, 5), 4), (3, (4, 5, 3, 5), 5), (6, (3, 4, 3, 4), 8), (9, (1, 2, 2, 2), 0)],
)
def test_penalties_grow_harsher(exposure, left, after):
    state = position(side(hand=["Price Fixing"], companies=["Local Paper"], exposure=exposure))
    play(state, "attack economy with Price Fixing", "take the hit")
    me = state.position.sides[0]
    assert (me.pools, me.exposure, len(me.companies)) == (left, after, int(exposure < 9))


@pytest.mark.parametrize(
    ("mine", "theirs", "turn", "kind"),
    [
        ((9, 5, 5, 5), (0, 3, 5, 5), 5, "total"),
        ((9, 5, 5, 5), (0, 3, 5, 5), 3, None),  # too early
        ((6, 5, 5, 5), (0, 3, 5, 5), 5, None),  # broken, but only 10 behind
        ((13, 8, 10, 8), (5, 5, 5, 6), 5, "strategic"),
        ((30, 2, 5, 2), (5, 5, 5, 6), 5, None),  # ahead in one pool
        ((40, 2, 5, 2), (5, 5, 5, 6), 5, "strategic"),  # a landslide
    ],
)
def test_the_two_ways_to_win(mine, theirs, turn, kind):
    state = position(side(mine, ["Undercut"]), side(theirs), turn)
    play(state, "attack technology with Undercut", "take the hit")
    assert (state.winner(), state.to_move()) == ((0, None) if kind else (None, 0))
    if kind:
        assert state.metrics()[f"win_kind/{kind} dominance"] == 1


def test_the_turn_limit_is_a_draw():
    state = play(position(turn=40), "pass")
    assert (state.to_move(), state.winner(), state.metrics()["stalled"]) == (None, None, 1)


def test_an_illegal_action_changes_nothing():
    state = GAME.new_state(3)
    before = state.render()
    with pytest.raises(ValueError, match="not legal"):
        state.play(0)
    assert state.render() == before


def every_card(state):
    table = state.position
    cards = [*table.deck, *table.discards, *table.revealed, *(c for d in table.public for c in d)]
    cards += [table.attack.card] if table.attack else []
    for player in table.sides:
        cards += player.hand + [o.card for o in player.ongoing if o.card.kind == "offense"]
        cards += [c for firm in player.companies.values() for c in (firm.card, *firm.upgrades)]
    return Counter(card.name for card in cards)


def random_states(games):
    for seed in range(games):
        state, chooser = GAME.new_state(seed), random.Random(seed)
        for _ in range(2000):
            yield state
            if state.to_move() is None:
                break
            state.play(chooser.choice(state.legal_actions()))
        assert state.to_move() is None


def test_random_play_keeps_every_card_and_no_pool_goes_negative():
    whole, phases = Counter(CARDS.keys()), set()
    for state in random_states(250):
        assert min(min(held) for held in pools(state)) >= 0
        assert every_card(state) == whole
        assert all(0 <= action < GAME.num_actions for action in state.legal_actions())
        phases.add(state.position.phase)
    assert phases == {"upkeep", "public deck", "action", "reaction", "over"}


def test_what_a_player_cannot_see_never_reaches_their_scores():
    agent, redealt = MEDIUM.agent(GAME), 0
    for number, state in enumerate(random_states(25)):
        if (seat := state.to_move()) is None:
            continue
        twin = state.search_copy(number)
        redealt += twin.observation(1 - seat) != state.observation(1 - seat)
        assert every_card(twin) == every_card(state)
        assert twin.legal_actions() == state.legal_actions()
        assert np.array_equal(twin.action_features(), state.action_features())
        assert agent.exact_scores(twin, 0) == agent.exact_scores(state, 0)
        assert twin.observation(seat) == state.observation(seat)
        assert twin.render(seat) == state.render(seat)
        # Two worlds that look alike give one copy, so search learns nothing from it.
        again, direct = twin.search_copy(7), state.search_copy(7)
        assert again.position == direct.position
    assert redealt > 1000


def test_a_search_copy_leaves_the_game_alone():
    state = GAME.new_state(5)
    before, twin = pickle.dumps((state.position, state.record)), state.search_copy(1)
    while twin.to_move() is not None:
        twin.play(twin.legal_actions()[0])
    assert (state.position, state.record) == pickle.loads(before)


def test_a_pickled_game_deals_the_same_hands():
    assert pickle.loads(pickle.dumps(GAME)).new_state(9).render() == GAME.new_state(9).render()
    assert GAME.new_state(9).render() != GAME.new_state(10).render()
