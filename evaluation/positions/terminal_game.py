"""`play`, in which a person plays one game in the terminal, with one player in the other seats."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import NamedTuple

from ...agents.core import Agent
from ...agents.simple.human import Human, Quit, Undo, seat_text
from ...envs.core import DRAWN, LOST, WON, Game, Seating, State, Winner, listed
from ..balance.setup import Setup
from ..play import play_game

_RESULTS = {WON: "win", DRAWN: "draw", LOST: "loss"}


class PersonGame(NamedTuple):
    """The record of a person's game. The field names are keys in the log of `play --log`."""

    result: str
    """This is "win", "loss", "draw" or "quit", from the person's point of view."""
    moves: list[int]
    undos: int
    """The person took a move back this many times."""
    shared_by: int | None = None
    """If the person's side shared its win, this many sides did. Otherwise it is not logged."""


class _ReplayingAgent(Agent):
    """An agent that repeats the first moves of a game, and then leaves the rest to `agent`."""

    def __init__(
        self,
        agent: Agent,
        replayed: Sequence[int],
        before_choice: Callable[[State], None] | None = None,
    ) -> None:
        """Wrap `agent`. `before_choice` is shown each state in which that is about to be asked."""
        self._agent, self._replayed, self.trusted = agent, replayed, agent.trusted
        self._before_choice = before_choice

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """Return the recorded move for this ply if there is one, or else the agent's choice."""
        if len(moves) < len(self._replayed):
            return self._replayed[len(moves)]
        if self._before_choice:
            self._before_choice(state)
        return self._agent.choose_action(state, seed, moves)


class _Announcer:
    """The record of a game's moves, which tells the person of each one once it is no secret."""

    def __init__(
        self,
        game: Game,
        person: Human,
        seat: int,
        labels: Sequence[str],
        say: Callable[[str], None],
    ) -> None:
        """Begin with no moves. The `person` has `seat`, and `labels` name all the seats."""
        self._game, self._person, self._seat = game, person, seat
        self._labels, self._say = labels, say
        self.moves: list[int] = []
        self._untold: list[str] = []
        """The latest moves have their announcements here, until they may be made."""
        self._choice_plies: list[int] = []
        """At these plies the person chose among several moves, so an undo can go back to them."""

    @property
    def told_moves(self) -> list[int]:
        """Return the moves that the person has been told of."""
        return self.moves[: len(self.moves) - len(self._untold)]

    def record(self, state: State, ply: int, action: int) -> None:
        """Record a move that is about to be played, unless it is being replayed after an undo."""
        if ply < len(self.moves):
            return
        self.catch_up(state)
        mover = state.to_move() or 0
        if mover == self._seat and len(state.legal_actions()) > 1:
            self._choice_plies.append(ply)
        self.moves.append(action)
        self._untold.append(f"{self._labels[mover]}: {state.action_name(action)}")
        if not self._game.simultaneous:  # Otherwise only the next state shows if it is a secret.
            self.catch_up(state)

    def catch_up(self, state: State) -> None:
        """Announce the moves that led to `state`, unless they still wait for another's choice."""
        if not state.pending_choices():
            if len(self._untold) > 1:
                # Going back past choices made at once would let the person answer them.
                self._choice_plies.clear()
                self._person.why_no_undo = "The others' choices have been shown, so yours stands."
            for line in self._untold:
                self._say(line)
            self._untold.clear()
        self._person.may_undo = bool(self._choice_plies)

    def take_back(self) -> None:
        """Forget the person's last choice, and every move since."""
        del self.moves[self._choice_plies.pop() :]
        self._untold.clear()


def play_against_person(
    setup: Setup, seat: int, ask: Callable[[str], str], say: Callable[[str], None]
) -> PersonGame:
    """Play one game with a person in `seat`, and return its record.

    The setup's one player takes all the other seats. `ask` shows a prompt and reads a line from the
    person, and `say` prints one. The person sees only what that seat may. Hints come from that
    player, if it is a table of feature weights.
    """
    game, name, others = setup.game, setup.names[0], setup.players[0]
    table = others.on_board(game).in_seat(seat).as_table()
    has_weights = table and any(table.on(game.board).weights.values())
    person = Human(game, ask, say, table if has_weights else None)
    labels = _seat_labels(game.seating, seat, name)
    announcer = _Announcer(game, person, seat, labels, say)

    say(f"{_introduction(game.seating, seat, name)} --seed {setup.deal.seed} repeats this game.")
    state, undos = None, 0
    with closing(others.agent(game)) as agent:
        while state is None:
            # After an undo, the game starts again and replays the moves that were kept.
            agents = [_ReplayingAgent(agent, [*announcer.moves])] * game.seats
            agents[seat] = _ReplayingAgent(person, [*announcer.moves], announcer.catch_up)
            try:
                state, _ = play_game(game, agents, setup.seeds(0), 0, announcer.record)
            except Undo:
                announcer.take_back()
                undos += 1
                say("You took your move back.")
            except Quit:
                say("\nYou left the game.")
                return PersonGame("quit", announcer.told_moves, undos)
    announcer.catch_up(state)
    ending = _ending(game.seating, state.winner(), seat, labels)
    points = f": {_scores_text(state, seat, labels)}" if game.has_score else ""
    say(f"\n{seat_text(state, seat)}\n\n{ending}{points}.")
    outcome = game.seating.outcome(state.winner(), seat)
    winners = len(game.seating.winning_sides(state.winner()))
    shared_by = winners if outcome == WON and winners > 1 else None
    return PersonGame(_RESULTS[outcome], announcer.moves, undos, shared_by)


def _seat_labels(seating: Seating, seat: int, name: str) -> list[str]:
    """Return what to call each seat, when the person has `seat` and the player `name` the rest."""

    def label(other: int) -> str:
        """Return what to call one of the player's seats."""
        if seating.seats == 2:
            return name
        is_partner = seating.side_count > 1 and seating.side_of[other] == seating.side_of[seat]
        return f"{name} (player {other + 1}{', your partner' * is_partner})"

    return ["You" if each == seat else label(each) for each in range(seating.seats)]


def _introduction(seating: Seating, seat: int, name: str) -> str:
    """Return the sentence that tells the person where they sit, and with whom."""
    if seating.seats == 1:
        return "You play alone."
    if seating.is_duel:
        return f"You are player {seat + 1}, against {name}."
    partners = [each + 1 for each in seating.sides[seating.side_of[seat]] if each != seat]
    team = f", in a team with player{'s' * (len(partners) > 1)} {listed(partners)}" * bool(partners)
    return f"You are player {seat + 1} of {seating.seats}{team}, and {name} plays every other seat."


def _ending(seating: Seating, winner: Winner, seat: int, labels: Sequence[str]) -> str:
    """Return who won, as told to the person in `seat`."""
    won, own = seating.winning_sides(winner), seating.side_of[seat]
    if seating.side_count == 1:
        return "You succeed" if won else "You fail"
    if not won:
        return "A draw"
    if won == {own}:
        return "Your team wins" if len(seating.sides[own]) > 1 else "You win"
    winners = [each for side in sorted(won) for each in seating.sides[side] if each != seat]
    names = listed(["You"] * (own in won) + [labels[each] for each in winners])
    return f"{names} {'share the win' if len(won) > 1 else 'win' if winners[1:] else 'wins'}"


def _scores_text(state: State, seat: int, labels: Sequence[str]) -> str:
    """Return every seat's score, with that of the person in `seat` first."""
    scores = state.scores()
    others = (f"{label} {scores[each]:g}" for each, label in enumerate(labels) if each != seat)
    return ", ".join([f"you {scores[seat]:g}", *others])
