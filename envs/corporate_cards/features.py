"""The rows of the table, for all four kinds of decision.

An option is looked ahead with the rules, and its result is compared with doing nothing: passing,
taking the hit, dropping the effect, or the position before a reveal. So the rows say what a card
does and know nothing of how it is built. Neither the opponent's hand nor the deck is ever read.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from .cards import COMPANY, DEFENSE, NOTHING, OFFENSE, Card, Tokens
from .position import (
    ACTION,
    DISCARD,
    DROP,
    PASS,
    REACTION,
    REVEAL,
    TAKE_HIT,
    TARGETS,
    UPKEEP,
    Position,
)
from .rules import CardRules, Company, add, holds, pay, shift, strike, wheel

NOTES = {
    "prevent_loss": "averts a loss, now or one hit away; -1 if it loses at once",
    "trigger_win": "wins at once, unless it is blocked",
    "keep_company_active": "leaves more of my companies active; -1 if fewer",
    "deactivate_enemy_company": "leaves fewer of the opponent's companies active; -1 if more",
    "attack_weak_sustain": "drains a pool that an enemy company is short of, but stops none",
    "deploy_to_weakest_pool": "adds production to the pool in which I have the least",
    "upgrade_stable_company": "improves a company that has tokens to spare",
    "counter_wheel_advantage": "attacks or blocks with the wheel",
    "exposure_5": "an illegal card that leaves my exposure at 5 to 7",
    "exposure_8": "an illegal card that leaves my exposure at 8 or 9",
    "exposure_10": "an illegal card that takes my exposure to 10",
    "discard_defense_card": "discards a defense",
    "token_swing": "tokens by which my lead grows, costs included",
    "production_added": "tokens a turn that the card adds to an active company",
}
NAMES = tuple(NOTES)
(_PREVENT, _WIN, _KEEP, _DEACTIVATE, _WEAK, _WEAKEST, _STABLE, _WHEEL, _EXPOSURE) = range(9)
_DISCARD, _SWING, _PRODUCTION = range(_EXPOSURE + 3, len(NAMES))
_BLANK: list[float] = [0.0] * len(NAMES)

HIT = 3
"""A player is one hit from losing if the loss of this many tokens from one pool would do it."""
MARGIN = 2
"""A company is stable with this many tokens beyond its sustain, and short with fewer."""


def action_features(position: Position, legal: Sequence[int]) -> np.ndarray:
    if legal == [TAKE_HIT] or not legal:
        return np.zeros((len(legal), len(NAMES)))
    judge = _Judge(position)
    decide = {ACTION: judge.action, REACTION: judge.reaction, UPKEEP: judge.upkeep}
    rows = map(decide.get(position.phase, judge.reveal), legal)
    cells = np.fromiter(chain.from_iterable(rows), float, len(legal) * len(NAMES))
    return cells.reshape(len(legal), len(NAMES))


def _active(pools: Tokens, sustains: list[Tokens]) -> int:
    """`holds`, unrolled: this is where a game spends its time."""
    count, (a, b, c, d) = 0, pools
    for w, x, y, z in sustains:
        if a >= w and b >= x and c >= y and d >= z:
            count += 1
    return count


def _on_the_brink(rules: CardRules, mine: Tokens, theirs: Tokens, turn: int) -> bool:
    """Whether one hit, on the turn after this, could lose me the game."""
    if sum(theirs) - sum(mine) + HIT < rules.least_lead:
        return False
    return any(
        rules.standing(add(mine, pool, -HIT), theirs, turn + 1) < 0 for pool in range(len(mine))
    )


class _Judge:
    """Holds what doing nothing leads to, for one decision."""

    def __init__(self, position: Position) -> None:
        self.position, self.turn, self.rules = position, position.turn, position.rules
        self.me, self.other = position.sides[position.mover], position.sides[1 - position.mover]
        self.mine, self.theirs = self.me.pools, self.other.pools
        self.sustains = [company.sustain for company in self.me.companies.values()]
        self.their_sustains = [company.sustain for company in self.other.companies.values()]
        sustains = self.sustains
        if position.attack:
            self.theirs, self.mine = strike(self.theirs, self.mine, *position.attack)
        elif position.phase == UPKEEP:
            card, slot = self.me.ongoing[position.due]
            if card.kind != OFFENSE:
                sustains = self._sustains_with(slot, self.me.companies[slot].without(card))
        self.lead = sum(self.mine) - sum(self.theirs)
        self.standing = self.rules.standing(self.mine, self.theirs, self.turn)
        self.brink = not self.standing and _on_the_brink(
            self.rules, self.mine, self.theirs, self.turn
        )
        self.active = _active(self.mine, sustains)
        self.their_active = _active(self.theirs, self.their_sustains)

    def action(self, action: int) -> list[float]:
        if action == PASS:
            return _BLANK
        if action >= DISCARD:
            card = self.me.hand[action - DISCARD]
            row = self._compare(add(self.mine, card.pool, 1), self.theirs, self.sustains)
            row[_DISCARD] = card.kind == DEFENSE
            return row
        card, target = self.me.hand[action // TARGETS], action % TARGETS
        mine = shift(self.mine, card.change)
        if card.kind == OFFENSE:
            row = self._attack(mine, card, target)
        elif card.kind == COMPANY:
            row = self._compare(mine, self.theirs, [*self.sustains, card.sustain])
            row[_WEAKEST] = self._feeds_weakest(card.output)
            row[_PRODUCTION] = sum(card.output) * holds(mine, card.sustain)
        else:
            company = self.me.companies[target]
            row = self._upgrade(mine, card, target, company.fitted((*company.upgrades, card)))
        return self._risk(row, card)

    def reaction(self, action: int) -> list[float]:
        if action == TAKE_HIT:
            return _BLANK
        assert self.position.attack
        card, (offense, target) = self.me.hand[action // TARGETS], self.position.attack
        theirs, mine = strike(self.other.pools, self.me.pools, offense, target, card)
        row = self._compare(mine, theirs, self.sustains)
        row[_WHEEL] = card.amounts["block"] > 0 and wheel(card.pool, offense.pool) > 0
        return self._risk(row, card)

    def upkeep(self, action: int) -> list[float]:
        if action == DROP:
            return _BLANK
        card, target = self.me.ongoing[self.position.due]
        mine = pay(self.mine, card.upkeep)
        if card.kind != OFFENSE:
            return self._upgrade(mine, card, target, self.me.companies[target])
        # The payment counts before the next hit lands.
        if self.rules.standing(mine, self.theirs, self.turn) < 0:
            return self._compare(mine, self.theirs, self.sustains)
        return self._attack(mine, card, target)

    def reveal(self, action: int) -> list[float]:
        """The average over what is left of the deck, which both players can count."""
        rows = [
            self._compare(shift(self.mine, c.change), shift(self.theirs, c.change), self.sustains)
            for c in self.position.public[action - REVEAL]
        ]
        count = len(rows)
        return [total / count for total in map(sum, zip(*rows, strict=True))]

    def _attack(self, mine: Tokens, card: Card, target: int) -> list[float]:
        row = self._compare(*strike(mine, self.theirs, card, target), self.sustains)
        row[_WHEEL] = wheel(card.pool, target) > 0
        return row

    def _upgrade(self, mine: Tokens, card: Card, slot: int, company: Company) -> list[float]:
        row = self._compare(mine, self.theirs, self._sustains_with(slot, company))
        row[_WEAKEST] = self._feeds_weakest(card.output)
        row[_PRODUCTION] = sum(card.output) * holds(mine, company.sustain)
        row[_STABLE] = holds(mine, tuple(need and need + MARGIN for need in company.sustain))
        return row

    def _sustains_with(self, slot: int, company: Company) -> list[Tokens]:
        return [each.sustain for each in {**self.me.companies, slot: company}.values()]

    def _feeds_weakest(self, output: Tokens) -> bool:
        least = min(self.mine)
        return output != NOTHING and any(n and self.mine[i] == least for i, n in enumerate(output))

    def _risk(self, row: list[float], card: Card) -> list[float]:
        """The fine itself is left out of the look-ahead: caution comes from these rows alone."""
        if card.exposure and (reached := self.rules.penalty(self.me.exposure, card)):
            row[_EXPOSURE + self.rules.penalties.index(reached)] = 1
        return row

    def _compare(self, mine: Tokens, theirs: Tokens, sustains: list[Tokens]) -> list[float]:
        row, least = _BLANK.copy(), self.rules.least_lead
        lead = mine[0] + mine[1] + mine[2] + mine[3] - theirs[0] - theirs[1] - theirs[2] - theirs[3]
        result = 0 if -least < lead < least else self.rules.standing(mine, theirs, self.turn)
        if result < 0:
            row[_PREVENT] = -(self.standing >= 0)
        elif self.standing < 0 or self.brink:
            row[_PREVENT] = self.standing < 0 or not _on_the_brink(
                self.rules, mine, theirs, self.turn
            )
        if result > 0 >= self.standing:
            row[_WIN] = 1
        row[_SWING] = lead - self.lead
        kept = (_active(mine, sustains) if sustains else 0) - self.active
        if kept:
            row[_KEEP] = 1 if kept > 0 else -1
        if theirs != self.theirs and self.their_sustains:
            stopped = self.their_active - _active(theirs, self.their_sustains)
            if stopped:
                row[_DEACTIVATE] = 1 if stopped > 0 else -1
            else:
                row[_WEAK] = self._drains_short_pool(theirs)
        return row

    def _drains_short_pool(self, theirs: Tokens) -> bool:
        for pool, left in enumerate(theirs):
            if left < self.theirs[pool]:
                for sustain in self.their_sustains:
                    if sustain[pool] and left < sustain[pool] + MARGIN:
                        return True
        return False
