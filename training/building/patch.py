"""Comparing a build with the earlier one that it went on from, for the patch report.

Each build records how its Elite plays against itself, since the rules that it played under may be
gone by the next one. A tier's *level* is its share against the novice.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ...agents.core import Player, agents_of
from ...agents.networks import DenseNetwork
from ...agents.staleness import action_names
from ...envs.core import CHANCE, Game, game_seeds, listed
from ...evaluation.ladders import PatchBoard, PlayProfile
from ...evaluation.play import Deal, play_games
from ...evaluation.presentation.wording import change_row, share_text, signed
from ...evaluation.stats import CLEAR, Change, Estimate, Moments, mean_interval, share_interval
from .earlier import Earlier

_MOST_RECORDED_MOVES, _MOST_SHOWN_MOVES, _MOST_LISTED_NAMES = 300, 12, 8
_LEAST_SIGHTINGS = 10
"""A move is new, or gone, if one network's games offered it this often, and the other's never."""
_UNCHANGED = ("same", "within noise")


def play_profile(game: Game, elite: Player, deal: Deal) -> PlayProfile:
    """Play the games of `deal` between `elite` and itself, and return how they went."""
    seeds = game_seeds(deal.seed, game.board, 0, deal.games)
    with agents_of([elite], game) as (agent,):
        played, failure = play_games(
            game, [agent] * game.seats, seeds, deal.opening_plies, move_cap=deal.move_cap
        )
    if failure:
        raise failure

    # Play the games again, to name the moves that Elite chose.
    batch, lines = game.batch(), [*map(played.line, range(len(played)))]
    counts: list[Counter[str]] = [Counter() for _ in lines]
    games = range(len(lines))
    for group in [games] if game.plays_in_step else [[number] for number in games]:
        live = dict(zip(group, batch.start(seeds[group, CHANCE].tolist()), strict=True))
        for ply in range(max(len(lines[number]) for number in group)):
            live = {number: each for number, each in live.items() if ply < len(lines[number])}
            positions, moves = [*live.values()], [lines[number][ply] for number in live]
            batch.movers(positions)  # A hosted game has to catch up before it can be asked.
            if ply >= deal.opening_plies:
                names = batch.names(positions, [[move] for move in moves])
                for number, name in zip(live, names, strict=True):
                    counts[number][name] += 1
            batch.play(positions, moves)

    lost, won = ((played.results == points).sum() for points in (0, game.seating.pot))
    commonest = sum(counts, Counter()).most_common(_MOST_RECORDED_MOVES)
    return PlayProfile(
        board=game.board,
        different_games=len(np.unique(played.digests)),
        results=[int(lost), len(played) - int(lost + won), int(won)],
        plies=Moments.of(np.array([*map(len, lines)])),
        moves={name: Moments.of(np.array([own[name] for own in counts])) for name, _ in commonest},
    )


def game_changes(old: DenseNetwork, new: DenseNetwork, games: Sequence[Game]) -> list[str]:
    """Return a sentence for each way in which the game has changed since `old` learned it."""
    sentences = []
    for game in games:
        where = f"On {game.board_name(game.board)}: " if len(games) > 1 else ""
        if str(game.board) not in old.boards:
            sentences.append(f"The earlier network had not learned {game.board_name(game.board)}.")
        elif changes := old.staleness(game):
            board = str(game.board)
            then, now = (_times_offered(network, board) for network in (old, new))
            for label, own, other in (("New moves", now, then), ("Moves that are gone", then, now)):
                only = [name for name in own if own[name] >= _LEAST_SIGHTINGS and name not in other]
                if only and other:
                    names = listed((f"“{name}”" for name in sorted(only)), _MOST_LISTED_NAMES)
                    sentences.append(f"{where}{label}: {names}.")
            sentences.append(where + changes)
    return sentences


def _times_offered(network: DenseNetwork, board: str) -> Counter[str]:
    """Return how often each move, by name, was legal in a network's recorded games on a board."""
    return sum(action_names([network.learned.get(board)]).values(), Counter())


def compare_board(
    game: Game,
    earlier: Earlier,
    levels: Mapping[str, Estimate],
    against_old: Estimate | None,
    profile: PlayProfile,
) -> PatchBoard:
    """Return the patch report's tables for one board.

    `levels` are the new tiers', by name. `against_old` is the new Elite's share against the earlier
    one, or None if that network is not at hand. `profile` is how the new Elite plays.
    """
    before, old_profile = earlier.shares_against_novice(game), earlier.profile(game)
    tiers = [
        [tier, share_text(before[tier]), share_text(share), _trend(Change(before[tier], share))]
        for tier, share in levels.items()
        if tier in before
    ]
    play, moves = [], []
    if old_profile:
        figures = zip(_play_figures(old_profile), _play_figures(profile), strict=True)
        changes = {name: Change(then, now) for (name, then), (_, now) in figures}
        play = [[name, *change_row(change), change.verdict] for name, change in changes.items()]
        moves = _moved_moves(old_profile, profile)
    return PatchBoard(game.board_name(game.board), tiers, against_old, play, moves)


def _trend(level: Change) -> str:
    """Return in words whether a tier's level has risen or fallen."""
    if level.verdict in _UNCHANGED:
        word = "no change shown"
    else:
        word = "stronger" if level.amount > 0 else "weaker"
    doubt = "perhaps " if level.verdict == "may have moved" else ""
    return f"{doubt}{word} ({signed(100 * level.amount, 0)} ± {100 * level.margin:.0f} points)"


def _play_figures(profile: PlayProfile) -> Iterator[tuple[str, Estimate]]:
    """Yield the name and the estimate of each figure that sums up a profile's games."""
    yield "the first player's share", share_interval(profile.results, profile.different_games)
    yield "moves in a game", mean_interval(profile.plies, distinct=profile.different_games)


def _moved_moves(old: PlayProfile, new: PlayProfile) -> list[list[str]]:
    """Return a row for each move that Elite makes clearly more or less, the clearest first."""

    def per_game(profile: PlayProfile, name: str) -> Estimate:
        """Estimate how often the move of this name is made in a game."""
        never = Moments(profile.plies.samples)
        return mean_interval(profile.moves.get(name, never), distinct=profile.different_games)

    # A move that one profile lacks was never made only if that profile is whole.
    names = [
        name
        for name in old.moves | new.moves
        if all(name in each.moves or len(each.moves) < _MOST_RECORDED_MOVES for each in (old, new))
    ]
    changes = {name: Change(per_game(old, name), per_game(new, name)) for name in names}
    moved = sorted(
        (name for name in names if abs(changes[name].errors) >= CLEAR),
        key=lambda name: -abs(changes[name].errors),
    )
    return [[name, *change_row(changes[name])] for name in moved[:_MOST_SHOWN_MOVES]]
