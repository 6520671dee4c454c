"""Finding whether a search copy keeps a part of the state that the mover can't see.

A search copy is the state that a player looks ahead in, and should redraw all that is hidden. A
part is one value in a state's stored data, such as a hand. A stage is a group of sampled positions
with the same ply and mover. A probe swaps in another game's value of a part, and records what that
changed. `unseen` are the probes of one part that changed nothing for the mover. `parts` are all the
parts that vary, and a pack is a set of items that is the same in every game.

The search goes in three steps: find a part that copies leave as it is, show that the mover can't
see it, and show that it bears on play. Only a part that passes all three is an objection.

Several functions take `summarise`, which says what of a part's value is compared: `_whole_value`,
or `item_counts` for the items of a list in any order.
"""

from collections.abc import Callable, Sequence
from itertools import cycle, islice
from typing import Any

from ..core import Objection
from .declarations import how_to_declare, is_declared_in_view
from .inference import follows_from_what_is_shown
from .parts import StoredPart, completes_a_pack, is_by_seat
from .probes import Probe, Prober
from .sample import SampledPosition
from .stored_data.tree import is_generator, item_counts, quoted, value_at, varies
from .wording import every_player

Stage = list[SampledPosition]

_COPIES_TO_CONFIRM = 100
"""A part whose value is nearly always the same may pass for kept in a few copies."""
_FEWEST_POSITIONS = 4
"""In a smaller stage than this, copies may all agree on a part by chance."""
_FEWEST_UNKNOWN_CARDS = 3
"""Of fewer cards than this, a player who counts may know all that there is to know."""


def find_kept_part(
    prober: Prober, parts: list[StoredPart], is_repeatable: bool
) -> Objection | None:
    """Return an objection to the first part that copies keep and should redraw, or None.

    `is_repeatable` says that the same seed and moves always give the same game.
    """
    candidates = [part for part in parts if not _lies_in_an_open_pile(part, parts)]
    for part in candidates:
        for seat in range(prober.game.seats):
            if part.is_observed_by(seat):
                continue
            found = (
                _find_kept_value(prober, part, parts, seat, is_repeatable)
                or _find_kept_items(prober, part, parts, seat)
                or _find_pile_left_out(prober, part, parts, seat)
            )
            if found:
                return found
    return None


def _lies_in_an_open_pile(part: StoredPart, parts: list[StoredPart]) -> bool:
    """Return whether the part is inside a growing pile, like discards, whose top all seats see."""
    return any(
        top.is_observed_by_all
        for pile in part.ancestors
        if pile.is_added_to
        for top in parts
        if top.parent is pile
    )


def _find_kept_value(
    prober: Prober, part: StoredPart, parts: list[StoredPart], seat: int, is_repeatable: bool
) -> Objection | None:
    """Return an objection if copies for `seat` keep the part's whole value, which it can't see."""
    if is_by_seat(part, parts) or (part.is_item and not part.is_dealt):
        return None

    # Find the stages in which copies keep the part, and the probes there that the mover can't see.
    stages = _suspect_stages(part, parts, seat, _whole_value)
    unseen = [probe for stage in stages for probe in prober.unseen_in(part, stage)]
    if not unseen or _is_excused(part, unseen):
        return None
    is_secret = _is_other_seats_secret(unseen)
    if is_secret and _follows_from_own_part(part, parts, seat):
        return None
    if part.is_item and follows_from_what_is_shown(part, unseen[0].position):
        return None  # A cache has many items, and this is quicker than playing each one out.

    # Find a probe which shows that the part bears on play.
    if part.is_dealt or (is_secret and prober.game.hidden_information):
        probe = prober.find_one_that_changes_play(unseen)
    elif not is_secret and _records_the_past(part):
        return None
    elif is_repeatable and unseen[0].inputs_before.observation is not None:
        # The latest positions have the shortest games to play out.
        probe = prober.find_one_that_changes_best_move(unseen[::-1])
    else:
        return None  # With no observation, nothing says that what moves led to is unseen.

    # Confirm that copies keep the part, and that the mover can't work it out.
    if not probe or not _is_surely_kept(part, unseen, _whole_value):
        return None
    # A game with secrets and no copy of its own is unfair in any case, and needs only an example.
    is_settled = is_secret and prober.game.hidden_information and not prober.game.copies_itself
    if not is_settled and follows_from_what_is_shown(part, probe.position):
        return None
    return _objection(probe, parts, f"keep {part.name}")


def _is_other_seats_secret(unseen: list[Probe]) -> bool:
    """Return whether any of the `unseen` probes changed what a seat not to move observes."""
    return any(probe.noticed_by for probe in unseen)


def _records_the_past(part: StoredPart) -> bool:
    """Return whether the part only records the past, as a count of rolls or a discard pile does.

    Such a part changes how later dice fall, but it tells nothing of them.
    """
    return part.is_counter or any(each.is_added_to for each in (part, *part.ancestors))


