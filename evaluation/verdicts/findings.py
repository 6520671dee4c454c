"""The findings of a verdict: plain sentences that say what is wrong, and what to do.

A `Step` is two neighbouring tiers on one board, and its share is the upper one's win rate, with
draws as half. It is filler if the share is too small to notice, and a wall if it is too large. A
claim is a statement about a step, such as "order", and it decides if the ladder must meet it. A
player drifts if it plays the same game differently the second time.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal

from ...envs.core import MAX_PLIES, Board, counted
from ..believability import HUMAN_LAPSE, MannerPlan
from ..ladders import stale_note
from ..play import longest_game, repeats_advice
from ..presentation.wording import listed, percent, signed, tier_name
from ..stats import TRUSTED_GAMES, Rate
from .believable import Believability
from .headline import worst_step
from .patterns import beat_cycles, disagreements, seat_that_decides
from .results import Results
from .steps import Part
from .table_figures import partner_gain, seat_advantages
from .verdict import Step, Verdict

_PROBLEM_AND_FIX = {
    "order": ("{upper} does not beat {lower}", "strengthen {upper}, or swap the two"),
    "both seats": (
        "{upper} is not the better player in {every_seat}",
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
"""For each claim, what to say when it fails, and what to advise."""
_MISTAKES = {
    "missed_wins": "misses {} of its obvious wins",
    "missed_blocks": "allows {} of the wins that it could have stopped",
    "absurd": "makes an absurd move in {} of its games",
}
_TAKE_A_MANNER = ("table", "network", "search", "per-board", "per-seat")
_MOST_ODDITIES = 5
_Problem = Literal["flag", "fails", "undecided"]

_FEW_GAMES = 10
"""With fewer games than this in each seat, even a clean sweep or a dead heat says little."""


@dataclass(frozen=True)
class Finding:
    """One sentence or two about a verdict. Its kind decides how urgent it is."""

    kind: Literal["drift", "seat", "fails", "undecided", "flag", "note", "aside"]
    """An aside is a claim that does not hold where it does not decide."""
    text: str


def findings(verdict: Verdict, after_training: bool = False) -> list[Finding]:
    """Return all the findings of a verdict, most urgent first.

    Set `after_training` if a `train` command played the games. It has no flags for playing more, so
    advice that names such a flag then says to use it in a tournament.
    """
    results, worst = verdict.results, worst_step(verdict)
    found = [*_drift_findings(results), *_seat_findings(verdict), *_table_findings(results)]
    found += _notes(results)
    found += believability_findings(results, verdict.believability)
    by_number = [list(steps) for _, steps in groupby(verdict.steps, key=lambda step: step.number)]
    for steps in sorted(by_number, key=lambda steps: worst not in steps):
        found += _step_findings(results, steps, verdict.boards or results.boards, after_training)
    return by_urgency(found)


def by_urgency(found: Sequence[Finding]) -> list[Finding]:
    """Sort findings by their kind. Drift leads, since it puts every other figure in doubt."""
    order = ["drift", "seat", "fails", "undecided", "flag", "note", "aside"]
    return sorted(found, key=lambda finding: order.index(finding.kind))


def part_text(part: Part) -> str:
    """Return one of the figures behind a claim as text, as in "win rate +4.0 ± 2.5%"."""
    scale, unit = (100, "%") if isinstance(part.estimate, Rate) else (1, "")
    gap = part.estimate.shifted(0, scale)
    return f"{part.label} {signed(gap.value)} ± {signed(gap.margin).removeprefix('+')}{unit}"


def _drift_findings(results: Results) -> Iterator[Finding]:
    """Yield a finding for each player that played the same games differently the second time."""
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


def _seat_findings(verdict: Verdict) -> Iterator[Finding]:
    """Yield a finding for each board on which moving first, or second, decides most games."""
    results = verdict.results
    for board in results.boards:
        if found := seat_that_decides(results, board):
            seat, win_rate = found
            where = "" if board == "default" else f" on {results.board_name(board)}"
            yield Finding(
                "seat" if board in verdict.boards else "aside",
                f"The seat decides most games{where}: between neighbouring tiers, whoever moves "
                f"{seat} wins {percent(win_rate)}. Balance the seats, or players will feel "
                "the seat more than the tier.",
            )


def _table_findings(results: Results) -> Iterator[Finding]:
    """Yield a note on each board's uneven seats above two sides, and on its partners with one."""
    for board in results.boards:
        where = "" if board == "default" else f" on {results.board_name(board)}"
        seating = results.seating(board)
        if uneven := [side for side in seat_advantages(results, board) if side.is_clear]:
            uneven.sort(key=lambda side: -side.win_rate.value)
            rates = listed(
                f"{percent(side.win_rate.value)} for {seating.group_name(side.seats)}"
                for side in uneven
            )
            yield Finding(
                "note",
                f"The seats are uneven{where}: among equal players the win rate is {rates}, where "
                f"{percent(uneven[0].even)} is even. Every tier takes each seat in turn, so the "
                "steps are not affected.",
            )
        if gain := partner_gain(results, board):
            lowest, *_, top = map(tier_name, results.tiers)
            effect = (
                "helps" if gain.low > 0 else "hurts" if gain.high < 0 else "is not shown to help"
            )
            figure = part_text(Part("score" if results.has_score else "success", gain, frozenset()))
            yield Finding(
                "note",
                f"A better partner {effect}{where}: {lowest} has {figure} beside {top}, compared "
                "with beside itself.",
            )


