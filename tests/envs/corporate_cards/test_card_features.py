import pytest
from card_positions import CARDS, GAME, actions, play, position, rows, score, side

from ladderproof.envs.corporate_cards.position import PUBLIC_DECK, UPKEEP, Aimed


def test_a_company_that_will_produce_into_my_weakest_pool_scores_60():
    state = position(side((2, 5, 5, 5), ["Corner Kiosk"]))
    assert rows(state, "deploy Corner Kiosk") == {
        "deploy_to_weakest_pool": 1,
        "keep_company_active": 1,
    }
    assert score(state, "deploy Corner Kiosk") == 60


@pytest.mark.parametrize(("exposure", "expected"), [(0, 45), (4, 15), (6, -5), (9, -35)])
def test_an_illegal_offense_that_deactivates_with_the_wheel(exposure, expected):
    state = position(
        side(hand=["Price Fixing"], exposure=exposure), side(companies=["Design Studio"])
    )
    assert score(state, "attack technology with Price Fixing") == expected


def test_a_hit_that_stops_no_company_may_still_find_it_short():
    state = position(side(hand=["Undercut"]), side(companies=["Corner Kiosk"]))
    assert rows(state, "attack reputation with Undercut") == {"attack_weak_sustain": 1}
    assert rows(state, "attack economy with Undercut") == {}


def test_paying_for_a_card_can_starve_my_own_company():
    state = position(side((2, 5, 5, 5), ["Undercut"], ["Local Paper"]))
    assert rows(state, "attack economy with Undercut") == {"keep_company_active": -1}


def test_only_a_stable_company_is_worth_an_upgrade():
    state = position(side((5, 3, 9, 3), ["Franchise Model"], ["Corner Kiosk", "Freight Yard"]))
    assert score(state, "upgrade Corner Kiosk with Franchise Model") == 15
    assert score(state, "upgrade Freight Yard with Franchise Model") == 0


def test_discards_and_passing():
    state = position(side(hand=["Firewall", "Undercut"]))
    assert score(state, "discard Firewall for 1 technology") == -15
    assert score(state, "discard Undercut for 1 economy") == score(state, "pass") == 0


def test_a_winning_attack_and_the_reaction_that_prevents_the_loss():
    state = position(side((9, 5, 5, 5), ["Undercut"]), side((0, 3, 5, 5), ["Crisis Team"]))
    assert rows(state, "attack technology with Undercut")["trigger_win"] == 1
    play(state, "attack technology with Undercut")
    assert (score(state, "defend with Crisis Team"), score(state, "take the hit")) == (100, 0)


def test_a_reaction_keeps_a_company_active():
    state = position(side(hand=["Undercut"]), side((5, 4, 5, 5), ["Injunction"], ["Design Studio"]))
    play(state, "attack technology with Undercut")
    assert score(state, "defend with Injunction") == 40 + 10


@pytest.mark.parametrize(("economy", "expected"), [(5, 35 + 10), (2, 35 + 10 - 40)])
def test_upkeep_weighs_the_next_hit_against_the_payment(economy, expected):
    state = position(
        side((economy, 5, 5, 5), companies=["Local Paper"]),
        side(companies=["Design Studio"]),
        phase=UPKEEP,
    )
    state.position.sides[0].ongoing = [Aimed(CARDS["Price War"], 1)]
    assert score(state, "pay 1 economy for Price War") == expected
    assert score(state, "drop Price War") == 0


def test_a_public_deck_scores_the_average_of_its_cards():
    state = position(second=side((5, 4, 5, 5), companies=["Design Studio"]), phase=PUBLIC_DECK)
    assert score(state, "reveal from the economy deck") == pytest.approx(35 / 3)
    assert score(state, "reveal from the technology deck") == 0


def test_the_rows_that_the_designer_leaves_at_zero():
    state = position(side(hand=["Talent Raid", "Corner Kiosk"]))
    columns = [GAME.features.index(name) for name in ("token_swing", "production_added")]
    values = dict(zip(actions(state), state.action_features()[:, columns].tolist(), strict=True))
    assert values["attack technology with Talent Raid"] == [3 + 3 - 2, 0]
    assert values["deploy Corner Kiosk"] == [-2, 3]
