"""`calibrate`: the search, and a tournament that confirms it on unseen games."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise, product
from pathlib import Path
from typing import Any

from ...agents.core import Player
from ...agents.shipped import LADDER
from ...agents.tables import Table
from ...envs.core import InputError
from ..ladders import CalibrationSection, Claims, Entrant, Ladder, NewTier, StepShares, load_ladder
from ..play import Duels
from ..presentation.wording import figure_table, listed, percent, share_text
from ..reports.outputs import write_tournament
from ..running import Arena
from ..stats import Estimate, estimate_data
from ..verdicts import (
    Results,
    Verdict,
    findings,
    headline,
    judge,
    play_tournament,
    tournament_rounds,
)
from .blunders import worst_blunders
from .design import Design, design_ladder
from .files import design_files, ladder_text, tier_names
from .levers import earlier_selves
from .outsiders import felt_steps
from .request import Request, request_command
from .standings import standings


@dataclass(frozen=True)
class Calibration:
    verdict: Verdict
    section: CalibrationSection
    first_round: Results
    """Before any cell played on."""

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
        lines += [finding.text for finding in findings(self.verdict) if finding.kind == "flag"]
        lines += [*section.notes, *(f"Not as asked: {line}" for line in section.unmet)]
        tables = [figure_table(steps), *([figure_table(felt)] if section.felt else [])]
        tables += [figure_table(tiers, 3)] if section.tiers else []
        if found := section.standings:
            rows = [[s.name, s.board, s.place, *s.shares.values()] for s in found]
            header = ["against the old tiers", "board", "stands", *found[0].shares]
            tables.append(figure_table([header, *rows], 3))
        return "\n\n".join([*tables, "\n".join(lines)])


def calibrate(request: Request, arena: Arena, plots: bool = True) -> Calibration:
    """Design the ladder, write it to the arena's folder, and play what was written."""
    source, command, folder = request.ladder, request_command(request), arena.out.path
    if (file := source.origin.get("path")) and Path(file).resolve().parent == folder.resolve():
        raise InputError(f"{folder}: holds the ladder that is being calibrated; use another --out")
    design, full = design_ladder(request, arena), request_command(request, no_plots=not plots)
    pairs = [(b, a) for a, b in pairwise(source.players)]
    arena.run(duels := [Duels(game, source.players, pairs, source.deal) for game in source.games])
    before = [_step(a, b, [each.share(b, a) for each in duels]) for b, a in pairs]
    known = {"before": before, "old": _old_tiers(request), "tolerance": request.tolerance}
    known |= {"outsiders": True, "by_seat": request.per_seat}
    return prove_design(design, source, arena, command, full, plots=plots, **known)


def _old_tiers(request: Request) -> dict[str, Player]:
    """All those of a user's own ladder, and of any other, those that were calibrated between."""
    ladder = request.ladder
    if ladder.origin.get("path"):
        given: Any = {**ladder.origin, "players": None}
        ladder = load_ladder(**given)
    return {name: ladder.player(name) for name in ladder.tiers}


def prove_design(
    design: Design, source: Ladder, arena: Arena, made_by: str, command: str, *, plots: bool,
    tolerance: float, before: Sequence[StepShares] = (), old: Mapping[str, Player] | None = None,
    max_games: int | None = None, outsiders: bool = False, by_seat: bool = False, **record: Any,
) -> Calibration:  # fmt: skip
    """Write a design, and play what was written. `record` joins the run's record."""
    folder, path = arena.out.path, arena.out.path / LADDER
    tables, sections = design_files(design, source, folder, made_by)
    claims, comments = _claims(design), [f"Made by: {made_by}"]
    files = {**tables, LADDER: ladder_text(source, folder, sections, claims, comments, max_games)}
    arena.out.write(files, players=files)
    results = first_round = next(tournament_rounds(load_ladder(path), arena))

    # The order of the tiers is what was asked for. Any other claim is made only if it is true.
    unproved = [(s.number, j.claim) for s, j in judge(results).deciding if j.status != "holds"]
    notes = []
    for claim in claims["claims"][1:]:
        if failed := sorted({number for number, name in unproved if name == claim}):
            notes.append(f"The ladder leaves out “{claim}” for step {listed(failed)}: not proved.")
            key = claim.replace(" ", "_")
            steps = claims.pop(key, {"steps": range(1, len(design.tiers))})["steps"]
            if kept := [number for number in steps if number not in failed]:
                claims[key] = {"steps": kept}
            else:
                claims["claims"].remove(claim)
    text = ladder_text(source, folder, sections, claims, comments + notes, max_games)
    arena.out.write({LADDER: text}, players=[LADDER])
    ladder = load_ladder(path)
    stated = Claims(**claims).model_dump(exclude_defaults=True)
    verdict = judge(Results({**results.data, "claims": stated}))
    if verdict.status == "undecided":  # As a tournament of this ladder will, play on.
        verdict = judge(results := play_tournament(ladder, arena))
    names = ladder.tiers
    new = [
        n
        for n, t in zip(names, design.tiers, strict=True)
        if not isinstance(t, Entrant) or t.name != n
    ]
    stand = standings(ladder, new, old or {}, arena)
    felt = felt_steps(ladder, source.entrants, arena) if outsiders else []
    aimed, missed = _aimed(design, results, tolerance)
    notes += _seat_gains(results) if by_seat else []
    section = CalibrationSection(
        boards=results.data["board_names"],
        marks=(ladder.claims.filler, ladder.claims.wall),
        before=list(before),
        after=[
            _step(
                a,
                b,
                [results.share(board, b, a) for board in ladder.boards],
                target is None and b not in names[: len(design.aims)],
            )
            for (a, b), target in zip(pairwise(names), design.targets, strict=True)
        ],
        tiers=_tiers(design, source, arena),
        unmet=design.unmet + missed + _misses(design, verdict, tolerance),
        notes=[*design.notes, *notes, *(each.warning for each in stand if each.warning)],
        standings=stand,
        felt=[_step(*pair, shares) for pair, shares in zip(pairwise(names), felt, strict=False)],
        aimed=aimed,
    )
    write_tournament(
        verdict, ladder, arena.out, plots=plots, arena=arena, calibration=section, command=command,
        **record,
    )  # fmt: skip
    return Calibration(verdict, section, first_round)


def _claims(design: Design) -> dict[str, Any]:
    """Even steps don't widen, and one that takes what is left may be small."""
    claims: dict[str, Any] = {"claims": ["order", "both seats", "climbing"]}
    pairs = enumerate(pairwise(design.targets), 2)
    if widening := [number for number, (a, b) in pairs if a and b and min(b) > max(a)]:
        claims = {"claims": [*claims["claims"], "widening"], "widening": {"steps": widening}}
    return claims


def _step(lower: str, upper: str, shares: list[Estimate], remainder: bool = False) -> StepShares:
    forms = [*map(estimate_data, shares)], [*map(share_text, shares)]
    return StepShares(f"{upper} over {lower}", *forms, remainder)


def _aimed(
    design: Design, results: Results, tolerance: float
) -> tuple[list[StepShares], list[str]]:
    """The stand-in's shares against the tiers that were aimed at it, and any misses."""
    rows, misses, people = [], [], design.stand_in.name if design.stand_in else ""
    for tier, aim in zip(results.tiers, design.aims, strict=False):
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
    quick += [Entrant(s.text, s.player) for s in earlier_selves(top, ladder.games[0])[-1:]]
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
