"""Rating people from their games, on the Elo scale that a tournament gives the tiers.

A *band* is a place among the tiers: below them all, between two neighbours, or above them all. A
*probe* is an opponent that is rated but is not a tier.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np

from ...envs.core import Board, Game
from ..presentation.wording import tier_name
from ..stats import ELO, OpponentRatings, PeopleGames, Z, rate_people, standings, typical_standing
from ..verdicts import Results, ratings
from .careers import UNKNOWN_BOARD, Careers, is_rated
from .cells import DRAW, LOSS, WIN
from .survey_file import BoardSurvey, PeopleSurvey, PersonRating
from .walls import felt_steps, tier_figures

ENOUGH_GAMES = 10
"""With fewer, an interval is over 400 Elo wide even against a perfect match."""
_NOBODY = -1


def ladder_scale(results: Results, boards: Sequence[Board]) -> OpponentRatings:
    """Return the players' ratings and the advantage of moving first, in Elo, with their errors.

    They are fitted over these `boards`, as in the tournament's own report.
    """
    fit, information = ratings(results, boards), 0.0
    seats = product(enumerate(results.players), repeat=2)
    for (board_index, board), ((i, first), (j, second)) in product(enumerate(boards), seats):
        chance = 1 / (1 + np.exp((fit.elo[j] - fit.elo[i] - fit.first_move[board_index]) / ELO))
        information += results.distinct(board, (first, second)) * chance * (1 - chance)
    # The first move's worth is uncertain both from sampling and from differing between boards.
    first_move_error = np.hypot(Z * ELO / np.sqrt(information), Z * fit.first_move.std())
    return OpponentRatings(
        fit.elo, fit.error, float(fit.first_move.mean()), float(first_move_error)
    )


def survey_people(careers: Careers, results: Results, game: Game, command: str) -> PeopleSurvey:
    """Rate everybody against the tiers in `results`, and return the survey.

    Each board is rated apart, the most played first, since the tiers' ratings differ between
    boards. The survey records the `command` line that made it.
    """
    boards, people, notes = [], [], [*careers.notes]
    rated_boards = careers.games["board"][is_rated(careers.games)]
    indices, counts = np.unique(rated_boards, return_counts=True)
    for index in indices[np.argsort(-counts, kind="stable")].tolist():
        board = None if index == UNKNOWN_BOARD else game.boards[index]
        scale_boards = results.boards if board is None else [board]
        survey, rated_people = survey_board(
            careers.games,
            careers.people,
            ladder_scale(results, scale_boards),
            results.players,
            results.tiers,
            board_index=index,
            board=board,
            name="board not given" if board is None else results.board_name(board),
            wall_share=results.claims.wall / 100,
        )
        boards.append(survey)
        people += rated_people
        if board is None:
            notes.append(
                f"Games with no board are rated on the tiers' ratings over "
                f"{', '.join(map(results.board_name, scale_boards))}. If all were on one, "
                "give --boards."
            )
    if results.data["drift"]:
        notes.append("Some tiers do not repeat their own games, so another run may differ.")
    return PeopleSurvey(
        game=game.name,
        command=command,
        rows=careers.rows,
        rated=len(rated_boards),
        moves_checked=careers.checked,
        notes=notes,
        left_out=careers.left_out.causes(),
        boards=boards,
        people=people,
    )


def survey_board(
    games: np.ndarray,
    people: Sequence[str],
    scale: OpponentRatings,
    players: Sequence[str],
    tiers: Sequence[str],
    *,
    board_index: int = 0,
    board: Board | None = None,
    name: str = "",
    wall_share: float = 0.95,
) -> tuple[BoardSurvey, list[PersonRating]]:
    """Return one board's figures, and the ratings of the people who played it, strongest first.

    `games` and `people` are those of `Careers`, on all boards, and `board_index` picks this board's
    games. `board` and `name` only label the result. `players` names the ladder's players in the
    order of `scale`, and `tiers` those that are not probes. A step between tiers is too large if
    the upper wins more than the fraction `wall_share` of games.
    """
    # Keep this board's games, and number its people from 0.
    last_games = games[np.append(np.diff(games["person"]) != 0, True)]
    games, last_games = (each[each["board"] == board_index] for each in (games, last_games))
    rated = games[is_rated(games)]
    person_ids, person_of_game = np.unique(rated["person"], return_inverse=True)
    encounters = PeopleGames(person_of_game, rated["opponent"], rated["seat"], rated["result"] / 2)

    # Rate each person, and find the bands between the tiers in which they may stand.
    intervals = np.rint(rate_people(encounters, len(person_ids), scale)).astype(int)
    elo, _, _ = intervals.T
    # Tiers with equal ratings keep the ladder's order, whatever the fit's last bits.
    tier_elo = np.round(scale.elo, 6)
    marks = [(tier_elo[players.index(tier)], tier_name(tier)) for tier in tiers]
    marks.sort(key=lambda mark: mark[0])
    rising_names = [tier for _, tier in marks]
    bands = standings(encounters, elo, tier_elo, np.array([rating for rating, _ in marks]))
    # Every single band is listed, and a wider range only if somebody stands in it.
    single_bands = dict.fromkeys(((band, band) for band in range(len(marks) + 1)), 0)
    crowds = single_bands | Counter(map(tuple, bands.tolist()))
    band_texts = {each: _standing_text(each, rising_names) for each in sorted(crowds)}

    # Sum up each person's games.
    tallies = np.column_stack(
        [
            np.bincount(person_of_game, rated["result"] == result).astype(int)
            for result in (WIN, DRAW, LOSS)
        ]
    )
    best_beaten = _best_beaten(encounters, len(person_ids), scale)
    last_opponents = games["opponent"][np.searchsorted(games["person"], person_ids, "right") - 1]
    summaries = np.column_stack(
        [person_ids, bands, best_beaten, last_opponents, intervals, tallies]
    )
    rated_people = []
    for summary in summaries[np.argsort(-elo, kind="stable")]:
        person, floor, ceiling, best, last, rating, low, high, *tally = map(int, summary.tolist())
        wins, draws, losses = tally
        rated_people.append(
            PersonRating(
                person=people[person],
                board=board,
                rating=rating,
                low=low,
                high=high,
                stands=band_texts[floor, ceiling],
                games=sum(tally),
                wins=wins,
                draws=draws,
                losses=losses,
                too_few_games=sum(tally) < ENOUGH_GAMES,
                best_beaten=None if best == _NOBODY else players[best],
                last_opponent=players[last],
            )
        )

    figures = tier_figures(games, last_games, encounters, scale, players, tiers)
    survey = BoardSurvey(
        board=board,
        name=name,
        games=len(rated),
        people=len(person_ids),
        too_few_games=sum(each.too_few_games for each in rated_people),
        median=round(np.median(elo)),
        stands=_standing_text(typical_standing(bands), rising_names),
        bands={text: crowds[each] for each, text in band_texts.items()},
        first_move=round(scale.first_move) + 0.0,
        tiers=figures,
        steps=felt_steps(encounters, scale, figures, wall_share),
    )
    return survey, rated_people


def _best_beaten(encounters: PeopleGames, people: int, scale: OpponentRatings) -> np.ndarray:
    """Return, for each of this many `people`, the index of the highest-rated opponent they beat.

    It is `_NOBODY` for someone who never won.
    """
    weakest_first = np.argsort(scale.elo)
    rank_of_opponent = np.argsort(weakest_first)
    won = encounters.points == 1
    best_rank = np.full(people, _NOBODY)
    np.maximum.at(best_rank, encounters.person[won], rank_of_opponent[encounters.opponent[won]])
    return np.where(best_rank == _NOBODY, _NOBODY, weakest_first[best_rank])


def _standing_text(bands: Sequence[int], tiers: Sequence[str]) -> str:
    """Return a range of bands in words, such as "between Easy and Medium".

    `bands` are the lowest and the highest, where band 0 is below every tier. `tiers` are the tiers'
    names, in rising order.
    """
    lowest, highest = bands
    has_floor, has_ceiling = lowest > 0, highest < len(tiers)
    if has_floor and has_ceiling:
        return f"between {tiers[lowest - 1]} and {tiers[highest]}"
    if has_floor or has_ceiling:
        return f"above {tiers[lowest - 1]}" if has_floor else f"below {tiers[highest]}"
    return "anywhere on the ladder" if tiers else "among the probes"
