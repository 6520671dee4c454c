"""Computes the card game's features, which serve for all four kinds of decision.

Each option is looked ahead with the rules, and its result is compared with a baseline of doing
nothing: passing, taking the hit, dropping the card, or the position before a reveal. So the
features say what a card does, and know nothing of how it is built. Neither the opponent's hand nor
the deck is ever read. `mine` and `theirs` are always the pools of the mover and of the opponent.

A player's *pools* are its four piles of tokens. A company is *active*, and produces, while its
owner's pools hold the tokens of its *sustain*. A *slot* is a company's place on the table. A *row*
holds one option's features, in the order of `NAMES`.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from .cards import COMPANY, DEFENSE, NO_TOKENS, OFFENSE, Card, Tokens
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
from .rules import (
    CardRules,
    Company,
    add_to_pool,
    add_tokens,
    can_afford,
    pay,
    resolve_attack,
    wheel_bonus,
)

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
_PREVENT_LOSS = NAMES.index("prevent_loss")
_TRIGGER_WIN = NAMES.index("trigger_win")
_KEEP_ACTIVE = NAMES.index("keep_company_active")
_DEACTIVATE = NAMES.index("deactivate_enemy_company")
_WEAK_SUSTAIN = NAMES.index("attack_weak_sustain")
_WEAKEST_POOL = NAMES.index("deploy_to_weakest_pool")
_STABLE_COMPANY = NAMES.index("upgrade_stable_company")
_WHEEL = NAMES.index("counter_wheel_advantage")
_FIRST_EXPOSURE = NAMES.index("exposure_5")
"""From this column on there is one for each of `CardRules.penalties`, in the same order."""
_DISCARD_DEFENSE = NAMES.index("discard_defense_card")
_TOKEN_SWING = NAMES.index("token_swing")
_PRODUCTION = NAMES.index("production_added")
_ZEROS: list[float] = [0.0] * len(NAMES)

HIT = 3
"""A player is one hit from losing if the loss of this many tokens from one pool would do it."""
MARGIN = 2
"""A company is stable with this many tokens beyond its sustain, and short with fewer."""


def action_features(position: Position, legal: Sequence[int]) -> np.ndarray:
    """Return the mover's features, with a row for each action in `legal` and a column per name."""
    if legal == [TAKE_HIT] or not legal:
        return np.zeros((len(legal), len(NAMES)))
    lookahead = _Lookahead(position)
    row_by_phase = {
        ACTION: lookahead.action_row,
        REACTION: lookahead.reaction_row,
        UPKEEP: lookahead.upkeep_row,
    }
    rows = map(row_by_phase.get(position.phase, lookahead.reveal_row), legal)
    cells = np.fromiter(chain.from_iterable(rows), float, count=len(legal) * len(NAMES))
    return cells.reshape(len(legal), len(NAMES))


def _count_active(pools: Tokens, sustains: list[Tokens]) -> int:
    """Return how many companies, given by their sustains, these pools keep active."""
    # This is `can_afford` written out, since a game spends much of its time here.
    economy, technology, reputation, influence = pools
    count = 0
    for needs_economy, needs_technology, needs_reputation, needs_influence in sustains:
        if (
            economy >= needs_economy
            and technology >= needs_technology
            and reputation >= needs_reputation
            and influence >= needs_influence
        ):
            count += 1
    return count


def _is_one_hit_from_losing(rules: CardRules, mine: Tokens, theirs: Tokens, turn: int) -> bool:
    """Return whether the mover would lose if some pool fell by `HIT` tokens on the next turn."""
    if sum(theirs) - sum(mine) + HIT < rules.least_winning_lead:
        return False
    return any(
        rules.outcome(add_to_pool(mine, pool, -HIT), theirs, turn + 1) < 0
        for pool in range(len(mine))
    )