def _find_kept_items(
    prober: Prober, part: StoredPart, parts: list[StoredPart], seat: int
) -> Objection | None:
    """Return an objection if copies for `seat` shuffle a hidden list, but keep its items."""
    positions = prober.sample.positions_of(seat)
    if not part.is_list or not part.is_dealt or _is_kept(part, positions, _whole_value):
        return None
    unseen = _unseen_changes_of_items(prober, part, _suspect_stages(part, parts, seat, item_counts))
    if not unseen or _is_excused(part, unseen):
        return None
    is_secret = _is_other_seats_secret(unseen)
    if is_secret and _follows_from_own_part(part, parts, seat):
        return None
    if not is_secret and _is_rest_of_a_pack(part, parts):
        return None
    if not (probe := prober.find_one_that_changes_play(unseen)) or not _is_surely_kept(
        part, unseen, item_counts
    ):
        return None
    if follows_from_what_is_shown(part, probe.position, item_counts):
        return None
    return _objection(probe, parts, f"change only the order of {part.name}", may_shuffle=False)


def _find_pile_left_out(
    prober: Prober, part: StoredPart, parts: list[StoredPart], seat: int
) -> Objection | None:
    """Return an objection if copies for `seat` deal hands anew, but leave out a hidden pile.

    The pile's cards then tell which are in those hands, even if it is never drawn from. With two
    seats the one hidden hand would keep its cards, which `_find_kept_items` finds.
    """
    is_a_pile = part.is_list and part.is_dealt and not (part.owners or part.is_item)
    if prober.game.seats <= 2 or not is_a_pile or not (stages := part.sample.stages_of(seat)):
        return None
    stage = stages[0]
    if len(stage) < _FEWEST_POSITIONS or not _is_kept(part, stage, item_counts):
        return None

    # Its cards must follow from those of all the parts, and not from the parts that copies keep.
    kept = [other for other in parts if _is_kept(other, stage, item_counts)]
    if not _is_rest_of_a_pack(part, parts) or _is_rest_of_a_pack(part, kept):
        return None
    unseen = _unseen_changes_of_items(prober, part, [stage])
    if not unseen or _is_excused(part, unseen) or not _is_surely_kept(part, unseen, item_counts):
        return None
    if follows_from_what_is_shown(part, unseen[0].position, item_counts):
        return None
    objection = _objection_without_evidence(
        part, parts, seat, f"keep the items of {part.name}", must_pool=True
    )
    return objection._replace(
        evidence=f"{unseen[0].description}. Seat {seat}, which is to move, was shown the same as "
        "before. Its copies never deal those items to another seat"
    )


def _unseen_changes_of_items(prober: Prober, part: StoredPart, stages: list[Stage]) -> list[Probe]:
    """Return the probes that gave a list other items, and not just another order, unseen."""
    return [
        probe
        for stage in stages
        for probe in prober.unseen_in(part, stage)
        if item_counts(part.value(probe.position)) != item_counts(part.value(probe.donor))
    ]


def _whole_value(value: Any) -> Any:
    """Return the value unchanged, so that the order of its items is compared too."""
    return value


def _is_kept(part: StoredPart, positions: Stage, summarise: Callable[[Any], Any]) -> bool:
    """Return whether, in every one of the positions, all copies agree on the part."""
    return not any(varies([*map(summarise, part.values_in_copies(each))]) for each in positions)


def _is_surely_kept(part: StoredPart, probes: list[Probe], summarise: Callable[[Any], Any]) -> bool:
    """Return whether many more copies of the probed positions still agree on the part."""
    return part.sample.game.copies_are_exact or all(
        summarise(value_at(probe.position.new_copy().stored_data(), part.path))
        == summarise(part.values_in_copies(probe.position)[0])
        for probe in islice(cycle(probes), _COPIES_TO_CONFIRM)
    )


def _suspect_stages(
    part: StoredPart, parts: list[StoredPart], seat: int, summarise: Callable[[Any], Any]
) -> list[Stage]:
    """Return the stages of `seat` in which copies keep the part, and it can't have been deduced.

    If copies keep it in all of them, all are returned. Otherwise a fair copy may be keeping what
    the play so far has revealed. So only the seat's first stage is suspect, and any in which the
    part `_is_still_unknown`.
    """
    stages = part.sample.stages_of(seat)
    kept = [stage for stage in stages if _is_kept(part, stage, summarise)]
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
    """Return whether no player could know the part in this stage, however well they had counted."""
    if part.is_list and any(len(part.value(each) or ()) < _FEWEST_UNKNOWN_CARDS for each in stage):
        return False
    if part.is_drawn_from and not part.owners:
        return True
    decks = [other for other in parts if other.is_drawn_from and other is not part]
    if any(not deck.value(position) for deck in decks for position in stage):
        return False  # Once the deck is empty, the other hands hold whatever has not been seen.
    return 2 * sum(map(part.has_been_dealt_again, stage)) >= len(stage)


def _is_excused(part: StoredPart, unseen: list[Probe]) -> bool:
    """Return whether copies may keep the part: it is declared to be in view, or is a score."""
    is_secret = _is_other_seats_secret(unseen)
    is_score = not (part.is_dealt or part.is_list) and any(probe.changes_scores for probe in unseen)
    return is_score or is_declared_in_view(part, is_secret or part.is_random_source)


