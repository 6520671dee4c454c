"""What admission found out about a game on one board. `envs/admission` runs the experiments."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Objection(NamedTuple):
    """One reason to distrust a game, written for its author."""

    problem: str
    remedy: str
    """What to write, in the words of the game's own language or framework."""
    evidence: str = ""
    """A position that shows the problem, with the seed and the moves that lead to it."""

    def __str__(self) -> str:
        details = {"evidence": self.evidence, "fix": self.remedy}
        lines = (f"  {label}: {text}" for label, text in details.items() if text)
        return "\n".join([self.problem, *lines])


@dataclass(frozen=True)
class Admission:
    """Whether a game may be played at all, and whether players may look ahead in it."""

    checked: tuple[str, ...]
    """A sentence for each thing that was found to hold. The verdict records them."""
    declared: Mapping[str, Any] = field(default_factory=dict)
    """What the game's author stated, and we took on trust. The verdict records this too."""
    refusal: Objection | None = None
    """Why no player may play the game."""
    unfair_copy: Objection | None = None
    """Why no player may have a copy of a state. Tables and networks without search need none."""
    render_shows_secrets: bool = False
    """Whether `render(seat)` may show what that seat can't know, and must be kept from players."""


BUILT_IN_ADMISSION = Admission(("The game is built in, and Ladderproof's own tests check it.",))
