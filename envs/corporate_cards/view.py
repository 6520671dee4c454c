"""Shows a position as one seat may see it: in words for people, and as data for programs."""

from collections.abc import Sequence
from typing import Any

from ..core import counted
from .cards import COMPANY, DEFENSE, OFFENSE, POOLS, Card, Tokens, tokens_text
from .position import (
    ACTION,
    DISCARD,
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
from .rules import attack_strength, can_afford

SEATS = ("Player 1", "Player 2")


def effects_text(card: Card) -> str:
    """Return a card's effects in words, as in "attack 3, expose 2"."""
    return ", ".join(map(str, card.effects))


def action_name(position: Position, action: int) -> str:
    """Return a legal action in words, as in "attack economy with Undercut"."""
    me = position.sides[position.mover]
    if position.phase == UPKEEP:
        card = me.ongoing[position.upkeep_due].card
        paid = f"pay {tokens_text(card.upkeep)} for {card.name}"
        return paid if action == PAY else f"drop {card.name}"
    if position.phase == PUBLIC_DECK:
        return f"reveal from the {POOLS[action - REVEAL]} deck"
    if action in (PASS, TAKE_HIT):
        return "pass" if action == PASS else "take the hit"
    if action >= DISCARD:
        card = me.hand[action - DISCARD]
        return f"discard {card.name} for 1 {POOLS[card.pool]}"
    card, target = me.hand[action // TARGETS], action % TARGETS
    if card.kind == OFFENSE:
        return f"attack {POOLS[target]} with {card.name}"
    if card.kind in (COMPANY, DEFENSE):
        return f"{'deploy' if card.kind == COMPANY else 'defend with'} {card.name}"
    return f"upgrade {me.companies[target].card.name} with {card.name}"


def render(position: Position, news: Sequence[str], seat: int | None) -> str:
    """Return the news and the position as text. It shows the hand of `seat`, or both if None."""
    lines = [f"* {line}" for line in news]
    lines += [_heading(position), " " * 8 + "".join(f"{name:>12}" for name in (*POOLS, "exposure"))]
    for name, side in zip(SEATS, position.sides, strict=True):
        lines.append(name + "".join(f"{n:>12}" for n in (*side.pools, side.exposure)))
    for number, side in enumerate(position.sides):
        if in_play := _in_play_lines(side):
            lines += [f"{SEATS[number]} has in play:", *in_play]
    if position.phase == PUBLIC_DECK:
        for pool, deck in zip(POOLS, position.public, strict=True):
            if deck:
                lines.append(f"The {pool} deck holds:")
            lines += [f"  {card.name}: {effects_text(card)}" for card in deck]
    for number, side in enumerate(position.sides):
        if seat in (None, number):
            lines += [f"{SEATS[number]} holds:", *(f"  {_card_text(card)}" for card in side.hand)]
        else:
            lines.append(f"{SEATS[number]} holds {len(side.hand)} hidden cards.")
    return "\n".join(lines)


def _heading(position: Position) -> str:
    """Return a sentence that gives the turn, and says who must decide what."""
    start = f"Turn {position.turn}: {SEATS[position.mover]}"
    if position.phase == OVER:
        return f"The game ended on turn {position.turn}."
    if position.phase == REACTION and position.attack:
        card, target = position.attack
        return f"{start} faces {card.name} ({POOLS[card.pool]}): {_hit_text(card, target)}."
    if position.phase == ACTION:
        return f"{start} has {counted(position.actions_left, 'action')} left."
    return f"{start} {'decides on upkeep' if position.phase == UPKEEP else 'picks a public deck'}."


def _hit_text(card: Card, target: int) -> str:
    """Return what an attacking card does to the pool `target` if unblocked: "steal 3 economy"."""
    return f"{card.hit.verb} {attack_strength(card, target)} {POOLS[target]}"


def _in_play_lines(side: Side) -> list[str]:
    """Return a line for each of a player's companies and ongoing offenses."""
    lines = []
    for _, company in sorted(side.companies.items()):
        name = " + ".join(card.name for card in (company.card, *company.upgrades))
        state = "" if can_afford(side.pools, company.sustain) else " (INACTIVE)"
        output, needs = tokens_text(company.output), tokens_text(company.sustain)
        lines.append(f"  {name}{state}: produces {output}; needs {needs or 'nothing'}")
    return lines + [
        f"  {card.name}: {_hit_text(card, target)} each turn; upkeep {tokens_text(card.upkeep)}"
        for card, target in side.ongoing
        if card.kind == OFFENSE
    ]


def _card_text(card: Card) -> str:
    """Return one line that describes all of a card in a hand."""
    terms = {"cost": card.cost, "hold": card.minimum, "needs": card.sustain, "upkeep": card.upkeep}
    parts = [effects_text(card), *(f"{k} {tokens_text(v)}" for k, v in terms.items() if any(v))]
    if card.exposure:
        parts.append(f"ILLEGAL +{card.exposure}")
    return f"{card.name} ({POOLS[card.pool]} {card.kind}): {'; '.join(parts)}"


def observation(position: Position, seat: int) -> dict[str, Any]:
    """Return all that `seat` can see, as JSON data."""
    return {
        "seat": seat,
        "turn": position.turn,
        "phase": position.phase,
        "actions_left": position.actions_left if position.phase in (ACTION, REACTION) else 0,
        "upkeep_due": position.upkeep_due if position.phase == UPKEEP else None,
        "attack": _aimed_data(position.attack) if position.attack else None,
        "hand": _card_names(position.sides[seat].hand),
        "players": [_side_data(side) for side in position.sides],
        "deck_size": len(position.deck),
        "discards": _card_names(position.discards),
        "public_decks": dict(zip(POOLS, map(_card_names, position.public), strict=True)),
    }


def _card_names(cards: Sequence[Card]) -> list[str]:
    """Return the name of each card, in the order given."""
    return [card.name for card in cards]


def _by_pool(tokens: Tokens) -> dict[str, int]:
    """Return tokens keyed by the names of their pools."""
    return dict(zip(POOLS, tokens, strict=True))


def _aimed_data(aimed: Aimed) -> dict[str, Any]:
    """Return a card in play and its target as JSON data."""
    return {"card": aimed.card.name, "target": aimed.target}


def _side_data(side: Side) -> dict[str, Any]:
    """Return the public part of a player's side as JSON data."""
    companies = [
        {
            "slot": slot,
            "card": company.card.name,
            "upgrades": _card_names(company.upgrades),
            "sustain": _by_pool(company.sustain),
            "output": _by_pool(company.output),
            "active": can_afford(side.pools, company.sustain),
            "idle": company.idle,
        }
        for slot, company in side.companies.items()
    ]
    return {
        "pools": _by_pool(side.pools),
        "exposure": side.exposure,
        "hand_size": len(side.hand),
        "companies": companies,
        "ongoing": [*map(_aimed_data, side.ongoing)],
    }
