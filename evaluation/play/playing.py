"""Playing games between agents, in the game's compiled engine where there is one.

`agents` are by seat, and each game has a row of `game_seeds`. A game begins with the moves of its
`Start`, if any, and then `opening_plies` random moves. It is stopped as a draw after `move_cap`
plies.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, zip_longest
from typing import Any, NamedTuple

import numpy as np

from ...agents.core import Agent
from ...envs.core import (
    CHANCE,
    MAX_PLIES,
    MAX_SCORE,
    Batch,
    Game,
    InputError,
    State,
    draws,
    game_seeds,
)
from ..running import cancelled
from .deal import Deal, Start
from .in_step import Forfeit, PlayedGame, Watcher, play_in_step
from .independence import luck_of
from .outcomes import CAPPED, FINISHED, SCORE_SCALE, Outcomes
from .pairing import cells_of_pair

_WIDTH = 200
"""The number of games that are played in lockstep."""

_GameStart = tuple[list[int], Sequence[int]]
"""A game's row of `game_seeds`, and the moves that lead to its start position."""


class _Ending(NamedTuple):
    """One game's entries in `Outcomes`."""

    result: int
    diff: int
    forfeit: int
    moves: list[int]


def play_game(
    game: Game,
    agents: Sequence[Agent],
    seeds: Sequence[int],
    opening_plies: int,
    watch: Watcher | None = None,
    move_cap: int = MAX_PLIES,
    start: Start = Start(),  # noqa: B008
) -> tuple[State, list[int]]:
    """Play one game, and return its last state and its moves.

    `seeds` must be Python integers. `watch` is shown the state, the ply and the action before each
    move. The state is unfinished if the game reached `move_cap`.
    """
    rows, lines = [start.seeded(seeds)], [start.moves]
    (played,) = play_in_step(
        Batch(game), agents, rows, opening_plies, move_cap, watch=watch, lines=lines
    )
    return played.position, played.moves


def is_compiled(game: Game, agents: Sequence[Agent]) -> bool:
    """Return whether these agents' games need no Python, and so can run on threads."""
    return game.engine is not None and all(agent.compiled is not None for agent in agents)


def width_in_step(game: Game, agents: Sequence[Agent]) -> int:
    """Return how many games to play in lockstep, which is 1 if these agents gain nothing by it."""
    gains = all(a.in_step for a in agents) or any(a.prefers_lockstep for a in agents)
    return _WIDTH if gains and game.plays_in_step else 1


def play_games(
    game: Game,
    agents: Sequence[Agent],
    seeds: np.ndarray,
    opening_plies: int,
    forfeits: bool = False,
    move_cap: int = MAX_PLIES,
    starts: Sequence[Start] = (),
    places: Sequence[int] = (0,),
) -> tuple[Outcomes, InputError | None]:
    """Play one game for each row of `seeds`, and return their outcomes and any failure.

    With `forfeits`, a player that fails just loses that game. Any other failure, of a player or of
    the rules, stops play. It is returned and not raised, so that the games before it can be kept.
    `starts` has a position for each game, or is empty. A game has an entry as seen from each of
    `places`, which are indices into those of its seating.
    """
    if starts:
        seeds = np.array(list(map(Start.seeded, starts, seeds.tolist())), np.int64)
    lines = [start.moves for start in starts]
    agents = [agent.in_seat(seat) for seat, agent in enumerate(agents)]
    batch, policies = game.batch(), [agent.compiled for agent in agents]

    # Let the batch play whole games by itself, if it can. It may leave the later ones unplayed.
    played_out = None
    if batch.can_play_out(policies, move_cap, lines):
        whole = batch.play_out(policies, seeds, opening_plies, move_cap, _stop_if_cancelled, lines)
        diffs = np.rint(whole.leads * SCORE_SCALE).astype(np.int64)
        marks = np.where(whole.capped, CAPPED, FINISHED)
        played_out = _outcomes(game, seeds, whole.moves, whole.results, diffs, marks)
        seeds = seeds[len(played_out) :]
        if whole.failure or not len(seeds):
            return played_out, whole.failure

    # Play the rest a ply at a time.
    width = width_in_step(game, agents) if len(seeds) > 1 else 1
    play = partial(_play_to_endings, batch, agents, opening_plies, move_cap, forfeits, places)
    game_starts = zip_longest(seeds.tolist(), lines[len(lines) - len(seeds) :], fillvalue=())
    endings, failure = _play_until_failure(play, list(game_starts), width)
    outcomes = _outcomes(
        game,
        seeds.repeat(len(places), axis=0),
        moves=[ending.moves for ending in endings],
        results=np.array([ending.result for ending in endings], np.int64),
        diffs=np.array([ending.diff for ending in endings], np.int64),
        forfeited=np.array([ending.forfeit for ending in endings], np.int64),
    )
    return played_out.followed_by(outcomes) if played_out else outcomes, failure


def play_matchup(
    game: Game,
    player: Agent,
    others: Agent,
    seeds: np.ndarray,
    deal: Deal,
    starts: Sequence[Start] = (),
) -> tuple[Outcomes, InputError | None]:
    """Play each row of `seeds` with `player` in each place of the seating, and `others` elsewhere.

    `deal` gives the random opening, the cap and whether to forfeit. The rest is as in `play_games`.
    """
    seating, rules = game.seating, (deal.opening_plies, deal.forfeits, deal.move_cap)
    places = range(len(seating.places))
    if player is others or len(places) == 1:  # Every place would see the same game.
        return play_games(game, seating.line_up(player, others), seeds, *rules, starts, places)
    by_place, first_failure = [], None
    for place in places:
        seated = seating.line_up(player, others, place)
        outcomes, failure = play_games(game, seated, seeds, *rules, starts, [place])
        by_place.append(outcomes)
        if isinstance(failure, Forfeit):
            failure.place = place
        if failure:
            first_failure, seeds, starts = failure, seeds[: len(outcomes)], starts[: len(outcomes)]
    return Outcomes.interleaved(by_place), first_failure


