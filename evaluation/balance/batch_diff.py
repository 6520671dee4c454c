"""Two batches side by side: what an edit to the cards or the table did to the game."""

import json
import math
from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from ...envs.core import InputError
from ...envs.io import OutputFolder
from ..presentation.drawing import INK, LINES, MUTED, RULE, plain_style, png
from ..presentation.pages import page
from ..presentation.wording import change_row, columns, label, listed, margin_text, short
from ..stats import CLEAR, Change, Z, changes
from .metrics import Metrics, load_metrics
from .setup import editables_beside

FORMAT = 1
_MOST_ROWS = 60


def diff_batches(
    before: Path,
    after: Path,
    out: OutputFolder,
    command: str = "",
    sources: Mapping[str, str] | None = None,
    plots: bool = True,
) -> str:
    """Write diff.json to `out`, with `plots` also diff.png and diff.html, and return a summary."""
    old, new = load_metrics(before), load_metrics(after)
    if old.settings.get("game") != new.settings.get("game"):
        raise InputError(
            f"{before} is a batch of {old.settings.get('game')} and {after} of "
            f"{new.settings.get('game')}: compare two batches of one game"
        )
    moved = changes(old.metrics, new.metrics)
    plays = changes(*({name: c.per_game for name, c in b.cards.items()} for b in (old, new)))
    cards = {name: change for name, change in plays.items() if change.verdict == "moved"}
    cards = dict(sorted(cards.items(), key=lambda item: -abs(item[1].errors)))
    notes = what_changed(old.settings, new.settings, *map(editables_beside, (before, after)))
    notes += _weight_notes(old, new) + _list_notes(old, new)
    if old.trace == new.trace:
        notes.append("Every game went the same way, move for move.")
    data = {
        "format": FORMAT,
        **(sources or {}),
        "notes": notes,
        "metrics": {name: _data(change) for name, change in moved.items()},
        "plays_per_game": {name: _data(change) for name, change in plays.items()},
    }
    values = {"old": old, "new": new, "notes": notes, "moved": moved, "cards": cards}
    clear = [label(name) for name, change in moved.items() if change.verdict == "moved"]
    sentence = f"Moved: {listed(clear, 4)}." if clear else "No metric moved beyond chance."
    drawn: dict[str, str | bytes] = {}
    if plots:
        with plain_style(moved):
            drawn["diff.png"] = picture = png(_picture(moved))
        drawn["diff.html"] = page(
            "diff.html", sentence=sentence, command=command, picture=picture, clear=CLEAR, **values
        )
    with out.held():
        out.write({**drawn, "diff.json": json.dumps(data, indent=1) + "\n"}, kind="diff")
    lines = [f"Before: {old.title}. {old.extent}", f"After:  {new.title}. {new.extent}", *notes, ""]
    lines.append(_table("metric", {label(name): change for name, change in moved.items()}))
    if cards:
        lines += ["", _table("plays per game", dict(list(cards.items())[:20]))]
    where = f"Report: {out.path / 'diff.html'}" if plots else f"Wrote {out.path / 'diff.json'}"
    return "\n".join([*lines, "", where])


def what_changed(
    before: Mapping, after: Mapping, was: Mapping[str, str], now: Mapping[str, str]
) -> list[str]:
    """Settings that differ, and with both games' editables, each edit.

    Fingerprints mean nothing to a reader, so they are left out.
    """
    notes, edits = [], edit_notes(was, now) if was and now else []
    for key in {**before, **after}:
        old, new = before.get(key), after.get(key)
        if old == new:
            continue
        if isinstance(old, dict) and isinstance(new, dict):
            names = [name for name in {**old, **new} if old.get(name) != new.get(name)]
            # A number that was set is among the edits.
            told = [n for n in names if not edits or isinstance(old.get(n, new.get(n)), str)]
            notes += [f"Changed: {name}." for name in told]
        else:
            told = "" if key.endswith("player") else f", from {old} to {new}"
            notes.append(f"Changed: {key}{told}.")
    return notes + edits


