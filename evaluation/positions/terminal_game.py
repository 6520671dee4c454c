"""`play`, in which a person plays one game against any player in the terminal."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import NamedTuple

from ...agents.core import Agent
from ...agents.simple.human import Human, Quit, Undo, seat_text
from ...envs.core import State
from ..balance.setup import Setup
from ..play import play_game


class PersonGame(NamedTuple):
    """The record of a person's game. The field names are keys in the log of `play --log`."""

    result: str
    """This is "win", "loss", "draw" or "quit", from the person's point of view."""
    moves: list[int]
    undos: int
    """The person took a move back this many times."""


class _ReplayingAgent(Agent):
    """An agent that repeats the first moves of a game, and then leaves the rest to `agent`."""

    def __init__(self, agent: Agent, replayed: Sequence[int]) -> None:
        self._agent, self._replayed, self.trusted = agent, replayed, agent.trusted

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """Return the recorded move for this ply if there is one, or else the agent's choice."""
        if len(moves) < len(self._replayed):
            return self._replayed[len(moves)]
        return self._agent.choose_action(state, seed, moves)


def play_against_person(
    setup: Setup, seat: int, ask: Callable[[str], str], say: Callable[[str], None]
) -> PersonGame:
    """Play one game with a person in `seat`, and return its record.

    `ask` shows a prompt and reads a line from the person, and `say` prints one. The person sees
    only what that seat may. Hints come from the opponent, if it is a table of feature weights.
    """
    game, name, opponent = setup.game, setup.names[1 - seat], setup.players[1 - seat]
    table = opponent.on_board(game).in_seat(seat).as_table()
    has_weights = table and any(table.on(game.board).weights.values())
    person = Human(game, ask, say, table if has_weights else None)
    moves: list[int] = []
    choice_plies: list[int] = []
    """At these plies the person chose among several moves, so an undo can go back to them."""

    def announce(state: State, ply: int, action: int) -> None:
        """Record and print a move, unless it is only being replayed after an undo."""
        if ply == len(moves):
            moves.append(action)
            if state.to_move() == seat and len(state.legal_actions()) > 1:
                choice_plies.append(ply)
                person.may_undo = True
            say(f"{'You' if state.to_move() == seat else name}: {state.action_name(action)}")

    say(f"You are player {seat + 1}, against {name}. --seed {setup.deal.seed} repeats this game.")
    state, undos = None, 0
    with closing(opponent.agent(game)) as agent:
        while state is None:
            # After an undo, the game starts again and replays the moves that were kept.
            seated = (agent, person) if seat else (person, agent)
            agents = [_ReplayingAgent(each, [*moves]) for each in seated]
            try:
                state, _ = play_game(game, agents, setup.seeds(0), 0, announce)
            except Undo:
                del moves[choice_plies.pop() :]
                person.may_undo, undos = bool(choice_plies), undos + 1
                say("You took your move back.")
            except Quit:
                say("\nYou left the game.")
                return PersonGame("quit", moves, undos)
    ending = {seat: "You win", 1 - seat: f"{name} wins", None: "A draw"}[state.winner()]
    scores = state.scores()
    points = f": you {scores[seat]:g}, {name} {scores[1 - seat]:g}" if game.has_score else ""
    say(f"\n{seat_text(state, seat)}\n\n{ending}{points}.")
    return PersonGame({seat: "win", 1 - seat: "loss", None: "draw"}[state.winner()], moves, undos)
