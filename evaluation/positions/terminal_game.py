"""One game between a person and any player."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import NamedTuple

from ...agents.core import Agent
from ...agents.simple.human import Human, Quit, Undo, seat_text
from ...envs.core import State
from ..balance.setup import Setup
from ..play import play_game


class PersonsGame(NamedTuple):
    result: str
    """The person's: win, loss, draw or quit."""
    moves: list[int]
    undos: int


class _Resumed(Agent):
    """Makes the moves that were kept, and then leaves the game to `agent`."""

    def __init__(self, agent: Agent, kept: Sequence[int]) -> None:
        self._agent, self._kept, self.trusted = agent, kept, agent.trusted

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        if len(moves) < len(self._kept):
            return self._kept[len(moves)]
        return self._agent.choose_action(state, seed, moves)


def play_person(
    setup: Setup, seat: int, ask: Callable[[str], str], say: Callable[[str], None]
) -> PersonsGame:
    """The person takes `seat`, and sees only what that seat may. Hints come from the opponent."""
    game, name, opponent = setup.game, setup.names[1 - seat], setup.players[1 - seat]
    table = opponent.on_board(game).in_seat(seat).as_table()
    person = Human(
        game, ask, say, table if table and any(table.on(game.board).weights.values()) else None
    )
    moves: list[int] = []
    choices: list[int] = []
    """The plies at which the person chose among several moves."""

    def announce(state: State, ply: int, action: int) -> None:
        if ply == len(moves):
            moves.append(action)
            if state.to_move() == seat and len(state.legal_actions()) > 1:
                choices.append(ply)
                person.may_undo = True
            say(f"{'You' if state.to_move() == seat else name}: {state.action_name(action)}")

    say(f"You are player {seat + 1}, against {name}. --seed {setup.deal.seed} repeats this game.")
    state, undos = None, 0
    with closing(opponent.agent(game)) as agent:
        while state is None:
            agents = [_Resumed(a, [*moves]) for a in ((agent, person) if seat else (person, agent))]
            try:
                state, _ = play_game(game, agents, setup.seeds(0), 0, announce)
            except Undo:
                del moves[choices.pop() :]
                person.may_undo, undos = bool(choices), undos + 1
                say("You took your move back.")
            except Quit:
                say("\nYou left the game.")
                return PersonsGame("quit", moves, undos)
    said = {seat: "You win", 1 - seat: f"{name} wins", None: "A draw"}[state.winner()]
    scores = state.scores()
    points = f": you {scores[seat]:g}, {name} {scores[1 - seat]:g}" if game.has_score else ""
    say(f"\n{seat_text(state, seat)}\n\n{said}{points}.")
    return PersonsGame({seat: "win", 1 - seat: "loss", None: "draw"}[state.winner()], moves, undos)