def _follows_from_own_part(part: StoredPart, parts: list[StoredPart], seat: int) -> bool:
    """Return whether a part, such as a hand, follows from the like parts that `seat` knows.

    That is so when they share out a whole pack between them. Of two seats' parts, it knows one.
    """
    counterparts = [
        other
        for other in parts
        if part.owners
        and other.owners not in ((), part.owners)
        and (other.field, len(other.path)) == (part.field, len(part.path))
        and (part.sample.game.seats == 2 or seat in other.owners or other.is_observed_by(seat))
    ]
    together = [
        sum(
            (item_counts(each.value(start)) for each in counterparts),
            item_counts(part.value(start)),
        )
        for start in part.sample.starts
    ]
    is_shared_out = bool(counterparts) and varies(part.values_at_start) and not varies(together)
    return is_shared_out or bool(part.parent and _follows_from_own_part(part.parent, parts, seat))


def _is_rest_of_a_pack(part: StoredPart, parts: list[StoredPart]) -> bool:
    """Return whether the part's items are a pack less those in other parts, as a deck's are.

    A player who counts cards then knows its items, though not their order.
    """
    others = [
        other
        for other in parts
        if not (other.is_random_source or other.is_item or other is part)
        and not (part in other.ancestors or other in part.ancestors)
    ]
    return completes_a_pack(part, others)


def _objection(
    probe: Probe, parts: list[StoredPart], what_copies_do: str, may_shuffle: bool = True
) -> Objection:
    """Return the objection to the kept part of `probe`, with that probe as its evidence.

    `what_copies_do` and `may_shuffle` are as in `_objection_without_evidence`.
    """
    seat = probe.position.seat
    objection = _objection_without_evidence(
        probe.part, parts, seat, what_copies_do, probe.noticed_by, may_shuffle=may_shuffle
    )
    return objection._replace(
        evidence=f"{probe.description}. Seat {seat}, which is to move, was shown the same as "
        "before, and yet the same moves then gave another game"
    )


def _objection_without_evidence(
    part: StoredPart,
    parts: list[StoredPart],
    seat: int,
    what_copies_do: str,
    shown_to: Sequence[int] = (),
    may_shuffle: bool = False,
    must_pool: bool = False,
) -> Objection:
    """Return the problem and the remedy for a part that the copies for `seat` keep.

    `what_copies_do` is a phrase such as "keep deck". `shown_to` are the other seats that are shown
    the part. `may_shuffle` says that shuffling the part could be remedy enough, and `must_pool`
    that its items must be dealt anew along with others.
    """
    game, is_secret = part.sample.game, bool(shown_to)
    wording, is_a_generator = game.wording, is_generator(part.values_at_start[0])
    declaration = how_to_declare([part], parts, needs_naming=is_secret or part.is_random_source)
    if is_a_generator:
        return Objection(
            f"{game.name}'s copies {what_copies_do}, and so roll the real dice", wording.new_dice
        )
    what = f"which seat {seat} can't see"
    if len(shown_to) == 1:
        what = f"which only seat {shown_to[0]} can see"
    remedy_if_hidden = wording.redraw("it")
    if is_secret or must_pool:
        remedy_if_hidden += ", pooled with all else that the seat to move can't see"
    elif (
        may_shuffle and part.is_list and not game.copies_itself and _is_rest_of_a_pack(part, parts)
    ):
        remedy_if_hidden = wording.shuffle_a_list.replace("NAME", part.name) or remedy_if_hidden
    return Objection(
        f"{game.name}'s copies {what_copies_do}, {what}, so a player that looks ahead would "
        "know it",
        f"if {part.name} is hidden, {remedy_if_hidden}. If {every_player(game)} can see it or "
        f"work it out, {declaration}",
    )


def find_kept_part_without_probes(parts: list[StoredPart]) -> Objection | None:
    """Return an objection to a part that copies keep, in a state that can be read but not changed.

    A JavaScript state with private fields is an example. A part is objected to if luck lays it out,
    copies keep it, and it does not follow from what the mover is shown.
    """
    for part in parts:
        if not part.is_dealt or is_declared_in_view(part, needs_naming=part.is_random_source):
            continue
        if is_by_seat(part, parts):
            continue
        for seat in range(part.sample.game.seats):
            if _follows_from_own_part(part, parts, seat):
                continue
            positions = part.sample.positions_of(seat)
            is_deck = not part.owners and _is_rest_of_a_pack(part, parts)
            summarise = _whole_value if is_deck else item_counts
            if not positions or not _is_kept(part, positions, summarise):
                continue
            first = positions[0]
            if part.is_observed_by(seat) or follows_from_what_is_shown(part, first):
                continue
            if _is_kept(part, part.sample.larger_stage_like(first), summarise):
                objection = _objection_without_evidence(part, parts, seat, f"keep {part.name}")
                return objection._replace(
                    evidence=f"{first.where}, it holds {quoted(part.value(first))} in the game "
                    f"and in its copies, and nothing that seat {seat} is shown tells that"
                )
    return None
