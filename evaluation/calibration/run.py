"""Running `calibrate`, and proving a design in a tournament of games that its search never saw.

A *design* is the tiers that were chosen for a new ladder. A *step* is two neighbouring tiers, and
its *share* is the fraction of their games that the upper wins.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from ...agents.core import Player
from ...agents.shipped import LADDER
from ...envs.core import InputError
from ...envs.io import OutputFolder
from ..ladders import BuildSection, CalibrationSection, Entrant, Ladder, StepShares, load_ladder
from ..play import Duels
from ..reports.outputs import write_tournament
from ..running import Arena
from ..verdicts import Verdict, can_play_on, further_cap, judge, tournament_rounds
from .carrying import OldSettings, anchor_as_probe, ladder_keys, widening_note
from .climb import design_ladder
from .design import Design
from .files import design_files, ladder_text, new_tiers
from .request import Request, request_command
from .review.outsiders import felt_steps
from .review.partners import partner_notes
from .review.standings import standings
from .summary import (
    Calibration,
    describe_new_tiers,
    missed_steps,
    new_step_rows,
    seat_notes,
    stand_in_rows,
    step_row,
)


@dataclass(frozen=True)
class Confirmation:
    """How a design is to be written, proved and reported."""

    old: OldSettings
    made_by: str
    """The command that the ladder's own files record."""
    command: str
    """The command that gives the whole run, with the flags that change no tier."""
    next_steps: Callable[[Verdict], list[tuple[str, str]]]
    """Gives what to do next about a ladder, as (advice, command line) pairs."""
    tolerance: float
    """How far a step's share may be from its target, as a fraction."""
    plots: bool
    before: Sequence[StepShares] = ()
    """The steps of the old ladder."""
    old_tiers: Mapping[str, Player] = field(default_factory=dict)
    """The tiers that each new one is placed among, weakest first."""
    outsiders: bool = False
    """Whether to measure each step against a panel of other styles too."""
    by_seat: bool = False
    """Whether to report each step's gain in each seat too."""
    build: Callable[[Ladder, Verdict], BuildSection] | None = None
    """For a build, this gives its own section of the record, once the ladder has been judged."""
    ignores_deadline: bool = False
    """Whether undecided matchups play on to their limit, however late that is."""


def calibrate(request: Request, arena: Arena, plots: bool = True) -> Calibration:
    """Design the requested ladder, write it to the arena's folder, and play its tournament.

    Return the verdict and the report's section. The results are written too, with `plots` as a
    page.
    """
    source, folder = request.ladder, arena.out.path
    source_file = source.origin.get("path")
    if source_file and Path(source_file).resolve().parent == folder.resolve():
        raise InputError(f"{folder}: holds the ladder that is being calibrated; use another --out")
    design = design_ladder(request, arena)
    if source.starts:
        design.notes.append("The search played from the same start positions, with other seeds.")

    def next_steps(verdict: Verdict) -> list[tuple[str, str]]:
        """Return a (label, command) pair for more games if they could prove the ladder, or none."""
        play_on = request_command(
            request, max_games=further_cap(verdict), no_plots=not plots, out=folder, resume=True
        )
        return [("To play on", play_on)] if can_play_on(verdict) else []

    confirmation = Confirmation(
        old=request.old,
        made_by=request_command(request),
        command=request_command(request, no_plots=not plots),
        next_steps=next_steps,
        tolerance=request.tolerance,
        plots=plots,
        before=_measure_old_steps(source, arena),
        old_tiers=_old_tiers(request),
        outsiders=True,
        by_seat=request.per_seat,
    )
    return prove_design(design, source, arena, confirmation)


def _measure_old_steps(source: Ladder, arena: Arena) -> list[StepShares]:
    """Play each player of `source` against the one below it, and return a report row for each."""
    pairs = [(upper, lower) for lower, upper in pairwise(source.players)]
    boards = [Duels(game, source.players, pairs, source.judging_deal) for game in source.games]
    arena.run(boards)
    return [
        step_row(lower, upper, [duels.share(upper, lower) for duels in boards])
        for upper, lower in pairs
    ]


