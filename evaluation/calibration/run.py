"""`calibrate`: the request, the search, and a tournament that confirms it on unseen games."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from ...agents.files import write_file, write_files
from ...agents.table import Table
from ...envs.errors import InputError
from ...envs.limits import MAX_PLAYERS
from ..arena import Arena
from ..claims import Claims
from ..duels import Duels
from ..intervals import Estimate
from ..ladder import Entrant, Ladder
from ..ladder_file import load_ladder
from ..outputs import estimate_data, write_tournament
from ..results import Results
from ..run_record import flags
from ..tournament import play_tournament
from ..verdict import Verdict, judge
from ..wording import listed, percent, share_text
from .blunders import worst_blunders
from .design import SMALLEST_STEP, Design, Request, design_ladder
from .files import check_folder, design_files, ladder_text, tier_names


@dataclass(frozen=True)
class Calibration:
    verdict: Verdict
    section: dict[str, Any]
    """For the report and the terminal. Its `unmet` is empty if the request was met."""


def make_request(
    start: str | None, end: str | None, *, step: str | None = None, tiers: int | None = None,
    pins: Sequence[str] = (), tolerance: float = 3, path: Path | None = None, **settings: Any,
) -> Request:  # fmt: skip
    """`settings` go to `load_ladder`. The ladder's tiers between the two ends lend their tables."""
    if step is not None and tiers is not None:
        raise InputError("give --step or --tiers, not both")
    if not 0.5 <= tolerance <= 20:
        raise InputError(f"--tolerance is in points of share, from 0.5 to 20, not {tolerance:g}")
    if tiers is not None and not 2 + len(pins) <= tiers <= MAX_PLAYERS:
        raise InputError(
            f"--tiers counts both ends and the pins, so give {2 + len(pins)} to {MAX_PLAYERS}"
        )
    steps = () if tiers else _steps(step or "70")
    known = load_ladder(path, **settings).tiers or ["random"]
    start, end = start or known[0], end or ("hard" if "hard" in known and not path else known[-1])
    if {start, end} <= {*known} and known.index(start) > known.index(end):
        raise InputError(f"--from {start} stands above --to {end} in the ladder: swap them")
    items = [start]
    for low, high in pairwise([start, *pins, end]):
        between = known[known.index(low) + 1 : known.index(high)] if {low, high} <= {*known} else []
        items += [name for name in between if name not in (start, *pins, end)] + [high]
    ladder = load_ladder(path, players=items, **settings)
    if settings.get("games") is None:
        quick = ladder.game.engine and all(isinstance(p, Table) for p in ladder.players.values())
        ladder = replace(ladder, rules=replace(ladder.rules, games=2000 if quick else 1000))
    fixed = [
        name
        for name, item in zip(ladder.players, items, strict=True)
        if item in (start, *pins, end)
    ]
    return Request(ladder, tuple(fixed), steps, tiers, tolerance / 100)


def _steps(text: str) -> tuple[float, ...]:
    try:
        steps = tuple(float(item.strip().removesuffix("%")) / 100 for item in text.split(","))
    except ValueError:
        steps = (0,)
    if not all(SMALLEST_STEP <= step <= 0.99 for step in steps):
        raise InputError(
            f"--step takes shares in percent from 55 to 99, like 70 or 65,70,75; not {text!r}"
        )
    return steps


def request_settings(request: Request) -> dict[str, Any]:
    asked = {key: value for key, value in vars(request).items() if key != "ladder"}
    return request.ladder.settings() | asked


def _command(request: Request) -> str:
    ladder = request.ladder
    items = dict(zip(ladder.players, ladder.origin["players"], strict=True))
    start, *pins, end = (items[name] for name in request.fixed)
    given = {
        "ladder": ladder.origin["path"],
        "game": ladder.origin.get("game"),
        "from": start,
        "to": end,
    }
    given |= {"step": [f"{100 * step:g}" for step in request.steps] or None, "tiers": request.tiers}
    given |= {
        "pin": pins or None,
        "boards": list(ladder.boards),
        "tolerance": f"{100 * request.tolerance:g}",
    }
    given |= {key: getattr(ladder.rules, key) for key in ("games", "seed", "opening_plies")}
    return shlex.join(["ladderproof", "calibrate", *flags(given)])


