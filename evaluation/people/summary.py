"""Putting a survey of people into words, for the terminal and for the page.

The survey rates people from a log of their games against the difficulty tiers. A *wall* is a step
between tiers that is too large for them. People *stall* at a tier that they try often and never
beat. A *probe* is an opponent that is not a tier, and a *share* is the fraction of games won, with
draws counted as half. In a game with one side a tier is a partner or a yardstick, and no rival.
"""

from collections.abc import Sequence

from ...envs.core import counted
from ..presentation.wording import columns, figure_table, percent, shortened, signed, tier_name
from .log import cause_lines
from .survey_file import BoardSurvey, PeopleSurvey, PersonRating, Range, TierFigures
from .tables import enough_games, stall_tries
from .walls import ENOUGH_PEOPLE

OWN_CHOICE = (
    "People choose their own opponents, so those who meet a high tier are mostly the strong ones. "
    "Compare a tier's real share with its predicted one, and not with another tier's."
)
_SHOWN_PEOPLE = 10


def people_count(count: int) -> str:
    """Return "1 person", or a count such as "1,200 people"."""
    return "1 person" if count == 1 else f"{count:,} people"


def elo_text(value: float, low: float, high: float) -> str:
    """Return a rating with its interval, such as "+120 (+40 to +200)"."""
    return f"{signed(value, 0)} ({signed(low, 0)} to {signed(high, 0)})"


def range_text(share: Range | None) -> str:
    """Return a share with its interval, such as "62% (55 to 69)", or a dash if there is none."""
    if share is None:
        return "–"
    return f"{percent(share.value)} ({100 * share.low:.0f} to {100 * share.high:.0f})"


def headline(board: BoardSurvey) -> str:
    """Return the sentences on where the typical person stands, and whether any tier is a wall."""
    who = "The one person" if board.people == 1 else f"Of {board.people:,} people, the typical one"
    if board.games < enough_games(board.seating):
        return f"Too few games to say where people stand: {board.games} rated."
    walls = [tier_name(step.upper) for step in board.steps if step.wall]
    if walls:
        ending = f"{' and '.join(walls)} {'is a wall' if len(walls) == 1 else 'are walls'}."
    elif any(step.felt for step in board.steps):
        ending = "No wall was found."
    else:
        ending = "There are too few games to look for a wall." if board.steps else ""
    return f"{who} stands {board.stands}. {ending}".strip()


def has_rivals(board: BoardSurvey) -> bool:
    """Return whether people played against the tiers on this board."""
    return board.seating.side_count > 1


def _table_findings(board: BoardSurvey) -> list[str]:
    """Return a sentence on how often people win, unless the board has two sides."""
    sides = board.seating.side_count
    if board.table is None or sides == 2:
        return []
    rate = range_text(board.table.points)
    if sides == 1:
        return [f"People succeed in {rate} of their games."]
    return [f"People win {rate} of their games, where an even part is {percent(1 / sides)}."]


def findings(board: BoardSurvey) -> list[str]:
    """Return sentences on each wall, and on the tiers at which people most stall and give up.

    More follow on tiers that were harder or easier than predicted, and on where games are too few.
    """
    tiers, lines = {tier.name: tier for tier in board.tiers}, _table_findings(board)
    for step in board.steps:
        if step.wall and step.felt:
            tier = tiers[step.upper]
            lines.append(
                f"The step from {tier_name(step.lower)} to {tier_name(step.upper)} is a wall: "
                f"{step.wall}. It is {step.felt.value:.0f} Elo for people, and {step.ladder:.0f} "
                f"on the ladder. Of {people_count(tier.tried)} who tried it, "
                f"{tier.tried - tier.won:,} never won."
            )
    if (most := max(board.tiers, key=lambda tier: tier.stalled)).stalled:
        lines.append(
            f"People stall most at {tier_name(most.name)}: {most.stalled:,} of {most.tried:,} "
            f"tried it {stall_tries(board.seating)} times or more and never won."
        )
    if (most := max(board.tiers, key=lambda tier: tier.stopped)).stopped:
        lines.append(
            f"People stop most at {tier_name(most.name)}: {most.stopped:,} of {most.tried:,} "
            "played their last game there without having beaten it. Some may still be playing."
        )
    whom = "for people" if has_rivals(board) else "to win with"
    lines += [
        f"{tier_name(tier.name)} is {tier.finding} {whom} than predicted: they take "
        f"{percent(tier.share.value)}, against {percent(tier.predicted or 0)}."
        for tier in board.tiers
        if tier.share and tier.finding in ("harder", "easier")
    ]
    unknown = [tier_name(step.upper) for step in board.steps if not step.felt]
    if unknown:
        lines.append(
            f"Too few games to judge the step up to {' or '.join(unknown)}: that takes "
            f"{ENOUGH_PEOPLE} people who played both of its tiers."
        )
    if board.too_few_games:
        lines.append(
            f"{board.too_few_games:,} of {people_count(board.people)} played too few games, under "
            f"{enough_games(board.seating)}, for more than a rough rating."
        )
    return lines


