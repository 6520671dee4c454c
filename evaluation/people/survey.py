"""Rating people from their games, on the Elo scale that a tournament gives the tiers.

A *band* is a place among the tiers: below them all, between two neighbours, or above them all. A
*probe* is an opponent that is rated but is not a tier.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from ...envs.core import DUEL, Board, Game, Seating
from ..presentation.wording import tier_name
from ..stats import (
    OpponentRatings,
    PeopleGames,
    rate_people,
    standings,
    standings_without_rival,
    typical_standing,
)
from ..verdicts import Results
from .careers import NO_OPPONENT, UNKNOWN_BOARD, Careers, is_rated
from .cells import DRAW, LOSS, WIN
from .opponents import Opponents
from .scales import ladder_scale
from .survey_file import (
    FORMAT,
    SEATINGS_FORMAT,
    BoardSurvey,
    PeopleSurvey,
    PersonRating,
    Range,
    TableFigures,
)
from .tables import enough_games, points_of, table_notes, tiers_success
from .walls import felt_steps, peoples_points, tier_figures

_NOBODY = -1


def survey_people(careers: Careers, results: Results, game: Game, command: str) -> PeopleSurvey:
    """Rate everybody against the tiers in `results`, and return the survey.

    Each board is rated apart, the most played first, since the tiers' ratings differ between
    boards. The survey records the `command` line that made it.
    """
    boards, people, notes = [], [], [*careers.notes]
    rated = careers.games[is_rated(careers.games)]
    indices, counts = np.unique(rated["board"], return_counts=True)
    for index in indices[np.argsort(-counts, kind="stable")].tolist():
        board = None if index == UNKNOWN_BOARD else game.boards[index]
        alike = [each for each in results.boards if results.seating(each) == careers.usual_seating]
        scale_boards = alike if board is None else [board]
        survey, rated_people = survey_board(
            careers.games,
            careers.people,
            ladder_scale(results, scale_boards),
            careers.opponents,
            results.tiers,
            board_index=index,
            board=board,
            name="board not given" if board is None else results.board_name(board),
            wall_share=results.claims.wall / 100,
            seating=results.seating(scale_boards[0]),
            sharers=careers.sharers,
            success=tiers_success(results, scale_boards),
        )
        on_board = rated[rated["board"] == index]
        own_notes = table_notes(results, scale_boards, on_board, careers.sharers)
        notes += [note for note in own_notes if note not in notes]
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
        format=SEATINGS_FORMAT if any(survey.table for survey in boards) else FORMAT,
        game=game.name,
        command=command,
        rows=careers.rows,
        rated=len(rated),
        moves_checked=careers.checked,
        notes=notes,
        left_out=careers.left_out.causes(),
        boards=boards,
        people=people,
    )


def survey_board(
    games: np.ndarray,
    people: Sequence[str],
    players_scale: OpponentRatings,
    opponents: Opponents,
    tiers: Sequence[str],
    *,
    board_index: int = 0,
    board: Board | None = None,
    name: str = "",
    wall_share: float = 0.95,
    seating: Seating = DUEL,
    sharers: Mapping[int, int] | None = None,
    success: Mapping[str, Range] | None = None,
) -> tuple[BoardSurvey, list[PersonRating]]:
    """Return one board's figures, and the ratings of the people who played it, strongest first.

    `games`, `people`, `opponents` and `sharers` are those of `Careers`, on all boards, and
    `board_index` picks this board's games. `board` and `name` only label the result.
    `players_scale` rates the ladder's players, and `tiers` names those that are not probes. A step
    between tiers is too large if the upper wins more than the fraction `wall_share` of games.
    `success` is from `tiers_success`.
    """
    players, scale = opponents.players, opponents.rated(players_scale)

    # Keep this board's games, and number its people from 0.
    last_games = games[np.append(np.diff(games["person"]) != 0, True)]
    games, last_games = (each[each["board"] == board_index] for each in (games, last_games))
    rated = games[is_rated(games)]
    person_ids, person_of_game = np.unique(rated["person"], return_inverse=True)
    sides, points = (
        np.array(seating.side_of)[rated["seat"]],
        points_of(rated, seating, sharers or {}),
    )
    # In a game for one, every player's entry in the scale has the same rating to beat.
    met = np.where(rated["opponent"] == NO_OPPONENT, 0, rated["opponent"])
    encounters = PeopleGames(person_of_game, met, sides, points)
    has_rivals = seating.side_count > 1

    # Rate each person, and find the bands between the tiers in which they may stand.
    intervals = np.rint(rate_people(encounters, len(person_ids), scale)).astype(int)
    elo, _, _ = intervals.T
    # Tiers with equal ratings keep the ladder's order, whatever the fit's last bits.
    tier_elo = np.round(scale.elo, 6)
    marks = [(tier_elo[players.index(tier)], tier_name(tier)) for tier in tiers]
    marks.sort(key=lambda mark: mark[0])
    rising_names = [tier for _, tier in marks]
    rising_elo = np.array([rating for rating, _ in marks])
    if has_rivals:
        bands = standings(encounters, elo, tier_elo, rising_elo)
    else:
        bands = standings_without_rival(encounters, intervals, rising_elo)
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
    best_beaten = _best_beaten(
        encounters.only((rated["result"] == WIN) & has_rivals), len(person_ids), scale
    )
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
                too_few_games=sum(tally) < enough_games(seating),
                best_beaten=None if best == _NOBODY else opponents.name(best),
                last_opponent=None if last == NO_OPPONENT else opponents.name(last),
            )
        )

    figures = tier_figures(games, last_games, encounters, scale, opponents, tiers, seating)
    against_players = encounters.only(encounters.opponent < len(players))
    table = None
    if not seating.is_duel:
        overall = Range.of(*peoples_points(points, person_of_game, seating), places=4)
        table = TableFigures(seating.sides, overall, dict(success or {}))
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
        steps=felt_steps(against_players, players_scale, figures, wall_share) if has_rivals else [],
        table=table,
    )
    return survey, rated_people


def _best_beaten(wins: PeopleGames, people: int, scale: OpponentRatings) -> np.ndarray:
    """Return, for each of this many `people`, the index of the highest-rated opponent they beat.

    `wins` are the games that they won. It is `_NOBODY` for someone who has none.
    """
    weakest_first = np.argsort(scale.elo)
    rank_of_opponent = np.argsort(weakest_first)
    best_rank = np.full(people, _NOBODY)
    np.maximum.at(best_rank, wins.person, rank_of_opponent[wins.opponent])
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
