"""Testing whether a player, the target, can be beaten by a person who learns a few games by heart.

The games have no random opening. A line is one winning game, and the book gives the person's move
at each spot of the lines, where a spot is (the person's seat, the moves so far). Where the book
runs out, a fallback player moves for the person.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from ...agents.core import Player, agents_of
from ...agents.simple.book import Book, BookKey
from ...envs.core import CHANCE, MAX_PLIES, Game, counted, derive, game_seeds
from ...evaluation.play import Deal, duel, play_games, replay_moves
from ...evaluation.play.outcomes import WIN
from ...evaluation.presentation.wording import figure_table, percent, share_text
from ...evaluation.running import Arena
from ...evaluation.stats import Estimate, estimate_data, share_interval
from .studying import find_winning_line

_TEST_GAMES = 40
"""Before each new line is studied, the book so far plays this many games to find where it fails."""
_MOST_DEAD_ENDS = 3
"""A seat is given up after this many positions from which no win was found."""


class _Line(NamedTuple):
    """One game of a book, which the person wins."""

    seat: int
    """The person sits here."""
    chance_seed: int
    moves: list[int]
    """These are the moves of both seats."""


class _Turn(NamedTuple):
    """One of the person's turns in a line."""

    spot: BookKey
    move: int
    legal_count: int


@dataclass(frozen=True)
class Memorised:
    """A book for one board, with its results on other seeds than those it was learnt from."""

    game: Game
    lines: list[_Line]
    moves_to_remember: int
    """Forced moves, and moves that several lines share, are not counted again."""
    share: Estimate
    """This is the person's share against the target, over both seats."""
    share_by_seat: tuple[float, float]
    share_without_book: float

    def data(self) -> dict[str, Any]:
        """Return this book's entry in `exploit.json`."""
        return {
            "board": self.game.board,
            "share": estimate_data(self.share),
            "games": len(self.lines),
            "moves": self.moves_to_remember,
            "by_seat": [round(share, 6) for share in self.share_by_seat],
            "without": round(self.share_without_book, 6),
        }


def memorise(
    games: Sequence[Game],
    target: Player,
    fallback: Player,
    deal: Deal,
    most_lines: int,
    arena: Arena,
) -> list[Memorised]:
    """Learn a book against `target` on each board, and measure how well it does.

    `games` is the game on each board. A book has up to `most_lines` lines for each seat. `deal`
    gives the seed and the number of the games that measure it.
    """
    deal, pool = replace(deal, opening_plies=0), arena.pool(games[0].engine is not None)
    pending = [
        [
            pool.submit(partial(_learn_lines, game, target, fallback, seat, deal, most_lines))
            for seat in (0, 1)
        ]
        for game in games
    ]
    books = []
    for game, results in zip(games, pending, strict=True):
        lines = [line for result in results for line in result()]
        with_book = duel(game, Book(_book_moves(game, lines), fallback), target, deal)
        without_book = duel(game, fallback, target, deal)
        arena.run([with_book, without_book])
        # Each cell counts from the first mover's side, so as second mover the person wins losses.
        as_first, as_second = with_book.cells["a", "b"], with_book.cells["b", "a"]
        books.append(
            Memorised(
                game=game,
                lines=lines,
                moves_to_remember=_count_moves_to_remember(game, lines),
                # A game that repeats is the very point here, so every seed counts.
                share=share_interval(with_book.pair("a", "b").points),
                share_by_seat=(
                    (as_first.wins + as_first.draws / 2) / deal.games,
                    (as_second.losses + as_second.draws / 2) / deal.games,
                ),
                share_without_book=share_interval(without_book.pair("a", "b").points).value,
            )
        )
    return books