def believability_findings(results: Results, judged: Sequence[Believability]) -> Iterator[Finding]:
    """Yield a finding for each tier that is not believable, on the first board where it is worst.

    Where the claim does not decide, only a tier that is clearly past a limit is worth a note.
    """
    for tier in results.tiers:
        own = [each for each in judged if each.tier == tier]
        failing = [each for each in own if each.status == "fails"]
        undecided = [each for each in own if each.decides and each.status == "undecided"]
        if not (found := sorted(failing + undecided, key=lambda each: not each.decides)):
            continue
        worst, faults, fixes = found[0], [], []
        for figure, rate in worst.excesses.items():
            fault = _MISTAKES[figure].format(percent(rate.value))
            if figure == "absurd":
                fault += f", such as {listed(f'“{name}”' for name in worst.counts.absurd_moves)}"
            faults.append(f"{fault} (the limit is {percent(worst.limits[figure])})")
            fixes.append(_believable_fix(figure, worst, results.roster[tier]["player"]))
        where = "" if worst.board == "default" else f" on {results.board_name(worst.board)}"
        verb = "does not play" if worst.status == "fails" else "may not play"
        yield Finding(
            ("fails" if worst.status == "fails" else "undecided") if worst.decides else "note",
            f"{tier_name(tier)} {verb} like a person{where}: it {listed(faults)}. "
            f"{' '.join(dict.fromkeys(fixes))}",
        )


def _believable_fix(figure: str, judged: Believability, player: Mapping[str, Any]) -> str:
    """Return how to bring one figure under its limit, for the tier that `player` describes."""
    if player["kind"] not in _TAKE_A_MANNER:
        return "Mend that in the player itself, or set its limits under `[verdict.believable]`."
    if figure == "absurd":
        return "List such moves under its `never`, or if the rules mark them, set its `marks`."
    enough = MannerPlan(lapse=HUMAN_LAPSE).manner("", 100 * judged.limits[figure]).noticing
    if player.get("noticing", 0) < enough:
        return f"Give it `noticing = {enough:g}`."
    return "Remove its `sight`." if "sight" in player else "Raise its `noticing`."


