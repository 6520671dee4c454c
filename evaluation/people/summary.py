"""A survey in words, for the terminal and for the page."""

from collections.abc import Sequence

from ...envs.core import counted
from ..presentation.wording import columns, figure_table, percent, short, signed, tier_name
from .log import cause_lines
from .survey import ENOUGH_GAMES
from .survey_file import BoardSurvey, PeopleSurvey, PersonRating, Range, TierFigures
from .walls import ENOUGH_PEOPLE, STALL_TRIES

OWN_CHOICE = (
    "People choose their own opponents, so those who meet a high tier are mostly the strong ones. "
    "Compare a tier's real share with its predicted one, and not with another tier's."
)
_SHOWN_PEOPLE = 10


def people_count(count: int) -> str:
    return "1 person" if count == 1 else f"{count:,} people"


def elo_text(value: float, low: float, high: float) -> str:
    return f"{signed(value, 0)} ({signed(low, 0)} to {signed(high, 0)})"


def range_text(share: Range | None) -> str:
    if share is None:
        return "–"
    return f"{percent(share.value)} ({100 * share.low:.0f} to {100 * share.high:.0f})"


def headline(board: BoardSurvey) -> str:
    who = "The one person" if board.people == 1 else f"Of {board.people:,} people, the typical one"
    if board.games < ENOUGH_GAMES:
        return f"Too few games to say where people stand: {board.games} rated."
    walls = [tier_name(step.upper) for step in board.steps if step.wall]
    if walls:
        ending = f"{' and '.join(walls)} {'is a wall' if len(walls) == 1 else 'are walls'}."
    elif any(step.felt for step in board.steps):
        ending = "No wall was found."
    else:
        ending = "There are too few games to look for a wall." if board.steps else ""
    return f"{who} stands {board.stands}. {ending}".strip()


def findings(board: BoardSurvey) -> list[str]:
    tiers, lines = {tier.name: tier for tier in board.tiers}, []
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
            f"tried it {STALL_TRIES} times or more and never won."
        )
    if (most := max(board.tiers, key=lambda tier: tier.stopped)).stopped:
        lines.append(
            f"People stop most at {tier_name(most.name)}: {most.stopped:,} of {most.tried:,} "
            "played their last game there without having beaten it. Some may still be playing."
        )
    lines += [
        f"{tier_name(tier.name)} is {tier.finding} for people than predicted: they take "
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
            f"{ENOUGH_GAMES}, for more than a rough rating."
        )
    return lines


def person_remark(person: PersonRating) -> str:
    remarks = ["too few games"] * person.too_few_games
    remarks += ["won all: may be higher"] * (person.wins == person.games)
    remarks += ["lost all: may be lower"] * (person.losses == person.games)
    return "; ".join(remarks)


def busiest(survey: PeopleSurvey, board: BoardSurvey, most: int) -> list[PersonRating]:
    """The people with the most games, strongest first."""
    own = (person for person in survey.people if person.board == board.board)
    kept = sorted(own, key=lambda person: -person.games)[:most]
    return sorted(kept, key=lambda person: -person.rating)


def played_tiers(board: BoardSurvey) -> list[TierFigures]:
    return [tier for tier in board.tiers if tier.tried or not tier.probe]


def _board_text(survey: PeopleSurvey, board: BoardSurvey) -> list[str]:
    tiers = [
        [
            short(tier.name), signed(tier.rating.value, 0), f"{tier.games:,}",
            range_text(tier.share), "–" if tier.predicted is None else percent(tier.predicted),
            *(f"{count:,}" for count in (tier.tried, tier.won, tier.stalled, tier.stopped)),
        ]
        for tier in played_tiers(board)
    ]  # fmt: skip
    heads = ["tier", "Elo", "games", "people's share", "predicted", "tried", "won", "stalled"]
    shown = busiest(survey, board, _SHOWN_PEOPLE)
    people: list[Sequence[str]] = [
        (short(p.person), elo_text(p.rating, p.low, p.high), f"{p.games:,}", p.stands, remark)
        for p, remark in zip(shown, map(person_remark, shown), strict=True)
    ]
    rest = board.people - len(shown)
    return [
        f"{board.name}: " * (len(survey.boards) > 1) + headline(board),
        *(f"  {line}" for line in findings(board)),
        "",
        figure_table([[*heads, "stopped"], *tiers]),
        "",
        columns([("person", "Elo (95% interval)", "games", "stands", ""), *people], "<>><<"),
        *[f"and {rest:,} more, with no more games, in people.csv"] * bool(rest),
        "",
    ]


def account(survey: PeopleSurvey) -> str:
    rest = survey.rows - survey.rated
    listing = f" left-out.csv lists the other {rest:,}." if rest else ""
    return f"Rated {survey.rated:,} of {counted(survey.rows, 'row')}.{listing}"


def survey_text(survey: PeopleSurvey) -> str:
    lines = [line for board in survey.boards for line in _board_text(survey, board)]
    lines += [account(survey), *(f"  {line}" for line in cause_lines(survey.left_out))]
    return "\n".join([*lines, survey.moves_checked, *survey.notes, OWN_CHOICE])
