"""Whether a search copy keeps a part of the state that the seat to move can't see.

The search goes in three steps: find a part that copies leave as it is, show that the seat to move
can't see it, and show that it bears on play. Only a part that passes all three is an objection.
"""

from collections.abc import Callable
from itertools import cycle, islice
from typing import Any

from ..core import Objection
from .declarations import how_to_declare, is_declared_in_view
from .inference import follows_from_what_is_shown
from .parts import StoredPart, completes_a_pack, is_pair_of_seats
from .probes import Probe, Prober
from .sample import SampledPosition
from .stored_data.tree import contents, is_generator, quoted, value_at, varies

Stage = list[SampledPosition]

_COPIES_TO_CONFIRM = 100
"""A part whose value is nearly always the same may pass for kept in a few copies."""
_FEWEST_POSITIONS = 4
_SHORTEST_ORDER = 3
"""Of fewer cards than this, a player who counts may know all that there is to know."""


def find_kept_part(prober: Prober, parts: list[StoredPart], repeats: bool) -> Objection | None:
    """The first part that copies keep and should not, if there is one.

    `repeats` says that the same seed and moves always give the same game.
    """
    open_parts = [part for part in parts if not _lies_in_an_open_pile(part, parts)]
    for part in open_parts:
        for seat in (0, 1):
            if part.is_observed_by(seat):
                continue
            found = _kept_whole(prober, part, parts, seat, repeats)
            found = found or _kept_contents(prober, part, parts, seat)
            if found:
                return found
    return None


def _lies_in_an_open_pile(part: StoredPart, parts: list[StoredPart]) -> bool:
    """Whether it is under the top of a pile whose every item has been seen on top."""
    return any(
        top.is_observed_by(0) and top.is_observed_by(1)
        for pile in part.ancestors
        if pile.is_added_to
        for top in parts
        if top.parent is pile
    )


def _kept_whole(
    prober: Prober, part: StoredPart, parts: list[StoredPart], seat: int, repeats: bool
) -> Objection | None:
    if is_pair_of_seats(part, parts) or (part.is_item and not part.is_dealt):
        return None
    stages = _suspect_stages(part, parts, seat, _as_it_is)
    unseen = [probe for stage in stages for probe in prober.unseen_in(part, stage)]
    if not unseen or _is_excused(part, unseen):
        return None
    is_secret = _is_other_seats_secret(unseen)
    if is_secret and _follows_from_own_part(part, parts):
        return None
    if part.is_item and follows_from_what_is_shown(part, unseen[0].position):
        return None  # A cache has many items, and this is quicker than playing each one out.
    if part.is_dealt or (is_secret and prober.game.hidden_information):
        probe = prober.changes_play(unseen)
    elif not is_secret and _is_a_record(part):
        return None
    elif repeats and unseen[0].sights[0].observation is not None:
        # The latest positions have the shortest games to play out.
        probe = prober.changes_the_best_move(unseen[::-1])
    else:
        return None  # With no observation, nothing says that what moves led to is unseen.
    if not probe or not _is_surely_kept(part, unseen, _as_it_is):
        return None
    # A game with secrets and no copy of its own is unfair in any case, and needs only an example.
    is_settled = is_secret and prober.game.hidden_information and not prober.game.copies_itself
    if not is_settled and follows_from_what_is_shown(part, probe.position):
        return None
    return _objection(probe, parts, f"keep {part.name}")


def _is_other_seats_secret(unseen: list[Probe]) -> bool:
    """Whether the other seat is shown a part, given probes of it that the mover did not see."""
    return any(probe.changes_other_observation for probe in unseen)


def _is_a_record(part: StoredPart) -> bool:
    """Whether it only records the past, as a count of the rolls or a pile of discards does.

    Such a part changes how later dice fall, but it tells nothing of them.
    """
    return part.is_counter or any(each.is_added_to for each in (part, *part.ancestors))


def _kept_contents(
    prober: Prober, part: StoredPart, parts: list[StoredPart], seat: int
) -> Objection | None:
    """A copy may shuffle a list, and still hold the very same cards in it."""
    positions = prober.sample.positions_of(seat)
    if not part.is_list or not part.is_dealt or _is_kept(part, positions, _as_it_is):
        return None
    stages = _suspect_stages(part, parts, seat, contents)
    unseen = [
        probe
        for stage in stages
        for probe in prober.unseen_in(part, stage)
        if contents(part.value(probe.position)) != contents(part.value(probe.donor))
    ]
    if not unseen or _is_excused(part, unseen):
        return None
    is_secret = _is_other_seats_secret(unseen)
    if is_secret and _follows_from_own_part(part, parts):
        return None
    if not is_secret and _is_left_of_a_pack(part, parts):
        return None
    if not (probe := prober.changes_play(unseen)) or not _is_surely_kept(part, unseen, contents):
        return None
    if follows_from_what_is_shown(part, probe.position, contents):
        return None
    return _objection(probe, parts, f"change only the order of {part.name}", may_shuffle=False)


def _as_it_is(value: Any) -> Any:
    return value


def _is_kept(part: StoredPart, positions: Stage, aspect: Callable[[Any], Any]) -> bool:
    """Whether, in each position, all of its copies agree on this aspect of the part."""
    return not any(varies([*map(aspect, part.values_in_copies(each))]) for each in positions)


def _is_surely_kept(part: StoredPart, probes: list[Probe], aspect: Callable[[Any], Any]) -> bool:
    return part.sample.game.copies_are_exact or all(
        aspect(value_at(probe.position.new_copy().stored_data(), part.path))
        == aspect(part.values_in_copies(probe.position)[0])
        for probe in islice(cycle(probes), _COPIES_TO_CONFIRM)
    )


