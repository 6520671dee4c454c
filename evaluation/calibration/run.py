"""`calibrate`: the search, and a tournament that confirms it on unseen games."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise, product
from pathlib import Path
from typing import Any

from ...agents.core import Player
from ...agents.shipped import LADDER
from ...agents.tables import Table
from ...envs.core import InputError
from ..ladders import CalibrationSection, Entrant, Ladder, NewTier, StepShares, load_ladder
from ..play import Duels
from ..presentation.wording import figure_table, percent, share_text
from ..reports.outputs import write_tournament
from ..running import Arena
from ..stats import Estimate, estimate_data
from ..verdicts import (
    Results,
    Verdict,
    can_play_on,
    findings,
    further_cap,
    headline,
    judge,
    tournament_rounds,
)
from .blunders import worst_blunders
from .carrying import OldSettings, anchor_as_probe, ladder_keys, widening_note
from .climb import design_ladder
from .design import Design
from .files import design_files, ladder_text, new_tiers, tier_names
from .levers import network_generations
from .outsiders import felt_steps
from .request import Request, request_command
from .standings import standings


@dataclass(frozen=True)
class Calibration:
    verdict: Verdict
    section: CalibrationSection
    first_round: Results
    """Before any cell played on."""

    @property
    def succeeded(self) -> bool:
        """Whether every claim is proved, of a ladder that is as it was asked for."""
        return self.verdict.graduated and not self.section.unmet

    def text(self) -> str:
        """For the terminal."""
        section = self.section
        steps = [["share, on games the search never saw", *section.boards]]
        for step in section.after:
            steps.append(
                [f"{step.name} (what is left)" if step.remainder else step.name, *step.texts]
            )
        steps += [[step.name, *step.texts] for step in section.aimed]
        felt = [["as outsiders feel it", *section.boards]]
        felt += [[step.name, *step.texts] for step in section.felt]
        tiers = [["tier", "board", "is", "worst blunder's cost"]]
        for tier in section.tiers:
            worst = f"{tier.blunders[0].cost:g}" if tier.blunders else ""
            tiers.append([tier.name, tier.board, tier.text, worst])
        lines = [headline(self.verdict)]
        lines += [
            each.text for each in findings(self.verdict) if each.kind not in ("note", "aside")
        ]
        lines += [*section.notes, *(f"Not as asked: {line}" for line in section.unmet)]
        if not self.verdict.graduated:
            lines.append("The ladder is not proved. It is written, with all of its claims.")
        tables = [figure_table(steps), *([figure_table(felt)] if section.felt else [])]
        tables += [figure_table(tiers, 3)] if section.tiers else []
        if found := section.standings:
            rows = [[s.name, s.board, s.place, *s.shares.values()] for s in found]
            header = ["against the old tiers", "board", "stands", *found[0].shares]
            tables.append(figure_table([header, *rows], 3))
        return "\n\n".join([*tables, "\n".join(lines)])


@dataclass(frozen=True)
class Confirmation:
    """How a design is to be written, proved and reported."""

    old: OldSettings
    made_by: str
    """The command that the ladder's own files record."""
    command: str
    """The command that gives the whole run, with the flags that change no tier."""
    next_steps: Callable[[Verdict], list[tuple[str, str]]]
    """For a ladder that is not proved, what to do: each step in words, with its command."""
    tolerance: float
    """How far a step's share may be from its target, as a fraction."""
    plots: bool
    before: Sequence[StepShares] = ()
    """The steps of the old ladder."""
    old_tiers: Mapping[str, Player] = field(default_factory=dict)
    """Those that each new tier is placed among, weakest first."""
    outsiders: bool = False
    """Also measure each step as a panel of other styles feels it."""
    by_seat: bool = False
    """Also tell each step's gain in each seat."""


