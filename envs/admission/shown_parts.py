"""Finding whether players can read a part of the state that may be meant to be hidden.

`copies.py` checks the parts that search copies *redraw*, which is to draw anew at random. This
module checks the others. Unless the author has plainly chosen to show such a part, it returns an
`Objection` that asks.

- A *part* is one field or item of a state, such as `deck` or `hands[1]`. The argument `parts`
  always lists all those that differ from game to game.
- A *layout* is a part that luck fills in advance, such as a deck, a hand or a map.
- A *probe* swaps in another game's value for one part, to see what changes. A `Prober` runs them.
- A player *reads* a part if its observation, legal actions, features or other inputs depend on it.
"""

from typing import NamedTuple

from ..core import Objection
from .declarations import how_to_declare, is_declared, is_declared_in_view, outermost_fields
from .inference import follows_from_what_is_shown
from .parts import StoredPart, is_by_seat
from .player_inputs import describe_difference
from .probes import Probe, Prober
from .stored_data.tree import is_generator, quoted, varies
from .wording import another_seat, every_player


class ShownParts(NamedTuple):
    """What `find_shown_part` found. At most one of the two fields is set."""

    refusal: Objection | None = None
    """This says why no player may play the game."""
    doubt: Objection | None = None
    """This names a layout that only `render` shows, which rules out search alone.

    A table may read what a person would be shown, but the author must still say that the layout is
    in plain view before any player looks ahead in it.
    """


def redrawn_parts(parts: list[StoredPart]) -> list[StoredPart]:
    """Return those of the parts in which the copies of some position differ from each other."""
    return [
        part
        for part in parts
        if any(varies(part.values_in_copies(position)) for position in part.sample.positions)
    ]


def redraws_secrets(redrawn: list[StoredPart]) -> bool:
    """Return whether the parts that copies redraw include a secret, and not only random generators.

    If they do, the game's author has evidently thought about what is hidden.
    """
    return any(
        not part.is_random_source and (part.is_layout or part.sample.game.hidden_information)
        for part in redrawn
    )


def find_shown_part(
    prober: Prober, parts: list[StoredPart], redrawn: list[StoredPart], copies_are_fair: bool
) -> ShownParts:
    """Return any objection to a part that players read and that may be meant to be hidden.

    `redrawn` are the parts that copies redraw. If `copies_are_fair`, copies have passed their own
    checks, and those parts are skipped. Otherwise they too are checked for leaks, since an unfair
    copy may do no more than reorder one.
    """
    kept = [part for part in parts if part not in redrawn]

    # A part that players read and the observation does not show is a leak.
    for part in kept if copies_are_fair else parts:
        if leak := _find_read_but_not_shown(prober, part, parts):
            return ShownParts(leak)

    # A dealt part that is openly shown may be face up, or shown by mistake. Only its author knows.
    is_in_doubt = _may_be_an_oversight if redraws_secrets(redrawn) else _may_be_face_down
    in_doubt = [
        part
        for part in kept
        if part.is_dealt
        and not (is_declared_in_view(part) or is_declared(part, "partly_shown"))
        and is_in_doubt(prober, part, parts)
    ]
    if not in_doubt:
        return ShownParts(_find_no_secret(prober, parts, redrawn))
    question = _ask_if_in_plain_view(prober, in_doubt, parts)
    if all(_is_rendered_for_people(prober, part) for part in in_doubt):
        return ShownParts(doubt=question)
    return ShownParts(question)