def edit_notes(was: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    """A name such as "Undercut: cost" is a field of something that may be new, gone or renamed."""
    old, new = _by_owner(was), _by_owner(now)
    notes = [
        f"{owner}{': ' if owner else ''}{field} from {fields.get(field) or 'nothing'} to "
        f"{new[owner].get(field) or 'nothing'}."
        for owner, fields in old.items()
        for field in ({**fields, **new[owner]} if owner in new else ())
        if fields.get(field) != new[owner].get(field)
    ]
    added = [owner for owner in new if owner not in old]
    for gone in (owner for owner in old if owner not in new):
        if twin := next((owner for owner in added if new[owner] == old[gone]), None):
            added.remove(twin)
            notes.append(f"{gone} is now called {twin}.")
    more = [f"And {len(notes) - _MOST_ROWS} more edits."] if len(notes) > _MOST_ROWS else []
    return notes[:_MOST_ROWS] + more


def _by_owner(editables: Mapping[str, str]) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    for name, text in editables.items():
        owner, _, field = name.rpartition(": ")
        found.setdefault(owner, {})[field] = text
    return found


def _weight_notes(old: Metrics, new: Metrics) -> list[str]:
    notes = []
    for name in (name for name in old.rows if name in new.rows):
        pairs = list(zip(old.rows[name].weights, new.rows[name].weights, strict=False))
        seats = ["both seats"] if len(set(pairs)) == 1 else ["first player", "second player"]
        for seat, (was, now) in zip(seats, pairs, strict=False):
            if was != now and was is not None and now is not None:
                notes.append(f"Weight of {name}, {seat}: from {was:g} to {now:g}.")
    return notes


def _list_notes(old: Metrics, new: Metrics) -> list[str]:
    lists = {
        "Cards added": [name for name in new.cards if name not in old.cards],
        "Cards removed": [name for name in old.cards if name not in new.cards],
        "No longer played": [n for n in new.unplayed if n in old.cards and old.cards[n].played],
        "Metrics only before": [name for name in old.metrics if name not in new.metrics],
        "Metrics only after": [name for name in new.metrics if name not in old.metrics],
    }
    return [f"{title}: {listed(names)}." for title, names in lists.items() if names]


def _data(change: Change) -> dict:
    return {
        "before": change.before.value,
        "after": change.after.value,
        "change": change.amount,
        "margin": round(change.margin, 6) if math.isfinite(change.margin) else None,
        "verdict": change.verdict,
    }


def _table(heading: str, moved: Mapping[str, Change]) -> str:
    rows = [(name, *change_row(c), margin_text(c), c.verdict) for name, c in moved.items()]
    return columns([(heading, "before", "after", "change", "95%", ""), *rows], "<>>>><")


def _picture(moved: Mapping[str, Change]) -> Figure:
    shown = dict(list(moved.items())[:_MOST_ROWS])
    canvas = Figure((9, 1.3 + 0.28 * len(shown)), layout="constrained")
    axes = canvas.subplots()
    sizes = [max(-20, min(20, change.errors)) for change in shown.values()]
    colours = [LINES[0] if change.verdict == "moved" else MUTED for change in shown.values()]
    axes.axvspan(-Z, Z, color=RULE, alpha=0.5, lw=0)
    axes.barh(range(len(shown)), sizes, 0.6, color=colours)
    axes.axvline(0, color=INK, lw=0.8)
    reach = 1.1 * max([CLEAR + 1, *map(abs, sizes)])
    axes.set(xlim=(-reach, reach), ylim=(len(shown) - 0.4, -0.6))
    axes.set_xlabel("change in standard errors; the grey band is what chance gives 19 times in 20")
    axes.set_yticks(range(len(shown)), [short(label(name)) for name in shown])
    values = axes.secondary_yaxis("right")
    values.set_yticks(range(len(shown)), [" → ".join(change_row(c)[:2]) for c in shown.values()])
    canvas.suptitle("What moved, from before to after", fontweight="bold")
    return canvas