def _step_findings(
    results: Results, steps: Sequence[Step], boards: Sequence[Board], after_training: bool
) -> Iterator[Finding]:
    """Yield the findings about one pair of tiers, for which `steps` has an entry on each board.

    `boards` are those on which some claim decides. Boards with the same problem share a finding.
    `after_training` is as in `findings`.
    """
    names = {"lower": tier_name(steps[0].lower), "upper": tier_name(steps[0].upper)}
    are_duels = all(results.seating(step.board).is_duel for step in steps)
    names["every_seat"] = "both seats" if are_duels else "every seat"

    # Where the two tiers are the same player, nothing else about the step matters.
    if twins := [step for step in steps if step.twins]:
        decides = any(j.decides for step in twins for j in step.judgements.values())
        text = "{lower} and {upper} are the same player".format(**names)
        where = _boards_with_figures(results, twins, "order")
        yield Finding("fails" if decides else "aside", f"{text} {where}: drop one.")
    steps = [step for step in steps if not step.twins]
    flags = {step.flag for step in steps if step.board in boards}

    for claim in _PROBLEM_AND_FIX:
        # Group the boards by the claim's problem there, and by whether that bears on the verdict.
        groups: dict[tuple[_Problem, bool], list[Step]] = {}
        for step in steps:
            if status := _problem_to_report(results, step, claim):
                judgement = step.judgements[claim]
                decides = step.board in boards if status == "flag" else judgement.decides
                groups.setdefault((status, decides), []).append(step)

        # Word each group's problem, and its fix.
        for (status, decides), group in groups.items():
            problem, fix = _PROBLEM_AND_FIX[claim]
            if status == "undecided":
                problem = f"{{lower}} to {{upper}}: “{claim}” is undecided"
                fix = _advice_when_undecided(results, group, claim)
                if after_training and "--" in fix:
                    fix += " in a tournament of this ladder"
            elif claim == "no filler" and not any(step.flag for step in group):
                problem, fix = _PROBLEM_AND_FIX["order"]
            if status != "undecided" and claim.startswith("no ") and {"wall", "filler"} <= flags:
                fix = "its size differs by board, so set the tiers on each board with calibrate"
            elif status == "fails" and claim == "widening" and "wall" in flags:
                fix = "both are large, so put a tier into the one below"
            text = f"{problem.format(**names)} {_boards_with_figures(results, group, claim)}"
            # Advice about a board that doesn't decide could only pull against the rest.
            text += f": {fix.format(**names)}." if decides else "."
            yield Finding(status if decides else "aside", text)


def _boards_with_figures(results: Results, steps: Sequence[Step], claim: str) -> str:
    """List these steps' boards, each with the figures behind `claim`, as in "on 6×6 (52%)"."""

    def figures(step: Step) -> str:
        """Return as text the step's share, or for a claim on other figures, those not proved."""
        if claim == "order" and results.seating(step.board).side_count > 2:
            alone = percent(results.share(step.board, step.lower, step.upper).value)
            return f"{percent(step.share.value)} alone, and {tier_name(step.lower)} {alone} alone"
        if claim in ("order", "no filler", "no wall"):
            return percent(step.share.value)
        return "; ".join(map(part_text, step.judgements[claim].weak_parts))

    if [step.board for step in steps] == ["default"]:
        return f"({figures(steps[0])})"
    return "on " + listed(f"{results.board_name(step.board)} ({figures(step)})" for step in steps)


def _problem_to_report(results: Results, step: Step, claim: str) -> _Problem | None:
    """Return what is wrong with `claim` on this step, or None if nothing is worth saying.

    That is the claim's status, "fails" or "undecided". It is "flag" if the step is filler or a
    wall, and `claim` is the one against that but does not decide.
    """
    judgement, order = step.judgements.get(claim), step.judgements["order"]
    if not judgement:
        return None
    if claim != "order" and order.status == "fails" and order.decides:
        return None  # It follows from the two being the wrong way round, which is told.
    if claim == f"no {step.flag}" and not judgement.decides:
        return "flag"
    wanted = judgement.decides or results.claims.decides_step(claim, step.number, step.upper)
    return judgement.status if wanted and judgement.status != "holds" else None


