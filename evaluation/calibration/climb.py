"""The planner of `calibrate`, which climbs from one given tier to another, adding tiers between.

A *step* is two neighbouring tiers. Its size is the *share* that the upper *takes* from the lower:
the fraction of their games that it wins, with draws counted as half. In *logits*, which are a
share's log odds, steps add up, and *room* is the distance between two players. A *lever* is a way
to weaken a player by degrees, and a `Design` collects the result.

Each new tier is tuned to take a target share from the one below it. The user gives either the size
of the steps, and gets as many tiers as fit, or the number of tiers, and gets even steps. Tiers that
the user pins in place cut the ladder into *spans*, which are climbed one after another. Every board
gets the same number of tiers.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, product
from typing import NamedTuple

from ...agents.core import Manner, Player
from ...envs.core import MAX_PLAYERS, InputError, derive
from ..believability import LadderManners, miss_limit
from ..ladders import Entrant, Ladder
from ..play import Duels
from ..presentation.wording import percent
from ..running import Arena
from ..stats import Z
from .design import YARDSTICK, Design, FoundTier, by_tier
from .levers import Span, levers
from .measuring import Referee, logit, share_of
from .request import SMALLEST_STEP, Request
from .tier_search import aim_at_stand_in, find_tier, find_tier_per_seat, in_seat

_MOST_STEPS = MAX_PLAYERS - 5
"""How often one step may repeat. It leaves places in the ladder for its ends and its probes."""
_MOST_ATTEMPTS = 8
"""How often a span may be climbed to make its steps even."""
_SPARE_STEP = 0.65
"""If no tier is found though a step of this share would fit above it, the levers are at fault."""
_PACING_GAMES, _PACING_TOLERANCE = 300, 0.12
"""The budget and the tolerance of the rough climb that measures a span's room."""
_SCORE_GAMES = 500
"""The games a seat in which a tier's mean score is compared with the top's."""


@dataclass
class _Climb:
    """The new tiers of one span on one board, as they are found."""

    referee: Referee
    span: Span
    per_seat: bool
    manner_at: Callable[[int], Manner]
    """This gives the manner of a new tier, from its index in the whole ladder."""
    below: Sequence[Player] = ()
    """The tiers under the span, weakest first."""
    aimed: Sequence[FoundTier] = ()
    """The tiers that were tuned against a model of human players. They replace the weak end."""
    found: list[FoundTier] = field(default_factory=list)
    is_stuck: bool = False
    """Whether the last search failed although there was ample room for its tier."""

    @property
    def top(self) -> Player:
        """The player at the span's strong end."""
        return self.span[-1].player

    @property
    def players(self) -> list[Player]:
        """Every tier so far, from the bottom of the ladder up to the highest new one."""
        start = [tier.setting.player for tier in self.aimed] or [self.span[0].player]
        return [*self.below, *start, *(tier.setting.player for tier in self.found)]

    def measure_last_step(self, mark: float = 0.5, near: float = 1) -> float:
        """Play the span's top against the highest tier so far, and return the top's share.

        The match stops early once the share is clearly more than `near` from the share `mark`,
        which by default it never is.
        """
        return self.referee.measure(self.top, self.players[-1], mark=mark, near=near).value

    def add_tier(self, target: float) -> bool:
        """Add a tier that takes `target` from the highest so far, and return whether one fitted.

        A tier fits only if the top still takes `SMALLEST_STEP` from it. If no lever gives a tier,
        this sets `is_stuck` to whether there was ample room for one.
        """
        last_step = self.measure_last_step(target, near=0.03)
        if last_step < target:
            return False
        previous = next(reversed([*self.aimed, *self.found]), None)
        search = find_tier_per_seat if self.per_seat else find_tier
        manner = self.manner_at(len(self.players))
        tier = search(self.referee, self.span, self.players, previous, target, manner)
        if tier is None:
            self.is_stuck = logit(last_step) > logit(target) + logit(_SPARE_STEP)
            return False
        step_above = self.referee.measure(self.top, tier.setting.player, mark=SMALLEST_STEP)
        if step_above.value < SMALLEST_STEP:
            return False
        self.found.append(tier)
        self.referee.arena.note(f"{self.referee.where}, a tier could be {tier.setting.text}.")
        return True