def _find_read_but_not_shown(
    prober: Prober, part: StoredPart, parts: list[StoredPart]
) -> Objection | None:
    """Return an objection if features, names or marks depend on a part that the mover can't see."""
    game = prober.game
    could_be_hidden = part.is_dealt or (game.hidden_information and not part.is_item)
    offers_more = game.features or game.names_moves or game.has_marks or game.has_own_tensor
    if not could_be_hidden or not (offers_more or prober.sample.starts[0].inputs.scores):
        return None
    for stage in prober.sample.stages:
        if _is_inside_an_unread_part(prober, part, stage[0].seat):
            continue
        for probe in prober.unseen_in(part, stage):
            is_secret = bool(probe.noticed_by)
            is_hidden = part.is_dealt or (is_secret and not probe.changes_scores)
            if not probe.changed_inputs or not is_hidden:
                continue
            needs_naming = is_secret or part.is_random_source
            if is_declared_in_view(part, needs_naming):
                return None
            if follows_from_what_is_shown(part, probe.position):
                return None
            method = _method_that_changed(prober, probe)
            unshown = f"{game.wording.observation} does not show to seat {probe.position.seat}"
            if probe.inputs_before.observation is None:
                unshown = f"luck lays out, and the game has no {game.wording.observation} to show"
            return Objection(
                f"{method} reads {part.name}, which {unshown}",
                f"if {part.name} is hidden, work that out only from what the seat can see. "
                f"If {every_player(game)} can see it, "
                f"{how_to_declare([part], parts, needs_naming)}",
                _evidence(prober, probe),
            )
    return None


def _probe_that_changes_inputs(prober: Prober, part: StoredPart, seat: int) -> Probe | None:
    """Return a probe of the part that changes what a player in `seat` reads, or None."""
    if _is_inside_an_unread_part(prober, part, seat):
        return None
    stages = prober.sample.stages_of(seat)
    probes = (probe for stage in stages for probe in prober.probes(part, stage))
    return next((probe for probe in probes if probe.changed_inputs), None)


def _is_inside_an_unread_part(prober: Prober, part: StoredPart, seat: int) -> bool:
    """Return whether the part is one count in a collection that a player in `seat` does not read.

    A hand may be stored as a count for each kind of card. Probing one count also changes the hand's
    size, which is public, and so would look like a leak. Probing the whole hand does not.
    """
    holder = part.parent
    if not holder or not holder.is_tally:
        return False
    return _probe_that_changes_inputs(prober, holder, seat) is None


def _seats_that_read(prober: Prober, part: StoredPart) -> list[int]:
    """Return the seats whose players read something that depends on the part."""
    return [
        seat
        for seat in range(prober.game.seats)
        if part.is_observed_by(seat) or _probe_that_changes_inputs(prober, part, seat)
    ]


def _is_read_by_more_than_its_owners(prober: Prober, part: StoredPart) -> bool:
    """Return whether more seats read the part than own it. If none owns it, two must read it."""
    return len(_seats_that_read(prober, part)) > max(len(part.owners), 1)


def _may_be_face_down(prober: Prober, part: StoredPart, parts: list[StoredPart]) -> bool:
    """Return whether players read a part that could be a secret, such as another seat's hand.

    This is the test for a game whose copies redraw no secret at all.
    """
    game = prober.game
    could_be_secret = game.declared.get("hidden_information") or game.shows_everything
    if not (part.is_layout or could_be_secret) or not (readers := _seats_that_read(prober, part)):
        return False
    inner = [each for each in parts if each.parent is part]
    if is_by_seat(part, parts):
        return not could_be_secret and any(
            _is_read_by_more_than_its_owners(prober, each) for each in inner
        )
    if part.owners and not {*readers} <= {*part.owners}:
        return True
    if not part.owners and len(readers) >= min(game.seats, 2):
        return True
    # A seat sees all of its own hand. Of its own deck, it may be seeing only the top card.
    unread = (each for each in inner if not _seats_that_read(prober, each))
    return part.is_drawn_from or (part.is_list and any(_was_probed(prober, e) for e in unread))


def _was_probed(prober: Prober, part: StoredPart) -> bool:
    """Return whether any probe of the part could be run."""
    return any(any(prober.probes(part, stage)) for stage in prober.sample.stages)


def _may_be_an_oversight(prober: Prober, part: StoredPart, parts: list[StoredPart]) -> bool:
    """Return whether players read a part that the author may have forgotten to hide.

    This is the test for a game whose copies do redraw some secret. It suspects a deck that players
    read, and hands that other seats read in a game that declares hidden information.
    """
    if part.is_drawn_from and part.is_layout:
        return bool(_seats_that_read(prober, part))
    if not prober.game.declared.get("hidden_information") or not part.owners:
        return False
    # Each seat is dealt something, others are shown it, and no seat has any secret of its own.
    owned = [each for each in parts if each.owners and varies(each.values_at_start)]
    return part in owned and all(_is_read_by_more_than_its_owners(prober, each) for each in owned)


