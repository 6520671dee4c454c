"""Choosing moves in a `Manner`, for any agent that gives each move a score.

The order of precedence is: the marks in the rules, then a win or a threat that the player notices,
then the moves that it never plays, and last its scores. docs/reference/ports.md specifies this.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import islice

from ...envs.core import (
    ALWAYS,
    NEVER,
    Batch,
    Game,
    InputError,
    LegalActions,
    Position,
    Positions,
    State,
    mark_for,
)
from .lookout import Danger, Lookout, notices
from .manner import Manner, moves_of_seat
from .player import Agent
from .turns import Turns


class Scorer(ABC):
    """Whatever scores each legal move with an integer, and picks a move from those scores."""

    @abstractmethod
    def move_scores(self, turns: Turns) -> list[list[int]]:
        """Return the score of each legal action, with a list for each game of `turns`."""

    @abstractmethod
    def pick_index(self, scores: list[int], seed: int, ply: int) -> int:
        """Return the index of the score that is picked, by any temperature and variety."""

    def scores_at_a_glance(self, turn: Turns) -> list[int]:
        """Return scores for the one game of `turn` without searching, to say where to look."""
        return self.move_scores(turn)[0]


class ScoringAgent(Agent, Scorer):
    """An agent that plays by its scores, and so can be given a manner."""


def with_manner(agent: ScoringAgent, manner: Manner, game: Game) -> Agent:
    """Return an agent that plays `game` as `agent` does, but in `manner` if there is one."""
    return ManneredAgent(agent, manner, game) if manner else agent


def by_game(values: Sequence, legal: LegalActions) -> list[list]:
    """Split one value for each legal action, game after game, into a list for each game."""
    remaining = iter(values)
    return [list(islice(remaining, len(actions))) for actions in legal]


def permitted_moves(
    batch: Batch, positions: Positions, legal: LegalActions, tier: str
) -> LegalActions:
    """Return the legal actions of each position that the rules' marks leave to `tier`.

    They are those marked "always" if there are any, and otherwise those not marked "never". If that
    leaves nothing, the marks are ignored.
    """
    if not batch.game.has_marks:
        return legal
    permitted = []
    for actions, marks in zip(legal, by_game(batch.marks(positions, legal), legal), strict=True):
        marked = {action: mark_for(mark, tier) for action, mark in zip(actions, marks, strict=True)}
        always = [action for action in actions if marked[action] == ALWAYS]
        not_never = [action for action in actions if marked[action] != NEVER]
        permitted.append(always or not_never or actions)
    return permitted


class ManneredAgent(Agent):
    """An agent that plays by a `Scorer`, in a `Manner`."""

    trusted = in_step = True

    def __init__(self, scorer: Scorer, manner: Manner, game: Game) -> None:
        """Prepare to play `game`, or raise `InputError` if noticing would see secrets in it."""
        if manner.noticing and game.copy_fault:
            raise InputError(f"noticing: trying moves would cheat, so remove it. {game.copy_fault}")
        if len(manner.never) > max(game.seats, 2):
            seats = max(game.on(board).seats for board in game.boards)
            if len(manner.never) > seats:
                raise InputError(f"never: lists moves by seat, and the seats are 0 to {seats - 1}")
        self.scorer, self._manner, self._batch = scorer, manner, game.batch()
        self.prefers_lockstep = isinstance(scorer, Agent) and scorer.prefers_lockstep
        self._never = [frozenset(moves_of_seat(manner.never, seat)) for seat in range(game.seats)]
        self._bans_names = any(isinstance(move, str) for moves in manner.never for move in moves)

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """Return the action in one game, as `choose_actions` would give it."""
        return self.choose_actions(Turns.single(self._batch, state, seed, len(moves)))[0]

    def choose_actions(self, turns: Turns) -> list[int]:
        """Return the action in each game. Forced moves are neither scored nor looked at."""
        turns = turns.with_own_lists()
        return turns.choose_unless_forced(
            lambda unforced: self.choose_from(unforced, self.scorer.move_scores(unforced))
        )

    def choose_from(self, turns: Turns, scores: Sequence[Sequence[int]]) -> list[int]:
        """Return the action in each game, given the scores of its legal actions."""
        permitted = turns.legal
        if self._manner.marks:
            permitted = permitted_moves(turns.batch, turns.positions, permitted, self._manner.marks)
        chosen = []
        for row, usual in enumerate(self._usual_moves(turns, permitted)):
            score_of, seed = dict(zip(turns.legal[row], scores[row], strict=True)), turns.seeds[row]
            action = usual[self.scorer.pick_index([score_of[a] for a in usual], seed, turns.ply)]
            if len(permitted[row]) > 1 and notices(self._manner.noticing, seed, turns.ply):
                ranked = sorted(permitted[row], key=lambda each: -score_of[each])
                action = _noticed(self._lookout(turns, row), action, ranked, usual)
            chosen.append(action)
        return chosen

    def _usual_moves(self, turns: Turns, permitted: LegalActions) -> LegalActions:
        """Return each game's `permitted` moves, less any that are never played, if any remain."""
        never = self._never[turns.seat]
        if not never:
            return permitted
        names = permitted
        if self._bans_names:
            names = by_game(turns.batch.names(turns.positions, permitted), permitted)
        return [
            [a for a, name in zip(actions, own, strict=True) if not {a, name} & never] or actions
            for actions, own in zip(permitted, names, strict=True)
        ]

    def _lookout(self, turns: Turns, row: int) -> Lookout:
        """Return the looks of this player in the game at index `row` of `turns`."""
        batch, seed, ply = turns.batch, turns.seeds[row], turns.ply

        def ranking(position: Position, seat: int, legal: Sequence[int]) -> list[int]:
            """Return the opponent's replies, with those that this player likes best first."""
            reply = Turns(batch, [position], seat, [legal], [seed], ply + 1)
            score_of = dict(zip(legal, self.scorer.scores_at_a_glance(reply), strict=True))
            return sorted(legal, key=lambda each: -score_of[each])

        sight = self._manner.sight
        return Lookout(batch, turns.positions[row], turns.seat, seed, ply, sight, ranking)


def _noticed(lookout: Lookout, intended: int, ranked: Sequence[int], usual: Sequence[int]) -> int:
    """Return an obvious win if there is one, and otherwise `intended` or a safer move.

    `ranked` is the permitted moves, best first. A safer move is sought among the `usual` ones
    before the rest. If every move loses, the player at least does not end the game itself.
    """
    if (win := lookout.winning_move(ranked)) is not None:
        return win
    if not (least := lookout.danger(intended)):
        return intended
    safest, is_usual = intended, {*usual}.__contains__
    for action in sorted(ranked, key=lambda each: not is_usual(each)):
        if action != intended and (danger := lookout.danger_at_best(action)) < least:
            safest, least = action, danger
            if danger is Danger.NONE:
                break
    return safest
