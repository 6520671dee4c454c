"""A game in progress: the order of a turn, and what each decision sets off."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core import State, draw
from . import rules, view
from .cards import COMPANY, DEFENSE, OFFENSE, POOLS, PUBLIC, Card
from .features import action_features
from .position import (
    ACTION,
    DISCARD,
    DROP,
    OVER,
    PASS,
    PAY,
    PUBLIC_DECK,
    REACTION,
    REVEAL,
    TAKE_HIT,
    TARGETS,
    UPKEEP,
    Aimed,
    Position,
    Side,
)
from .record import Record
from .rules import CardRules, Company, add, holds, shift


class CorporateCardsState(State):
    """To set up a position, edit `position` before asking for its actions or features."""

    def __init__(self, cards: Sequence[Card], seed: int, numbers: CardRules) -> None:
        self.cards = cards
        self._seed, self._draws = int(seed), 0
        deck: list[Card] = []
        public: list[list[Card]] = [[] for _ in POOLS]
        for card in cards:
            (public[card.pool] if card.kind == PUBLIC else deck).extend([card] * card.copies)
        self.position = Position(
            (Side(numbers.starts[0]), Side(numbers.starts[1])), deck, public, numbers
        )
        self.record = Record()
        self._legal: list[int] | None = None
        self._features: np.ndarray | None = None
        self._given: tuple[int, int] = 0, 0
        """Cards in each hand that were put there by `give`."""
        self._stacked: tuple[tuple[int, Card], ...] = ()
        """Public cards that a seat will reveal next, whichever deck it picks."""
        for side in self.position.sides:
            self._refill(side)

    def to_move(self) -> int | None:
        return None if self.position.phase == OVER else self.position.mover

    def legal_actions(self) -> list[int]:
        if self._legal is None:
            self._legal = _legal_actions(self.position)
        return self._legal.copy()

    def action_features(self) -> np.ndarray:
        if self._features is None:
            self._features = action_features(self.position, self.legal_actions())
        return self._features.copy()

    def play(self, action: int) -> None:
        if action not in self.legal_actions():
            raise ValueError(f"action {action!r} is not legal in this position")
        self._legal = self._features = None
        phase = self.position.phase
        self.record.decided(self.position.mover)
        if phase == ACTION:
            self._act(int(action))
        elif phase == REACTION:
            self._react(int(action))
        elif phase == UPKEEP:
            self._keep_up(int(action))
        else:
            self._reveal(int(action) - REVEAL)

    def winner(self) -> int | None:
        return self.record.winner

    def scores(self) -> tuple[int, int]:
        """Tokens held."""
        first, second = self.position.sides
        return sum(first.pools), sum(second.pools)

    def metrics(self) -> dict[str, float]:
        return self.record.metrics(self.position, self.cards)

    def action_name(self, action: int) -> str:
        if action not in self.legal_actions():
            return str(action)
        return view.action_name(self.position, action)

    def observation(self, seat: int) -> Any:
        return view.observation(self.position, seat)

    def render(self, seat: int | None = None) -> str:
        return view.render(self.position, self.record.news(seat), seat)

    def news(self) -> list[str]:
        position = self.position
        lines = self.record.news(None)
        if position.phase != PUBLIC_DECK:
            return lines
        first, second = (" ".join(map(str, side.pools)) for side in position.sides)
        return [*lines, f"Turn {position.turn}. Pools: {first} against {second}."]

    def give(self, seat: int, piece: str) -> None:
        """A private card changes places with one in the hand, so the rest of the deal stays."""
        position, card = self.position, next(card for card in self.cards if card.name == piece)
        if card.kind == PUBLIC:
            self._stacked += ((seat, card),)
            return
        hand, slot = position.sides[seat].hand, self._given[seat]
        piles = hand, position.deck, position.sides[1 - seat].hand
        pile = next(pile for pile in piles if card in pile)
        pile[pile.index(card)], hand[slot] = hand[slot], card
        self._given = self._given[0] + 1 - seat, self._given[1] + seat
        self._legal = self._features = None

    def search_copy(self, seed: int) -> "CorporateCardsState":
        twin = copy.copy(self)
        twin.position, twin.record = self.position.copy(), self.record.copy()
        twin._seed, twin._draws = int(seed), 0
        twin._legal = twin._features = None
        twin._stacked = ()
        other, deck = twin.position.sides[1 - self.position.mover], twin.position.deck
        deck += other.hand
        # Sorted, or the order of the pile would still tell which cards were in that hand.
        deck.sort(key=lambda card: card.name)
        other.hand = [twin._take(deck) for _ in other.hand]
        return twin

    def _take(self, pile: list[Card]) -> Card:
        self._draws += 1
        return pile.pop(draw(self._seed, self._draws - 1) % len(pile))

    def _refill(self, side: Side) -> None:
        position = self.position
        while len(side.hand) < rules.HAND and (position.deck or position.discards):
            if not position.deck:
                position.deck, position.discards = position.discards, []
            side.hand.append(self._take(position.deck))

    def _ended(self) -> bool:
        """Called after everything that moves tokens, so a win counts the moment it is reached."""
        position = self.position
        first, second = position.sides[0].pools, position.sides[1].pools
        if position.turn <= rules.RUNAWAY_TURN:
            self.record.runaway |= max(sum(first), sum(second)) >= rules.RUNAWAY_TOKENS
        result = position.rules.standing(first, second, position.turn)
        if result:
            position.phase = OVER
            kind = (
                position.rules.win_kind(first, second)
                if result > 0
                else position.rules.win_kind(second, first)
            )
            self.record.won(int(result < 0), kind)
        return bool(result)

    def _next_turn(self) -> None:
        position = self.position
        other, me = position.sides[position.active], position.sides[1 - position.active]
        self._refill(other)
        if position.turn == position.rules.turn_limit:
            position.phase = OVER
            self.record.tell("The turn limit is reached: a draw.")
            return
        position.turn += 1
        for card, target in other.ongoing:
            if card.kind == OFFENSE:
                self._strike(1 - position.active, card, target)
                if self._ended():
                    return
        position.due = 0
        self._after_upkeep(me)

    def _keep_up(self, action: int) -> None:
        position = self.position
        me = position.sides[position.active]
        card, target = me.ongoing[position.due]
        if action == PAY:
            me.pools = rules.pay(me.pools, card.upkeep)
            position.due += 1
        else:
            del me.ongoing[position.due]
            position.discards.append(card)
            if card.kind != OFFENSE:
                me.companies[target] = me.companies[target].without(card)
        if not self._ended():
            self._after_upkeep(me)

    def _after_upkeep(self, me: Side) -> None:
        position = self.position
        if position.due < len(me.ongoing):
            position.phase = UPKEEP
            return
        held = me.pools
        for slot, company in list(me.companies.items()):
            if holds(held, company.sustain):
                me.pools = shift(me.pools, company.output)
                if company.idle:
                    me.companies[slot] = company._replace(idle=0)
                continue
            self.record.starved(position.active, company, held)
            me.companies[slot] = company._replace(idle=company.idle + 1)
            if company.idle + 1 == position.rules.idle_limit:
                self._close(position.active, slot)
        if me.pools != held:
            self.record.produced(position.active, held, me.pools)
        if not self._ended():
            position.phase = PUBLIC_DECK

    def _close(self, seat: int, slot: int) -> None:
        side = self.position.sides[seat]
        company = side.companies.pop(slot)
        side.ongoing = [o for o in side.ongoing if o.card.kind == OFFENSE or o.target != slot]
        self.position.discards += [company.card, *company.upgrades]
        self.record.closed(seat, company, self.position.turn)

    def _reveal(self, deck: int) -> None:
        position = self.position
        card = self._take(position.public[deck])
        position.revealed.append(card)
        if given := next((each for each in self._stacked if each[0] == position.active), None):
            card, self._stacked = given[1], tuple(e for e in self._stacked if e is not given)
        if not position.public[deck]:
            position.public[deck] = [each for each in position.revealed if each.pool == deck]
            position.revealed = [each for each in position.revealed if each.pool != deck]
        for side in position.sides:
            side.pools = shift(side.pools, card.change)
        self.record.revealed(position.active, card)
        if not self._ended():
            position.phase = ACTION
            position.actions_left = (
                position.rules.first_actions if position.turn == 1 else position.rules.actions
            )

    def _act(self, action: int) -> None:
        position, seat = self.position, self.position.active
        me = position.sides[seat]
        if action == PASS:
            self._next_turn()
            return
        position.actions_left -= 1
        if action >= DISCARD:
            card = me.hand.pop(action - DISCARD)
            position.discards.append(card)
            me.pools = add(me.pools, card.pool, 1)
            self._finish([])
            return
        card, target = me.hand.pop(action // TARGETS), action % TARGETS
        me.pools = shift(me.pools, card.change)
        self.record.plays.append((seat, card))
        if card.kind == OFFENSE:
            position.attack, position.phase = Aimed(card, target), REACTION
            return
        if card.kind == COMPANY:
            slot = min(set(range(rules.SLOTS)) - me.companies.keys())
            me.companies[slot] = Company(card, position.turn, card.sustain, card.output)
        else:
            company = me.companies[target]
            me.companies[target] = company.fitted((*company.upgrades, card))
            if card.ongoing:
                me.ongoing.append(Aimed(card, target))
        self._finish([(seat, card)])

    def _react(self, action: int) -> None:
        position, seat = self.position, self.position.active
        attack, position.attack = position.attack, None
        assert attack
        played, defense = [(seat, attack.card)], None
        if action != TAKE_HIT:
            defense = position.sides[1 - seat].hand.pop(action // TARGETS)
            position.discards.append(defense)
            played.append((1 - seat, defense))
            self.record.plays.append(played[-1])
        self._strike(seat, *attack, defense)
        if attack.card.ongoing and rules.force(*attack, defense):
            position.sides[seat].ongoing.append(attack)
        else:
            position.discards.append(attack.card)
        self._finish(played)

    def _strike(self, seat: int, card: Card, target: int, defense: Card | None = None) -> None:
        me, other = self.position.sides[seat], self.position.sides[1 - seat]
        before = other.pools[target]
        me.pools, other.pools = rules.strike(me.pools, other.pools, card, target, defense)
        self.record.struck(1 - seat, card, target, before, other.pools[target])

    def _finish(self, played: list[tuple[int, Card]]) -> None:
        """End an action. The law comes too late for a card that has already won."""
        position = self.position
        if self._ended():
            return
        fined = [self._face_the_law(seat, card) for seat, card in played]
        for seat, card in played:
            other = position.sides[1 - seat]
            other.exposure = min(
                position.rules.scandal.mark, other.exposure + card.amounts["expose"]
            )
        if any(fined) and self._ended():
            return
        if position.actions_left:
            position.phase = ACTION
        else:
            self._next_turn()

    def _face_the_law(self, seat: int, card: Card) -> bool:
        side, law = self.position.sides[seat], self.position.rules
        penalty = law.penalty(side.exposure, card)
        side.exposure = law.exposed(side.exposure, card)
        if penalty is None:
            return False
        side.pools = shift(side.pools, penalty.fine)
        self.record.fined(seat, penalty)
        if penalty is law.scandal:
            side.exposure = 0
            if side.companies:
                self._close(seat, next(reversed(side.companies)))
        return True


def _legal_actions(position: Position) -> list[int]:
    phase, me = position.phase, position.sides[position.mover]
    if phase == OVER:
        return []
    if phase == PUBLIC_DECK:
        return [REVEAL + pool for pool, deck in enumerate(position.public) if deck]
    if phase == UPKEEP:
        return [PAY, DROP] if holds(me.pools, me.ongoing[position.due].card.upkeep) else [DROP]
    legal = []
    for slot, card in enumerate(me.hand):
        if (card.kind == DEFENSE) != (phase == REACTION) or not holds(me.pools, card.needs):
            continue
        first = TARGETS * slot
        if card.kind == OFFENSE:
            legal += [first + target for target in card.targets]
        elif card.kind == DEFENSE or (card.kind == COMPANY and len(me.companies) < rules.SLOTS):
            legal.append(first)
        elif card.kind != COMPANY:
            legal += [first + target for target in sorted(me.companies)]
    # A player with no defense is asked too, or the attacker would learn that there is none.
    if phase == REACTION:
        return [*legal, TAKE_HIT]
    return [*legal, *range(DISCARD, DISCARD + len(me.hand)), PASS]
