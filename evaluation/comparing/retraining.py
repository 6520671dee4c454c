"""Is a retrained player stronger than the one that it would replace?"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from ...agents.core import Player
from ...envs.core import Game, derive
from ..ladders import BoardOutcome, Entrant, Ladder, Outcome, Retrain
from ..play import Deal, Duels, Matches, Series, independent, mostly_repeats
from ..presentation.wording import listed, percent
from ..running import Arena
from ..stats import ERROR, Estimate, error_at_look, gap_interval, share_interval
from ..verdicts import field_terms

MARGIN = 0.05
"""A share this close to 50% is no difference that a player would feel."""
_FIRST_GAMES, _MOST_GAMES = 100, 3200
_PICKING_GAMES = 400


def judge_retrain(ladder: Ladder, name: str, old: Entrant, arena: Arena) -> Retrain:
    """`name` is the new table's in `ladder`. No game here was trained on, or used to pick it."""
    deal = replace(ladder.judging_deal, seed=derive(ladder.deal.seed, "retrain"))
    deciding = ladder.deciding_boards
    new, games = ladder.player(name), ladder.games
    rest = [ladder.player(tier) for tier in ladder.tiers if tier != name]
    duels = _duels([Series(game, new, old.player, deal) for game in games], len(deciding), arena)
    gaps = _gauntlet(games, new, old.player, rest, deal, arena)
    boards = [
        BoardOutcome(
            game.board_name(game.board), game.board in deciding, _outcome(share), share,
            series.games, gap,
        )
        for game, (series, share), gap in zip(games, duels, gaps, strict=True)
    ]  # fmt: skip
    counted = [board for board in boards if board.decides]
    advice = next((s.advice for s, share in duels if _outcome(share) == "undecided"), "")
    return Retrain(old.name, *_sentence(counted, new.describe()["kind"], old.name, advice), boards)


def _outcome(share: Estimate) -> Outcome:
    if share.low > 0.5 - MARGIN and share.high < 0.5 + MARGIN:
        return "no different"
    return "stronger" if share.low > 0.5 else "weaker" if share.high < 0.5 else "undecided"


def _duels(boards: Sequence[Series], tests: int, arena: Arena) -> list[tuple[Series, Estimate]]:
    """Double each board's games until it is settled. All looks and boards share one error."""

    def share(series: Series) -> Estimate:
        error = error_at_look(series.games, _FIRST_GAMES) / tests
        return share_interval(series.totals.points, series.independent, error)

    playing = boards
    while playing:
        arena.run(batches := [series.batch(series.games or _FIRST_GAMES) for series in playing])
        for series, batch in zip(playing, batches, strict=True):
            series.add(batch)
        playing = [
            series
            for series in playing
            if _outcome(share(series)) == "undecided" and series.games < _MOST_GAMES
            if not mostly_repeats(series.independent, series.games)
        ]
    return [(series, share(series)) for series in boards]


def _gauntlet(
    games: Sequence[Game], new: Player, old: Player, rest: Sequence[Player], deal: Deal,
    arena: Arena,
) -> list[Estimate | None]:  # fmt: skip
    """On each board, the new table's share against the other tiers, less the old one's."""
    if not rest:
        return [None] * len(games)
    others = {str(number): player for number, player in enumerate(rest)}
    terms = field_terms("new", others) + field_terms("old", others, -1)
    players, cells = {"new": new, "old": old, **others}, [term[2:] for term in terms]
    arena.run(boards := [Matches(game, players, cells, deal, {"gap": terms}) for game in games])
    return [
        gap_interval(
            each.sums["gap"], 4 * len(rest), 1 / len(rest),
            independent(deal.games, (cell.distinct for cell in each.cells.values())),
            ERROR / len(games),
        )
        for each in boards
    ]  # fmt: skip


def _sentence(
    boards: Sequence[BoardOutcome], kind: str, old: str, advice: str
) -> tuple[Outcome, str]:
    def shares(some: Sequence[BoardOutcome]) -> str:
        texts = (f"{percent(board.share.value)} on {board.name}" for board in some)
        return listed(text.removesuffix(" on default") for text in texts)

    found = {board.outcome for board in boards}
    takes = f"the new {kind} takes {shares(boards)} from {old}"
    if {"stronger", "weaker"} <= found:
        return "mixed", f"Mixed by board, so choose with care: {takes}."
    if "weaker" in found:
        return "weaker", f"Weaker, so don't ship it: {takes}."
    if any(b.outcome == "undecided" and b.share.low <= 0.5 - MARGIN for b in boards) or (
        "undecided" in found and "stronger" not in found
    ):
        why = f"but {advice}" if advice else "which is too close to call"
        return "undecided", f"Undecided: {takes}, {why}."
    for board in boards:
        if (gap := board.gauntlet) and gap.high < 0 and gap.value < -MARGIN:
            where = "" if board.name == "default" else f" on {board.name}"
            worse = f"{-100 * gap.value:.0f} points less from the other tiers{where}"
            return "mixed", f"Mixed, so choose with care: {takes}, but {worse}."
    if "stronger" in found:
        return "stronger", f"Stronger, so ship it: {takes}."
    return "no different", f"No different, so there is no need to ship it: {takes}."


def pick_best(ladder: Ladder, tables: Mapping[str, Player], arena: Arena) -> dict[str, float]:
    """Each table's mean share against the others on the deciding boards, best first."""
    deal = replace(ladder.deal, games=_PICKING_GAMES, seed=derive(ladder.deal.seed, "picking"))
    deciding = ladder.deciding_boards
    boards = [Duels(ladder.game.on(b), tables, [*combinations(tables, 2)], deal) for b in deciding]
    arena.run(boards)
    means = {
        name: sum(d.share(name, other).value for d in boards for other in tables if other != name)
        / (len(boards) * (len(tables) - 1))
        for name in tables
    }
    return dict(sorted(means.items(), key=lambda item: -item[1]))
