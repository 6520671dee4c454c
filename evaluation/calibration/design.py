"""Laying tiers between two players: by the size of the step, or by their number."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ...agents.core import Player
from ...envs.core import MAX_PLAYERS, InputError
from ..ladders import Entrant
from ..presentation.wording import percent
from ..running import Arena
from .levers import levers
from .outscoring import outscores_top
from .per_seat import find_seated_tier
from .request import SMALLEST_STEP, Request
from .tier_search import Found, Gauge, find_tier

YARDSTICK = 0.7
_MOST_ROUNDS = 8


@dataclass
class Design:
    tiers: list[Entrant | list[Found]]
    """Weakest first. A new tier has a setting for each board."""
    targets: list[list[float] | None] = field(default_factory=list)
    """For each step, by board. None for one that takes what is left."""
    unmet: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    names: Sequence[str] = ()
    """Of the tiers, weakest first. Without enough, each is called by its place."""
    stand_in: Entrant | None = None
    """A probe, at which the lowest tiers were aimed."""
    aims: Sequence[float] = ()
    """The share that it is to take from each of them."""
    lowest_name: str = ""


def logit(share: float) -> float:
    share = min(max(share, 0.002), 0.998)
    return math.log(share / (1 - share))


def share_of(logit: float) -> float:
    return 1 / (1 + math.exp(-logit))


class _Climb:
    """The new tiers between two fixed ones, on one board."""

    def __init__(
        self, gauge: Gauge, span: Sequence[Entrant], below: Sequence[Player],
        aimed: Sequence[Found] = (), per_seat: bool = False,
    ) -> None:  # fmt: skip
        """`aimed` tiers stand in for the span's weak end."""
        self.gauge, self.span, self.below, self.per_seat = gauge, span, below, per_seat
        self.levers, self.top = levers(span, gauge.game), span[-1].player
        self.aimed, self.stuck = aimed, False
        self.found: list[Found] = []

    @property
    def players(self) -> list[Player]:
        start = [tier.setting.player for tier in self.aimed] or [self.span[0].player]
        return [*self.below, *start, *(tier.setting.player for tier in self.found)]

    @property
    def where(self) -> str:
        board = self.gauge.game.board
        return "Here" if board == "default" else f"On {self.gauge.game.board_name(board)}"

    def left(self, mark: float, near: float = 0) -> float:
        """The top's share against the highest tier so far."""
        return self.gauge.share(self.top, self.players[-1], mark, near).value

    def rise(self, target: float) -> bool:
        """Add a tier, if one fits and leaves a real step above it."""
        left = self.left(target, 0.03)
        if left < target:
            return False
        last = next(reversed([*self.aimed, *self.found]), None)
        if self.per_seat:
            tier = find_seated_tier(self.gauge, self.span, self.players, last, target)
        else:
            tier = find_tier(self.gauge, self.levers, self.players, last, target)
        if tier is None:
            self.stuck = logit(left) > logit(target) + logit(0.65)
            return False
        if self.gauge.share(self.top, tier.setting.player, SMALLEST_STEP).value < SMALLEST_STEP:
            return False
        self.found.append(tier)
        self.gauge.arena.note(f"{self.where}, a tier could be {tier.setting.text}.")
        return True

    def stuck_text(self, target: float) -> str:
        return (
            f"{self.where}, no setting of any lever takes {percent(target)} from the tier below, "
            f"{len(self.found)} new tiers up from {self.span[0].name}: strength jumps past it. "
            "Try another step or a wider --tolerance."
        )


