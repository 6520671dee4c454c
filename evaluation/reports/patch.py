"""The patch report: how a build differs from the earlier one that it went on from."""

from typing import NamedTuple

from ..ladders import Patch, PatchBoard
from ..presentation.wording import figure_table, share_text


class PatchTable(NamedTuple):
    """One table of the report. Its first row is its header, and it may have no other."""

    title: str
    note: str
    rows: list[list[str]]


def patch_tables(patch: Patch) -> list[PatchTable]:
    """Return the report's tables, board after board."""
    has_boards = len(patch.boards) > 1
    return [
        table._replace(title=f"{table.title}, on {board.name}") if has_boards else table
        for board in patch.boards
        for table in _board_tables(board)
    ]


def _board_tables(board: PatchBoard) -> list[PatchTable]:
    """Return the tables of one board: the tiers' strength, Elite's games, and Elite's moves."""
    notes = [] if board.tiers else ["The earlier build had not measured its tiers here."]
    if board.against_earlier:
        notes.append(
            f"Elite takes {share_text(board.against_earlier)} from the earlier Elite, under "
            "today's rules and with no search."
        )
    header = ["share against the novice", "before", "now", "so it is"]
    tiers = PatchTable("Each tier's strength", " ".join(notes), [header, *board.tiers])
    if not board.play:
        unknown = "The earlier build has no record of how its Elite played here."
        return [tiers, PatchTable("Elite against itself", unknown, [])]
    header = ["figure", "before", "now", "change", "verdict"]
    play = PatchTable("Elite against itself", "", [header, *board.play])
    note = "" if board.moves else "Elite makes no move clearly more or less often than before."
    header = ["times in a game", "before", "now", "change"]
    return [
        tiers,
        play,
        PatchTable("Moves that Elite plays more or less", note, [header, *board.moves]),
    ]


def patch_blocks(patch: Patch) -> list[str]:
    """Return the report as blocks of text for the terminal."""
    since = f"Since {patch.earlier}, the game {'has changed:' if patch.changes else 'is the same.'}"
    blocks = ["\n".join([since, *(f"- {change}" for change in patch.changes)])]
    for title, note, rows in patch_tables(patch):
        table = figure_table(rows) if rows[1:] else ""
        blocks.append("\n".join(filter(None, [f"{title}:", table, note])))
    return blocks
