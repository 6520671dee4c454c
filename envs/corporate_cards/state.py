"""The `State` of the card game, which runs the order of a turn and what each decision causes.

In a turn, the *active* seat pays or drops each ongoing card's *upkeep*, collects what its companies
produce, reveals a card from a public deck, and then takes its actions. An attacking card, or
*offense*, gives the other seat a reaction. A player keeps tokens in four *pools*. Illegal cards
raise its *exposure*, which brings penalties. `me` is always the active seat's side.
"""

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
from .rules import CardRules, Company, add_to_pool, add_tokens, can_afford


class CorporateCardsState(State):
    """One game of Corporate Battle Cards.

    To set up a position, edit `position` before asking for its actions or features, which are
    cached.
    """

    def __init__(self, cards: Sequence[Card], seed: int, card_rules: CardRules) -> None:
        self.cards = cards
        self._seed, self._draws = int(seed), 0
        deck: list[Card] = []
        public: list[list[Card]] = [[] for _ in POOLS]
        for card in cards:
            (public[card.pool] if card.kind == PUBLIC else deck).extend([card] * card.copies)
        self.position = Position(
            (Side(card_rules.starts[0]), Side(card_rules.starts[1])), deck, public, card_rules
        )
        self.record = Record()
        self._legal: list[int] | None = None
        self._features: np.ndarray | None = None
        self._cards_given: tuple[int, int] = 0, 0
        """`give` has put this many cards into each seat's hand."""
        self._rigged_reveals: tuple[tuple[int, Card], ...] = ()
        """Each of these seats will reveal this public card next, whichever deck it picks."""
        for side in self.position.sides:
            self._refill_hand(side)

    def to_move(self) -> int | None:
        """Return the seat that must decide now, or None once the game is over."""
        return None if self.position.phase == OVER else self.position.mover

    def legal_actions(self) -> list[int]:
        """Return the options of the decision at hand."""
        if self._legal is None:
            self._legal = _legal_actions(self.position)
        return self._legal.copy()

    def action_features(self) -> np.ndarray:
        """Return a row of features for each option of the decision at hand."""
        if self._features is None:
            self._features = action_features(self.position, self.legal_actions())
        return self._features.copy()

    def play(self, action: int) -> None:
        """Carry out a decision, and play on to the next. An illegal action raises ValueError."""
        if action not in self.legal_actions():
            raise ValueError(f"action {action!r} is not legal in this position")
        self._legal = self._features = None
        phase = self.position.phase
        self.record.note_decision(self.position.mover)
        if phase == ACTION:
            self._act(int(action))
        elif phase == REACTION:
            self._react(int(action))
        elif phase == UPKEEP:
            self._decide_upkeep(int(action))
        else:
            self._reveal(int(action) - REVEAL)

    def winner(self) -> int | None:
        """Return the seat that won, or None for a draw or an unfinished game."""
        return self.record.winner

    def scores(self) -> tuple[int, int]:
        """Return the total of tokens that each seat holds."""
        first, second = self.position.sides
        return sum(first.pools), sum(second.pools)

    def metrics(self) -> dict[str, float]:
        """Return the game's figures for designers, such as its turns and each card's plays."""
        return self.record.metrics(self.position, self.cards)

    def action_name(self, action: int) -> str:
        """Return a legal action in words, or any other action as its number."""
        if action not in self.legal_actions():
            return str(action)
        return view.action_name(self.position, action)

    def observation(self, seat: int) -> Any:
        """Return all that `seat` can see, as JSON data."""
        return view.observation(self.position, seat)

    def render(self, seat: int | None = None) -> str:
        """Return the latest news and the position as text, as `seat` sees them."""
        return view.render(self.position, self.record.news(seat), seat)

    def news(self) -> list[str]:
        """Return sentences on what the last move caused.

        If a public deck is to be picked next, a last sentence gives the turn and both seats'
        tokens.
        """
        position = self.position
        lines = self.record.news(None)
        if position.phase != PUBLIC_DECK:
            return lines
        first, second = (" ".join(map(str, side.pools)) for side in position.sides)
        return [*lines, f"Turn {position.turn}. Pools: {first} against {second}."]

    def give(self, seat: int, piece: str) -> None:
        """Make sure that `seat` gets the card named `piece`. Call this before the first move.

        A private card changes places with one in the seat's hand, so the rest of the deal stays as
        it was. A public card will be the next that the seat reveals, whichever deck it picks.
        """
        position, card = self.position, next(card for card in self.cards if card.name == piece)
        if card.kind == PUBLIC:
            self._rigged_reveals += ((seat, card),)
            return
        hand, slot = position.sides[seat].hand, self._cards_given[seat]
        piles = hand, position.deck, position.sides[1 - seat].hand
        pile = next(pile for pile in piles if card in pile)
        pile[pile.index(card)], hand[slot] = hand[slot], card
        first, second = self._cards_given
        self._cards_given = (first + 1, second) if seat == 0 else (first, second + 1)
        self._legal = self._features = None

    def search_copy(self, seed: int) -> "CorporateCardsState":
        """Return a copy in which `seed` decides the opponent's hand and all later draws."""
        twin = copy.copy(self)
        twin.position, twin.record = self.position.copy(), self.record.copy()
        twin._seed, twin._draws = int(seed), 0
        twin._legal = twin._features = None
        twin._rigged_reveals = ()
        other, deck = twin.position.sides[1 - self.position.mover], twin.position.deck
        deck += other.hand
        # Unless it is sorted, the order of the pile still tells which cards were in that hand.
        deck.sort(key=lambda card: card.name)
        other.hand = [twin._draw_from(deck) for _ in other.hand]
        return twin

    def _draw_from(self, pile: list[Card]) -> Card:
        """Remove a card at random from a pile, and return it."""
        self._draws += 1
        return pile.pop(draw(self._seed, self._draws - 1) % len(pile))

    def _refill_hand(self, side: Side) -> None:
        """Draw a player's hand back up to full. When the deck runs out, the discards become it."""
        position = self.position
        while len(side.hand) < rules.HAND and (position.deck or position.discards):
            if not position.deck:
                position.deck, position.discards = position.discards, []
            side.hand.append(self._draw_from(position.deck))

    def _check_for_win(self) -> bool:
        """End the game if either seat has won, and return whether one has.

        Everything that moves tokens calls this, so a win counts the moment it is reached.
        """
        position = self.position
        first, second = position.sides[0].pools, position.sides[1].pools
        if position.turn <= rules.RUNAWAY_TURN:
            self.record.runaway |= max(sum(first), sum(second)) >= rules.RUNAWAY_TOKENS
        outcome = position.rules.outcome(first, second, position.turn)
        if not outcome:
            return False
        winner = 0 if outcome > 0 else 1
        won, lost = position.sides[winner], position.sides[1 - winner]
        position.phase = OVER
        self.record.note_win(winner, position.rules.win_kind(won.pools, lost.pools))
        return True

    def _next_turn(self) -> None:
        """End the active seat's turn, and play the other seat's turn up to its first decision."""
        position = self.position
        outgoing, incoming = position.sides[position.active], position.sides[1 - position.active]
        self._refill_hand(outgoing)
        if position.turn == position.rules.turn_limit:
            position.phase = OVER
            self.record.add_event("The turn limit is reached: a draw.")
            return
        position.turn += 1

        # The ongoing offenses of the seat that has just finished hit again.
        for card, target in outgoing.ongoing:
            if card.kind == OFFENSE:
                self._land_attack(1 - position.active, card, target)
                if self._check_for_win():
                    return
        position.upkeep_due = 0
        self._continue_upkeep(incoming)

    def _decide_upkeep(self, action: int) -> None:
        """Pay for the ongoing card that is due, or drop it, as `action` says."""
        position = self.position
        me = position.sides[position.active]
        card, target = me.ongoing[position.upkeep_due]
        if action == PAY:
            me.pools = rules.pay(me.pools, card.upkeep)
            position.upkeep_due += 1
        else:
            del me.ongoing[position.upkeep_due]
            position.discards.append(card)
            if card.kind != OFFENSE:
                me.companies[target] = me.companies[target].without(card)
        if not self._check_for_win():
            self._continue_upkeep(me)

    def _continue_upkeep(self, me: Side) -> None:
        """Set the phase to the next upkeep decision, if any of the ongoing cards is still due.

        Otherwise collect production, and unless that wins, move on to the choice of a public deck.
        """
        position = self.position
        if position.upkeep_due < len(me.ongoing):
            position.phase = UPKEEP
            return
        self._produce(me)
        if not self._check_for_win():
            position.phase = PUBLIC_DECK

    def _produce(self, me: Side) -> None:
        """Add the output of each company whose owner holds the tokens that sustain it.

        Any other company misses this production, and closes after `idle_limit` misses in a row.
        """
        position, held = self.position, me.pools
        for slot, company in list(me.companies.items()):
            if can_afford(held, company.sustain):
                me.pools = add_tokens(me.pools, company.output)
                if company.idle:
                    me.companies[slot] = company._replace(idle=0)
                continue
            self.record.note_starvation(position.active, company, held)
            me.companies[slot] = company._replace(idle=company.idle + 1)
            if company.idle + 1 == position.rules.idle_limit:
                self._close_company(position.active, slot)
        if me.pools != held:
            self.record.note_production(position.active, held, me.pools)

    def _close_company(self, seat: int, slot: int) -> None:
        """Discard the company in one of a seat's slots, together with its upgrades."""
        side = self.position.sides[seat]
        company = side.companies.pop(slot)
        side.ongoing = [o for o in side.ongoing if o.card.kind == OFFENSE or o.target != slot]
        self.position.discards += [company.card, *company.upgrades]
        self.record.note_closure(seat, company, self.position.turn)

    def _reveal(self, deck: int) -> None:
        """Apply a random card from the public deck of pool `deck` to both seats, and begin actions.

        A deck that runs out is refilled with its revealed cards.
        """
        position = self.position
        card = self._draw_from(position.public[deck])
        position.revealed.append(card)
        for index, (seat, rigged) in enumerate(self._rigged_reveals):
            if seat == position.active:
                card = rigged
                self._rigged_reveals = (
                    self._rigged_reveals[:index] + self._rigged_reveals[index + 1 :]
                )
                break
        if not position.public[deck]:
            position.public[deck] = [each for each in position.revealed if each.pool == deck]
            position.revealed = [each for each in position.revealed if each.pool != deck]
        for side in position.sides:
            side.pools = add_tokens(side.pools, card.change)
        self.record.note_reveal(position.active, card)
        if not self._check_for_win():
            position.phase = ACTION
            position.actions_left = (
                position.rules.first_actions if position.turn == 1 else position.rules.actions
            )

    def _act(self, action: int) -> None:
        """Carry out one action of the active seat: a pass, a discard, or the play of a card."""
        position, seat = self.position, self.position.active
        me = position.sides[seat]
        if action == PASS:
            self._next_turn()
            return
        position.actions_left -= 1
        if action >= DISCARD:
            card = me.hand.pop(action - DISCARD)
            position.discards.append(card)
            me.pools = add_to_pool(me.pools, card.pool, 1)
            self._finish_action([])
            return
        card, target = me.hand.pop(action // TARGETS), action % TARGETS
        me.pools = add_tokens(me.pools, card.change)
        self.record.plays.append((seat, card))
        if card.kind == OFFENSE:
            position.attack, position.phase = Aimed(card, target), REACTION
            return
        if card.kind == COMPANY:
            slot = min(set(range(rules.SLOTS)) - me.companies.keys())
            me.companies[slot] = Company(card, position.turn, card.sustain, card.output)
        else:
            company = me.companies[target]
            me.companies[target] = company.with_upgrades((*company.upgrades, card))
            if card.ongoing:
                me.ongoing.append(Aimed(card, target))
        self._finish_action([(seat, card)])

    def _react(self, action: int) -> None:
        """Resolve the waiting attack, against the defense that `action` plays or against none."""
        position, seat = self.position, self.position.active
        attack, position.attack = position.attack, None
        assert attack
        played, defense = [(seat, attack.card)], None
        if action != TAKE_HIT:
            defense = position.sides[1 - seat].hand.pop(action // TARGETS)
            position.discards.append(defense)
            played.append((1 - seat, defense))
            self.record.plays.append(played[-1])
        self._land_attack(seat, *attack, defense)
        if attack.card.ongoing and rules.attack_strength(*attack, defense):
            position.sides[seat].ongoing.append(attack)
        else:
            position.discards.append(attack.card)
        self._finish_action(played)

    def _land_attack(self, seat: int, card: Card, target: int, defense: Card | None = None) -> None:
        """Apply an offense of `seat` to the opponent's pool `target`, and record the hit."""
        me, other = self.position.sides[seat], self.position.sides[1 - seat]
        before = other.pools[target]
        me.pools, other.pools = rules.resolve_attack(me.pools, other.pools, card, target, defense)
        self.record.note_hit(1 - seat, card, target, before, other.pools[target])

    def _finish_action(self, played: list[tuple[int, Card]]) -> None:
        """Apply the exposure of the (seat, card) pairs just `played`, and go to the next decision.

        A card that has already won the game brings no penalty.
        """
        position = self.position
        if self._check_for_win():
            return
        fined = [self._apply_exposure(seat, card) for seat, card in played]
        for seat, card in played:
            other = position.sides[1 - seat]
            other.exposure = min(
                position.rules.scandal.mark, other.exposure + card.amounts["expose"]
            )
        if any(fined) and self._check_for_win():
            return
        if position.actions_left:
            position.phase = ACTION
        else:
            self._next_turn()

    def _apply_exposure(self, seat: int, card: Card) -> bool:
        """Change a seat's exposure for playing `card`, and return whether it paid a penalty.

        A scandal also resets the exposure to 0, and closes the seat's newest company.
        """
        side, card_rules = self.position.sides[seat], self.position.rules
        penalty = card_rules.penalty(side.exposure, card)
        side.exposure = card_rules.exposure_after(side.exposure, card)
        if penalty is None:
            return False
        side.pools = add_tokens(side.pools, penalty.fine)
        self.record.note_penalty(seat, penalty)
        if penalty is card_rules.scandal:
            side.exposure = 0
            if side.companies:
                self._close_company(seat, next(reversed(side.companies)))
        return True


def _legal_actions(position: Position) -> list[int]:
    """Return the actions that are open to the seat that must decide, in rising order."""
    phase, me = position.phase, position.sides[position.mover]
    if phase == OVER:
        return []
    if phase == PUBLIC_DECK:
        return [REVEAL + pool for pool, deck in enumerate(position.public) if deck]
    if phase == UPKEEP:
        upkeep = me.ongoing[position.upkeep_due].card.upkeep
        return [PAY, DROP] if can_afford(me.pools, upkeep) else [DROP]
    legal = []
    for slot, card in enumerate(me.hand):
        if (card.kind == DEFENSE) != (phase == REACTION) or not can_afford(me.pools, card.needs):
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