def design_ladder(request: Request, arena: Arena) -> Design:
    ladder = request.ladder
    # Steps are aimed from where they will be judged, which may be start positions.
    deal = replace(ladder.judging_deal, games=2 * ladder.deal.games)
    gauges = [Gauge(game, deal, arena, request.tolerance) for game in ladder.games]
    places = [list(ladder.players).index(name) for name in request.fixed]
    spans = [ladder.entrants[low : high + 1] for low, high in pairwise(places)]
    seated = (
        [[replace(e, player=e.player.in_seat(0)) for e in span] for span in spans]
        if request.per_seat else spans
    )  # fmt: skip
    if not any(levers(span, gauges[0].game) for span in seated):
        raise InputError(
            f"there is no lever between {request.fixed[0]} and {request.fixed[-1]}: calibration "
            "needs a weights table, a network, a search player or a bot with a `lever` to weaken"
            + ("" if request.per_seat else ", or --per-seat for tiers with a player in each seat")
        )
    design = Design([spans[0][0]], names=request.names)
    aimed = _aim(request, gauges, spans[0], design)
    tiers = request.tiers and request.tiers + 1 - len(design.tiers)
    counts = _share_out(tiers, gauges, spans, aimed, design, request.per_seat) if tiers else []
    below: list[list[Player]] = [[] for _ in gauges]
    for number, span in enumerate(spans):
        climbs = [
            _Climb(gauge, span, lower, () if number else own, request.per_seat)
            for gauge, lower, own in zip(gauges, below, aimed, strict=True)
        ]
        if request.tiers:
            _climb_evenly(climbs, *counts[number], design)
        else:
            steps = request.steps
            skipped = steps[:1] * max(len(design.aims) - 1, 0) * (len(steps) > 1)
            _climb_by_steps(climbs, (*skipped, *steps), len(spans) - number, design)
        design.tiers += [*map(list, zip(*(climb.found for climb in climbs), strict=True)), span[-1]]
        below = [climb.players for climb in climbs]
    if design.unmet and (advice := next(filter(None, (gauge.advice for gauge in gauges)), "")):
        design.unmet.append(f"Some shares could not be measured: {advice}.")
    return design


def _aim(
    request: Request, gauges: Sequence[Gauge], span: Sequence[Entrant], design: Design
) -> list[list[Found]]:
    """By board, the tiers that lose as asked to the stand-in. They replace the weak end."""
    boards: list[list[Found]] = [[] for _ in gauges]
    if not (stand_in := request.stand_in):
        return boards
    design.stand_in = stand_in
    for loss in request.loses:
        found = [
            find_tier(
                gauge, levers(span, gauge.game), [stand_in.player], (*own[-1:], None)[0], 1 - loss
            )
            for gauge, own in zip(gauges, boards, strict=True)
        ]
        if None in found:
            gauge = gauges[found.index(None)]
            best = 1 - gauge.share(span[-1].player, stand_in.player, 1 - loss, 1).value
            design.unmet.append(
                f"{_Climb(gauge, span, []).where}, no tier up to {span[-1].name} could be made to "
                f"lose {percent(loss)} to {stand_in.name}. {span[-1].name} itself loses "
                f"{percent(best)}, and no lever goes below random play."
            )
            break
        for own, tier in zip(boards, filter(None, found), strict=True):
            own.append(tier)
    if count := len(boards[0]):
        design.tiers = [*map(list, zip(*boards, strict=True))]
        design.targets, design.aims = [None] * (count - 1), request.loses[:count]
        design.lowest_name = span[0].name
    return boards


def _climb_by_steps(
    climbs: list[_Climb], steps: Sequence[float], spans_left: int, design: Design
) -> None:
    """One step repeats while there is room on every board. A list is taken once."""
    listed, tolerance = len(steps) > 1, climbs[0].gauge.tolerance
    count, narrowest = 0, None
    while narrowest is None and len(design.targets) < (len(steps) if listed else MAX_PLAYERS - 5):
        target = steps[len(design.targets) if listed else 0]
        narrowest = next((climb for climb in climbs if not climb.rise(target)), None)
        if narrowest is None:
            count += 1
            design.targets.append([target] * len(climbs))
    for climb in climbs:
        del climb.found[count:]
    if narrowest:
        target = steps[len(design.targets) if listed else 0]
        left = narrowest.left(target, 1)
        short = left < target - tolerance
        missing = listed and spans_left == 1 and (short or len(design.targets) + 1 < len(steps))
        if narrowest.stuck:
            design.unmet.append(narrowest.stuck_text(target))
        elif missing or (left < target - tolerance / 4 and not design.targets and spans_left == 1):
            done = [percent(each[0]) for each in design.targets if each]
            design.unmet.append(
                f"{narrowest.where} there is no room for that: "
                + (f"after steps of {', '.join(done)}, " if done else "")
                + f"{narrowest.span[-1].name} takes only {percent(left)} from "
                + ("the tier below." if done else f"{narrowest.span[0].name}.")
                + " Ask for no more than that, or leave the board out."
            )
    if not listed and spans_left == 1:
        _make_room_for_top(climbs, design)
    design.targets.append(None)


