"""The order of the experiments that check that no player can cheat in a game that a user wrote.

An experiment returns an `Objection` or None. Some objections refuse the game. Others say only that
its copies are unfair, which rules out search and leaves other players free to play.

A copy is the state that a player looks ahead in. A fair one redraws all that the mover can't see.
`copies_work` says that copies are independent of the real game, and look the same to the mover. A
part is one value in a state's stored data, such as the deck. A probe swaps in another game's value
of a part, to see what that changes. A start is a position before the first move.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from ..core import Admission, Game, Objection, is_reproducible, listed
from ..heartbeat import heartbeat
from .copies import (
    compare_copies,
    copies_change_anything,
    find_broken_copy,
    find_kept_observation,
    find_luck_kept_at_start,
    seed_outlasts_copying,
    starts_look_alike,
    with_advice_on_rounds,
)
from .declarations import check_declared_names
from .kept_parts import find_kept_part, find_kept_part_without_probes
from .outside_game import OutsideGame
from .parts import StoredPart, varying_parts
from .probes import Prober
from .sample import GameSample
from .sealed_moves import find_sealed_move
from .shown_parts import find_shown_part, redrawn_parts, redraws_secrets
from .stored_data.tree import varies
from .weak_redraws import find_weak_redraw
from .wording import another_seat, every_player

_GAMES_FOR_EVERY_SEAT, _PLIES_FOR_EVERY_SEAT = 500, 5000
"""Random play gives up waiting for a seat's first turn at either of these limits."""

# The verdict records one of these sentences for each experiment that the game passes.
_NOTHING_HIDDEN = "Random games showed no luck, and the game claims no secrets."
_NO_SEALED_MOVE = "No move was found that {other} is not shown."
_COPY_IS_APART = "Playing a copy leaves the real game alone."
_COPY_LOOKS_THE_SAME = "What a player reads is the same in a state and in its copies."
_NOTHING_READ = "No player reads luck or secrets that its seat is not shown."
_NOTHING_KEPT = "Copies redraw every part of the state that the seat to move can't see."
_ANSWERS_ONLY = "The state's data can't be probed, so a secret that copies keep may be missed."


class _RefusedError(Exception):
    """An experiment has refused the game, so no more are run. The argument is the objection."""


def examine(game: OutsideGame) -> Admission:
    """Find whether the game may be played, and whether players may have copies of its states."""
    with heartbeat(f"Checking that no player can cheat in {game.name}") as name_stage:
        examination, refusal = _Examination(game, GameSample(game), name_stage), None
        try:
            examination.run()
        except _RefusedError as refused:
            refusal = refused.args[0]
    return Admission(
        tuple(examination.checked),
        game.declared,
        refusal,
        examination.unfair_copy,
        examination.render_shows_secrets,
    )


def every_seat_moves(game: Game) -> str:
    """Return the sentence that the verdict records if `find_idle_seat` finds none."""
    sentences = {1: "The one seat moves.", 2: "Both seats move."}
    return sentences.get(game.seats, f"All {game.seats} seats move.")


def find_idle_seat(game: OutsideGame) -> Objection | None:
    """Return an objection if a seat never has a turn in random games, or else None.

    A share of wins says nothing of a player who never moves.
    """
    movers: set[int] = set()
    positions = GameSample(game).walk(_GAMES_FOR_EVERY_SEAT, _PLIES_FOR_EVERY_SEAT)
    plies = 0
    for position in positions:
        movers.add(position.seat)
        plies += 1
        if len(movers) == game.seats:
            return None
    idle = [f"seat {seat}" for seat in range(game.seats) if seat not in movers]
    return Objection(
        f"{listed(idle)} never {'moves' if len(idle) == 1 else 'move'}, so a player there can't "
        "be measured",
        f"pass the turn to each seat. If fewer than {game.seats} play, give the game their number "
        "as its seats",
        f"no turn went there in {plies:,} moves of random games",
    )


