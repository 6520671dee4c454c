"""A game's moves, played again for people to read."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...agents.core import Agent, PlayerFailure
from ...envs.core import Game, InputError, State, game_seeds
from .deal import Deal
from .outcomes import Example
from .playing import play_games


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
    blocks, last = [], game.new_state(chance)
    for ply, (state, seat, name) in enumerate(_walk(game, chance, moves)):
        title = "Start"
        if seat is not None:
            title = f"{ply}. {names[seat]} ({('first', 'second')[seat]}): {name}"
            title += " (random opening)" if ply <= opening_plies else ""
        blocks.append(f"{title}\n{state.render()}".rstrip())
        last = state
    return "\n\n".join([*blocks, f"{_ending(game, last, names)}."])


def _ending(game: Game, state: State, names: Sequence[str]) -> str:
    if state.to_move() is not None:
        return "Unfinished at the move cap: a draw"
    winner = state.winner()
    text = "A draw" if winner is None else f"{names[winner]} ({('first', 'second')[winner]}) wins"
    return "{}, {:g} to {:g}".format(text, *state.scores()) if game.has_score else text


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


class _Scripted(Agent):
    trusted = True

    def __init__(self, moves: Sequence[int]) -> None:
        self._moves = moves

    def choose_action(self, state: State, seed: int, moves: Sequence[int] = ()) -> int:
        if len(moves) >= len(self._moves) or self._moves[len(moves)] not in state.legal_actions():
            raise PlayerFailure("the move does not fit")
        return self._moves[len(moves)]


def still_fits(game: Game, deal: Deal, example: Example) -> bool:
    """Whether a saved game has the same opening and the same ending when it is dealt again."""
    agents = [_Scripted(list(map(int, example["moves"].split())))] * 2
    seeds = game_seeds(deal.seed, game.board, example["number"], 1)
    outcomes, failure = play_games(game, agents, seeds, deal.opening_plies, False, deal.move_cap)
    return not failure and outcomes.example(0, example["number"]) == example
