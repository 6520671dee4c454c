"""What a calibration reports: its steps, its new tiers, and whatever did not come out as asked.

A *step* is two neighbouring tiers, and a *share* is the fraction of games won, with draws counted
as half. A `tolerance` is how far a share may be from its target. The *design* holds the chosen
tiers and their targets. Its *stand-in* is an opponent that models human players.
"""

from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise, product

from ...agents.core import MANNER_SETTINGS, Manner
from ...agents.tables import Table
from ..ladders import BuildSection, CalibrationSection, Entrant, Ladder, NewTier, StepShares
from ..presentation.wording import figure_table, percent, share_text
from ..reports.patch import patch_blocks
from ..reports.tables import mistake_rows
from ..running import Arena
from ..stats import Estimate, estimate_data
from ..verdicts import Results, Verdict, findings, placed_headline
from .design import Design
from .files import tier_names
from .levers import network_generations
from .review.blunders import worst_blunders


@dataclass(frozen=True)
class Calibration:
    """A new ladder that has been written and played: its verdict, and its section of the report."""

    verdict: Verdict
    section: CalibrationSection
    first_round: Results
    """The results before any undecided matchup got extra games. A baseline records these."""
    build: BuildSection | None = None
    """This is a build's own record, with the known opponents that it played its tiers against."""

    @property
    def succeeded(self) -> bool:
        """Whether every claim is proved, and the ladder is as it was asked for."""
        return self.verdict.graduated and not self.section.unmet

    def text(self) -> str:
        """Return the tables and the verdict that the terminal shows."""
        patch = patch_blocks(self.build.patch) if self.build and self.build.patch else []
        return "\n\n".join([*patch, *self._tables(), "\n".join(self._verdict_lines())])

    def _tables(self) -> list[str]:
        """Return the text of each table that has rows.

        They show the steps, the steps as measured against players of other styles, the new tiers,
        how often each tier errs, and how the new ones do against the old tiers.
        """
        section = self.section
        steps = [["share, on games the search never saw", *section.boards]]
        for step in section.after:
            name = f"{step.name} (what is left)" if step.remainder else step.name
            steps.append([name, *step.texts])
        steps += [[step.name, *step.texts] for step in section.aimed]
        tables = [figure_table(steps)]
        if section.felt:
            rows = [[step.name, *step.texts] for step in section.felt]
            tables.append(figure_table([["as outsiders feel it", *section.boards], *rows]))
        if section.tiers:
            unit = "points" if self.verdict.results.has_score else "wins"
            rows = [["tier", "board", "is", f"worst blunder, in {unit}"]]
            for tier in section.tiers:
                worst = f"{tier.blunders[0].cost:g}" if tier.blunders else ""
                rows.append([tier.name, tier.board, tier.text, worst])
            tables.append(figure_table(rows, 3))
        if mistakes := mistake_rows(self.verdict.results, self.verdict.believability):
            tables.append(figure_table(mistakes))
        if section.standings:
            rows = [["against the old tiers", "board", "stands", *section.standings[0].shares]]
            for each in section.standings:
                rows.append([each.name, each.board, each.place, *each.shares.values()])
            tables.append(figure_table(rows, 3))
        return tables

    def _verdict_lines(self) -> list[str]:
        """Return the headline, the findings that matter, the notes, and what was not as asked."""
        lines = [placed_headline(self.verdict, self.build.landmarks if self.build else ())]
        lines += [
            each.text for each in findings(self.verdict) if each.kind not in ("note", "aside")
        ]
        lines += self.section.notes
        lines += [f"Not as asked: {line}" for line in self.section.unmet]
        if not self.verdict.graduated:
            lines.append("The ladder is not proved. It is written, with all of its claims.")
        return lines


def step_row(lower: str, upper: str, shares: list[Estimate], remainder: bool = False) -> StepShares:
    """Return a row of the report with the share of `upper` against `lower` on each board.

    `remainder` marks a step that had no target, and is just the gap left under a fixed tier.
    """
    data, texts = [*map(estimate_data, shares)], [*map(share_text, shares)]
    return StepShares(f"{upper} over {lower}", data, texts, remainder)


def new_step_rows(design: Design, results: Results) -> list[StepShares]:
    """Return a row for each step of the new ladder, from the tournament that confirmed it."""
    aimed_at_stand_in = results.tiers[: len(design.stand_in_shares)]
    rows = []
    for (lower, upper), targets in zip(pairwise(results.tiers), design.targets, strict=True):
        shares = [results.share(board, upper, lower) for board in results.boards]
        is_remainder = targets is None and upper not in aimed_at_stand_in
        is_remainder &= not design.keeps_levels
        rows.append(step_row(lower, upper, shares, is_remainder))
    return rows