def _outcomes(
    game: Game,
    seeds: np.ndarray,
    moves: Any,
    results: np.ndarray,
    diffs: np.ndarray,
    forfeited: np.ndarray,
) -> Outcomes:
    """Gather games into `Outcomes`, giving each a hash of its moves, score and luck.

    The last four arguments become fields of `Outcomes`, with `forfeited` as its `forfeits`. `seeds`
    may have further rows, for games that were not played.
    """
    digests = _digests(_padded(moves) if isinstance(moves, list) else moves, diffs)
    if (luck := luck_of(game, seeds[: len(moves), CHANCE])) is not None:
        digests += luck
    return Outcomes(results, diffs, forfeited, digests, moves, game.seating)


def _stop_if_cancelled() -> None:
    """Raise `KeyboardInterrupt` if the run is being stopped, so that a job on a thread ends."""
    if cancelled.is_set():
        raise KeyboardInterrupt


def _play_until_failure(
    play: Callable[[list[_GameStart]], list[_Ending]], games: list[Any], width: int
) -> tuple[list[_Ending], InputError | None]:
    """Call `play` on `games`, `width` at a time, and stop at the first `InputError`.

    Return the endings of the games before it, and the error or None.
    """
    endings: list[_Ending] = []
    for start in range(0, len(games), width):
        group = games[start : start + width]
        try:
            endings += play(group)
        except InputError as error:
            # Playing them one at a time shows which game it was, and keeps those before it.
            before, again = _play_until_failure(play, group, 1) if len(group) > 1 else ([], None)
            return (endings + before, again) if again else (endings, error)
    return endings, None


def _play_to_endings(
    batch: Batch,
    agents: Sequence[Agent],
    opening_plies: int,
    move_cap: int,
    forfeits: bool,
    places: Sequence[int],
    game_starts: list[_GameStart],
) -> list[_Ending]:
    """Play a game from each of `game_starts` in lockstep, and return how each ended.

    Each game has an entry for each of `places`. With `forfeits`, a player's failure loses it
    that game, and is not raised.
    """
    seeds, lines = zip(*game_starts, strict=True)
    games = play_in_step(batch, agents, seeds, opening_plies, move_cap, forfeits, lines=lines)
    by_place = [_endings_for(batch, games, batch.seating.places[place]) for place in places]
    return [*chain(*zip(*by_place, strict=True))]


def _endings_for(batch: Batch, games: Sequence[PlayedGame], seats: Sequence[int]) -> list[_Ending]:
    """Return how each of the games ended for the player in these `seats`, which are of one side."""
    seating, seat = batch.seating, seats[0]
    results = iter(batch.results([game.position for game in games if game.ended], seat))

    def ending(game: PlayedGame) -> _Ending:
        """Return how a game ended. It must be called on the games in order."""
        if game.forfeit:
            is_rival = seating.side_of[game.forfeit.seat] != seating.side_of[seat]
            return _Ending(
                seating.pot * is_rival, 0, int(game.forfeit.seat not in seats), game.moves
            )
        if not game.ended:
            return _Ending(seating.points(None, seat), 0, CAPPED, game.moves)
        winner, lead = next(results)
        if not abs(lead) <= MAX_SCORE:
            scores = ", ".join(map(str, batch.state(game.position).scores()))
            raise InputError(
                f"{batch.game.name}: scores must be within ±{MAX_SCORE:,}, not {scores}"
            )
        return _Ending(
            seating.points(winner, seat), round(lead * SCORE_SCALE), FINISHED, game.moves
        )

    return [ending(game) for game in games]


def play_pair(game: Game, agents: Sequence[Agent], deal: Deal) -> list[Outcomes]:
    """Play the games of `deal` that measure the first of two `agents` against the second.

    Return the outcomes of each of their `cells_of_pair`. With two sides, those are the first agent
    moving first, and then the second moving first. They run in this process. Any failure is raised.
    """
    seeds, played = game_seeds(deal.seed, game.board, deal.start, deal.games), []
    starts = deal.starts_of(game.board, deal.start, deal.games)
    for player, others in cells_of_pair(game.seating, *agents):
        outcomes, failure = play_matchup(
            game, player, others, seeds, replace(deal, forfeits=False), starts
        )
        if failure:
            raise failure
        played.append(outcomes)
    return played


def mean_lead(there: Outcomes, back: Outcomes) -> float:
    """Return the first agent's mean lead in points, from `play_pair` between two sides."""
    return float(np.mean(there.diffs / SCORE_SCALE) - np.mean(back.diffs / SCORE_SCALE)) / 2


def _padded(lines: list[list[int]]) -> np.ndarray:
    """Return the games' moves as one array with a row for each game, padded with -1."""
    lengths = np.array(list(map(len, lines)), np.int64)
    moves = np.full((len(lines), lengths.max(initial=0)), -1, np.int64)
    moves[np.arange(moves.shape[1]) < lengths[:, None]] = np.fromiter(chain(*lines), np.int64)
    return moves


def _digests(moves: np.ndarray, diffs: np.ndarray) -> np.ndarray:
    """Return a hash of each game's row of `moves` and its score difference.

    It is a random linear hash, modulo 2^64, in which the padding of -1 counts for nothing.
    """
    factors = draws(0, np.arange(moves.shape[1] + 1)) | 1
    return (moves.astype(np.int64) + 1) @ factors[1:] + diffs * factors[0]
