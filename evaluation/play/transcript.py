"""A game's moves, played again for people to read."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...envs.core import Game, InputError, State


def _walk(game: Game, chance: int, moves: Sequence[int]) -> Iterator[tuple[State, int | None, str]]:
    """The start, then the state after each move, with who made it and its name."""
    state = game.new_state(chance)
    yield state, None, ""
    for move in moves:
        if state.to_move() is None or move not in state.legal_actions():
            raise InputError(f"these moves no longer fit {game.name}: its rules have changed")
        seat, name = state.to_move(), state.action_name(move)
        state.play(move)
        yield state, seat, name


def transcript(
    game: Game, chance: int, moves: Sequence[int], names: Sequence[str], opening_plies: int = 0
) -> str:
    """Each move and the position after it. `chance` is the seed that the state was made with."""
    blocks, ending = [], ""
    for ply, (state, seat, name) in enumerate(_walk(game, chance, moves)):
        title = "Start"
        if seat is not None:
            title = f"{ply}. {names[seat]} ({('first', 'second')[seat]}): {name}"
            title += " (random opening)" if ply <= opening_plies else ""
        blocks.append(f"{title}\n{state.render()}".rstrip())
        winner = state.winner()
        ending = (
            "A draw" if winner is None else f"{names[winner]} ({('first', 'second')[winner]}) wins"
        )
        ending = "Unfinished" if state.to_move() is not None else ending
        ending += ", {:g} to {:g}".format(*state.scores()) if game.has_score else ""
    return "\n\n".join([*blocks, f"{ending}."])


def frames(game: Game, chance: int, moves: Sequence[int], pictures: bool = True) -> dict[str, Any]:
    """A game for a page to step through. Each frame holds only what changed.

    `cells` is a board of `columns` squares a row, or with no `columns`, lines of text.
    """
    steps, before, columns = [], [], None
    for state, seat, name in _walk(game, chance, moves):
        grid = state.grid()
        if grid:
            cells, columns = [owner for row in grid for owner in row], len(grid[0])
        else:
            cells = state.render().splitlines() if pictures else []
        cells += [""] * (len(before) - len(cells))
        changed = [
            x for i, c in enumerate(cells) if i >= len(before) or c != before[i] for x in (i, c)
        ]
        scores = [round(float(score), 3) for score in state.scores()]
        steps.append([seat, name, *(int(s) if s.is_integer() else s for s in scores), changed])
        before = cells
    return {"columns": columns, "frames": steps}
