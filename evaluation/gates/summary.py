"""What the gate found, in Markdown for a pull request."""

from collections.abc import Sequence
from typing import Any

from ..ladders import flags, shell_line
from ..presentation.wording import listed, markdown, percent, signed
from ..verdicts import Verdict
from .baseline import HeldClaim
from .review import Key, Review

_MOST_ROWS = 12


def command_block(words: str, **more: Any) -> str:
    # Indented, since a name could close a fence.
    return f"    {words} {shell_line(flags(more))}"


def claims_block(claims: Sequence[HeldClaim], verdict: Verdict) -> str:
    boards: dict[tuple[str, str, str], list[str]] = {}
    for board, *step in claims:
        boards.setdefault(tuple(step), []).append(verdict.results.board_name(board))  # pyright: ignore
    lines = [
        markdown(f"- {lower} to {upper}: {claim}, on {listed(names)}")
        for (lower, upper, claim), names in boards.items()
    ]
    return "### Claims that no longer hold\n\n" + "\n".join(lines) if lines else ""


def _cells(keys: Sequence[Key], found: Review, verdict: Verdict) -> str:
    def size(key: Key) -> float:
        old = found.before.cells.get(key)
        return abs(found.after.cells[key].mean_diff - old.mean_diff) if old else 0

    lines = ["| board | first | second | wins-draws-losses | score difference |", "|---" * 5 + "|"]
    for key in sorted(keys, key=size, reverse=True)[:_MOST_ROWS]:
        pair = found.before.cells.get(key), found.after.cells[key]
        counts = " → ".join("{}-{}-{}".format(*cell) if cell else "none" for cell in pair)
        diffs = " → ".join(signed(cell.mean_diff, 2) if cell else "none" for cell in pair)
        names = map(markdown, [verdict.results.board_name(key[0]), *key[1:]])
        lines.append(f"| {' | '.join([*names, counts, diffs])} |")
    if len(keys) > _MOST_ROWS:
        lines.append(f"\nAnd {len(keys) - _MOST_ROWS} smaller moves.")
    return "\n".join(lines) if keys else ""


def problem_blocks(found: Review, verdict: Verdict, words: str) -> list[str]:
    again = "Accepting a player never covers this. If it is intended, record everything again:"
    if found.settings:
        rules = any(line.startswith("game_") for line in found.settings)
        title = "Regression: the game's rules changed" if rules else "The settings changed"
        lines = "\n".join(f"- {markdown(line)}" for line in found.settings)
        return [f"### {title}", lines, again, command_block(words, init=True)]
    blocks, regressions = [], found.regressions
    if regressions:
        blocks += [
            f"### Regression: {len(regressions)} cells moved, and no player's change explains it",
            _cause(found),
            _cells(regressions, found, verdict),
            again,
            command_block(words, init=True),
        ]
    unexplained = set(regressions)
    intended = [key for key in found.moved if key not in unexplained]
    for name, change in found.changed.items():
        if name in found.follows:
            continue
        covered = found.covered([name])
        blends = [other for other in found.follows if other in covered]
        keys = [key for key in intended if not covered.isdisjoint(key[1:])]
        what = {
            "changed": f"changed: {len(keys)} cells moved{_which_way(name, found)}",
            "new": "is new",
            "removed": "was removed",
            "moved": "has another place in the ladder",
        }[change]
        also = f" (this covers {listed(map(markdown, blends))} too)" if blends else ""
        blocks += [f"### {markdown(name)} {what}", _cells(keys, found, verdict)]
        if name in found.unsure:
            blocks.append(
                "This baseline does not record how the game behaves, so a change to the game "
                "would look the same. Rule that out first."
            )
        blocks += [
            f"If that is intended, accept it{also}:",
            command_block(words, accept=name),
        ]
    return [*blocks, claims_block(found.broken, verdict)]


def _cause(found: Review) -> str:
    if "rules" in found.edits:
        return "The game's rules changed: the same random moves now give other games."
    if found.edits:
        return f"The game's {listed(map(markdown, found.edits))} changed."
    return "The game's rules or features, the engine or the seeding changed."


def _which_way(name: str, found: Review) -> str:
    """By its share against the players that did not change, on the same games as before."""
    before, after = (
        [
            (cell.wins if first == name else cell.losses) + cell.draws / 2
            for key, cell in cells.items()
            if key in found.before.cells and key in found.after.cells
            for _, first, second in [key]
            if {first, second} - found.changed.keys() and name in (first, second)
        ]
        for cells in (found.before.cells, found.after.cells)
    )
    if not before:
        return ""
    old, new = (
        sum(points) / len(points) / found.after.settings["games"] for points in (before, after)
    )
    way = "about as strong" if abs(new - old) < 0.01 else "stronger" if new > old else "weaker"
    return f", and it plays {way} ({percent(old)} → {percent(new)} against the unchanged players)"
