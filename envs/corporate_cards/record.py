"""Records the public events of a game, as news for players and as metrics for designers.

A player keeps tokens in four *pools*. A company *starves*, and does not produce, while its owner
lacks the tokens of its *sustain*. An *offense* is an attacking card.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from .cards import POOLS, Card, Tokens, tokens_text
from .position import OVER, Position
from .rules import WIN_KINDS, Company, Penalty
from .view import SEATS, effects_text


@dataclass(slots=True)
class Record:
    """The history of one game, as far as both players can see it."""

    winner: int | None = None
    win_kind: str | None = None
    runaway: bool = False
    """A player reached a great many tokens early in the game."""
    penalties: int = 0
    plays: list[tuple[int, Card]] = field(default_factory=list)
    """Each play is a seat and the card that it played."""
    starvations: list[int] = field(default_factory=list)
    """These pools fell short, each time that a company stopped producing."""
    lifespans: list[int] = field(default_factory=list)
    """The companies that have closed lasted this many turns."""
    events: list[tuple[Any, ...]] = field(default_factory=list)
    """An event is a template and its values. Few are ever read, so only `news` words them."""
    events_seen: list[int] = field(default_factory=lambda: [0, 0])
    """There were this many events at each seat's last decision."""

    def copy(self) -> "Record":
        """Return a copy that can be added to without changing this record."""
        lists = ("plays", "starvations", "lifespans", "events", "events_seen")
        return replace(self, **{name: getattr(self, name).copy() for name in lists})

    def add_event(self, *event: Any) -> None:
        """Add an event, given as a template for `str.format` followed by its values."""
        self.events.append(event)

    def note_decision(self, seat: int) -> None:
        """Record that `seat` has made a decision, and so has seen all events until now."""
        self.events_seen[seat] = len(self.events)

    def news(self, seat: int | None) -> list[str]:
        """Return a sentence for each event since the last decision of `seat`.

        If `seat` is None, the events are those since the last decision of either seat.
        """
        start = max(self.events_seen) if seat is None else self.events_seen[seat]
        return [text.format(*map(_in_words, values)) for text, *values in self.events[start:]]

    def note_reveal(self, seat: int, card: Card) -> None:
        """Record that `seat` revealed a public card."""
        self.plays.append((seat, card))
        self.add_event("{} is revealed, for both players: {}.", card.name, card)

    def note_production(self, seat: int, before: Tokens, after: Tokens) -> None:
        """Record that production raised the pools of `seat` from `before` to `after`."""
        made = tuple(new - old for old, new in zip(before, after, strict=True))
        self.add_event("{} produces {}.", SEATS[seat], made)

    def note_hit(self, seat: int, card: Card, pool: int, before: int, after: int) -> None:
        """Record that an attack by `card` took `seat`'s `pool` from `before` to `after` tokens."""
        self.add_event(
            "{}: {}'s {} goes from {} to {}.", card.name, SEATS[seat], POOLS[pool], before, after
        )

    def note_starvation(self, seat: int, company: Company, pools: Tokens) -> None:
        """Record that a company did not produce, because its owner's `pools` lack its sustain."""
        if not company.idle:
            self.starvations += [i for i, need in enumerate(company.sustain) if pools[i] < need]
        self.add_event(
            "{}'s {} is starved: it needs {}.", SEATS[seat], company.card.name, company.sustain
        )

    def note_closure(self, seat: int, company: Company, turn: int) -> None:
        """Record that a company of `seat` closed on this turn."""
        self.lifespans.append(turn - company.deployed_on)
        self.add_event("{}'s {} closes.", SEATS[seat], company.card.name)

    def note_penalty(self, seat: int, penalty: Penalty) -> None:
        """Record that `seat` paid a penalty for its exposure."""
        self.penalties += 1
        fine = tuple(-n for n in penalty.fine)
        self.add_event("{} faces {} and loses {}.", SEATS[seat], penalty.name, fine)

    def note_win(self, seat: int, kind: str | None) -> None:
        """Record the winner, and the kind of win."""
        self.winner, self.win_kind = seat, kind
        self.add_event("{} wins by {}.", SEATS[seat], kind)

    def metrics(self, position: Position, cards: Sequence[Card]) -> dict[str, float]:
        """Return the game's figures by name, such as "turns", "win_kind/KIND" and "played/CARD".

        `position` is the game's last, and `cards` is the whole card list, so that unplayed cards
        count 0.
        """
        running = [company for side in position.sides for company in side.companies.values()]
        lifespans = self.lifespans + [position.turn - company.deployed_on for company in running]
        figures: dict[str, float] = {
            "turns": position.turn,
            **{f"win_kind/{kind}": int(kind == self.win_kind) for kind in WIN_KINDS},
            "stalled": int(position.phase == OVER and self.winner is None),
            "runaway": int(self.runaway),
            **{f"starvation/{pool}": self.starvations.count(i) for i, pool in enumerate(POOLS)},
            "illegal_cards": sum(card.exposure > 0 for _, card in self.plays),
            "penalties": self.penalties,
        }
        if lifespans:
            figures["company_lifespan"] = sum(lifespans) / len(lifespans)

        # Count each card's plays. A card that only one seat played gets the credit or the blame.
        figures |= {f"played/{card.name}": 0 for card in cards}
        played_by: tuple[set[str], set[str]] = set(), set()
        for seat, card in self.plays:
            figures[f"played/{card.name}"] += 1
            played_by[seat].add(card.name)
        if self.winner is not None:
            for name in sorted(played_by[0] ^ played_by[1]):
                figures[f"won_with/{name}"] = int(name in played_by[self.winner])
        return figures


def _in_words(value: Any) -> Any:
    """Return an event's value for its sentence: a card as its effects, and tokens by pool."""
    if isinstance(value, Card):
        return effects_text(value)
    return tokens_text(value) if isinstance(value, tuple) else value
