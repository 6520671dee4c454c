"""What the ladder gate found, as blocks of Markdown for a pull request.

The gate compares today's results with a committed *baseline*. A *cell* is one matchup on one board,
and a *share* is the fraction of games won, with draws counted as half. A `command` is the gate's
own command line.
"""

from collections.abc import Sequence
from typing import Any

from ..ladders import flags, shell_line
from ..presentation.wording import escape_markdown, listed, percent, signed
from ..verdicts import Results, Verdict
from .baseline import Baseline, CellKey, HeldClaim
from .review import Review

_MAX_TABLE_ROWS = 12
_SAME_STRENGTH = 0.01
"""A player whose share moves by less than this is called about as strong."""


def command_block(command: str, **options: Any) -> str:
    """Return `command` with further `options` as a code block."""
    # The block is indented rather than fenced, since a player's name could close a fence.
    return f"    {command} {shell_line(flags(options))}"


def broken_claims_block(claims: Sequence[HeldClaim], verdict: Verdict) -> str:
    """Return a Markdown list of `claims`, headed as no longer holding, or "" if there are none.

    `verdict` supplies the boards' names.
    """
    boards: dict[tuple[str, str, str], list[str]] = {}
    for board, lower, upper, claim in claims:
        boards.setdefault((lower, upper, claim), []).append(verdict.results.board_name(board))
    lines = [
        escape_markdown(f"- {' to '.join(dict.fromkeys(tiers))}: {claim}, on {listed(names)}")
        for (*tiers, claim), names in boards.items()
    ]
    return "### Claims that no longer hold\n\n" + "\n".join(lines) if lines else ""


def problem_blocks(review: Review, verdict: Verdict, command: str) -> list[str]:
    """Return blocks that describe each difference from the baseline, and how to accept it.

    Some of the blocks may be empty.
    """
    record_again = [
        "Accepting a player never covers this. If it is intended, record everything again:",
        command_block(command, init=True),
    ]
    if review.setting_changes:
        rules_changed = any(line.startswith("game_") for line in review.setting_changes)
        title = "Regression: the game's rules changed" if rules_changed else "The settings changed"
        lines = "\n".join(f"- {escape_markdown(line)}" for line in review.setting_changes)
        return [f"### {title}", lines, *record_again]
    blocks = []
    if regressions := review.regressions:
        blocks += [
            f"### Regression: {len(regressions)} cells moved, and no player's change explains it",
            _regression_cause(review),
            _cells_table(regressions, review, verdict),
            *record_again,
        ]
    for name in review.player_changes:
        if name not in review.dependent_blends:
            blocks += _player_blocks(name, review, verdict, command)
    return [*blocks, broken_claims_block(review.broken_claims, verdict)]


def _player_blocks(name: str, review: Review, verdict: Verdict, command: str) -> list[str]:
    """Return blocks that describe how the player `name` changed, and how to accept that."""
    covered, regressions = review.covered_by([name]), set(review.regressions)
    keys = [key for key in review.moved_cells if key not in regressions and covered & key.players]
    strength = _strength_change(name, review, verdict.results)
    what_happened = {
        "changed": f"changed: {len(keys)} cells moved{strength}",
        "new": "is new",
        "removed": "was removed",
        "moved": "has another place in the ladder",
    }[review.player_changes[name]]
    blocks = [f"### {escape_markdown(name)} {what_happened}", _cells_table(keys, review, verdict)]
    if name in review.doubtful_players:
        blocks.append(
            "This baseline does not record how the game behaves, so a change to the game "
            "would look the same. Rule that out first."
        )
    blends = [blend for blend in review.dependent_blends if blend in covered]
    also = f" (this covers {listed(map(escape_markdown, blends))} too)" if blends else ""
    return [*blocks, f"If that is intended, accept it{also}:", command_block(command, accept=name)]


def _cells_table(keys: Sequence[CellKey], review: Review, verdict: Verdict) -> str:
    """Return a table of these cells before and after, with the largest moves first."""
    if not keys:
        return ""

    def score_move(key: CellKey) -> float:
        """Return how far a cell's mean score difference moved, or 0 for a new cell."""
        old = review.before.cells.get(key)
        return abs(review.after.cells[key].mean_diff - old.mean_diff) if old else 0

    are_two_sided = all(verdict.results.seating(key.board).side_count == 2 for key in keys)
    players = "first | second" if are_two_sided else "player | the other seats"
    lines = [f"| board | {players} | wins-draws-losses | score difference |", "|---" * 5 + "|"]
    for key in sorted(keys, key=score_move, reverse=True)[:_MAX_TABLE_ROWS]:
        cells = review.before.cells.get(key), review.after.cells[key]
        counts = (f"{cell.wins}-{cell.draws}-{cell.losses}" if cell else "none" for cell in cells)
        diffs = (signed(cell.mean_diff, 2) if cell else "none" for cell in cells)
        names = map(escape_markdown, [verdict.results.board_name(key.board), key.first, key.second])
        lines.append(f"| {' | '.join([*names, ' → '.join(counts), ' → '.join(diffs)])} |")
    if len(keys) > _MAX_TABLE_ROWS:
        lines.append(f"\nAnd {len(keys) - _MAX_TABLE_ROWS} smaller moves.")
    return "\n".join(lines)


def _regression_cause(review: Review) -> str:
    """Return a sentence that names what changed in the game, as far as the baseline shows."""
    if "rules" in review.game_changes:
        return "The game's rules changed: the same random moves now give other games."
    if review.game_changes:
        return f"The game's {listed(map(escape_markdown, review.game_changes))} changed."
    return "The game's rules or features, the engine or the seeding changed."


def _strength_change(name: str, review: Review, results: Results) -> str:
    """Return a clause that says whether the player `name` is now stronger or weaker.

    It is judged by its games with the unchanged players, and with no rival also by those alone.
    Return nothing if it has none. `results` supplies the boards' seatings.
    """
    sides = {board: results.seating(board).side_count for board in results.boards}

    def tells_of_player(key: CellKey) -> bool:
        """Return whether a cell's result is the player's own, and no other change bears on it."""
        is_own = name in key.players if sides[key.board] == 2 else name == key.first
        is_alone = sides[key.board] == 1 and key.players == {name}
        return is_own and (is_alone or bool(key.players - review.player_changes.keys()))

    keys = [key for key in review.after.cells if key in review.before.cells if tells_of_player(key)]
    if not keys:
        return ""

    def share(baseline: Baseline) -> float:
        """Return the player's part of the games of those cells, in one of the baselines.

        Only between two sides does a draw count, as half, since a baseline can't tell its worth.
        """
        parts = 0.0
        for key in keys:
            cell = baseline.cells[key]
            drawn = cell.draws / 2 if sides[key.board] == 2 else 0
            points = (cell.wins if key.first == name else cell.losses) + drawn
            parts += points / len(results.seating(key.board).places)
        return parts / len(keys) / review.after.settings["games"]

    old, new = share(review.before), share(review.after)
    direction = "stronger" if new > old else "weaker"
    if abs(new - old) < _SAME_STRENGTH:
        direction = "about as strong"
    shares = f"{percent(old)} → {percent(new)}"
    has_rivals = all(sides[key.board] > 1 for key in keys)
    measure = "against the unchanged players" if has_rivals else "of its games won"
    return f", and it plays {direction} ({shares} {measure})"