class _Lookahead:
    """The baseline of one decision, with methods that give an option's features against it.

    Its pools, `lead`, `outcome` and counts of active companies are as they would be if the mover
    did nothing.
    """

    def __init__(self, position: Position) -> None:
        self.position, self.turn, self.rules = position, position.turn, position.rules
        self.me, self.other = position.sides[position.mover], position.sides[1 - position.mover]
        self.mine, self.theirs = self.me.pools, self.other.pools
        self.sustains = [company.sustain for company in self.me.companies.values()]
        self.their_sustains = [company.sustain for company in self.other.companies.values()]
        sustains = self.sustains
        if position.attack:
            self.theirs, self.mine = resolve_attack(self.theirs, self.mine, *position.attack)
        elif position.phase == UPKEEP:
            card, slot = self.me.ongoing[position.upkeep_due]
            if card.kind != OFFENSE:
                sustains = self._sustains_with(slot, self.me.companies[slot].without(card))
        self.lead = sum(self.mine) - sum(self.theirs)
        self.outcome = self.rules.outcome(self.mine, self.theirs, self.turn)
        self.in_danger = not self.outcome and _is_one_hit_from_losing(
            self.rules, self.mine, self.theirs, self.turn
        )
        self.active = _count_active(self.mine, sustains)
        self.their_active = _count_active(self.theirs, self.their_sustains)

    def action_row(self, action: int) -> list[float]:
        """Return the features of passing, of discarding, or of playing a card from the hand."""
        if action == PASS:
            return _ZEROS
        if action >= DISCARD:
            card = self.me.hand[action - DISCARD]
            row = self._changes_row(
                add_to_pool(self.mine, card.pool, 1), self.theirs, self.sustains
            )
            row[_DISCARD_DEFENSE] = card.kind == DEFENSE
            return row
        card, target = self.me.hand[action // TARGETS], action % TARGETS
        mine = add_tokens(self.mine, card.change)
        if card.kind == OFFENSE:
            row = self._attack_row(mine, card, target)
        elif card.kind == COMPANY:
            row = self._changes_row(mine, self.theirs, [*self.sustains, card.sustain])
            row[_WEAKEST_POOL] = self._feeds_weakest_pool(card.output)
            row[_PRODUCTION] = sum(card.output) * can_afford(mine, card.sustain)
        else:
            company = self.me.companies[target]
            row = self._upgrade_row(
                mine, card, target, company.with_upgrades((*company.upgrades, card))
            )
        return self._with_exposure(row, card)

    def reaction_row(self, action: int) -> list[float]:
        """Return the features of defending with a card, or of taking the hit."""
        if action == TAKE_HIT:
            return _ZEROS
        assert self.position.attack
        card, (offense, target) = self.me.hand[action // TARGETS], self.position.attack
        theirs, mine = resolve_attack(self.other.pools, self.me.pools, offense, target, card)
        row = self._changes_row(mine, theirs, self.sustains)
        row[_WHEEL] = card.amounts["block"] > 0 and wheel_bonus(card.pool, offense.pool) > 0
        return self._with_exposure(row, card)

    def upkeep_row(self, action: int) -> list[float]:
        """Return the features of paying an ongoing card's upkeep, or of dropping the card."""
        if action == DROP:
            return _ZEROS
        card, target = self.me.ongoing[self.position.upkeep_due]
        mine = pay(self.mine, card.upkeep)
        if card.kind != OFFENSE:
            return self._upgrade_row(mine, card, target, self.me.companies[target])
        # The payment counts before the next hit lands.
        if self.rules.outcome(mine, self.theirs, self.turn) < 0:
            return self._changes_row(mine, self.theirs, self.sustains)
        return self._attack_row(mine, card, target)

    def reveal_row(self, action: int) -> list[float]:
        """Return the features of revealing a card from the public deck that `action` names.

        They are the mean over the cards left in that deck, which both seats know.
        """
        rows = [
            self._changes_row(
                add_tokens(self.mine, c.change), add_tokens(self.theirs, c.change), self.sustains
            )
            for c in self.position.public[action - REVEAL]
        ]
        count = len(rows)
        return [total / count for total in map(sum, zip(*rows, strict=True))]

    def _attack_row(self, mine: Tokens, card: Card, target: int) -> list[float]:
        """Return the features of an unblocked attack with `card` on the opponent's pool `target`.

        `mine` is the mover's pools after paying for it.
        """
        row = self._changes_row(*resolve_attack(mine, self.theirs, card, target), self.sustains)
        row[_WHEEL] = wheel_bonus(card.pool, target) > 0
        return row

    def _upgrade_row(self, mine: Tokens, card: Card, slot: int, company: Company) -> list[float]:
        """Return the features of putting or keeping the upgrade `card` on the company in `slot`.

        `company` is that company with the upgrade on it, and `mine` is the pools after paying.
        """
        row = self._changes_row(mine, self.theirs, self._sustains_with(slot, company))
        row[_WEAKEST_POOL] = self._feeds_weakest_pool(card.output)
        row[_PRODUCTION] = sum(card.output) * can_afford(mine, company.sustain)
        row[_STABLE_COMPANY] = can_afford(
            mine, tuple(need and need + MARGIN for need in company.sustain)
        )
        return row

    def _sustains_with(self, slot: int, company: Company) -> list[Tokens]:
        """Return the mover's companies' sustains, with `company` replacing the one in `slot`."""
        return [each.sustain for each in {**self.me.companies, slot: company}.values()]

    def _feeds_weakest_pool(self, output: Tokens) -> bool:
        """Return whether `output` adds to a pool in which the mover has the fewest tokens."""
        least = min(self.mine)
        return output != NO_TOKENS and any(
            n and self.mine[i] == least for i, n in enumerate(output)
        )

    def _with_exposure(self, row: list[float], card: Card) -> list[float]:
        """Set in `row` the feature for any penalty that playing `card` brings, and return `row`.

        Illegal cards raise a player's exposure, which is fined at certain levels. The fine is left
        out of the other features, so a player's caution comes from these alone.
        """
        if card.exposure and (reached := self.rules.penalty(self.me.exposure, card)):
            row[_FIRST_EXPOSURE + self.rules.penalties.index(reached)] = 1
        return row

    def _changes_row(self, mine: Tokens, theirs: Tokens, sustains: list[Tokens]) -> list[float]:
        """Return a new row with the features that compare an option's result with the baseline.

        After the option, the pools are `mine` and `theirs`, and the mover's companies have
        `sustains`.
        """
        row, least = _ZEROS.copy(), self.rules.least_winning_lead
        lead = sum(mine) - sum(theirs)
        row[_TOKEN_SWING] = lead - self.lead

        # Does the option win, lose, or escape a loss?
        outcome = 0 if -least < lead < least else self.rules.outcome(mine, theirs, self.turn)
        if outcome < 0:
            row[_PREVENT_LOSS] = -(self.outcome >= 0)
        elif self.outcome < 0:
            row[_PREVENT_LOSS] = 1
        elif self.in_danger:
            row[_PREVENT_LOSS] = not _is_one_hit_from_losing(self.rules, mine, theirs, self.turn)
        if outcome > 0 >= self.outcome:
            row[_TRIGGER_WIN] = 1

        # Does it change which companies are active, on either side?
        kept = (_count_active(mine, sustains) if sustains else 0) - self.active
        if kept:
            row[_KEEP_ACTIVE] = 1 if kept > 0 else -1
        if theirs != self.theirs and self.their_sustains:
            stopped = self.their_active - _count_active(theirs, self.their_sustains)
            if stopped:
                row[_DEACTIVATE] = 1 if stopped > 0 else -1
            else:
                row[_WEAK_SUSTAIN] = self._drains_short_pool(theirs)
        return row

    def _drains_short_pool(self, theirs: Tokens) -> bool:
        """Return whether an option drains an opponent's pool that one of its companies is short of.

        `theirs` is the opponent's pools after the option. The pool must be lower than in the
        baseline, and below that company's sustain plus `MARGIN`.
        """
        for pool, left in enumerate(theirs):
            if left < self.theirs[pool]:
                for sustain in self.their_sustains:
                    if sustain[pool] and left < sustain[pool] + MARGIN:
                        return True
        return False