def _learn_lines(
    game: Game, target: Player, fallback: Player, seat: int, deal: Deal, most_lines: int
) -> list[_Line]:
    """Return up to `most_lines` games that beat `target` from this seat, learned one at a time."""
    lines: list[_Line] = []
    dead_ends: set[tuple[int, ...]] = set()
    result_of_a_win = 0 if seat else WIN  # Results are the first mover's.
    while len(lines) < most_lines and len(dead_ends) < _MOST_DEAD_ENDS:
        book, label = _book_moves(game, lines), f"book {seat} {len(lines)} {len(dead_ends)}"
        seeds = game_seeds(derive(deal.seed, label), game.board, 0, _TEST_GAMES)
        players = Book(book, fallback), target, target.varied(MAX_PLIES)
        with agents_of(players, game) as (person, rival, varied_rival):
            # Play some games with the book so far.
            seated = (rival, person) if seat else (person, rival)
            games, failure = play_games(game, seated, seeds, 0, False, deal.move_cap)
            if failure:
                raise failure

            # Among those that were not won, find the commonest place where the book ran out.
            prefixes = {
                number: _prefix_in_book(book, seat, games.line(number))
                for number in range(_TEST_GAMES)
                if games.results[number] != result_of_a_win
            }
            counts = Counter(prefix for prefix in prefixes.values() if prefix not in dead_ends)
            if not counts:
                break
            ((prefix, _),) = counts.most_common(1)

            # Study one such game, until it is won from there.
            number = next(number for number in prefixes if prefixes[number] == prefix)
            own_seeds, line = seeds[number].tolist(), games.line(number)
            winning_moves = find_winning_line(
                game, rival, varied_rival, seat, own_seeds, line, len(prefix), deal.move_cap
            )
        if winning_moves:
            lines.append(_Line(seat, own_seeds[CHANCE], winning_moves))
        else:
            # With nothing learned yet, another seed may still give a game that can be won. So the
            # empty prefix is never barred, and a made-up one counts the failure.
            dead_ends.add(prefix or (-1, len(dead_ends)))
    return lines


def _prefix_in_book(book: dict[BookKey, int], seat: int, moves: Sequence[int]) -> tuple[int, ...]:
    """Return a game's `moves` up to and including the last one that `book` has for `seat`."""
    lengths = (
        ply + 1 for ply, move in enumerate(moves) if book.get((seat, tuple(moves[:ply]))) == move
    )
    return tuple(moves[: max(lengths, default=0)])


def _persons_turns(game: Game, line: _Line) -> list[_Turn]:
    """Replay a line, and return the turns in which the person moves."""
    positions = replay_moves(game, line.chance_seed, line.moves)
    return [
        _Turn((line.seat, tuple(line.moves[:ply])), move, len(state.legal_actions()))
        for (ply, move), (state, _, _) in zip(enumerate(line.moves), positions, strict=False)
        if state.to_move() == line.seat
    ]


def _book_moves(game: Game, lines: Sequence[_Line]) -> dict[BookKey, int]:
    """Return the book: the person's move at each spot. Where lines disagree, the earlier counts."""
    return {turn.spot: turn.move for line in reversed(lines) for turn in _persons_turns(game, line)}


def _count_moves_to_remember(game: Game, lines: Sequence[_Line]) -> int:
    """Return the number of different spots in the lines at which the person has a choice."""
    turns = (turn for line in lines for turn in _persons_turns(game, line))
    return len({turn.spot for turn in turns if turn.legal_count > 1})


def book_text(books: Sequence[Memorised], name: str) -> str:
    """Return the text of `book.txt`, which lists the games that beat the player `name`."""
    rows = [f"Games that beat {name} from the real start. Your moves are in [brackets]."]
    for book in books:
        game = book.game
        for line in book.lines:
            title = f"{game.board_name(game.board)}, moving {('first', 'second')[line.seat]}"
            title = title.removeprefix("default, ")
            if game.has_luck:
                title += f", game seed {line.chance_seed}"
            _start, *played = replay_moves(game, line.chance_seed, line.moves)
            moves = (f"[{move}]" if seat == line.seat else move for _, seat, move in played)
            rows += ["", f"{title}:", " ".join(moves)]
    return "\n".join(rows) + "\n"


def books_summary(books: Sequence[Memorised], name: str) -> str:
    """Return a table of the books' results against `name`, and a conclusion, for the terminal."""
    rows = [["by heart", "share", "moving first", "second", "games", "moves", "with no book"]]
    rows += [
        [
            book.game.board_name(book.game.board),
            share_text(book.share),
            *map(percent, book.share_by_seat),
            str(len(book.lines)),
            f"{book.moves_to_remember:,}",
            percent(book.share_without_book),
        ]
        for book in books
    ]
    best = max(books, key=lambda book: book.share.value - book.share_without_book)
    conclusion = f"No book that was found turns the game against {name}."
    if best.lines and best.share.low > best.share_without_book and max(best.share_by_seat) > 0.5:
        games, moves = counted(len(best.lines), "game"), counted(best.moves_to_remember, "move")
        where = f" on {best.game.board_name(best.game.board)}".removesuffix(" on default")
        conclusion = (
            f"Someone who learns {games} by heart ({moves}) takes {percent(best.share.value)} "
            f"from {name}{where}. Give it more `variety`."
        )
    return f"{figure_table(rows)}\n\n{conclusion}"