@dataclass
class _Examination:
    """One run of the experiments on one board, with its findings so far."""

    game: OutsideGame
    sample: GameSample
    name_stage: Callable[[str], None]
    """This names the running experiment, for the line that breaks a long silence."""
    checked: list[str] = field(default_factory=list)
    """This field and the next two become those of the same names in `Admission`."""
    unfair_copy: Objection | None = None
    render_shows_secrets: bool = False

    def run(self) -> None:
        """Run the experiments in order, and raise `_RefusedError` at the first that refuses."""
        game = self.game

        # 1. Every seat must play, and the game must say what a seat sees if it has secrets.
        self.name_stage("playing random games")
        self._require(find_idle_seat(game), every_seat_moves(game))
        self._require(_find_missing_observation(game))

        # 2. A copy must be independent of the real game, and look the same to the mover.
        self.name_stage("playing copies beside the real game")
        self._require_of_copies(find_broken_copy(game), _COPY_IS_APART)
        copies_work = not self.unfair_copy
        if copies_work and not game.copies_are_exact:
            leak, another_position = compare_copies(self.sample)
            self._require(leak)
            self._require_of_copies(another_position, _COPY_LOOKS_THE_SAME)
            copies_work = not self.unfair_copy

        # 3. Luck and secrets must reach no player, through its inputs or through a copy.
        if game.has_unknowns:
            self.name_stage("finding who can see each part of the state")
            if self._can_read_data(copies_work):
                self._examine_stored_data(copies_work)
                self._examine_starts()
            else:
                self._examine_starts()
                self._examine_without_probes(copies_work)
        else:
            self.checked.append(_NOTHING_HIDDEN)

        # 4. A game whose author has not mentioned secrets must show each move to the other seats.
        is_silent_on_secrets = not (
            "hidden_information" in game.declared or game.hidden_information
        )
        if game.seats > 1 and copies_work and is_silent_on_secrets and _has_observation(game):
            self.name_stage("looking for secret moves")
            if_passed = _NO_SEALED_MOVE.format(other=another_seat(game))
            self._require(find_sealed_move(self.sample), if_passed)

    def _require(self, objection: Objection | None, if_passed: str = "") -> None:
        """Raise `_RefusedError` if there is an objection, or else add `if_passed` to `checked`."""
        if objection:
            raise _RefusedError(objection)
        if if_passed:
            self.checked.append(if_passed)

    def _require_of_copies(self, objection: Objection | None, if_passed: str = "") -> None:
        """Keep `objection` as `unfair_copy`, unless an earlier one is there.

        If copies are still fair, add the sentence `if_passed` to `checked`.
        """
        if objection and not self.unfair_copy:
            remedy = with_advice_on_rounds(objection.remedy, self.game)
            self.unfair_copy = objection._replace(remedy=remedy)
        if if_passed and not self.unfair_copy:
            self.checked.append(if_passed)

    def _can_read_data(self, copies_work: bool) -> bool:
        """Return whether the states' stored data shows what differs from one game to another.

        Luck may be stored out of reach, as in a closure. All starts then have the same data, and
        yet their copies play differently.
        """
        starts = self.sample.starts
        if not starts or starts[0].data is None:
            return False
        if varies([start.data for start in starts]):
            return True
        return not (copies_work and seed_outlasts_copying(self.game))

    def _examine_stored_data(self, copies_work: bool) -> None:
        """Find the parts of the state that vary, and check that none of them leaks to a player."""
        check_declared_names(self.sample)
        parts = varying_parts(self.sample, with_copies=copies_work)
        redrawn = redrawn_parts(parts) if copies_work else []
        if self.sample.can_change_data:
            self._examine_with_probes(parts, redrawn, copies_work)
        else:
            self._examine_without_probes(copies_work, redraws_secrets(redrawn))
            self._require_of_copies(find_kept_part_without_probes(parts))
        if not self.unfair_copy:
            self._require_of_copies(find_weak_redraw(redrawn), _NOTHING_KEPT)

    def _examine_with_probes(
        self, parts: list[StoredPart], redrawn: list[StoredPart], copies_work: bool
    ) -> None:
        """Probe the parts for a secret that copies keep, or that what a player reads gives away.

        `redrawn` are those of the parts in which copies differ from each other. This also sets
        `render_shows_secrets`.
        """
        prober = Prober(self.sample, self._render_counts_as_seen(copies_work))
        if copies_work:  # Before any refusal, so that the author hears of both at once.
            self._require_of_copies(find_kept_part(prober, parts, is_reproducible(self.game)))
        shown = find_shown_part(prober, parts, redrawn, copies_are_fair=not self.unfair_copy)
        self._require_of_copies(shown.doubt)
        self._require(shown.refusal, _NOTHING_READ)
        self._require_of_copies(self._find_copy_that_redraws_nothing() if copies_work else None)
        self.render_shows_secrets = bool(self.unfair_copy) and any(
            probe.changes_render
            for part in parts
            for stage in self.sample.stages
            for probe in prober.unseen_in(part, stage)
        )

    def _render_counts_as_seen(self, copies_work: bool) -> bool:
        """Return whether a seat is taken to see whatever `render` shows.

        That is so in a game with no observation, unless copies redraw some of what is rendered.
        """
        positions = self.sample.positions
        if any(position.state.observation(position.seat) is not None for position in positions):
            return False
        return (
            not copies_work
            or self.game.copies_are_exact
            or not any(
                duplicate.render(position.seat) != position.state.render(position.seat)
                for position in positions
                for duplicate in position.copies
            )
        )

    def _find_copy_that_redraws_nothing(self) -> Objection | None:
        """Return an objection if the game has secrets and its copies redraw nothing at all."""
        game, wording = self.game, self.game.wording
        if not game.hidden_information:
            return None
        if game.copies_itself and copies_change_anything(self.sample):
            return None
        remedy = wording.redraw("all that the seat to move can't see")
        if "hidden_information" not in game.declared:
            remedy = f"if it hides nothing, {wording.has_no_secrets}. Otherwise {remedy}"
            return Objection(f"{game.name} may hide information, and its copies keep it", remedy)
        if game.simultaneous:
            only_choices = "if it hides only the choices that seats make at once"
            remedy = f"{only_choices}, {wording.has_no_secrets}. Otherwise {remedy}"
        return Objection(f"{game.name} hides information, and its copies keep it", remedy)

    def _examine_without_probes(self, copies_work: bool, redraws_cards: bool = False) -> None:
        """Check a game whose stored data can't be probed, by what its methods return.

        Only a copy that redraws can then show that players read no secret, so the game is refused
        unless it has one, or its author declares that nothing is hidden. `redraws_cards` says that
        copies have been seen to redraw more than their random generators. This also sets
        `render_shows_secrets`, to be safe.
        """
        game, sample, wording = self.game, self.sample, self.game.wording
        self.checked.append(_ANSWERS_ONLY)
        self.render_shows_secrets = True
        redraws = copies_work and copies_change_anything(sample)
        if game.hidden_information:
            is_settled = redraws and game.copies_itself
            declaration = f"if it hides nothing, {wording.has_no_secrets}"
        else:
            keeps_no_luck = redraws and (
                starts_look_alike(sample) or not seed_outlasts_copying(game)
            )
            is_settled = keeps_no_luck or redraws_cards or "luck_in_plain_view" in game.declared
            declaration = f"if {every_player(game)} can see all of it, {wording.all_luck_in_view}"
        if not is_settled:
            remedy = (
                f"{declaration}. Otherwise {wording.redraw('all that is hidden')}, or "
                f"{wording.readable_state}"
            )
            self._require(
                Objection(
                    "it holds luck or secrets that we can't look into, so we can't tell whether "
                    "players see them",
                    with_advice_on_rounds(remedy, game),
                )
            )
        if game.hidden_information and "in_plain_view" not in game.declared:
            self._require_of_copies(find_kept_observation(sample))

    def _examine_starts(self) -> None:
        """Check that copies can't tell apart two starts that look alike to the mover.

        This finds luck wherever it is stored, but only in a game that has two such starts.
        """
        is_declared = self.game.declared.keys() & {"luck_in_plain_view", "in_plain_view"}
        if not self.unfair_copy and not is_declared:
            self._require_of_copies(find_luck_kept_at_start(self.game))


def _has_observation(game: OutsideGame) -> bool:
    """Return whether the game's states say what a seat observes."""
    return game.new_state(0).observation(0) is not None


def _find_missing_observation(game: OutsideGame) -> Objection | None:
    """Return an objection if the game hides information and has no observation, or else None."""
    if not game.hidden_information or _has_observation(game):
        return None
    return Objection(
        f"the game hides information, and has no {game.wording.observation}",
        "return what that seat can see, as lists, dicts, numbers and text",
    )