def _suspect_stages(
    part: StoredPart, parts: list[StoredPart], seat: int, aspect: Callable[[Any], Any]
) -> list[Stage]:
    """The seat's stages in which copies keep the part, and it can't have been worked out.

    Late in a game a fair copy rightly keeps whatever the clues so far have settled. So a part that
    copies redraw in some stages is suspect only in the opening, or when it has been dealt again.
    """
    stages = part.sample.stages_of(seat)
    kept = [stage for stage in stages if _is_kept(part, stage, aspect)]
    if len(kept) == len(stages):
        return kept
    if not part.is_dealt:
        return []
    return [
        stage
        for stage in kept
        if len(stage) >= _FEWEST_POSITIONS
        and (stage is stages[0] or (not part.is_item and _is_still_unknown(part, parts, stage)))
    ]


def _is_still_unknown(part: StoredPart, parts: list[StoredPart], stage: Stage) -> bool:
    """Whether no player could know the part in this stage, however well they had counted."""
    if part.is_list and any(len(part.value(each) or ()) < _SHORTEST_ORDER for each in stage):
        return False
    if part.is_drawn_from and part.owner is None:
        return True
    decks = [other for other in parts if other.is_drawn_from and other is not part]
    if any(not deck.value(position) for deck in decks for position in stage):
        return False  # Once the deck is empty, the other hand holds whatever has not been seen.
    return 2 * sum(map(part.has_been_dealt_again, stage)) >= len(stage)


def _is_excused(part: StoredPart, unseen: list[Probe]) -> bool:
    """Whether the author has declared it to be in view, or it is only a running score."""
    is_secret = _is_other_seats_secret(unseen)
    is_score = not (part.is_dealt or part.is_list) and any(probe.changes_scores for probe in unseen)
    return is_score or is_declared_in_view(part, is_secret or part.is_dice)


def _follows_from_own_part(part: StoredPart, parts: list[StoredPart]) -> bool:
    """Whether the two seats' parts of this name share out a whole pack between them."""
    twins = [
        other
        for other in parts
        if part.owner is not None
        and (other.owner, other.field, len(other.path))
        == (1 - part.owner, part.field, len(part.path))
    ]
    together = [
        sum((contents(each.value(start)) for each in twins), contents(part.value(start)))
        for start in part.sample.starts
    ]
    is_shared_out = bool(twins) and varies(part.values_at_start) and not varies(together)
    return is_shared_out or bool(part.parent and _follows_from_own_part(part.parent, parts))


def _is_left_of_a_pack(part: StoredPart, parts: list[StoredPart]) -> bool:
    """Whether a player who counts cards would know what it holds, though not in what order."""
    others = [
        other
        for other in parts
        if not (other.is_dice or other.is_item or other is part)
        and not (part in other.ancestors or other in part.ancestors)
    ]
    return completes_a_pack(part, others)


def _objection(
    probe: Probe, parts: list[StoredPart], deed: str, may_shuffle: bool = True
) -> Objection:
    """`deed` is what the copies do, such as "keep deck"."""
    evidence = (
        f"{probe.swap}. Seat {probe.position.seat}, which is to move, was shown the same as "
        "before, and yet the same moves then gave another game"
    )
    is_secret = probe.changes_other_observation
    return _describe(probe.part, parts, probe.position.seat, is_secret, deed, may_shuffle)._replace(
        evidence=evidence
    )


def _describe(
    part: StoredPart,
    parts: list[StoredPart],
    seat: int,
    is_secret: bool,
    deed: str,
    may_shuffle: bool,
) -> Objection:
    """The problem and the remedy. `may_shuffle` says that shuffling the part could be enough."""
    game = part.sample.game
    words, is_a_generator = game.wording, is_generator(part.values_at_start[0])
    declaration = how_to_declare([part], parts, needs_naming=is_secret or part.is_dice)
    if is_a_generator:
        return Objection(f"{game.name}'s copies {deed}, and so roll the real dice", words.new_dice)
    what = f"which only seat {1 - seat} can see" if is_secret else f"which seat {seat} can't see"
    hidden = words.redraw("it")
    if is_secret:
        hidden += ", pooled with all else that the seat to move can't see"
    elif (
        may_shuffle and part.is_list and not game.copies_itself and _is_left_of_a_pack(part, parts)
    ):
        hidden = words.shuffle_a_list.replace("NAME", part.name) or hidden
    return Objection(
        f"{game.name}'s copies {deed}, {what}, so a player that looks ahead would know it",
        f"if {part.name} is hidden, {hidden}. If both players can see it or work it out, "
        f"{declaration}",
    )


def find_kept_part_without_probes(parts: list[StoredPart]) -> Objection | None:
    """For a state that can be read but not changed, as one with private fields in JavaScript.

    Whatever luck lays out and copies keep must then plainly follow from what the mover is shown.
    """
    for part in parts:
        if not part.is_dealt or is_declared_in_view(part, needs_naming=part.is_dice):
            continue
        if is_pair_of_seats(part, parts) or _follows_from_own_part(part, parts):
            continue
        for seat in (0, 1):
            positions = part.sample.positions_of(seat)
            is_deck = part.owner is None and _is_left_of_a_pack(part, parts)
            if not positions or not _is_kept(part, positions, _as_it_is if is_deck else contents):
                continue
            first = positions[0]
            if part.is_observed_by(seat) or follows_from_what_is_shown(part, first):
                continue
            if _is_kept(part, part.sample.many_like(first), _as_it_is if is_deck else contents):
                return _describe(part, parts, seat, False, f"keep {part.name}", False)._replace(
                    evidence=f"{first.where}, it holds {quoted(part.value(first))} in the game and "
                    f"in its copies, and nothing that seat {seat} is shown tells that"
                )
    return None