def design_ladder(request: Request, arena: Arena) -> Design:
    """Find the tiers that a request asks for, on every board of its ladder."""
    ladder = request.ladder
    # Steps are aimed from where they will be judged, which may be start positions.
    deal = replace(ladder.judging_deal, games=2 * ladder.deal.games)
    referees = [Referee(game, deal, arena, request.tolerance) for game in ladder.games]
    places = [list(ladder.players).index(name) for name in request.fixed]
    spans = [ladder.entrants[low : high + 1] for low, high in pairwise(places)]
    _require_a_lever(request, spans)

    # Plan the manners that keep the tiers believable, and give them to ends that need one.
    design = Design([spans[0][0]], names=request.names)
    watched = replace(ladder.deal, games=ladder.claims.believable.watched_games(ladder.deal.games))
    ends = ladder.entrants[0].player, ladder.entrants[-1].player
    names = request.names or ladder.tiers[:1]
    manners = [LadderManners(game, ends, names, watched, arena) for game in ladder.games]
    manner_at = [each.of_new_tier for each in manners]

    # Fix the bottom: the first tier as it is, or tiers that lose as asked to the stand-in.
    aimed: list[list[FoundTier]] = [[] for _ in referees]
    if request.stand_in:
        aimed = aim_at_stand_in(
            referees, spans[0], request.stand_in, request.loses, design, manner_at
        )
        if not request.chose_stand_in:
            design.notes, design.unmet, design.lowest_name = design.unmet, [], ""
    _mend_ends(ladder, manners, design)
    climbs_by_span = [
        [
            _Climb(
                referee,
                [_as_mended(entrant, design, board) for entrant in span],
                request.per_seat,
                manner_at[board],
                aimed=aimed[board] if span is spans[0] else (),
            )
            for board, referee in enumerate(referees)
        ]
        for span in spans
    ]

    # For a number of tiers, measure each span's room, and share the steps out by that.
    rooms, step_counts = [], []
    if request.tiers:
        rooms = [[_measure_room(climb) for climb in climbs] for climbs in climbs_by_span]
        step_counts = _share_out_steps(request.tiers - len(design.tiers), rooms, referees, design)

    # Climb the spans from the bottom up.
    for number, climbs in enumerate(climbs_by_span):
        if number:
            for climb, lower in zip(climbs, climbs_by_span[number - 1], strict=True):
                climb.below = lower.players
        if request.tiers:
            _climb_evenly(climbs, step_counts[number], rooms[number], design)
        else:
            _climb_by_steps(climbs, request, design, is_last_span=number == len(spans) - 1)
        design.tiers += [*by_tier([climb.found for climb in climbs]), spans[number][-1]]

    advice = [referee.history.advice for referee in referees if referee.history.advice]
    if design.unmet and advice:
        design.unmet.append(f"Some shares could not be measured: {advice[0]}.")
    return design


def _mend_ends(ladder: Ladder, manners: Sequence[LadderManners], design: Design) -> None:
    """Give a manner to each end of the ladder that is kept and is not believable, and say so.

    `manners` is by board. Pinned tiers are left as they are.
    """
    lowest, *_, top = ladder.entrants
    for entrant in [top] if design.stand_in_shares else [lowest, top]:
        is_top = entrant is top
        name = design.names[-1 if is_top else 0] if design.names else entrant.name
        limit = ladder.claims.believable.misses.get(entrant.name, miss_limit(name, int(is_top), 2))
        mended = [each.of_end(entrant.player, name, limit, is_top) for each in manners]
        if any(manner != entrant.player.manner for manner in mended):
            design.manners[entrant.name] = mended
            design.notes.append(
                f"{entrant.name} was not shown to err only as people do, so in the new ladder it "
                "notices wins and threats, and leaves absurd moves alone. It is otherwise the same."
            )


def _as_mended(entrant: Entrant, design: Design, board: int) -> Entrant:
    """Return an entrant as it will play on the board at this index, in any manner it was given."""
    if manners := design.manners.get(entrant.name):
        return replace(entrant, player=entrant.player.in_manner(manners[board]))
    return entrant


def _require_a_lever(request: Request, spans: Sequence[Span]) -> None:
    """Raise InputError if no span holds a player that can be weakened."""
    if request.per_seat:
        spans = [in_seat(span, 0) for span in spans]
    if not any(levers(span, request.ladder.games[0]) for span in spans):
        raise InputError(
            f"there is no lever between {request.fixed[0]} and {request.fixed[-1]}: calibration "
            "needs a weights table, a network, a search player or a bot with a `lever` to weaken"
            + ("" if request.per_seat else ", or --per-seat for tiers with a player in each seat")
        )


