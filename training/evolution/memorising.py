"""Can a player be beaten by heart? A small book of winning games, from the real start."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from ...agents.core import Player, agents_of
from ...agents.simple.book import Book, Spot
from ...envs.core import CHANCE, MAX_PLIES, Game, counted, derive, game_seeds
from ...evaluation.play import Deal, duel, play_games, walk
from ...evaluation.presentation.wording import figure_table, percent, share_text
from ...evaluation.running import Arena
from ...evaluation.stats import Estimate, estimate_data, share_interval
from .studying import study

_TRIAL = 40
_FAILURES = 3
"""A seat is given up after so many positions from which no win was found."""


class _Line(NamedTuple):
    seat: int
    chance: int
    moves: list[int]


@dataclass(frozen=True)
class Memorised:
    """A book for one board, measured on seeds that it was not studied on."""

    game: Game
    lines: list[_Line]
    moves: int
    """To remember."""
    share: Estimate
    seats: tuple[float, float]
    without: float
    """What the same person takes with no book."""

    def data(self) -> dict[str, Any]:
        figures = {
            "share": estimate_data(self.share),
            "games": len(self.lines),
            "moves": self.moves,
        }
        shares = {"by_seat": [round(s, 6) for s in self.seats], "without": round(self.without, 6)}
        return {"board": self.game.board, **figures, **shares}


def memorise(
    games: Sequence[Game], target: Player, otherwise: Player, deal: Deal, most: int, arena: Arena
) -> list[Memorised]:
    """With up to `most` games in each seat. Where the book runs out, `otherwise` plays on."""
    deal, pool = replace(deal, opening_plies=0), arena.pool(games[0].engine is not None)
    jobs = [
        [pool.submit(partial(_learn, game, target, otherwise, s, deal, most)) for s in (0, 1)]
        for game in games
    ]
    found = []
    for game, seats in zip(games, jobs, strict=True):
        lines = [line for job in seats for line in job()]
        book = _book(game, lines)
        arena.run(
            played := [duel(game, p, target, deal) for p in (Book(book, otherwise), otherwise)]
        )
        # A game that repeats is the very point here, so every seed counts.
        share, without = (share_interval(each.pair("a", "b").points) for each in played)
        first, second = played[0].cells["a", "b"], played[0].cells["b", "a"]
        points = first.wins + first.draws / 2, second.losses + second.draws / 2
        by_seat = points[0] / deal.games, points[1] / deal.games
        found.append(Memorised(game, lines, _choices(game, lines), share, by_seat, without.value))
    return found


def _learn(
    game: Game, target: Player, otherwise: Player, seat: int, deal: Deal, most: int
) -> list[_Line]:
    """Again and again: play some games, and study the commonest way in which the book fails."""
    lines: list[_Line] = []
    hopeless: set[tuple[int, ...]] = set()
    while len(lines) < most and len(hopeless) < _FAILURES:
        book, label = _book(game, lines), f"book {seat} {len(lines)} {len(hopeless)}"
        seeds = game_seeds(derive(deal.seed, label), game.board, 0, _TRIAL)
        players = Book(book, otherwise), target, target.varied(MAX_PLIES)
        with agents_of(players, game) as (person, rival, wanderer):
            seated = (rival, person) if seat else (person, rival)
            games, failure = play_games(game, seated, seeds, 0, False, deal.move_cap)
            if failure:
                raise failure
            lost = {
                number: _known_part(book, seat, games.line(number))
                for number in range(_TRIAL)
                if games.results[number] != 2 - 2 * seat
            }
            times = Counter(part for part in lost.values() if part not in hopeless)
            if not times:
                break
            part = times.most_common(1)[0][0]
            number = next(number for number in lost if lost[number] == part)
            own = seeds[number].tolist()
            line, known = games.line(number), len(part)
            won = study(game, rival, wanderer, seat, own, line, known, deal.move_cap)
        if won:
            lines.append(_Line(seat, own[CHANCE], won))
        else:
            # With nothing learned yet, another seed may still give a game that can be won.
            hopeless.add(part or (-1, len(hopeless)))
    return lines


def _known_part(book: dict[Spot, int], seat: int, moves: Sequence[int]) -> tuple[int, ...]:
    """Up to the last move that came from the book."""
    plies = (p + 1 for p, move in enumerate(moves) if book.get((seat, tuple(moves[:p]))) == move)
    return tuple(moves[: max(plies, default=0)])


def _turns(game: Game, line: _Line) -> list[tuple[Spot, int, int]]:
    """The seat's own: where, its move, and how many it had to choose from."""
    positions = zip(enumerate(line.moves), walk(game, line.chance, line.moves), strict=False)
    return [
        ((line.seat, tuple(line.moves[:ply])), move, len(state.legal_actions()))
        for (ply, move), (state, _, _) in positions
        if state.to_move() == line.seat
    ]


def _book(game: Game, lines: Sequence[_Line]) -> dict[Spot, int]:
    """Where two games disagree, the one that was learned first counts."""
    return {spot: move for line in reversed(lines) for spot, move, _ in _turns(game, line)}


def _choices(game: Game, lines: Sequence[_Line]) -> int:
    return len({spot for line in lines for spot, _, count in _turns(game, line) if count > 1})


def book_text(found: Sequence[Memorised], name: str) -> str:
    rows = [f"Games that beat {name} from the real start. Your moves are in [brackets]."]
    for each in found:
        for seat, chance, moves in each.lines:
            title = f"{each.game.board_name(each.game.board)}, moving {('first', 'second')[seat]}"
            title = title.removeprefix("default, ") + f", game seed {chance}" * each.game.has_luck
            steps = [*walk(each.game, chance, moves)][1:]
            rows += ["", f"{title}:", " ".join(f"[{n}]" if s == seat else n for _, s, n in steps)]
    return "\n".join(rows) + "\n"


def memorised_text(found: Sequence[Memorised], name: str) -> str:
    rows = [["by heart", "share", "moving first", "second", "games", "moves", "with no book"]]
    for each in found:
        shares = share_text(each.share), *map(percent, each.seats)
        sizes = str(len(each.lines)), f"{each.moves:,}"
        rows.append([each.game.board_name(each.game.board), *shares, *sizes, percent(each.without)])
    best = max(found, key=lambda each: each.share.value - each.without)
    where = f" on {best.game.board_name(best.game.board)}".removesuffix(" on default")
    said = f"No book that was found turns the game against {name}."
    if best.lines and best.share.low > best.without and max(best.seats) > 0.5:
        learns = f"{counted(len(best.lines), 'game')} by heart ({counted(best.moves, 'move')})"
        takes = f"{percent(best.share.value)} from {name}{where}"
        said = f"Someone who learns {learns} takes {takes}. Give it more `variety`."
    return f"{figure_table(rows)}\n\n{said}"
