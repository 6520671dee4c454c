"""From people's games and a tournament's results to where those people stand."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np

from ...envs.core import Board, Game
from ..presentation.wording import tier_name
from ..stats import ELO, Encounters, Scale, Z, place, standings, typical_standing
from ..verdicts import Results, ratings
from .careers import UNKNOWN_BOARD, Careers, is_rated
from .cells import DRAW, LOSS, WIN
from .survey_file import BoardSurvey, PeopleSurvey, PersonRating
from .walls import felt_steps, tier_figures

ENOUGH_GAMES = 10
"""With fewer, an interval is over 400 Elo wide even against a perfect match."""


def ladder_scale(results: Results, boards: Sequence[Board]) -> Scale:
    """The ratings that the tournament's own report gives for these boards."""
    fit, information = ratings(results, boards), 0.0
    for (at, board), (i, a), (j, b) in product(
        enumerate(boards), enumerate(results.players), enumerate(results.players)
    ):
        chance = 1 / (1 + np.exp((fit.elo[j] - fit.elo[i] - fit.first_move[at]) / ELO))
        information += results.distinct(board, (a, b)) * chance * (1 - chance)
    error = np.hypot(Z * ELO / np.sqrt(information), Z * fit.first_move.std())
    return Scale(fit.elo, fit.error, float(fit.first_move.mean()), float(error))


def survey_people(careers: Careers, results: Results, game: Game, command: str) -> PeopleSurvey:
    """Each board is rated apart, since the tiers' steps differ from one to the next."""
    boards, people, notes = [], [], [*careers.notes]
    rated = careers.games["board"][is_rated(careers.games)]
    numbers, counts = np.unique(rated, return_counts=True)
    for number in numbers[np.argsort(-counts, kind="stable")].tolist():
        board = None if number == UNKNOWN_BOARD else game.boards[number]
        on = results.boards if board is None else [board]
        survey, placed = survey_board(
            careers.games, careers.people, ladder_scale(results, on), results.players,
            results.tiers, board_index=number, board=board,
            name="board not given" if board is None else results.board_name(board),
            wall_share=results.claims.wall / 100,
        )  # fmt: skip
        boards.append(survey)
        people += placed
        if board is None:
            notes.append(
                f"Games with no board are rated on the tiers' ratings over "
                f"{', '.join(map(results.board_name, on))}. If all were on one, give --boards."
            )
    if results.data["drift"]:
        notes.append("Some tiers do not repeat their own games, so another run may differ.")
    return PeopleSurvey(
        game=game.name, command=command, rows=careers.rows, rated=len(rated),
        moves_checked=careers.checked, notes=notes, left_out=careers.left_out.causes(),
        boards=boards, people=people,
    )  # fmt: skip


def survey_board(
    games: np.ndarray, people: Sequence[str], scale: Scale, players: Sequence[str],
    tiers: Sequence[str], *, board_index: int = 0, board: Board | None = None, name: str = "",
    wall_share: float = 0.95,
) -> tuple[BoardSurvey, list[PersonRating]]:  # fmt: skip
    """`games` are as in `Careers`, of all boards. The people come back strongest first."""
    finals = games[np.append(np.diff(games["person"]) != 0, True)]
    games, finals = (each[each["board"] == board_index] for each in (games, finals))
    counted = games[is_rated(games)]
    who, number = np.unique(counted["person"], return_inverse=True)
    rated = Encounters(number, counted["opponent"], counted["seat"], counted["result"] / 2)
    placed = np.rint(place(rated, len(who), scale)).astype(int)
    marks = sorted((scale.elo[players.index(tier)], tier_name(tier)) for tier in tiers)
    names = [tier for _, tier in marks]
    ranges = standings(rated, placed[:, 0], scale.elo, np.array([elo for elo, _ in marks]))
    # Every single band is listed, and a wider range only if somebody stands in it.
    single = dict.fromkeys(((band, band) for band in range(len(marks) + 1)), 0)
    crowds = single | Counter(map(tuple, ranges.tolist()))
    words = {bands: _standing_text(bands, names) for bands in sorted(crowds)}
    tally = np.column_stack(
        [np.bincount(number, counted["result"] == each).astype(int) for each in (WIN, DRAW, LOSS)]
    )
    by_strength, best = np.argsort(scale.elo), np.full(len(who), -1)
    won = counted["result"] == WIN
    np.maximum.at(best, number[won], np.argsort(by_strength)[counted["opponent"][won]])
    beaten = [*(players[at] for at in by_strength), None]
    last = games["opponent"][np.searchsorted(games["person"], who, "right") - 1]
    rows = np.column_stack([who, ranges, best, last, placed, tally.sum(axis=1), tally])
    ratings = [
        PersonRating(
            people[person], board, rating, low, high, words[floor, ceiling], played, wins, draws,
            losses, played < ENOUGH_GAMES, beaten[best], players[last],
        )
        for row in rows[np.argsort(-placed[:, 0], kind="stable")]
        for person, floor, ceiling, best, last, rating, low, high, played, wins, draws, losses in [
            map(int, row.tolist())
        ]
    ]  # fmt: skip
    figures = tier_figures(games, finals, rated, scale, players, tiers)
    survey = BoardSurvey(
        board=board,
        name=name,
        games=len(counted),
        people=len(who),
        too_few_games=sum(each.too_few_games for each in ratings),
        median=round(np.median(placed[:, 0])),
        stands=_standing_text(typical_standing(ranges), names),
        bands={text: crowds[bands] for bands, text in words.items()},
        first_move=round(scale.first_move) + 0.0,
        tiers=figures,
        steps=felt_steps(rated, scale, figures, wall_share),
    )
    return survey, ratings


def _standing_text(bands: Sequence[int], tiers: Sequence[str]) -> str:
    """A range of bands in words. `tiers` are their names, in rising order."""
    lowest, highest = bands
    has_floor, has_ceiling = lowest > 0, highest < len(tiers)
    if has_floor and has_ceiling:
        return f"between {tiers[lowest - 1]} and {tiers[highest]}"
    if has_floor or has_ceiling:
        return f"above {tiers[lowest - 1]}" if has_floor else f"below {tiers[highest]}"
    return "anywhere on the ladder" if tiers else "among the probes"