def person_remark(person: PersonRating) -> str:
    """Return why a person's rating should be read with care, or "" if there is no reason."""
    doubts = {
        "too few games": person.too_few_games,
        "won all: may be higher": person.wins == person.games,
        "lost all: may be lower": person.losses == person.games,
    }
    return "; ".join(remark for remark, applies in doubts.items() if applies)


def busiest(survey: PeopleSurvey, board: BoardSurvey, most: int) -> list[PersonRating]:
    """Return up to `most` of the people with the most games on a board, strongest first."""
    own = (person for person in survey.people if person.board == board.board)
    kept = sorted(own, key=lambda person: -person.games)[:most]
    return sorted(kept, key=lambda person: -person.rating)


def shown_tiers(board: BoardSurvey) -> list[TierFigures]:
    """Return the figures of every tier, and of each probe that somebody played."""
    return [tier for tier in board.tiers if tier.tried or not tier.probe]


def success_table(board: BoardSurvey) -> list[list[str]]:
    """Return rows of text, headings first, on each tier of a board with one side.

    They give its own rate of success, and in a co-operative game people's with it as partner.
    """
    assert board.table
    rows = [["tier", "Elo", "its own success", "games with people", "their success", "predicted"]]
    for tier in shown_tiers(board):
        own = signed(tier.rating.value, 0), range_text(board.table.success.get(tier.name))
        predicted = "–" if tier.predicted is None else percent(tier.predicted)
        rows.append(
            [shortened(tier.name), *own, f"{tier.games:,}", range_text(tier.share), predicted]
        )
    return rows if board.seating.has_partners else [row[:3] for row in rows]


def _rivals_table(board: BoardSurvey) -> list[list[str]]:
    """Return rows of text, headings first, on how people did against each tier."""
    tiers = [
        [
            "tier",
            "Elo",
            "games",
            "people's share",
            "predicted",
            "tried",
            "won",
            "stalled",
            "stopped",
        ]
    ]
    for tier in shown_tiers(board):
        predicted = "–" if tier.predicted is None else percent(tier.predicted)
        counts = [f"{count:,}" for count in (tier.tried, tier.won, tier.stalled, tier.stopped)]
        rating, share = signed(tier.rating.value, 0), range_text(tier.share)
        tiers.append([shortened(tier.name), rating, f"{tier.games:,}", share, predicted, *counts])
    return tiers


def _board_lines(survey: PeopleSurvey, board: BoardSurvey) -> list[str]:
    """Return the terminal's lines on one board: its findings, tiers and most active people."""
    tiers = _rivals_table(board) if has_rivals(board) else success_table(board)
    shown = busiest(survey, board, _SHOWN_PEOPLE)
    people: list[Sequence[str]] = [("person", "Elo (95% interval)", "games", "stands", "")]
    for each in shown:
        rating, remark = elo_text(each.rating, each.low, each.high), person_remark(each)
        people.append((shortened(each.person), rating, f"{each.games:,}", each.stands, remark))

    lines = [f"{board.name}: {headline(board)}" if len(survey.boards) > 1 else headline(board)]
    lines += [f"  {line}" for line in findings(board)]
    lines += ["", figure_table(tiers), "", columns(people, "<>><<")]
    if rest := board.people - len(shown):
        lines.append(f"and {rest:,} more, with no more games, in people.csv")
    return [*lines, ""]


def rows_rated_text(survey: PeopleSurvey) -> str:
    """Return the sentences on how many of the log's rows were rated, and where the rest are."""
    rest = survey.rows - survey.rated
    listing = f" left-out.csv lists the other {rest:,}." if rest else ""
    return f"Rated {survey.rated:,} of {counted(survey.rows, 'row')}.{listing}"


def survey_text(survey: PeopleSurvey) -> str:
    """Return the whole survey as the terminal shows it."""
    lines = [line for board in survey.boards for line in _board_lines(survey, board)]
    lines += [rows_rated_text(survey), *(f"  {line}" for line in cause_lines(survey.left_out))]
    advice = [OWN_CHOICE] if any(map(has_rivals, survey.boards)) else []
    return "\n".join([*lines, survey.moves_checked, *survey.notes, *advice])
