"""The verdict in plain sentences that say what to do."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from ...envs.core import MAX_PLIES, Board, counted
from ..ladders import stale_note
from ..play import longest_game, repeats_advice
from ..presentation.wording import listed, percent, signed, tier_name
from ..stats import TRUSTED_GAMES, Rate
from .headline import worst_step
from .patterns import beat_cycles, disagreements, seat_that_decides
from .results import Results
from .steps import Part
from .verdict import Step, Verdict

_PROBLEMS = {
    "order": ("{upper} does not beat {lower}", "strengthen {upper}, or swap the two"),
    "both seats": (
        "{upper} is not the better player in both seats",
        "replay its worst games against {lower} in that seat",
    ),
    "climbing": (
        "{upper} does worse than {lower} against the whole field",
        "train or tune it against more opponents",
    ),
    "widening": (
        "The step from {lower} to {upper} is smaller than the one below",
        "strengthen {upper}, or the tier below {lower}",
    ),
    "no filler": ("{lower} to {upper} is filler", "move them apart, or drop one"),
    "no wall": ("{lower} to {upper} is a wall", "try a tier between them"),
}
_MOST = 5
_Telling = Literal["flag", "fails", "undecided"]

_FEW_GAMES = 10
"""With fewer, even a clean sweep or a dead heat says little."""


@dataclass(frozen=True)
class Finding:
    kind: Literal["drift", "seat", "fails", "undecided", "flag", "note", "aside"]
    """An aside is a claim that does not hold where it does not decide."""
    text: str


def findings(verdict: Verdict, after_training: bool = False) -> list[Finding]:
    """Most urgent first. Drift leads, since it puts every other figure in doubt.

    A trainer lacks the flags that play on, so `after_training` the advice says whose they are.
    """
    results, worst = verdict.results, worst_step(verdict)
    found = [*_drift(results), *_seats(verdict), *_notes(results)]
    by_number = [list(steps) for _, steps in groupby(verdict.steps, key=lambda step: step.number)]
    for steps in sorted(by_number, key=lambda steps: worst not in steps):
        found += _about_step(results, steps, verdict.boards or results.boards, after_training)
    return by_urgency(found)


def by_urgency(found: Sequence[Finding]) -> list[Finding]:
    order = ["drift", "seat", "fails", "undecided", "flag", "note", "aside"]
    return sorted(found, key=lambda finding: order.index(finding.kind))


def part_text(part: Part) -> str:
    scale, unit = (100, "%") if isinstance(part.estimate, Rate) else (1, "")
    gap = part.estimate.shifted(0, scale)
    return f"{part.label} {signed(gap.value)} ± {signed(gap.margin).removeprefix('+')}{unit}"


def _drift(results: Results) -> Iterator[Finding]:
    for name in results.players:
        if rows := [row for row in results.data["drift"] if row["player"] == name]:
            games, first = sum(row["games"] for row in rows), rows[0]
            yield Finding(
                "drift",
                f"Drift: {name} played {games} self-play games differently the second time, first "
                f"on {results.board_name(first['board'])} in game {first['number']} at ply "
                f"{first['ply']}. Take all of its randomness, and the game's, from the seeds "
                "they are given; until then no figure here can be reproduced.",
            )


def _seats(verdict: Verdict) -> Iterator[Finding]:
    results = verdict.results
    for board in results.boards:
        if found := seat_that_decides(results, board):
            where = "" if board == "default" else f" on {results.board_name(board)}"
            yield Finding(
                "seat" if board in verdict.boards else "aside",
                f"The seat decides most games{where}: between neighbouring tiers, whoever moves "
                f"{found[0]} wins {percent(found[1])}. Balance the seats, or players will feel "
                "the seat more than the tier.",
            )


def _about_step(
    results: Results, steps: Sequence[Step], boards: Sequence[Board], after_training: bool
) -> Iterator[Finding]:
    names = {"lower": tier_name(steps[0].lower), "upper": tier_name(steps[0].upper)}

    def where(some: Sequence[Step], detail: Callable[[Step], str]) -> str:
        if [step.board for step in some] == ["default"]:
            return f"({detail(some[0])})"
        return "on " + listed(f"{results.board_name(s.board)} ({detail(s)})" for s in some)

    def share(step: Step) -> str:
        return percent(step.share.value)

    if twins := [step for step in steps if step.twins]:
        decides = any(j.decides for step in twins for j in step.judgements.values())
        text = "{lower} and {upper} are the same player".format(**names)
        yield Finding("fails" if decides else "aside", f"{text} {where(twins, share)}: drop one.")
    steps = [step for step in steps if not step.twins]
    for claim in _PROBLEMS:
        groups: dict[tuple[_Telling, bool], list[Step]] = {}
        for step in steps:
            if status := _worth_telling(results, step, claim):
                counts = (
                    step.board in boards if status == "flag" else step.judgements[claim].decides
                )
                groups.setdefault((status, counts), []).append(step)
        for (status, counts), some in groups.items():

            def detail(step: Step, claim: str = claim) -> str:
                if claim in ("order", "no filler", "no wall"):
                    return share(step)
                return "; ".join(map(part_text, step.judgements[claim].weak_parts))

            problem, fix = _PROBLEMS[claim]
            if status == "undecided":
                problem = f"{{lower}} to {{upper}}: “{claim}” is undecided"
                fix = _more_games(results, some, claim)
                if after_training and "--" in fix:
                    fix += " in a tournament of this ladder"
            elif claim == "no filler" and not any(step.flag for step in some):
                problem, fix = _PROBLEMS["order"]
            flags = {step.flag for step in steps if step.board in boards}
            if status != "undecided" and claim.startswith("no ") and {"wall", "filler"} <= flags:
                fix = "its size differs by board, so set the tiers on each board with calibrate"
            elif status == "fails" and claim == "widening" and "wall" in flags:
                fix = "both are large, so put a tier into the one below"
            text = f"{problem.format(**names)} {where(some, detail)}"
            # Advice about a board that doesn't decide could only pull against the rest.
            text += f": {fix.format(**names)}." if counts else "."
            yield Finding(status if counts else "aside", text)


def _worth_telling(results: Results, step: Step, claim: str) -> _Telling | None:
    judgement, order = step.judgements.get(claim), step.judgements["order"]
    if not judgement:
        return None
    if claim != "order" and order.status == "fails" and order.decides:
        return None  # It follows from the two being the wrong way round, which is told.
    if claim == f"no {step.flag}" and not judgement.decides:
        return "flag"
    wanted = judgement.decides or results.claims.decides_step(claim, step.number, step.upper)
    return judgement.status if wanted and judgement.status != "holds" else None


def _more_games(results: Results, steps: Sequence[Step], claim: str) -> str:
    parts = [(step.board, part) for step in steps for part in step.judgements[claim].weak_parts]
    count, games = min((p.estimate.samples, results.games(b, *p.cells)) for b, p in parts)
    longest = longest_game(cell["examples"] for cell in results.data["cells"])
    if any(any(results.cell(b, *cell)["forfeits"]) for b, p in parts for cell in p.cells):
        return "forfeited games leave too few to judge by, so mend the player that fails"
    deal = results.deal
    if advice := repeats_advice(count, games, deal.opening_plies, longest, bool(deal.starts)):
        return advice
    cap = results.data.get("max_games")
    fix = f"raise --max-games from {cap}" if cap else "add --until-decided to play on"
    if any(part.lacks_spread for _, part in parts):
        return (
            "every game gave the same score, which is too little spread to trust, since a rare "
            f"large swing may not come up in under {TRUSTED_GAMES} games; {fix}"
        )
    if games < _FEW_GAMES:
        return f"{counted(games, 'game')} in each seat can't show it; {fix}"
    if not any(part.estimate.value for _, part in parts):
        return "no gap shows at all, so more games are unlikely to decide it"
    return f"the gap is too small to show in {games:,} games; {fix}"


def _notes(results: Results) -> Iterator[Finding]:
    if not results.has_score:
        yield Finding("note", "This game has no score, so the verdict rests on win rates alone.")
    yield from stale_players(results)
    yield from unfinished_games(results)
    yield from _oddities(results)


def stale_players(results: Results) -> Iterator[Finding]:
    for name, row in results.roster.items():
        if "stale" in row:
            yield Finding("note", stale_note(name, row["stale"]))


def unfinished_games(results: Results) -> Iterator[Finding]:
    for name in results.players:
        cells = results.data["cells"]
        count = sum(
            c["forfeits"][s] for c in cells for s in (0, 1) if c[("first", "second")[s]] == name
        )
        if count:
            yield Finding(
                "note",
                f"{name} forfeited {count} games. They count as losses and have no score; "
                "run without --forfeit to see why.",
            )
    if capped := [cell for cell in results.data["cells"] if "capped" in cell]:
        count = counted(sum(cell.get("capped", 0) for cell in capped), "game")
        pairs = listed(dict.fromkeys(f"{c['first']} against {c['second']}" for c in capped), 4)
        yield Finding(
            "note",
            f"{count} reached the cap of {results.data.get('move_cap', MAX_PLIES):,} moves, and "
            f"count as draws: {pairs}. Give the game a turn limit, or set move_cap in the ladder.",
        )


def _oddities(results: Results) -> Iterator[Finding]:
    cycles = [(board, cycle) for board in results.boards for cycle in beat_cycles(results, board)]
    for board, cycle in cycles[:_MOST]:
        chain = " beats ".join([*cycle, cycle[0]])
        yield Finding(
            "note", f"A cycle on {results.board_name(board)}: {chain}. No order fits them."
        )
    odd = disagreements(results)
    for cell in odd[:_MOST]:
        yield Finding(
            "note",
            f"Wins and score disagree on {results.board_name(cell['board'])}: {cell['first']}, "
            f"first against {cell['second']}, wins {cell['wins']} and loses {cell['losses']}, "
            f"yet averages {signed(cell['mean_diff'])} points.",
        )
    if hidden := max(0, len(cycles) - _MOST) + max(0, len(odd) - _MOST):
        yield Finding("note", f"{hidden} more cycles and disagreements are in verdict.json.")
