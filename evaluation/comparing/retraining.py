"""Judging whether a retrained player is stronger than the one that it would replace.

A *share* is the fraction of games won between two, with draws counted as half. The *deciding*
boards are those that count towards the ladder's verdict. A `Series` is a match on one board that
can be extended.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations

from ...agents.core import Player
from ...envs.core import Game, Seating, derive
from ..ladders import BoardOutcome, Entrant, Ladder, Outcome, Retrain
from ..play import (
    CellTerm,
    Deal,
    Duels,
    Matches,
    Series,
    games_of_pair,
    independent_openings,
    mostly_repeats,
)
from ..presentation.wording import listed, percent
from ..running import Arena
from ..stats import ERROR, Estimate, error_at_look, gap_interval
from ..verdicts import field_terms

MARGIN = 0.05
"""A share this close to 50% is no difference that a player would feel."""
_FIRST_GAMES, _MOST_GAMES = 100, 3200
"""On each board, the games in each seat double from the first number up to the second."""
_PICKING_GAMES = 400
"""To pick the best of several candidates, each pair plays this many games in each seat."""


def judge_retrain(ladder: Ladder, name: str, old: Entrant, arena: Arena) -> Retrain:
    """Play the ladder's retrained player `name` against `old`, and return which is stronger.

    Both also play the other tiers. No game here was trained on, or used to pick the new player.
    """
    deal = replace(ladder.judging_deal, seed=derive(ladder.deal.seed, "retrain"))
    new, games, deciding = ladder.player(name), ladder.games, ladder.deciding_boards
    other_tiers = [ladder.player(tier) for tier in ladder.tiers if tier != name]
    duels = [Series(game, new, old.player, deal) for game in games]
    shares = _play_until_settled(duels, len(deciding), arena)
    gains = _gains_against_tiers(games, new, old.player, other_tiers, deal, arena)
    boards = [
        BoardOutcome(
            name=game.board_name(game.board),
            decides=game.board in deciding,
            outcome=_board_outcome(share),
            share=share,
            games=series.games,
            gauntlet=gain,
        )
        for game, series, share, gain in zip(games, duels, shares, gains, strict=True)
    ]
    advice_if_undecided = (
        series.advice
        for series, board in zip(duels, boards, strict=True)
        if board.outcome == "undecided"
    )
    outcome, sentence = _overall_outcome(
        [board for board in boards if board.decides],
        new.describe()["kind"],
        old.name,
        next(advice_if_undecided, ""),
    )
    return Retrain(old.name, outcome, sentence, boards)


def _board_outcome(share: Estimate) -> Outcome:
    """Return what the new player's `share` against the old one shows, on one board."""
    if share.low > 0.5 - MARGIN and share.high < 0.5 + MARGIN:
        return "no different"
    return "stronger" if share.low > 0.5 else "weaker" if share.high < 0.5 else "undecided"


def _play_until_settled(
    boards: Sequence[Series], deciding_boards: int, arena: Arena
) -> list[Estimate]:
    """Double each board's games until its outcome is clear, and return the new player's shares.

    A board also stops at `_MOST_GAMES`, or once its games are mostly repeats. The intervals are
    widened so that the chance of error is 5% in all, over every doubling and over this number of
    `deciding_boards`.
    """

    def share(series: Series) -> Estimate:
        """Return the new player's share so far on one board, with its widened interval."""
        error = error_at_look(series.games, _FIRST_GAMES) / deciding_boards
        return series.share_with_error(error)

    unsettled = boards
    while unsettled:
        batches = [series.batch(series.games or _FIRST_GAMES) for series in unsettled]
        arena.run(batches)
        for series, batch in zip(unsettled, batches, strict=True):
            series.add(batch)
        unsettled = [
            series
            for series in unsettled
            if _board_outcome(share(series)) == "undecided" and series.games < _MOST_GAMES
            if not mostly_repeats(series.independent, series.games)
        ]
    return [share(series) for series in boards]


