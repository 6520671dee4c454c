"""A game's moves, played again for people to read."""

from collections.abc import Iterator, Sequence

from ...agents.core import Agent, PlayerFailure
from ...envs.core import Game, InputError, Seating, State, Winner, game_seeds, listed
from ..presentation.seats import seated_name
from .deal import Deal
from .outcomes import Example
from .playing import play_games


def replay_moves(
    game: Game, chance: int, moves: Sequence[int]
) -> Iterator[tuple[State, int | None, str]]:
    """Replay `moves`, and yield the state, the seat that moved and the move's name after each.

    The start is yielded first, with no seat. The state is one object, which changes in place.
    `chance` is its seed. Raise `InputError` if a move is not legal.
    """
    state = game.new_state(chance)
    yield state, None, ""
    for move in moves:
        if state.to_move() is None or move not in state.legal_actions():
            raise InputError(f"these moves no longer fit {game.name}: its rules have changed")
        seat, name = state.to_move(), state.action_name(move)
        state.play(move)
        yield state, seat, name


def transcript(
    game: Game,
    chance: int,
    moves: Sequence[int],
    names: Sequence[str],
    opening_plies: int = 0,
    start_plies: int = 0,
    full: bool = False,
) -> str:
    """Return a game as text: each move, and the position after it.

    `chance` is the seed that the state was made with, and `names` are the players' by seat. The
    first `start_plies` moves are labelled as leading to the start position, and the next
    `opening_plies` as random. Unless `full`, a game that describes each move's effects in words
    shows those instead, and only its last position. Choices that are made at once stand together,
    above the position that they lead to.
    """
    blocks, last, is_short = [], game.new_state(chance), game.has_news and not full
    titles = []
    for ply, (state, seat, name) in enumerate(replay_moves(game, chance, moves)):
        title = "Start"
        if seat is not None:
            title = f"{ply}. {seated_name(game.seating, names, seat)}: {name}"
            if ply <= start_plies + opening_plies:
                title += " (start position)" if ply <= start_plies else " (random opening)"
        titles.append(title)
        last = state
        if state.pending_choices() and ply < len(moves):
            continue
        body = "\n".join(f"    {line}" for line in state.news()) if is_short else state.render()
        blocks.append("\n".join([*titles, body]).rstrip())
        titles = []
    if is_short:
        blocks = ["\n".join(blocks), last.render(), "`replay --full` shows every position."]
    return "\n\n".join([*blocks, f"{ending(game.seating, last, names, game.has_score)}."])


def ending(seating: Seating, state: State, names: Sequence[str], with_scores: bool = False) -> str:
    """Return a phrase such as "hard (first) wins", given the players' `names` by seat.

    `with_scores` adds the final scores.
    """
    if state.to_move() is not None:
        return f"Unfinished at the move cap: a {'draw' if seating.side_count > 1 else 'failure'}"
    text = _winner_words(seating, state.winner(), names)
    if not with_scores:
        return text
    scores = [f"{score:g}" for score in state.scores()[: seating.seats]]
    if seating.is_duel:
        return f"{text}, {' to '.join(scores)}"
    return f"{text}, with {'scores' if scores[1:] else 'a score'} of {listed(scores)}"


def _winner_words(seating: Seating, winner: Winner, names: Sequence[str]) -> str:
    """Return who won a finished game, or with one side whether it succeeded."""
    won = [seating.sides[side] for side in sorted(seating.winning_sides(winner))]
    if seating.side_count == 1:
        return "A success" if won else "A failure"
    if not won:
        return "A draw"

    def side_words(seats: Sequence[int]) -> str:
        """Return the name of a side's one player, or of its team."""
        members = listed([seated_name(seating, names, seat) for seat in seats])
        return f"the team of {members}" if seats[1:] else members

    winners = listed(map(side_words, won))
    if len(won[0]) > 1:  # A player's own name keeps its case.
        winners = winners[0].upper() + winners[1:]
    return f"{winners} {'share the win' if won[1:] else 'wins'}"


class _Scripted(Agent):
    """An agent that plays a saved game's moves, in any seat."""

    trusted = True

    def __init__(self, moves: Sequence[int]) -> None:
        """Keep the whole game's moves, those of all seats."""
        self._moves = moves

    def choose_action(self, state: State, seed: int, moves: Sequence[int] = ()) -> int:
        """Return the saved move for this ply.

        Raise `PlayerFailure` if there is no such legal move.
        """
        if len(moves) >= len(self._moves) or self._moves[len(moves)] not in state.legal_actions():
            raise PlayerFailure("the move does not fit")
        return self._moves[len(moves)]


def still_fits(game: Game, deal: Deal, example: Example) -> bool:
    """Replay a saved game with the seeds that `deal` gives it, and return whether it still holds.

    It does if the random opening moves are the same, the rest are legal, and the result is equal.
    """
    agents = [_Scripted(list(map(int, example["moves"].split())))] * game.seats
    seeds = game_seeds(deal.seed, game.board, example["number"], 1)
    starts = deal.starts_of(game.board, example["number"], 1)
    place = example.get("place", 0)
    outcomes, failure = play_games(
        game, agents, seeds, deal.opening_plies, False, deal.move_cap, starts, [place]
    )
    if failure:
        return False
    return {**outcomes.example(0, example["number"]), "place": place} == {**example, "place": place}
