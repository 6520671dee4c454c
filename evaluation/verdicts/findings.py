"""The verdict in plain sentences that say what to do."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from ...envs.core import MAX_PLIES, counted
from ..play import longest_game, repeats_advice
from ..presentation.wording import listed, percent, signed, tier_name
from ..stats import TRUSTED_GAMES, Rate
from .patterns import beat_cycles, disagreements
from .results import Results
from .steps import Part
from .verdict import Judgement, Step, Verdict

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
        "the step from {lower} to {upper} is smaller than the one below",
        "strengthen {upper}, or the tier below {lower}",
    ),
    "no filler": ("{lower} to {upper} is filler", "move them apart, or drop one"),
    "no wall": ("{lower} to {upper} is a wall", "try a tier between them"),
}
_MOST = 5


@dataclass(frozen=True)
class Finding:
    kind: Literal["drift", "fails", "undecided", "flag", "note", "aside"]
    """An aside is a claim that does not hold where it does not decide."""
    text: str


def headline(verdict: Verdict) -> str:
    results, deciding = verdict.results, verdict.deciding
    if drifting := dict.fromkeys(row["player"] for row in results.data["drift"]):
        return f"Not reproducible: {listed(drifting)} played the same games differently."
    if not deciding:
        why = "it needs two tiers" if len(results.tiers) < 2 else "no claim decides on these steps"
        return f"Nothing to prove: {why}."
    boards = [board for board in results.boards if any(s.board == board for s, _ in deciding)]
    where = listed(map(results.board_name, boards))
    where = "" if boards == ["default"] else f" on {where}"
    statuses = [judgement.status for _, judgement in deciding]
    text = {
        "holds": f"Graduated{where}: {len(deciding)} of {len(deciding)} deciding claims hold.",
        "fails": f"Not graduated{where}: {statuses.count('fails')} of {len(deciding)} deciding "
        "claims fail.",
        "undecided": f"Not proved{where}: {statuses.count('undecided')} of {len(deciding)} "
        "deciding claims are undecided.",
    }[verdict.status]
    if others := [results.board_name(board) for board in results.boards if board not in boards]:
        text += f" {listed(others)} {'is' if len(others) == 1 else 'are'} shown, but not deciding."
    return text


def findings(verdict: Verdict) -> list[Finding]:
    """Most urgent first. Drift leads, since it puts every other figure in doubt."""
    results = verdict.results
    found = [*_drift(results), *_notes(results)]
    for _, group in groupby(verdict.steps, key=lambda step: step.number):
        found += _about_step(results, list(group))
    order = ["drift", "fails", "undecided", "flag", "note", "aside"]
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


def _about_step(results: Results, steps: Sequence[Step]) -> Iterator[Finding]:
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
    for claim, (problem, fix) in _PROBLEMS.items():
        problem, fix = problem.format(**names), fix.format(**names)
        groups: dict[tuple[str, bool], list[Step]] = {}
        for step in steps:
            if judgement := step.judgements.get(claim):
                flagged = claim == f"no {step.flag}" and not judgement.decides
                status = "flag" if flagged else judgement.status
                wanted = judgement.decides or results.claims.decides_step(
                    claim, step.number, step.upper
                )
                if flagged or (wanted and status != "holds"):
                    groups.setdefault((status, judgement.decides), []).append(step)
        for (status, decides), some in groups.items():

            def detail(step: Step, claim: str = claim) -> str:
                if claim in ("order", "no filler", "no wall"):
                    return share(step)
                return "; ".join(map(part_text, step.judgements[claim].weak_parts))

            if status == "undecided":
                advice = _more_games(results, [step.judgements[claim] for step in some])
                text = "{lower} to {upper}: ".format(**names) + f"“{claim}” is undecided"
                yield Finding(
                    "undecided" if decides else "aside", f"{text} {where(some, detail)}: {advice}."
                )
            else:
                kind = "flag" if status == "flag" else "fails" if decides else "aside"
                text = problem[:1].upper() + problem[1:] if claim == "widening" else problem
                if claim == "no filler" and not any(step.flag for step in some):
                    text, fix = (words.format(**names) for words in _PROBLEMS["order"])
                yield Finding(kind, f"{text} {where(some, detail)}: {fix}.")


def _more_games(results: Results, judgements: Sequence[Judgement]) -> str:
    games, cells = results.data["games"], results.data["cells"]
    parts = [part for judgement in judgements for part in judgement.weak_parts]
    count, longest = (
        min(p.estimate.samples for p in parts),
        longest_game(c["examples"] for c in cells),
    )
    if any(any(cell["forfeits"]) for cell in cells):
        return "forfeited games leave too few to judge by, so mend the player that fails"
    if advice := repeats_advice(count, games, results.data["opening_plies"], longest):
        return advice
    if any(part.lacks_spread for part in parts):
        return (
            "every game gave the same score, which is too little spread to trust, since a rare "
            f"large swing may not have come up yet; play {TRUSTED_GAMES} (--games {TRUSTED_GAMES})"
        )
    needs = [judgement.games_needed for judgement in judgements]
    if not any(needs):
        return "no gap shows at all, so more games are unlikely to decide it"
    most = max(max(filter(None, needs)), 2 * games)
    return f"about {most:,} games would decide it (--games {most})"


def _notes(results: Results) -> Iterator[Finding]:
    if not results.has_score:
        yield Finding("note", "This game has no score, so the verdict rests on win rates alone.")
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