def _gains_against_tiers(
    games: Sequence[Game],
    new: Player,
    old: Player,
    tiers: Sequence[Player],
    deal: Deal,
    arena: Arena,
) -> list[Estimate | None]:
    """Play `new` and `old` with `tiers`, and return the new one's win rate less the old one's.

    The tiers are rivals, or with one side partners. `games` and the result have one entry for each
    board. A gain is None if `tiers` is empty, or the game is for one.
    """
    others = {str(number): player for number, player in enumerate(tiers)}
    players, boards = {"new": new, "old": old, **others}, {}
    for game in games:
        if terms := _gain_terms(game.seating, [*others]):
            cells = [term.cell for term in terms]
            boards[game.board] = Matches(game, players, cells, deal, {"gap": terms})
    if boards:
        arena.run([*boards.values()])

    def gain(matches: Matches) -> Estimate:
        """Return the gain on one board, from its finished games."""
        seating, cells = matches.game.seating, matches.cells.values()
        distinct = independent_openings(deal.games, (cell.distinct for cell in cells))
        # An opening's sum is in the pot's points, over each tier's game in every place.
        points = seating.pot * len(seating.rotation) * len(tiers)
        one_upset = 2 / games_of_pair(seating) / len(tiers)
        return gap_interval(matches.sums["gap"], points, one_upset, distinct, ERROR / len(games))

    return [gain(boards[game.board]) if game.board in boards else None for game in games]


def _gain_terms(seating: Seating, others: Sequence[str]) -> list[CellTerm]:
    """Return the terms for the results of "new" with `others` at its table, less those of "old"."""
    if seating.side_count > 1:
        return field_terms("new", others, 1, seating) + field_terms("old", others, -1, seating)
    partners = others if seating.has_partners else ()
    return [
        CellTerm(sign, "result", name, partner)
        for sign, name in ((1, "new"), (-1, "old"))
        for partner in partners
    ]


def _overall_outcome(
    boards: Sequence[BoardOutcome], kind: str, old_name: str, advice: str
) -> tuple[Outcome, str]:
    """Return the outcome over the deciding `boards`, and a sentence that tells what to do.

    `kind` is the new player's, such as "table". `advice` explains any repeats in the games.
    """
    outcomes = {board.outcome for board in boards}
    shares = (f"{percent(board.share.value)}{_on_board(board)}" for board in boards)
    takes = f"the new {kind} takes {listed(shares)} from {old_name}"
    if {"stronger", "weaker"} <= outcomes:
        return "mixed", f"Mixed by board, so choose with care: {takes}."
    if "weaker" in outcomes:
        return "weaker", f"Weaker, so don't ship it: {takes}."
    may_be_weaker = any(
        board.outcome == "undecided" and board.share.low <= 0.5 - MARGIN for board in boards
    )
    if may_be_weaker or ("undecided" in outcomes and "stronger" not in outcomes):
        reason = f"but {advice}" if advice else "which is too close to call"
        return "undecided", f"Undecided: {takes}, {reason}."
    for board in boards:
        if (gain := board.gauntlet) and gain.high < 0 and gain.value < -MARGIN:
            loss = f"{-100 * gain.value:.0f} points less from the other tiers{_on_board(board)}"
            return "mixed", f"Mixed, so choose with care: {takes}, but {loss}."
    if "stronger" in outcomes:
        return "stronger", f"Stronger, so ship it: {takes}."
    return "no different", f"No different, so there is no need to ship it: {takes}."


def _on_board(board: BoardOutcome) -> str:
    """Return a phrase such as " on 8×8", or nothing for a game without boards."""
    return "" if board.name == "default" else f" on {board.name}"


def rank_candidates(ladder: Ladder, tables: Mapping[str, Player], arena: Arena) -> dict[str, float]:
    """Play a round robin of the players in `tables`, and return their mean shares, best first.

    The games are on the ladder's deciding boards.
    """
    deal = replace(ladder.deal, games=_PICKING_GAMES, seed=derive(ladder.deal.seed, "picking"))
    pairs = [*permutations(tables, 2)]
    boards = [Duels(ladder.game.on(board), tables, pairs, deal) for board in ladder.deciding_boards]
    arena.run(boards)
    means = {}
    for name in tables:
        others = [other for other in tables if other != name]
        shares = [duels.share(name, other).value for duels in boards for other in others]
        means[name] = sum(shares) / len(shares)
    return {name: means[name] for name in sorted(means, key=lambda name: -means[name])}