# Steps of a given size


def _climb_by_steps(
    climbs: Sequence[_Climb], request: Request, design: Design, *, is_last_span: bool
) -> None:
    """Climb one span by the request's steps, and add their target shares to the design.

    `climbs` has one climb for each board, and receives the new tiers. A single step repeats while
    every board has room for it. A list of steps is taken once, over all the spans. The step up to
    the span's top takes what is left. What can't be done is added to `design.unmet`, though a lack
    of room is reported only if `is_last_span`.
    """
    is_list = len(request.steps) > 1
    if is_list:
        # Steps between tiers that were aimed at the stand-in are not among those listed.
        unlisted = max(len(design.stand_in_shares) - 1, 0)
        wanted = request.steps[len(design.targets) - unlisted :]
    else:
        wanted = request.steps * (_MOST_STEPS - len(design.targets))

    for count, target in enumerate(wanted):
        blocked = next((climb for climb in climbs if not climb.add_tier(target)), None)
        if blocked is None:
            design.targets.append([target] * len(climbs))
            continue
        for climb in climbs:
            del climb.found[count:]

        # Running out of room is a fault only if the step to the top can't serve as what was asked.
        last_step = blocked.measure_last_step()
        shortfall = target - last_step
        list_is_unmet = is_list and (count + 1 < len(wanted) or shortfall > request.tolerance)
        no_step_fits = not design.targets and shortfall > request.tolerance / 4
        if blocked.is_stuck:
            design.unmet.append(_stuck_text(blocked, target))
        elif is_last_span and (list_is_unmet or no_step_fits):
            design.unmet.append(_no_room_text(blocked, last_step, design))
        break

    if not is_list and is_last_span:
        # A highest tier that outscores the top would break the claim that the ladder climbs.
        while climbs[0].found and any(map(_outscores_top, climbs)):
            design.targets.pop()
            for climb in climbs:
                climb.found.pop()
    design.targets.append(None)


def _stuck_text(climb: _Climb, target: float) -> str:
    """Return the message that no lever gives the next step, though there is room for it."""
    return (
        f"{climb.referee.where}, no setting of any lever takes {percent(target)} from the tier "
        f"below, {len(climb.found)} new tiers up from {climb.span[0].name}: strength jumps past "
        "it. Try another step or a wider --tolerance."
    )


def _no_room_text(climb: _Climb, last_step: float, design: Design) -> str:
    """Return the message that the top's share, `last_step`, leaves no room for the next step."""
    done = [percent(targets[0]) for targets in design.targets if targets]
    after = f"after steps of {', '.join(done)}, " if done else ""
    opponent = "the tier below" if done else climb.span[0].name
    return (
        f"{climb.referee.where} there is no room for that: {after}{climb.span[-1].name} takes only "
        f"{percent(last_step)} from {opponent}. Ask for no more than that, or leave the board out."
    )


def _outscores_top(climb: _Climb) -> bool:
    """Play a few matches, and return whether the highest new tier outscores the top on average.

    Scores are the game's own points, against all the tiers. A blend of two players can lose to the
    stronger, and still beat the weak tiers by more points than that player does. A lead within one
    standard error is not counted.
    """
    referee, tiers = climb.referee, climb.players
    if not referee.game.has_score:
        return False
    names = [f"tier {number}" for number in range(len(tiers))]
    *others, highest = names
    players = {**dict(zip(names, tiers, strict=True)), "top": climb.top}
    seed = derive(referee.deal.seed, f"outscoring {len(tiers)}")
    deal = replace(referee.deal, games=min(referee.deal.games, _SCORE_GAMES), seed=seed)
    pairs = [*product((highest, "top"), others), (highest, "top")]
    duels = Duels(referee.game, players, pairs, deal)
    referee.arena.run([duels])

    # Their own match counts twice: for the one, and against the other.
    terms = [(2, duels.diff(highest, "top"))]
    terms += [(1, duels.diff(highest, other)) for other in others]
    terms += [(-1, duels.diff("top", other)) for other in others]
    lead = sum(weight * diff.value for weight, diff in terms)
    standard_error = math.hypot(*(weight * diff.margin / Z for weight, diff in terms))
    return lead > standard_error


# A given number of even steps


