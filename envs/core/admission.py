"""The result of admitting a game on one board. The experiments are in `envs/admission`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Objection(NamedTuple):
    """One reason to distrust a game, written for its author."""

    problem: str
    remedy: str
    """This says what to write, in the words of the game's own language or framework."""
    evidence: str = ""
    """This is a position that shows the problem, with the seed and the moves that lead to it."""

    def __str__(self) -> str:
        """Return the problem, with the evidence and the fix on indented lines below it."""
        details = {"evidence": self.evidence, "fix": self.remedy}
        lines = (f"  {label}: {text}" for label, text in details.items() if text)
        return "\n".join([self.problem, *lines])


@dataclass(frozen=True)
class Admission:
    """The finding on whether a game may be played at all, and whether players may search in it."""

    checked: tuple[str, ...]
    """Each sentence names one thing that was found to hold. The verdict records them."""
    declared: Mapping[str, Any] = field(default_factory=dict)
    """The game's author stated these, and we took them on trust. The verdict records them too."""
    refusal: Objection | None = None
    """If this is set, it says why no player may play the game."""
    unfair_copy: Objection | None = None
    """If this is set, it says why no player may copy a state. Only search needs a copy."""
    render_shows_secrets: bool = False
    """If so, `render(seat)` may show what that seat can't know, and is kept from players."""


BUILT_IN_ADMISSION = Admission(("The game is built in, and Ladderproof's own tests check it.",))
