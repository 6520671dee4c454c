"""Games that we did not write, and the gate that they pass before anything plays them."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

from ..core import Admission, Board, Game, InputError, games_keep_apart
from .wording import PYTHON, Wording


def admit(games: Iterable[Game]) -> None:
    """Raise InputError, with the evidence and a remedy, unless every one of these may be played.

    Each is the game on one board. The experiments run only once for each.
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
    copies_itself: bool = False
    """Its author wrote the method that makes a copy fair."""
    can_be_copied: bool = True
    has_own_tensor: bool = False
    """Its `tensor` may show other things than its observation does."""
    shows_everything: bool = False
    """It shows a seat the whole state by a framework's default, and not by its author's choice."""
    declared: Mapping[str, Any]
    """What its author has stated of its luck and secrets, by the names in the game interface."""
    _tried: dict[tuple[Board, str], Any]
    """What experiments have shown. Its other boards, and its copies on workers, share this."""

    def _once(self, experiment: Callable[[Any], Any]) -> Any:
        if (key := (self.board, experiment.__name__)) not in self._tried:
            self._tried[key] = experiment(self)
        return self._tried[key]

    @property
    def admission(self) -> Admission:
        return self._once(type(self)._examine)

    @abstractmethod
    def _examine(self) -> Admission:
        """Run the experiments that suit this kind of game."""

    def _read_declarations(self, given: Callable[[str], Any]) -> None:
        """Set `declared`. `given` gives what the author wrote under a name, or None."""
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
        """Whether a copy is known to redraw nothing at all, as a host's default one does."""
        return self.is_hosted and not self.copies_itself

    @property
    def has_unknowns(self) -> bool:
        """Whether there is anything that a seat may not know."""
        return self.hidden_information or self.has_luck

    @property
    def plays_in_step(self) -> bool:
        return self._once(games_keep_apart)

    def _same_as_me(self, twin: Any) -> Self:
        twin._tried = self._tried
        return super()._same_as_me(twin)
