"""A person at a terminal, as an agent."""

import json
import textwrap
from collections.abc import Callable, Sequence

from ...envs.core import Game, State, actions_typed
from ..core import Agent
from ..tables import Table
from ..tables.explain import explain, explanation_text

_MAX_MENU = 40
"""With more legal actions than this, their names are run together without menu numbers."""
_SHORT_NAME = 4
"""Names of at most this many letters are quick to type, so they get no menu numbers either."""
_HINTED_ACTIONS = 8


class Quit(Exception):
    """The person has left the game."""


class Undo(Exception):
    """The person takes their last move back."""


def seat_text(state: State, seat: int) -> str:
    """Return the position as `seat` sees it: the game's rendering, or else its observation."""
    text = state.render(seat)
    if not text and state.observation(seat) is not None:
        return json.dumps(state.observation(seat), default=str)
    return text


class Human(Agent):
    """An agent that shows each position to a person, and asks for the move."""

    trusted = True

    def __init__(
        self,
        game: Game,
        ask: Callable[[str], str],
        say: Callable[[str], None],
        adviser: Table | None = None,
    ) -> None:
        """Talk through `ask` and `say`, which are like `input` and `print`.

        `adviser` is the table of feature weights whose scores are shown when the person types
        "hint".
        """
        self.may_undo = False
        self.why_no_undo = "You have no move to take back."
        self._game, self._ask, self._say, self._adviser = game, ask, say, adviser

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """Show the position and its moves, and ask until the person types a legal one.

        Raise `Quit` or `Undo` if the person asks for that instead.
        """
        legal = list(state.legal_actions())
        names = [state.action_name(action) for action in legal]
        # Menu numbers beside names that are numbers would make "3" mean two things.
        numbered = len(set(names)) < len(names) or (
            len(names) <= _MAX_MENU
            and max(map(len, names)) > _SHORT_NAME
            and not any(map(str.isdecimal, names))
        )
        self._say(f"\n{seat_text(state, state.to_move() or 0)}\n")
        if numbered:
            self._say("\n".join(f"{number:>3}  {name}" for number, name in enumerate(names, 1)))
        else:
            self._say(textwrap.fill("Moves: " + ", ".join(names), 100, subsequent_indent="  "))
        commands = ["Enter"] if len(legal) == 1 else ["hint"] if self._adviser else []
        commands += ["undo"] * self.may_undo
        while True:
            try:
                typed = self._ask(f"Your move (or {', '.join([*commands, 'quit'])}): ")
            except EOFError:
                raise Quit from None
            typed = " ".join(typed.casefold().split())
            if numbered and typed.isdecimal():
                found = [action for n, action in enumerate(legal, 1) if str(n) == typed]
            else:
                found = actions_typed(state, typed)
            if typed in ("quit", "q", "exit") and typed not in names:
                raise Quit
            if typed in ("undo", "u") and typed not in names:
                if self.may_undo:
                    raise Undo
                self._say(self.why_no_undo)
            elif typed in ("hint", "?") and self._adviser:
                advice = explain(self._adviser, self._game, state, len(moves), seed)
                self._say(explanation_text(advice, most=_HINTED_ACTIONS))
            elif len(found) == 1:
                return found[0]
            else:
                how = f"a number from 1 to {len(legal)}" if numbered else "one of the moves above"
                problem = "fits several moves" if found else "is not a legal move"
                self._say(f"{typed!r} {problem}: type {how}.")