def _measure_room(climb: _Climb) -> float:
    """Return the distance from the start of a climb to its top, in logits. The climb is untouched.

    One match can't measure a wide span, whose share is all but 100%. So this counts the steps of a
    quick trial climb, each of the share `YARDSTICK`.
    """
    deal = replace(climb.referee.deal, games=min(_PACING_GAMES, climb.referee.deal.games))
    referee = replace(climb.referee, deal=deal, tolerance=_PACING_TOLERANCE)
    rough = replace(climb, referee=referee, found=[])
    while len(rough.found) < MAX_PLAYERS and rough.add_tier(YARDSTICK):
        pass
    return len(rough.found) * logit(YARDSTICK) + logit(rough.measure_last_step())


def _share_out_steps(
    steps: int, rooms: Sequence[Sequence[float]], referees: Sequence[Referee], design: Design
) -> list[int]:
    """Return how many of the `steps` each span gets, so that the smallest is as large as can be.

    `rooms` is in logits, by span and then by board, and `referees` is by board. If not all the
    steps fit, a sentence is added to `design.unmet`.
    """
    counts = [1] * len(rooms)

    def size_with_one_more(span: int) -> float:
        """Return the span's step in logits, on its narrowest board, if it had another step."""
        return min(rooms[span]) / (counts[span] + 1)

    while sum(counts) < steps:
        widest = max(range(len(rooms)), key=size_with_one_more)
        if size_with_one_more(widest) < logit(SMALLEST_STEP):
            game = referees[rooms[widest].index(min(rooms[widest]))].game
            design.unmet.append(
                f"{game.board_name(game.board)} has room for {sum(counts) + 1} tiers, not "
                f"{steps + 1}, at steps of {percent(SMALLEST_STEP)} or more. Ask for that many, "
                "or leave it out."
            )
            break
        counts[widest] += 1
    return counts


def _climb_evenly(
    climbs: Sequence[_Climb], steps: int, rooms: Sequence[float], design: Design
) -> None:
    """Climb one span in this many even steps, and add their target shares to the design.

    `climbs`, which receive the new tiers, and `rooms`, in logits, are by board. Any shortfall of
    tiers is added to `design.unmet`.
    """
    targets = [_even_out(climb, steps, room) for climb, room in zip(climbs, rooms, strict=True)]
    wanted = steps - 1
    count = min(len(climb.found) for climb in climbs)
    for climb, target in zip(climbs, targets, strict=True):
        if len(climb.found) < wanted:
            design.unmet.append(
                f"{climb.referee.where}, only {len(climb.found)} of {wanted} new tiers under "
                f"{climb.span[-1].name} could be set {percent(target)} apart. Ask for fewer."
            )
        del climb.found[count:]
    # The step up to the top was aimed too, if the span has new tiers and all of them were found.
    last_targets = targets if count == wanted > 0 else None
    design.targets += [targets] * count + [last_targets]


class _Attempt(NamedTuple):
    """One climb of a span by steps of one size."""

    missing: int
    """How many of the tiers did not fit."""
    unevenness: float
    """How far the share of the step up to the top is from the target."""
    target: float
    found: list[FoundTier]


def _even_out(climb: _Climb, steps: int, room: float) -> float:
    """Cross `room` logits in this many equal `steps`, and return the target share of each.

    The climb is repeated with a corrected size until the last step, up to the top, matches the
    others. `climb.found` is left with the tiers of the best attempt.
    """
    size = room / steps
    if steps == 1:
        return share_of(size)
    attempts: list[_Attempt] = []
    for _ in range(_MOST_ATTEMPTS):
        climb.found, target = [], share_of(size)
        while len(climb.found) < steps - 1 and climb.add_tier(target):
            pass
        last_step = climb.measure_last_step(target, near=0.1)
        missing, unevenness = steps - 1 - len(climb.found), abs(last_step - target)
        attempts.append(_Attempt(missing, unevenness, target, climb.found))
        if not missing and unevenness <= (climb.referee.tolerance or 0) / 2:
            break
        # This climb has measured the room afresh. Where a lever jumped, try a smaller step.
        size = (len(climb.found) * size + logit(last_step)) / steps
        size = max(size * (0.9 if climb.is_stuck else 1), logit(SMALLEST_STEP))
    best = min(attempts, key=lambda attempt: (attempt.missing, attempt.unevenness))
    climb.found = best.found
    return best.target