def _is_rendered_for_people(prober: Prober, part: StoredPart) -> bool:
    """Return whether the game has no observation, and `render` shows every change to the part."""
    game, starts = prober.game, prober.sample.starts
    if game.hidden_information or starts[0].state.observation(starts[0].seat) is not None:
        return False
    probes = list(prober.probes(part, starts))
    return bool(probes) and all(probe.changes_render for probe in probes)


def _ask_if_in_plain_view(
    prober: Prober, in_doubt: list[StoredPart], parts: list[StoredPart]
) -> Objection:
    """Return an objection that asks the author whether the parts `in_doubt` are in plain view."""
    game, wording, part = prober.game, prober.game.wording, in_doubt[0]
    fields = outermost_fields(in_doubt)
    # The evidence is best where a seat reads what belongs to another.
    seats = sorted(range(game.seats), key=lambda seat: seat in part.owners)
    probe = next(
        filter(None, (_probe_that_changes_inputs(prober, part, seat) for seat in seats)), None
    )
    start = prober.sample.starts[0]
    evidence = f"{start.where}, {part.name} is {quoted(part.value(start))}"
    method = wording.observation
    if probe:
        method, evidence = _method_that_changed(prober, probe), _evidence(prober, probe)
    hide = f"leave it out of {method}"
    if game.shows_everything:
        method, hide = "a view of the whole state", wording.has_secrets
    in_part = ""
    if game.hidden_information and not part.is_observed_by_all:
        in_part = (
            ". If each seat is rightly shown a part of it, as when pieces are revealed in play, "
            f"{wording.declare('partly_shown', fields)}"
        )
    return Objection(
        f"luck lays out {' and '.join(fields)} in advance, and players read it through {method}. "
        "No experiment can tell whether it is face up or face down",
        f"if {every_player(game)} can see all of it, {how_to_declare(in_doubt, parts)}. "
        f"If any of it is hidden, {hide}, and {wording.redraw('what is hidden')}{in_part}",
        evidence,
    )


def _find_no_secret(
    prober: Prober, parts: list[StoredPart], redrawn: list[StoredPart]
) -> Objection | None:
    """Return an objection if the game declares hidden information, and yet seems to hide nothing.

    That is so if the seat to move sees every part, and copies redraw none, random generators aside.
    """
    game = prober.game
    parts = [part for part in parts if not any(map(is_generator, part.values_at_start))]
    if not game.declared.get("hidden_information") or not parts or {*parts} & {*redrawn}:
        return None
    if any(prober.unseen_in(part, stage) for part in parts for stage in prober.sample.stages):
        return None
    wording, other = game.wording, another_seat(game)
    choices = f", {other}'s choices included" if game.seats > 1 and not game.simultaneous else ""
    secrets = f"{other}'s secrets" if game.seats > 1 else "what is hidden"
    besides = " but the choices that seats make at once" if game.simultaneous else ""
    return Objection(
        f"it says that it hides information, and yet {wording.observation} shows the seat to "
        f"move all that differs between games{choices}",
        f"leave {secrets} out of {wording.observation}. If there are no secrets{besides}, "
        f"{wording.has_no_secrets}",
    )


def _method_that_changed(prober: Prober, probe: Probe) -> str:
    """Return the name, in the game's language, of the first method whose answer a probe changed."""
    return prober.game.wording.methods[probe.changed_inputs[0]]


def _evidence(prober: Prober, probe: Probe) -> str:
    """Return, in words, what a probe changed in the state and what that changed for the mover."""
    position, input_name = probe.position, probe.changed_inputs[0]
    inputs = probe.inputs_before, probe.inputs_after
    name, old, new = describe_difference(prober.game, position.state, input_name, inputs)
    return f"{probe.description}. For seat {position.seat}, {name} went from {old} to {new}"