def calibrate(request: Request, arena: Arena, plots: bool = True) -> Calibration:
    """Design the ladder, write it to the arena's folder, and play what was written."""
    source, folder = request.ladder, arena.out.path
    if (file := source.origin.get("path")) and Path(file).resolve().parent == folder.resolve():
        raise InputError(f"{folder}: holds the ladder that is being calibrated; use another --out")
    design = design_ladder(request, arena)
    pairs = [(b, a) for a, b in pairwise(source.players)]
    duels = [Duels(game, source.players, pairs, source.judging_deal) for game in source.games]
    arena.run(duels)
    if source.starts:
        design.notes.append("The search played from the same start positions, with other seeds.")

    def next_steps(verdict: Verdict) -> list[tuple[str, str]]:
        more = {"max_games": further_cap(verdict), "no_plots": not plots}
        play_on = request_command(request, **more, out=folder, resume=True)
        return [("To play on", play_on)] if can_play_on(verdict) else []

    confirmation = Confirmation(
        old=request.old,
        made_by=request_command(request),
        command=request_command(request, no_plots=not plots),
        next_steps=next_steps,
        tolerance=request.tolerance,
        plots=plots,
        before=[_step(a, b, [each.share(b, a) for each in duels]) for b, a in pairs],
        old_tiers=_old_tiers(request),
        outsiders=True,
        by_seat=request.per_seat,
    )
    return prove_design(design, source, arena, confirmation)


def _old_tiers(request: Request) -> dict[str, Player]:
    """All those of a user's own ladder, and of any other, those that were calibrated between."""
    ladder = request.ladder
    if ladder.origin.get("path"):
        given: Any = {**ladder.origin, "players": None}
        ladder = load_ladder(**given)
    return {name: ladder.player(name) for name in ladder.tiers}


def prove_design(
    design: Design, source: Ladder, arena: Arena, asked: Confirmation, **record: Any
) -> Calibration:
    """Write a design as a ladder, and play that until it is decided or its games run out.

    The claims are fixed before the first game. `record` joins the run's record.
    """
    folder, tiers, tolerance = arena.out.path, new_tiers(design), asked.tolerance
    anchor = anchor_as_probe(asked.old, tiers)
    tables, sections = design_files(design, source, folder, asked.made_by, anchor)
    text = ladder_text(ladder_keys(asked.old, source, tiers, folder), sections, asked.made_by)
    arena.out.write(files := {**tables, LADDER: text}, players=files)
    ladder = load_ladder(folder / LADDER)
    rounds = tournament_rounds(ladder, arena)
    first_round = next(rounds)
    if can_play_on(judge(first_round)):
        arena.note(f"A claim is open: playing on, to {ladder.max_games:,} games a matchup at most.")
    *_, results = first_round, *rounds
    verdict = judge(results)

    notes = [] if verdict.graduated else widening_note(ladder.claims, tiers)
    names = ladder.tiers
    new = [
        n
        for n, t in zip(names, design.tiers, strict=True)
        if not isinstance(t, Entrant) or t.name != n
    ]
    stand = standings(ladder, new, asked.old_tiers, arena)
    felt = felt_steps(ladder, source.entrants, arena) if asked.outsiders else []
    aimed, missed = _aimed(design, results, tolerance)
    notes += _seat_gains(results) if asked.by_seat else []
    section = CalibrationSection(
        boards=results.data["board_names"],
        marks=(ladder.claims.filler, ladder.claims.wall),
        before=list(asked.before),
        after=[
            _step(
                a,
                b,
                [results.share(board, b, a) for board in ladder.boards],
                target is None and b not in names[: len(design.stand_in_shares)],
            )
            for (a, b), target in zip(pairwise(names), design.targets, strict=True)
        ],
        tiers=_tiers(design, source, arena),
        unmet=design.unmet + missed + _misses(design, verdict, tolerance),
        notes=[*design.notes, *notes, *(each.warning for each in stand if each.warning)],
        standings=stand,
        felt=[_step(*pair, shares) for pair, shares in zip(pairwise(names), felt, strict=False)],
        aimed=aimed,
        next_steps=[] if verdict.graduated else asked.next_steps(verdict),
    )
    write_tournament(
        verdict,
        ladder,
        arena.out,
        plots=asked.plots,
        arena=arena,
        calibration=section,
        command=asked.command,
        **record,
    )
    return Calibration(verdict, section, first_round)