def _make_room_for_top(climbs: Sequence[_Climb], design: Design) -> None:
    """Take away the highest new tiers while one outscores the top, whose step takes the rest."""
    while climbs[0].found and any(outscores_top(c.gauge, c.players, c.top) for c in climbs):
        design.targets.pop()
        for climb in climbs:
            climb.found.pop()


def _share_out(
    tiers: int, gauges: Sequence[Gauge], spans: Sequence[Sequence[Entrant]],
    aimed: Sequence[Sequence[Found]], design: Design, per_seat: bool,
) -> list[tuple[int, list[float]]]:  # fmt: skip
    """For each span: how many steps it gets, and its room on each board, in logits."""
    rooms = []
    for span in spans:
        rooms.append([])
        for gauge, own in zip(gauges, aimed, strict=True):
            # One match can't measure a wide span, whose share is all but 100%. So pace it out.
            rough = replace(
                gauge, deal=replace(gauge.deal, games=min(300, gauge.deal.games)), tolerance=0.12
            )
            climb = _Climb(rough, span, [], own if span is spans[0] else (), per_seat)
            while len(climb.found) < MAX_PLAYERS and climb.rise(YARDSTICK):
                pass
            rooms[-1].append(len(climb.found) * logit(YARDSTICK) + logit(climb.left(0.5, 1)))
            gauge.asked, gauge.advice = rough.asked, rough.advice
    counts = [1] * len(spans)
    while sum(counts) < tiers - 1:
        widest = max(range(len(spans)), key=lambda i: min(rooms[i]) / (counts[i] + 1))
        if min(rooms[widest]) / (counts[widest] + 1) < logit(SMALLEST_STEP):
            game = gauges[rooms[widest].index(min(rooms[widest]))].game
            design.unmet.append(
                f"{game.board_name(game.board)} has room for {sum(counts) + 1} tiers, not {tiers}, "
                f"at steps of {percent(SMALLEST_STEP)} or more. Ask for that many, or leave it out."
            )
            break
        counts[widest] += 1
    return list(zip(counts, rooms, strict=True))


def _climb_evenly(climbs: list[_Climb], steps: int, rooms: Sequence[float], design: Design) -> None:
    targets = [_even_out(climb, steps, room) for climb, room in zip(climbs, rooms, strict=True)]
    count = min(len(climb.found) for climb in climbs)
    for climb, target in zip(climbs, targets, strict=True):
        if len(climb.found) < steps - 1:
            design.unmet.append(
                f"{climb.where}, only {len(climb.found)} of {steps - 1} new tiers under "
                f"{climb.span[-1].name} could be set {percent(target)} apart. Ask for fewer."
            )
        del climb.found[count:]
    design.targets += [targets] * count + [targets if count == steps - 1 > 0 else None]


def _even_out(climb: _Climb, steps: int, room: float) -> float:
    """Climb again and again, until the step that is left over matches the others."""
    size, tolerance = room / steps, climb.gauge.tolerance
    attempts: list[tuple[int, float, float, list[Found]]] = []
    for _ in range(_MOST_ROUNDS if steps > 1 else 0):
        climb.found, target = [], share_of(size)
        while len(climb.found) < steps - 1 and climb.rise(target):
            pass
        left, missing = climb.left(target, 0.1), steps - 1 - len(climb.found)
        attempts.append((missing, abs(left - target), target, climb.found))
        if not missing and abs(left - target) <= tolerance / 2:
            break
        size = (len(climb.found) * size + logit(left)) / steps
        size = max(size * (0.9 if climb.stuck else 1), logit(SMALLEST_STEP))
    if not attempts:
        return share_of(size)
    _, _, target, climb.found = min(attempts, key=lambda attempt: attempt[:2])
    return target
