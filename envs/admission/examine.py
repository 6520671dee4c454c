"""The experiments of admission, in order, for a game that its user wrote."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ..core import Admission, Objection, repeats_itself
from ..heartbeat import heartbeat
from .copies import (
    compare_copies,
    copies_change_anything,
    find_betrayed_start,
    find_broken_copy,
    find_kept_observation,
    seed_outlasts_copying,
    starts_look_alike,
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

_GAMES_FOR_A_SECOND_SEAT, _PLIES_FOR_A_SECOND_SEAT = 500, 5000

BOTH_SEATS_MOVE = "Both seats move."
_NOTHING_HIDDEN = "Random games showed no luck, and the game claims no secrets."
_NO_SEALED_MOVE = "No move was found that the other seat is not shown."
_COPY_IS_APART = "Playing a copy leaves the real game alone."
_COPY_LOOKS_THE_SAME = "What a player reads is the same in a state and in its copies."
_NOTHING_READ = "No player reads luck or secrets that its seat is not shown."
_NOTHING_KEPT = "Copies redraw every part of the state that the seat to move can't see."
_ANSWERS_ONLY = "The state's data can't be probed, so a secret that copies keep may be missed."


class _Refused(Exception):
    """Ends the experiments. Its one argument is the objection."""


def examine(game: OutsideGame) -> Admission:
    """Find whether the game may be played, and whether players may have copies of its states."""
    with heartbeat(f"Checking that no player can cheat in {game.name}") as name_stage:
        examination, refusal = _Examination(game, GameSample(game), name_stage), None
        try:
            examination.run()
        except _Refused as refused:
            refusal = refused.args[0]
    return Admission(
        tuple(examination.checked),
        game.declared,
        refusal,
        examination.unfair_copy,
        examination.render_shows_secrets,
    )


def check_both_seats_move(game: OutsideGame) -> Objection | None:
    """A share of wins means nothing in a game that one seat plays alone."""
    movers: set[int] = set()
    positions = GameSample(game).walk(_GAMES_FOR_A_SECOND_SEAT, _PLIES_FOR_A_SECOND_SEAT)
    plies = 0
    for position in positions:
        movers.add(position.seat)
        plies += 1
        if movers == {0, 1}:
            return None
    idle = " or ".join(str(seat) for seat in (0, 1) if seat not in movers)
    return Objection(
        f"seat {idle} never moves, so there is no contest to measure",
        "Ladderproof plays games in which two opponents take turns: pass the turn to each seat",
        f"it had no turn in {plies:,} moves of random games",
    )


@dataclass
class _Examination:
    game: OutsideGame
    sample: GameSample
    name_stage: Callable[[str], None]
    checked: list[str] = field(default_factory=list)
    unfair_copy: Objection | None = None
    render_shows_secrets: bool = False

    def run(self) -> None:
        game = self.game
        self.name_stage("playing random games")
        self._require(check_both_seats_move(game), BOTH_SEATS_MOVE)
        self._require(_missing_observation(game))

        self.name_stage("playing copies beside the real game")
        self._require_of_copies(find_broken_copy(game), _COPY_IS_APART)
        copies_work = not self.unfair_copy
        if copies_work and not game.copies_are_exact:
            leak, another_position = compare_copies(self.sample)
            self._require(leak)
            self._require_of_copies(another_position, _COPY_LOOKS_THE_SAME)
            copies_work = not self.unfair_copy

        if game.has_unknowns:
            self.name_stage("finding who can see each part of the state")
            if self._can_read_data(copies_work):
                self._examine_stored_data(copies_work)
                self._examine_starts()
            else:
                self._examine_starts()
                self._examine_answers(copies_work)
        else:
            self.checked.append(_NOTHING_HIDDEN)

        says_nothing = "hidden_information" not in game.declared and not game.hidden_information
        if copies_work and says_nothing and _has_observation(game):
            self.name_stage("looking for secret moves")
            self._require(find_sealed_move(self.sample), _NO_SEALED_MOVE)

    def _require(self, objection: Objection | None, otherwise: str = "") -> None:
        """Refuse the game, or else record what has been found to hold."""
        if objection:
            raise _Refused(objection)
        if otherwise:
            self.checked.append(otherwise)

    def _require_of_copies(self, objection: Objection | None, otherwise: str = "") -> None:
        """Keep copies from players, or else record what has been found to hold."""
        self.unfair_copy = self.unfair_copy or objection
        if otherwise and not self.unfair_copy:
            self.checked.append(otherwise)

    def _can_read_data(self, copies_work: bool) -> bool:
        """Data may lie out of our reach, as in a closure."""
        starts = self.sample.starts
        if not starts or starts[0].data is None:
            return False
        if varies([start.data for start in starts]):
            return True
        return not (copies_work and seed_outlasts_copying(self.game))

    def _examine_stored_data(self, copies_work: bool) -> None:
        check_declared_names(self.sample)
        parts = varying_parts(self.sample, with_copies=copies_work)
        redrawn = redrawn_parts(parts) if copies_work else []
        if self.sample.can_change_data:
            self._probe(parts, redrawn, copies_work)
        else:
            self._examine_answers(copies_work, redraws_secrets(redrawn))
            self._require_of_copies(find_kept_part_without_probes(parts))
        if not self.unfair_copy:
            self._require_of_copies(find_weak_redraw(redrawn), _NOTHING_KEPT)

    def _probe(self, parts: list[StoredPart], redrawn: list[StoredPart], copies_work: bool) -> None:
        prober = Prober(self.sample, self._render_is_a_view(copies_work))
        if copies_work:  # Before any refusal, so that the author hears of both at once.
            self._require_of_copies(find_kept_part(prober, parts, repeats_itself(self.game)))
        shown = find_shown_part(prober, parts, redrawn, copies_are_fair=not self.unfair_copy)
        self._require_of_copies(shown.doubt)
        self._require(shown.refusal, _NOTHING_READ)
        self._require_of_copies(self._idle_copy() if copies_work else None)
        self.render_shows_secrets = bool(self.unfair_copy) and any(
            probe.changes_render
            for part in parts
            for stage in self.sample.stages
            for probe in prober.unseen_in(part, stage)
        )

    def _render_is_a_view(self, copies_work: bool) -> bool:
        """With no observation, a seat sees what `render` shows, unless copies redraw some of it."""
        positions = self.sample.positions
        if any(each.state.observation(each.seat) is not None for each in positions):
            return False
        return (
            not copies_work
            or self.game.copies_are_exact
            or not any(
                twin.render(each.seat) != each.state.render(each.seat)
                for each in positions
                for twin in each.copies
            )
        )

    def _idle_copy(self) -> Objection | None:
        """A game that has secrets, and whose copies redraw nothing at all."""
        game, words = self.game, self.game.wording
        if not game.hidden_information:
            return None
        if game.copies_itself and copies_change_anything(self.sample):
            return None
        remedy = words.redraw("all that the seat to move can't see")
        if "hidden_information" not in game.declared:
            remedy = f"if it hides nothing, {words.has_no_secrets}. Otherwise {remedy}"
            return Objection(f"{game.name} may hide information, and its copies keep it", remedy)
        return Objection(f"{game.name} hides information, and its copies keep it", remedy)

    def _examine_answers(self, copies_work: bool, redraws_cards: bool = False) -> None:
        """Without probes, only a copy that redraws can show that players read no secret.

        `redraws_cards` says that we have seen it redraw more than its dice.
        """
        game, sample, words = self.game, self.sample, self.game.wording
        self.checked.append(_ANSWERS_ONLY)
        self.render_shows_secrets = True
        redraws = copies_work and copies_change_anything(sample)
        if game.hidden_information:
            is_settled = redraws and game.copies_itself
            declaration = f"if it hides nothing, {words.has_no_secrets}"
        else:
            keeps_no_luck = redraws and (
                starts_look_alike(sample) or not seed_outlasts_copying(game)
            )
            is_settled = keeps_no_luck or redraws_cards or "luck_in_plain_view" in game.declared
            declaration = f"if both players can see all of it, {words.all_luck_in_view}"
        if not is_settled:
            self._require(
                Objection(
                    "it holds luck or secrets that we can't look into, so we can't tell whether "
                    "players see them",
                    f"{declaration}. Otherwise {words.redraw('all that is hidden')}, or "
                    f"{words.readable_state}",
                )
            )
        if game.hidden_information and "in_plain_view" not in game.declared:
            self._require_of_copies(find_kept_observation(sample))

    def _examine_starts(self) -> None:
        """This needs two starts that look alike, but it finds luck wherever it is kept."""
        is_declared = self.game.declared.keys() & {"luck_in_plain_view", "in_plain_view"}
        if not self.unfair_copy and not is_declared:
            self._require_of_copies(find_betrayed_start(self.game))


def _has_observation(game: OutsideGame) -> bool:
    return game.new_state(0).observation(0) is not None


def _missing_observation(game: OutsideGame) -> Objection | None:
    if not game.hidden_information or _has_observation(game):
        return None
    return Objection(
        f"the game hides information, and has no {game.wording.observation}",
        "return what that seat can see, as lists, dicts, numbers and text",
    )