def _advice_when_undecided(results: Results, steps: Sequence[Step], claim: str) -> str:
    """Return why `claim` is undecided on these steps, and what would settle it."""
    parts = [(step.board, part) for step in steps for part in step.judgements[claim].weak_parts]
    count, games = min((p.estimate.samples, results.games(b, *p.cells)) for b, p in parts)
    longest = longest_game(cell["examples"] for cell in results.data["cells"])
    if any(any(results.cell(b, *cell)["forfeits"]) for b, p in parts for cell in p.cells):
        return "forfeited games leave too few to judge by, so mend the player that fails"
    deal = results.deal
    if advice := repeats_advice(count, games, deal.opening_plies, longest, bool(deal.starts)):
        return advice
    cap = results.data.get("max_games")
    if not cap:
        fix = "add --until-decided to play on"
    elif games < cap:
        fix = f"play stopped short of the limit of {cap}, as it does when a build's time is up"
    else:
        fix = f"raise --max-games from {cap}"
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
    """Yield the findings that are about no one claim, such as forfeits and outdated networks."""
    if not results.has_score:
        yield Finding("note", "This game has no score, so the verdict rests on win rates alone.")
    yield from stale_players(results)
    yield from unfinished_games(results)
    yield from _cycles_and_disagreements(results)


def stale_players(results: Results) -> Iterator[Finding]:
    """Yield a note for each network that learned the game before it changed."""
    for name, row in results.roster.items():
        if "stale" in row:
            yield Finding("note", stale_note(name, row["stale"]))


def unfinished_games(results: Results) -> Iterator[Finding]:
    """Yield a note for each player that forfeited games, and one for games cut off as too long."""
    for name in results.players:
        count = sum(
            forfeits
            for cell in results.data["cells"]
            for player, forfeits in zip(
                (cell["first"], cell["second"]), cell["forfeits"], strict=True
            )
            if player == name
        )
        if count:
            yield Finding(
                "note",
                f"{name} forfeited {count} games. They count as losses and have no score; "
                "run without --forfeit to see why.",
            )
    if capped := [cell for cell in results.data["cells"] if "capped" in cell]:
        count = counted(sum(cell.get("capped", 0) for cell in capped), "game")
        outcome = "draws" if results.seating(capped[0]["board"]).side_count > 1 else "failures"
        pairs = listed(dict.fromkeys(f"{c['first']} against {c['second']}" for c in capped), 4)
        yield Finding(
            "note",
            f"{count} reached the cap of {results.data.get('move_cap', MAX_PLIES):,} moves, and "
            f"count as {outcome}: {pairs}. Give the game a turn limit, or set move_cap in the "
            "ladder.",
        )


def _cycles_and_disagreements(results: Results) -> Iterator[Finding]:
    """Yield notes on players that beat each other in a ring, and on scores that contradict wins."""
    cycles = [(board, cycle) for board in results.boards for cycle in beat_cycles(results, board)]
    for board, cycle in cycles[:_MOST_ODDITIES]:
        chain = " beats ".join([*cycle, cycle[0]])
        yield Finding(
            "note", f"A cycle on {results.board_name(board)}: {chain}. No order fits them."
        )
    odd = disagreements(results)
    for cell in odd[:_MOST_ODDITIES]:
        yield Finding(
            "note",
            f"Wins and score disagree on {results.board_name(cell['board'])}: {cell['first']}, "
            f"first against {cell['second']}, wins {cell['wins']} and loses {cell['losses']}, "
            f"yet averages {signed(cell['mean_diff'])} points.",
        )
    if hidden := max(0, len(cycles) - _MOST_ODDITIES) + max(0, len(odd) - _MOST_ODDITIES):
        yield Finding("note", f"{hidden} more cycles and disagreements are in verdict.json.")
