"""One game between a person and any player."""

from collections.abc import Callable
from contextlib import closing

from ...agents.simple.human import Human, Quit, seat_text
from ...envs.core import State
from ..balance.setup import Setup
from ..play import play_game


def play_person(
    setup: Setup, seat: int, ask: Callable[[str], str], say: Callable[[str], None]
) -> None:
    """The person takes `seat`, and sees only what that seat may. Hints come from the opponent."""
    game, name, opponent = setup.game, setup.names[1 - seat], setup.players[1 - seat]
    table = opponent.as_table()
    person = Human(
        game, ask, say, table if table and any(table.on(game.board).weights.values()) else None
    )

    def announce(state: State, ply: int, action: int) -> None:
        say(f"{'You' if state.to_move() == seat else name}: {state.action_name(action)}")

    say(f"You are player {seat + 1}, against {name}. --seed {setup.deal.seed} repeats this game.")
    with closing(opponent.agent(game)) as agent:
        agents = [agent, person] if seat else [person, agent]
        try:
            state, _ = play_game(game, agents, setup.seeds(0), 0, announce)
        except Quit:
            say("\nYou left the game.")
            return
    result = {seat: "You win", 1 - seat: f"{name} wins", None: "A draw"}[state.winner()]
    scores = state.scores()
    points = f": you {scores[seat]:g}, {name} {scores[1 - seat]:g}" if game.has_score else ""
    say(f"\n{seat_text(state, seat)}\n\n{result}{points}.")