def _old_tiers(request: Request) -> dict[str, Player]:
    """Return the tiers with which to compare the new ones, by name and weakest first.

    They are all those of the user's ladder file, or with no such file, those of the request.
    """
    ladder = request.ladder
    if ladder.origin.get("path"):
        arguments: Any = {**ladder.origin, "players": None}
        ladder = load_ladder(**arguments)
    return {name: ladder.player(name) for name in ladder.tiers}


def write_design(
    design: Design, source: Ladder, folder: OutputFolder, old: OldSettings, made_by: str
) -> None:
    """Write a design as a ladder's file and its players' files, which record the command `made_by`.

    `source` is the ladder that the design was made from, and `old` has the settings to carry over.
    """
    tiers = new_tiers(design)
    anchor = anchor_as_probe(old, tiers)
    files, sections = design_files(design, source, folder.path, made_by, anchor)
    files[LADDER] = ladder_text(ladder_keys(old, source, tiers, folder.path), sections, made_by)
    folder.write(files, players=files)


def prove_design(
    design: Design, source: Ladder, arena: Arena, confirmation: Confirmation, **record: Any
) -> Calibration:
    """Write a design as a ladder, play that until it is decided, and write its report.

    All files go to the arena's folder. `source` is the ladder that the design was made from.
    `record` has further keyword arguments for `write_tournament`, which saves them with the run.
    """
    # Write the ladder, which fixes its claims before the first game, and read it back.
    tiers, tolerance = new_tiers(design), confirmation.tolerance
    write_design(design, source, arena.out, confirmation.old, confirmation.made_by)
    ladder = load_ladder(arena.out.path / LADDER)

    # Play it. The proof matters more than whatever the deadline's reserve was kept for.
    deadline = arena.deadline
    seconds = math.inf if confirmation.ignores_deadline else deadline.seconds_with_reserve
    with deadline.within(seconds):
        rounds = tournament_rounds(ladder, arena)
        first_round = next(rounds)
        if can_play_on(judge(first_round)) and deadline.allows():
            most = f"{ladder.max_games:,} games a matchup at most"
            arena.note(f"A claim is open: playing on, to {most}.")
        *_, results = first_round, *rounds
    verdict = judge(results)

    # Place the new tiers among the old ones, and against outsiders.
    new_or_renamed = [
        name
        for name, tier in zip(ladder.tiers, design.tiers, strict=True)
        if not isinstance(tier, Entrant) or tier.name != name
    ]
    places = standings(ladder, new_or_renamed, confirmation.old_tiers, arena)
    felt = felt_steps(ladder, source.entrants, arena) if confirmation.outsiders else []

    # Report.
    aimed, missed_aims = stand_in_rows(design, results, tolerance)
    notes = [*design.notes, *partner_notes(ladder, arena)]
    if not verdict.graduated:
        notes += widening_note(ladder.claims, tiers)
    if confirmation.by_seat:
        notes += seat_notes(results)
    notes += [place.warning for place in places if place.warning]
    section = CalibrationSection(
        boards=results.data["board_names"],
        marks=(ladder.claims.filler, ladder.claims.wall),
        before=list(confirmation.before),
        after=new_step_rows(design, results),
        tiers=describe_new_tiers(design, source, arena),
        unmet=[*design.unmet, *missed_aims, *missed_steps(design, verdict, tolerance)],
        notes=notes,
        standings=places,
        felt=[
            step_row(lower, upper, shares)
            for (lower, upper), shares in zip(pairwise(ladder.tiers), felt, strict=False)
        ],
        aimed=aimed,
        next_steps=confirmation.next_steps(verdict),
    )
    build = confirmation.build and confirmation.build(ladder, verdict)
    write_tournament(
        verdict,
        ladder,
        arena.out,
        plots=confirmation.plots,
        arena=arena,
        calibration=section,
        build=build,
        command=confirmation.command,
        **record,
    )
    return Calibration(verdict, section, first_round, build)
