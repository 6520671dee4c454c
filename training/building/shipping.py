"""Making the trained Elite fit to ship: with the narrowest weights that keep its judgement."""

from dataclasses import replace
from pathlib import Path

from ...agents.core import Turns
from ...agents.encoding.encoding import Encoded
from ...agents.networks import Dense, DenseNetwork, dense_bytes, narrowest
from ...envs.core import Game, derive
from ...envs.io import write_output
from ...evaluation.ladders import Ladder
from ...evaluation.play import Deal
from ...evaluation.play.observing import observed_games

_SAMPLED_GAMES, _MOST_SAMPLED_PLIES = 24, 200


def narrow_network(elite: DenseNetwork, ladder: Ladder, path: Path, part: float) -> DenseNetwork:
    """Return `elite` with narrow weights on each of the ladder's boards, and write it to `path`.

    They are judged on this `part` of the usual number of its games against itself.
    """
    deal = replace(
        ladder.deal,
        games=max(round(part * _SAMPLED_GAMES), 2),
        seed=derive(ladder.deal.seed, "narrowing"),
        move_cap=_MOST_SAMPLED_PLIES,
    )
    games_by_network: dict[Dense, list[Game]] = {}
    for game in ladder.games:
        games_by_network.setdefault(elite.on(game), []).append(game)
    narrow = {
        dense: narrowest(dense, [each for game in games for each in _positions(elite, game, deal)])
        for dense, games in games_by_network.items()
    }
    boards = {board: narrow.get(dense, dense) for board, dense in elite.boards.items()}
    network = replace(elite, boards=boards, source=str(path))
    write_output(path, dense_bytes(network))
    return network


def _positions(elite: DenseNetwork, game: Game, deal: Deal) -> list[Encoded]:
    """Return the inputs of every position in some games of `elite`, playing as it was trained."""
    encoding, samples = elite.on(game).encoding, []

    def keep(turns: Turns, _games: list[int], _actions: list[int]) -> None:
        """Add these positions to the samples."""
        samples.append(encoding.encode_turns(turns))

    observed_games(game, [elite.adjusted("temperature", 1)] * game.seats, deal, keep)
    return samples
