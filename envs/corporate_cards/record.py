"""What has happened in a game, in the open: the news for players and the metrics for designers."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from .cards import POOLS, Card, Tokens, tokens_text
from .position import OVER, Position
from .rules import WIN_KINDS, Company, Penalty
from .view import SEATS, effects_text


@dataclass(slots=True)
class Record:
    winner: int | None = None
    win_kind: str | None = None
    runaway: bool = False
    penalties: int = 0
    plays: list[tuple[int, Card]] = field(default_factory=list)
    starvations: list[int] = field(default_factory=list)
    """The pool that fell short, each time."""
    lifespans: list[int] = field(default_factory=list)
    """Of the companies that have closed."""
    events: list[tuple[Any, ...]] = field(default_factory=list)
    """A template and its values. Batches never read them, so the wording waits for `news`."""
    heard: list[int] = field(default_factory=lambda: [0, 0])
    """How many events there were at each seat's last decision."""

    def copy(self) -> "Record":
        lists = ("plays", "starvations", "lifespans", "events", "heard")
        return replace(self, **{name: getattr(self, name).copy() for name in lists})

    def tell(self, *event: Any) -> None:
        self.events.append(event)

    def decided(self, seat: int) -> None:
        self.heard[seat] = len(self.events)

    def news(self, seat: int | None) -> list[str]:
        """What has happened since the last decision of `seat`, or of anyone."""
        start = max(self.heard) if seat is None else self.heard[seat]
        return [text.format(*map(_worded, values)) for text, *values in self.events[start:]]

    def revealed(self, seat: int, card: Card) -> None:
        self.plays.append((seat, card))
        self.tell("{} is revealed, for both players: {}.", card.name, card)

    def produced(self, seat: int, before: Tokens, after: Tokens) -> None:
        made = tuple(new - old for old, new in zip(before, after, strict=True))
        self.tell("{} produces {}.", SEATS[seat], made)

    def struck(self, seat: int, card: Card, pool: int, before: int, after: int) -> None:
        self.tell(
            "{}: {}'s {} goes from {} to {}.", card.name, SEATS[seat], POOLS[pool], before, after
        )

    def starved(self, seat: int, company: Company, pools: Tokens) -> None:
        if not company.idle:
            self.starvations += [i for i, need in enumerate(company.sustain) if pools[i] < need]
        self.tell(
            "{}'s {} is starved: it needs {}.", SEATS[seat], company.card.name, company.sustain
        )

    def closed(self, seat: int, company: Company, turn: int) -> None:
        self.lifespans.append(turn - company.born)
        self.tell("{}'s {} closes.", SEATS[seat], company.card.name)

    def fined(self, seat: int, penalty: Penalty) -> None:
        self.penalties += 1
        fine = tuple(-n for n in penalty.fine)
        self.tell("{} faces {} and loses {}.", SEATS[seat], penalty.name, fine)

    def won(self, seat: int, kind: str | None) -> None:
        self.winner, self.win_kind = seat, kind
        self.tell("{} wins by {}.", SEATS[seat], kind)

    def metrics(self, position: Position, cards: Sequence[Card]) -> dict[str, float]:
        """Named as docs/guides/balance.md lays down for any game."""
        running = [company for side in position.sides for company in side.companies.values()]
        lifespans = self.lifespans + [position.turn - company.born for company in running]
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
        figures |= {f"played/{card.name}": 0 for card in cards}
        names: tuple[set[str], set[str]] = set(), set()
        for seat, card in self.plays:
            figures[f"played/{card.name}"] += 1
            names[seat].add(card.name)
        if self.winner is not None:
            for name in sorted(names[0] ^ names[1]):
                figures[f"won_with/{name}"] = int(name in names[self.winner])
        return figures


def _worded(value: Any) -> Any:
    if isinstance(value, Card):
        return effects_text(value)
    return tokens_text(value) if isinstance(value, tuple) else value
