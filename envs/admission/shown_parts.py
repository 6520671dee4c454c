"""Whether observations, features or moves give away a part of the state that no copy redraws.

Where a copy redraws a part, `copies.py` has already shown that nothing a player reads depends on
it. Of every other part, either its author has plainly chosen to show it, or we ask.
"""

from typing import NamedTuple

from ..core import Objection
from .declarations import how_to_declare, is_declared, is_declared_in_view, outermost_fields
from .inference import follows_from_what_is_shown
from .parts import StoredPart, is_pair_of_seats
from .probes import Probe, Prober
from .sight import describe_difference
from .stored_data.tree import is_generator, quoted, varies


class ShownParts(NamedTuple):
    refusal: Objection | None = None
    doubt: Objection | None = None
    """A layout that only `render` shows. A table may read what a person would be shown, but the
    author must still say that it is in plain view before any player looks ahead in it."""


def redrawn_parts(parts: list[StoredPart]) -> list[StoredPart]:
    """Those in which the copies of some position differ."""
    return [
        part
        for part in parts
        if any(varies(part.values_in_copies(position)) for position in part.sample.positions)
    ]


def redraws_secrets(redrawn: list[StoredPart]) -> bool:
    """Whether copies redraw more than dice, which shows that their author thought of secrets."""
    return any(
        not part.is_dice and (part.is_layout or part.sample.game.hidden_information)
        for part in redrawn
    )


def find_shown_part(
    prober: Prober, parts: list[StoredPart], redrawn: list[StoredPart], copies_are_fair: bool
) -> ShownParts:
    """`redrawn` are the parts in which copies differ. An unfair copy may only reorder one."""
    kept = [part for part in parts if part not in redrawn]
    for part in kept if copies_are_fair else parts:
        if leak := _read_but_not_shown(prober, part, parts):
            return ShownParts(leak)
    is_in_doubt = _may_be_an_oversight if redraws_secrets(redrawn) else _may_be_face_down
    in_doubt = [
        part
        for part in kept
        if part.is_dealt
        and not (is_declared_in_view(part) or is_declared(part, "partly_shown"))
        and is_in_doubt(prober, part, parts)
    ]
    if not in_doubt:
        return ShownParts(_hides_nothing(prober, parts, redrawn))
    question = _question(prober, in_doubt, parts)
    if all(_is_rendered_for_people(prober, part) for part in in_doubt):
        return ShownParts(doubt=question)
    return ShownParts(question)


def _read_but_not_shown(
    prober: Prober, part: StoredPart, parts: list[StoredPart]
) -> Objection | None:
    """Features or names of moves that depend on luck or a secret which the seat is not shown."""
    game = prober.game
    could_be_hidden = part.is_dealt or (game.hidden_information and not part.is_item)
    offers_more = game.features or game.names_moves or game.has_own_tensor
    if not could_be_hidden or not (offers_more or prober.sample.starts[0].sight.scores):
        return None
    for stage in prober.sample.stages:
        if _is_inside_an_unread_part(prober, part, stage[0].seat):
            continue
        for probe in prober.unseen_in(part, stage):
            is_secret = probe.changes_other_observation
            is_hidden = part.is_dealt or (is_secret and not probe.changes_scores)
            if not probe.readings or not is_hidden:
                continue
            needs_naming = is_secret or part.is_dice
            if is_declared_in_view(part, needs_naming):
                return None
            if follows_from_what_is_shown(part, probe.position):
                return None
            reading, _ = _changed_reading(prober, probe)
            unshown = f"{game.wording.observation} does not show to seat {probe.position.seat}"
            if probe.sights[0].observation is None:
                unshown = f"luck lays out, and the game has no {game.wording.observation} to show"
            return Objection(
                f"{reading} reads {part.name}, which {unshown}",
                f"if {part.name} is hidden, work that out only from what the seat can see. "
                f"If both players can see it, {how_to_declare([part], parts, needs_naming)}",
                _evidence(prober, probe),
            )
    return None


def _reading_probe(prober: Prober, part: StoredPart, seat: int) -> Probe | None:
    """A probe that changes something which a player in `seat` reads, if there is one."""
    if _is_inside_an_unread_part(prober, part, seat):
        return None
    stages = prober.sample.stages_of(seat)
    return next((p for stage in stages for p in prober.probes(part, stage) if p.readings), None)


def _is_inside_an_unread_part(prober: Prober, part: StoredPart, seat: int) -> bool:
    """One count of a hand can't change without the hand's size, so its whole is asked first."""
    holder = part.parent
    if not holder or not holder.counts_things:
        return False
    return _reading_probe(prober, holder, seat) is None


def _readers(prober: Prober, part: StoredPart) -> list[int]:
    """The seats whose players read something that depends on the part."""
    return [
        seat for seat in (0, 1) if part.is_observed_by(seat) or _reading_probe(prober, part, seat)
    ]