def _step(lower: str, upper: str, shares: list[Estimate], remainder: bool = False) -> StepShares:
    forms = [*map(estimate_data, shares)], [*map(share_text, shares)]
    return StepShares(f"{upper} over {lower}", *forms, remainder)


def _aimed(
    design: Design, results: Results, tolerance: float
) -> tuple[list[StepShares], list[str]]:
    """The stand-in's shares against the tiers that were aimed at it, and any misses."""
    rows, misses, people = [], [], design.stand_in.name if design.stand_in else ""
    for tier, aim in zip(results.tiers, design.stand_in_shares, strict=False):
        rows.append(
            _step(tier, people, shares := [results.share(b, people, tier) for b in results.boards])
        )
        for board, share in zip(results.data["board_names"], shares, strict=True):
            if share.low > aim + tolerance or share.high < aim - tolerance:
                where = f"On {board}, {tier}".removeprefix("On default, ")
                misses.append(
                    f"{where} loses {percent(share.value)} to {people}, not {percent(aim)}."
                )
    return rows, misses


def _seat_gains(results: Results) -> list[str]:
    notes = []
    for board, (lower, upper) in product(results.boards, pairwise(results.tiers)):
        own, first, second = (
            results.cell_estimates(board, *cell)["share"].value
            for cell in ((lower, lower), (upper, lower), (lower, upper))
        )
        where = f"On {results.board_name(board)}, against".replace("On default, against", "Against")
        notes.append(
            f"{where} {lower}, {upper} takes {percent(first)} moving first and "
            f"{percent(1 - second)} second. {lower} itself takes {percent(own)} "
            f"and {percent(1 - own)}."
        )
    return notes


def _tiers(design: Design, ladder: Ladder, arena: Arena) -> list[NewTier]:
    """What each new tier is on each board, and its worst blunders there."""
    top = ladder.entrants[-1]
    # Playing whole games on from each move is too slow for a player that searches.
    quick = [e for e in ladder.entrants if {*e.player.adjustable} == {"temperature", "variety"}]
    quick += [Entrant(s.text, s.player) for s in network_generations(top, ladder.games[0])[-1:]]
    finisher = quick[-1] if quick else Entrant("random", Table())
    unit = f"{'points' if ladder.game.has_score else 'of a win'} with {finisher.name} playing on"
    pool, others = arena.pool(ladder.game.engine is not None), (top.player, finisher.player)
    asked = [
        (name, game, found.setting)
        for name, tier in zip(tier_names(design), design.tiers, strict=True)
        if not isinstance(tier, Entrant)
        for game, found in zip(ladder.games, tier, strict=True)
    ]
    jobs = [
        pool.submit(partial(worst_blunders, g, s.player, *others, ladder.deal)) for _, g, s in asked
    ]
    return [
        NewTier(name, game.board_name(game.board), setting.text, top.name, unit, blunders())
        for (name, game, setting), blunders in zip(asked, jobs, strict=True)
    ]


def _misses(design: Design, verdict: Verdict, tolerance: float) -> list[str]:
    results, misses = verdict.results, []
    for step in verdict.steps:
        targets = design.targets[step.number - 1]
        where = f"On {results.board_name(step.board)}, {step.upper}".removeprefix("On default, ")
        target = targets[results.boards.index(step.board)] if targets else None
        if target and (step.share.low > target + tolerance or step.share.high < target - tolerance):
            misses.append(
                f"{where} takes {percent(step.share.value)} from {step.lower}, "
                f"not {percent(target)}."
            )
        elif step.judgements["order"].status != "holds":
            misses.append(f"{where} is not proved to beat {step.lower}: {share_text(step.share)}.")
        for lower in results.tiers[: step.number - 1]:
            if results.share(step.board, step.upper, lower).value < 0.5:
                misses.append(f"{where} loses to {lower}, a lower tier.")
    return misses + [
        f"{row['player']} does not repeat its games." for row in results.data["drift"][:1]
    ]