def calibrate(request: Request, arena: Arena, folder: Path, plots: bool = True) -> Calibration:
    """Design the ladder, write it to `folder`, and play what was written."""
    source, command, path = request.ladder, _command(request), folder / "ladder.toml"
    if source.origin["path"] and Path(source.origin["path"]).resolve().parent == folder.resolve():
        raise InputError(f"{folder}: holds the ladder that is being calibrated; use another --out")
    check_folder(folder)
    design = design_ladder(request, arena)
    before = [
        Duels(g, source.players, [(b, a) for a, b in pairwise(source.players)], source.rules)
        for g in source.games
    ]
    arena.run(before)
    tables, sections = design_files(design, source, folder, command)
    claims, comments = _claims(design), [f"Made by: {command}"]
    write_files({**tables, path: ladder_text(source, folder, sections, claims, comments)})
    results = play_tournament(load_ladder(path), arena)

    # The order of the tiers is what was asked for. Any other claim is made only if it is true.
    unproved = [(s.number, j.claim) for s, j in judge(results).deciding if j.status != "holds"]
    notes = []
    for claim in claims["claims"][1:]:
        if failed := sorted({number for number, name in unproved if name == claim}):
            notes.append(f"The ladder leaves out “{claim}” for step {listed(failed)}: not proved.")
            key = claim.replace(" ", "_")
            steps = claims.pop(key, {"steps": range(1, len(sections))})["steps"]
            if kept := [number for number in steps if number not in failed]:
                claims[key] = {"steps": kept}
            else:
                claims["claims"].remove(claim)
    write_file(path, ladder_text(source, folder, sections, claims, comments + notes))
    ladder = load_ladder(path)
    stated = Claims(**claims).model_dump(exclude_defaults=True)
    verdict = judge(Results(results.data | {"claims": stated}))
    names = ladder.tiers
    section = {
        "boards": results.data["board_names"],
        "marks": [ladder.claims.filler, ladder.claims.wall],
        "before": [
            _step(a, b, [d.share(b, a) for d in before]) for a, b in pairwise(source.players)
        ],
        "after": [
            _step(a, b, [results.share(board, b, a) for board in ladder.boards], target is None)
            for (a, b), target in zip(pairwise(names), design.targets, strict=True)
        ],
        "tiers": _tiers(design, source),
        "unmet": design.unmet + _misses(design, verdict, request.tolerance),
        "notes": notes,
    }
    write_tournament(
        verdict, ladder, folder, plots=plots, extras={"calibration": section, "command": command}
    )
    return Calibration(verdict, section)


def _claims(design: Design) -> dict[str, Any]:
    """Even steps don't widen, and one that takes what is left may be small."""
    claims: dict[str, Any] = {"claims": ["order", "both seats", "climbing"]}
    pairs = enumerate(pairwise(design.targets), 2)
    if widening := [number for number, (a, b) in pairs if a and b and min(b) > max(a)]:
        claims = {"claims": [*claims["claims"], "widening"], "widening": {"steps": widening}}
    return claims


def _step(
    lower: str, upper: str, shares: Sequence[Estimate], remainder: bool = False
) -> dict[str, Any]:
    return {
        "name": f"{upper} over {lower}",
        "shares": list(map(estimate_data, shares)),
        "texts": list(map(share_text, shares)),
        "remainder": remainder,
    }


def _tiers(design: Design, ladder: Ladder) -> list[dict[str, Any]]:
    """What each new tier is on each board, and its worst blunders there."""
    judge_ = ladder.entrants[-1]
    # Playing whole games on from each move is too slow for a player that searches.
    quick = [
        e
        for e in ladder.entrants
        if hasattr(e.player, "temperature") and not hasattr(e.player, "simulations")
    ]
    finisher = quick[-1] if quick else Entrant("random", Table())
    unit = "points" if ladder.game.has_score else "of a win"
    return [
        {
            "name": name,
            "board": game.board_name(game.board),
            "text": found.setting.text,
            "judge": judge_.name,
            "unit": f"{unit} with {finisher.name} playing on",
            "blunders": worst_blunders(
                game, found.setting.player, judge_.player, finisher.player, ladder.rules
            ),
        }
        for name, tier in zip(tier_names(design), design.tiers, strict=True)
        if not isinstance(tier, Entrant)
        for game, found in zip(ladder.games, tier, strict=True)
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
