"""The base class of games that we did not write, and `admit`, which lets a game be played.

*Admission* is a set of experiments that a game must pass before anything plays it. They look for
ways in which a player could see another seat's secrets, or luck that is still to come. A *copy*
is a state's `search_copy`, which is *fair* if it draws anew all that the seat to move can't know.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

from ..core import Admission, Board, Game, InputError, games_are_independent
from .wording import PYTHON, Wording


class StallError(InputError):
    """A call into a game's rules ran past the time limit, and was interrupted."""


def admit(games: Iterable[Game]) -> None:
    """Raise `InputError`, with the evidence and a remedy, if admission refuses any of the games.

    Each of `games` is the game on one board. The experiments run only once for each.
    """
    for game in games:
        if refusal := game.admission.refusal:
            board = f" on {game.board_name(game.board)}" if len(game.boards) > 1 else ""
            message = f"{game.name} is refused{board}: {refusal}"
            if game.admission.unfair_copy:
                message += f"\nSearch would cheat too. {game.admission.unfair_copy}"
            raise InputError(message)


class OutsideGame(Game):
    """A game that we did not write, and so must experiment on."""

    wording: Wording = PYTHON
    """Messages use this to name methods and declarations in the game's own language."""
    copies_itself: bool = False
    """The game's author wrote the method that makes a copy fair."""
    can_be_copied: bool = True
    has_own_tensor: bool = False
    """The game's `tensor` may show other things than its observation does."""
    shows_everything: bool = False
    """A seat is shown the whole state by a framework's default, not by the author's choice."""
    declared: Mapping[str, Any]
    """The author has stated this of luck and secrets. The keys are the game interface's."""
    _findings: dict[tuple[Board, str], Any]
    """This caches each experiment's result, by the board and the experiment's name.

    The game's other boards share the cache, and it is pickled for workers along with the game.
    """

    def _run_once(self, experiment: Callable[[Any], Any]) -> Any:
        """Return the result of `experiment(self)`, which is run only once on each board."""
        if (key := (self.board, experiment.__name__)) not in self._findings:
            self._findings[key] = self._run_experiment(experiment)
        return self._findings[key]

    def _run_experiment(self, experiment: Callable[[Any], Any]) -> Any:
        """Return `experiment(self)`. A subclass may override this to reuse an earlier result."""
        return experiment(self)

    @property
    def admission(self) -> Admission:
        """Return what admission finds on this board, and run its experiments on first use."""
        return self._run_once(type(self)._examine)

    @abstractmethod
    def _examine(self) -> Admission:
        """Run the admission experiments that suit this kind of game, and return their verdict."""

    def _read_declarations(self, given: Callable[[str], Any]) -> None:
        """Store in `declared` what the author states about luck and secrets.

        `given(name)` returns what the author wrote under a name such as "hidden_information", or
        None. Raise `InputError` if a declaration that should name parts of the state does not.
        """
        declared: dict[str, Any] = {}
        if (hides := given("hidden_information")) is not None:
            declared["hidden_information"] = bool(hides)
        if given("luck_in_plain_view"):
            declared["luck_in_plain_view"] = True
        for key in ("in_plain_view", "partly_shown", "face_down"):
            if not (names := given(key)):
                continue
            names = [names] if isinstance(names, str) else names
            if not isinstance(names, list | tuple | set) or {*map(type, names)} != {str}:
                raise InputError(
                    f'{self.name}: {key} must list parts of the state by name, such as ["deck"], '
                    f"and not be {names!r:.80}"
                )
            declared[key] = sorted(names)
        self.declared = declared

    @property
    def copies_are_exact(self) -> bool:
        """Return whether a search copy is known to be identical to its original.

        That is so of a game whose rules run in another process, if its author wrote no copy method.
        """
        return self.is_hosted and not self.copies_itself

    @property
    def has_unknowns(self) -> bool:
        """Return whether the game has luck or secrets, and so anything that a seat may not know."""
        return self.hidden_information or self.has_luck

    @property
    def plays_in_step(self) -> bool:
        """Return whether several games can be in progress at once without affecting each other.

        An experiment finds this out on first use.
        """
        return self._run_once(games_are_independent)

    def _copy_settings_to(self, twin: Any) -> Self:
        """Give `twin`, which is this game on another board, our settings, and return it.

        The two then share one cache of the experiments' results.
        """
        twin._findings = self._findings
        return super()._copy_settings_to(twin)