def _may_be_face_down(prober: Prober, part: StoredPart, parts: list[StoredPart]) -> bool:
    """In a game whose copies redraw no secret: whether players read what might be one."""
    game = prober.game
    could_be_secret = game.declared.get("hidden_information") or game.shows_everything
    if not (part.is_layout or could_be_secret) or not (readers := _readers(prober, part)):
        return False
    inner = [each for each in parts if each.parent is part]
    if is_pair_of_seats(part, parts):
        return not could_be_secret and any(len(_readers(prober, each)) == 2 for each in inner)
    if len(readers) == 2 or (part.owner is not None and readers != [part.owner]):
        return True
    # A seat sees all of its own hand. Of its own deck, it may be seeing only the top card.
    unread = (each for each in inner if not _readers(prober, each))
    return part.is_drawn_from or (part.is_list and any(_was_probed(prober, e) for e in unread))


def _was_probed(prober: Prober, part: StoredPart) -> bool:
    return any(any(prober.probes(part, stage)) for stage in prober.sample.stages)


def _may_be_an_oversight(prober: Prober, part: StoredPart, parts: list[StoredPart]) -> bool:
    """In a game whose copies redraw some secrets: whether this looks like one that was missed."""
    if part.is_drawn_from and part.is_layout:
        return bool(_readers(prober, part))
    if not prober.game.declared.get("hidden_information") or part.owner is None:
        return False
    # Each seat is dealt something, both are shown both, and no seat has any secret of its own.
    owned = [each for each in parts if each.owner is not None and varies(each.values_at_start)]
    return part in owned and all(len(_readers(prober, each)) == 2 for each in owned)


def _is_rendered_for_people(prober: Prober, part: StoredPart) -> bool:
    """Whether the game has no observation, and shows a person every change to the part."""
    game, starts = prober.game, prober.sample.starts
    if game.hidden_information or starts[0].state.observation(starts[0].seat) is not None:
        return False
    probes = list(prober.probes(part, starts))
    return bool(probes) and all(probe.changes_render for probe in probes)


def _question(prober: Prober, in_doubt: list[StoredPart], parts: list[StoredPart]) -> Objection:
    """Asks the author whether parts that players read are in plain view."""
    game, words, part = prober.game, prober.game.wording, in_doubt[0]
    fields = outermost_fields(in_doubt)
    # The evidence is best where a seat reads what belongs to the other.
    seats = (0, 1) if part.owner != 0 else (1, 0)
    probe = next(filter(None, (_reading_probe(prober, part, seat) for seat in seats)), None)
    start = prober.sample.starts[0]
    evidence = f"{start.where}, {part.name} is {quoted(part.value(start))}"
    reading = words.observation
    if probe:
        reading, evidence = _changed_reading(prober, probe)[0], _evidence(prober, probe)
    hide = f"leave it out of {reading}"
    if game.shows_everything:
        reading, hide = "a view of the whole state", words.has_secrets
    in_part = ""
    if game.hidden_information and not (part.is_observed_by(0) and part.is_observed_by(1)):
        in_part = (
            ". If each seat is rightly shown a part of it, as when pieces are revealed in play, "
            f"{words.declare('partly_shown', fields)}"
        )
    return Objection(
        f"luck lays out {' and '.join(fields)} in advance, and players read it through {reading}. "
        "No experiment can tell whether it is face up or face down",
        f"if both players can see all of it, {how_to_declare(in_doubt, parts)}. "
        f"If any of it is hidden, {hide}, and {words.redraw('what is hidden')}{in_part}",
        evidence,
    )


def _hides_nothing(
    prober: Prober, parts: list[StoredPart], redrawn: list[StoredPart]
) -> Objection | None:
    """A game that says it has secrets, and yet shows the seat to move all but its dice."""
    game = prober.game
    parts = [part for part in parts if not any(map(is_generator, part.values_at_start))]
    if not game.declared.get("hidden_information") or not parts or {*parts} & {*redrawn}:
        return None
    if any(prober.unseen_in(part, stage) for part in parts for stage in prober.sample.stages):
        return None
    return Objection(
        f"it says that it hides information, and yet {game.wording.observation} shows the seat to "
        "move all that differs between games, the other seat's choices included",
        f"leave the other seat's secrets out of {game.wording.observation}. If there are none, "
        f"{game.wording.has_no_secrets}",
    )


def _changed_reading(prober: Prober, probe: Probe) -> tuple[str, str]:
    """What a probe changed for the mover: the method's name, and the change in words."""
    reading, state = probe.readings[0], probe.position.state
    name, old, new = describe_difference(prober.game, state, reading, probe.sights)
    return prober.game.wording.readings[reading], f"{name} went from {old} to {new}"


def _evidence(prober: Prober, probe: Probe) -> str:
    return f"{probe.swap}. For seat {probe.position.seat}, {_changed_reading(prober, probe)[1]}"