def stand_in_rows(
    design: Design, results: Results, tolerance: float
) -> tuple[list[StepShares], list[str]]:
    """Return rows of the stand-in's share against each tier that was tuned against it.

    Also return a sentence on each share that clearly missed its target.
    """
    if not design.stand_in:
        return [], []
    rows, misses, stand_in = [], [], design.stand_in.name
    for tier, target in zip(results.tiers, design.stand_in_shares, strict=False):
        shares = [results.share(board, stand_in, tier) for board in results.boards]
        rows.append(step_row(tier, stand_in, shares))
        for board, share in zip(results.data["board_names"], shares, strict=True):
            if _clearly_misses(share, target, tolerance):
                misses.append(
                    f"{_on_board(board, tier)} loses {percent(share.value)} to {stand_in}, "
                    f"not {percent(target)}."
                )
    return rows, misses


def missed_steps(design: Design, verdict: Verdict, tolerance: float) -> list[str]:
    """Return a sentence on each step that missed its target, is unproved, or is out of order."""
    results, misses = verdict.results, []
    for step in verdict.steps:
        targets = design.targets[step.number - 1]
        target = targets[results.boards.index(step.board)] if targets else None
        subject = _on_board(results.board_name(step.board), step.upper)
        if target and _clearly_misses(step.share, target, tolerance):
            misses.append(
                f"{subject} takes {percent(step.share.value)} from {step.lower}, "
                f"not {percent(target)}."
            )
        elif step.judgements["order"].status != "holds":
            share = share_text(step.share)
            misses.append(f"{subject} is not proved to beat {step.lower}: {share}.")
        for lower in results.tiers[: step.number - 1]:
            if results.share(step.board, step.upper, lower).value < 0.5:
                misses.append(f"{subject} loses to {lower}, a lower tier.")
    misses += [f"{row['player']} does not repeat its games." for row in results.data["drift"][:1]]
    return misses


def seat_notes(results: Results) -> list[str]:
    """Return a sentence for each step and board, with the upper tier's share in each seat.

    It sets those beside the shares of the lower tier against itself.
    """
    notes = []
    for board, (lower, upper) in product(results.boards, pairwise(results.tiers)):
        # Each of these is the share of whoever moves first.
        mirror, upper_first, lower_first = (
            results.cell_estimates(board, *seats)["share"].value
            for seats in ((lower, lower), (upper, lower), (lower, upper))
        )
        name = results.board_name(board)
        opening = "Against" if name == "default" else f"On {name}, against"
        notes.append(
            f"{opening} {lower}, {upper} takes {percent(upper_first)} moving first and "
            f"{percent(1 - lower_first)} second. {lower} itself takes {percent(mirror)} "
            f"and {percent(1 - mirror)}."
        )
    return notes


def describe_new_tiers(design: Design, source: Ladder, arena: Arena) -> list[NewTier]:
    """Return what each new tier is on each board, with its worst blunders there.

    The blunders are found by playing games in `arena`, as judged by the last player of `source`.
    None are looked for once the arena's time is up.
    """
    judge, finisher = source.entrants[-1], _best_quick_player(source)
    unit = f"{'points' if source.game.has_score else 'of a win'} with {finisher.name} playing on"
    settings = [
        (name, game, found.setting)
        for name, tier in zip(tier_names(design), design.tiers, strict=True)
        if not isinstance(tier, Entrant)
        for game, found in zip(source.games, tier, strict=True)
    ]
    pool, has_time = arena.pool(source.game.engine is not None), arena.deadline.allows()
    pending = [
        pool.submit(
            partial(
                worst_blunders, game, setting.player, judge.player, finisher.player, source.deal
            )
        )
        if has_time
        else None
        for _, game, setting in settings
    ]
    return [
        NewTier(
            name,
            game.board_name(game.board),
            setting.text,
            judge.name,
            unit,
            blunders() if blunders else None,
        )
        for (name, game, setting), blunders in zip(settings, pending, strict=True)
    ]


def _best_quick_player(ladder: Ladder) -> Entrant:
    """Return the ladder's last player without search, which is quick enough to play games out.

    If the ladder ends in a network, this is that network with its search turned off.
    """
    quick = [Entrant("random", Table())]
    for entrant in ladder.entrants:
        settings = {*entrant.player.adjustable} - {*MANNER_SETTINGS}
        if settings == {"temperature", "variety"}:
            quick.append(replace(entrant, player=entrant.player.in_manner(Manner())))
    generations = network_generations(ladder.entrants[-1], ladder.games[0])
    quick += [Entrant(setting.text, setting.player) for setting in generations]
    return quick[-1]


def _clearly_misses(share: Estimate, target: float, tolerance: float) -> bool:
    """Return whether the share's whole interval is more than `tolerance` from the target."""
    return share.low > target + tolerance or share.high < target - tolerance


def _on_board(board_name: str, subject: str) -> str:
    """Return a sentence's subject, after the name of its board if the game has several."""
    return subject if board_name == "default" else f"On {board_name}, {subject}"
