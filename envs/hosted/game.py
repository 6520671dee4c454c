"""A game whose rules run in a host, behind the full interface."""

import copy
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self

from ..admission import BOARDGAME_IO, CSHARP, JAVASCRIPT
from ..core import Board, Game, InputError, declared, repeats_itself, shows_luck
from ..user.actions import Numbering
from ..user.game import REQUIRED
from ..user.traits import OwnGame
from ..user.watchdog import SET_UP
from .batch import HostedBatch
from .host import Host, host_of
from .rules import BOARDGAME, Rules
from .sources import Sources, camel
from .state import HostedState

_TRAITS = (
    "features", "version", "hidden_information", "plays_for_score", "num_actions", "length",
    "pieces_at_once", "luck_in_plain_view", "in_plain_view", "partly_shown",
)  # fmt: skip
_ADAPTER = Path(__file__).with_name("node") / "boardgame.mjs"


class HostedGame(OwnGame):
    """Plain data, so a worker starts a host only once it has a game to play."""

    is_hosted = True

    def __init__(self, rules: Rules, board: Board | None = None) -> None:
        greeting = (host := Host(rules)).start()
        try:
            self.rules = rules.made_of(greeting.files, greeting.extras)
        except InputError:
            host.stop()
            raise
        self.sources = host.sources = Sources(self.rules, greeting.language)
        with host_of(self.rules, host):
            self.source_digest, self.can = self.rules.digest, greeting.can
        self._tried, self.numbering, self._about = {}, Numbering(), greeting.model_extra or {}
        name = self._about.get("name")
        self.name = name if isinstance(name, str) and name else Path(rules.words[-1]).stem
        self.boards = self._boards(_or(self._about.get("boards"), Game.boards))
        self._played = self._boards(_or(self._about.get("defaultBoards"), self.boards))
        self.tunables = declared(self.name, _present(self._about).get("tunables", {}))
        self.wording = CSHARP if greeting.language == "csharp" else JAVASCRIPT
        if rules.kind == BOARDGAME:
            self.wording = BOARDGAME_IO
            self.export_companions = {"typescript": {".boardgame.mjs": _ADAPTER}}
        self._go_to(board)

    def _go_to(self, board: Board | None) -> None:
        Game.__init__(self, board)
        self.board = self.find_board(self.board)
        about = _present(self._about) | _present(self._once(HostedGame._describe))
        given = {name: about[camel(name)] for name in _TRAITS if camel(name) in about}
        self._read_traits(SimpleNamespace(**given, tunables=self.tunables))
        self._offered = about.get("pieces")
        self.methods, spelt = frozenset(map(str, about["methods"])), self.sources.spelt
        needed = [*REQUIRED, *["action_features"] * bool(self.features)]
        if missing := [f"{spelt(name)}()" for name in needed if camel(name) not in self.methods]:
            text = (
                f"the state that {spelt('new_state')}() gave lacks {', '.join(missing)}: it needs "
                f"the methods {', '.join(map(spelt, needed))}, and a getter or a field is none"
            )
            raise InputError(self.sources.at(text, None, None, "new_state"))
        self.has_score, self.names_moves = "scores" in self.methods, "actionName" in self.methods
        self.copies_itself = "searchCopy" in self.methods
        self.renders_for_seats = bool(about.get("rendersForSeats"))
        self.can_be_copied = self.copies_itself or "copies" in self.can
        self.shows_everything = bool(about.get("showsEverything"))

    def _describe(self) -> dict[str, Any]:
        with host_of(self.rules) as host:
            about = host.ask({"type": "board", **self.setting}, SET_UP)
            if not isinstance(about.get("methods"), list):
                raise host.garbage(about, '"methods" lists the methods that a state has')
        return about

    def on(self, board: Board) -> Self:
        twin = copy.copy(self)
        twin._go_to(board)
        return twin

    def _retuned(self, tuned: dict[str, float]) -> Self:
        twin = copy.copy(self)
        twin.tuned, twin._tried = tuned, {}
        twin._go_to(self.board)
        return twin

    @property
    def setting(self) -> dict[str, Any]:
        """What a host needs in order to make the game."""
        numbers = {name: self.value_of(name) for name in self.tunables}
        return {"board": self.board, **({"numbers": numbers} if numbers else {})}

    def offered_pieces(self) -> Sequence[str]:
        return self._pieces(self._offered) if "give" in self.methods else ()

    def new_state(self, seed: int) -> HostedState:
        return self.batch().start([seed])[0].look()

    def batch(self) -> HostedBatch:
        return HostedBatch(self)

    def board_name(self, board: Board) -> str:
        given = self._about.get("boardNames")
        names = dict(zip(self.boards, given, strict=False)) if isinstance(given, list) else {}
        return str(names.get(board) or super().board_name(board))

    def reworded(self, text: str) -> str:
        return self.sources.reworded(text)

    def warnings(self) -> list[str]:
        with host_of(self.rules) as host:
            return [f"{host.first_print}."] if host.first_print else []

    @property
    def has_luck(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        # A state is made again from its seed and moves, so nothing else may bear on it.
        if not self._once(repeats_itself):
            raise InputError(
                f"{self.name}: the same seed and moves gave another game: take all chance from "
                f"{self.sources.spelt('new_state')}'s seed{self.sources.dice_hint()}, and keep all "
                "that changes in the state"
            )
        return self._once(shows_luck)


def _or(given: Any, default: Any) -> Any:
    return default if given is None else given if isinstance(given, list) else str(given)


def _present(about: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in about.items() if value is not None}
