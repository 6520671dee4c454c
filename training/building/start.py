"""The first seconds of a build, in which it loads, times and checks the game.

It says what it found, and refuses a game that is too slow, before anything slow has been imported.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

from ...agents.export import choose_target, require_networks
from ...envs.admission import admit
from ...envs.checking.check_game import require_sound
from ...envs.core import counted, import_extra
from ...evaluation.ladders import Entrant, Ladder, check_max_games, load_ladder
from .earlier import Earlier, find_earlier
from .landmarks import named_player
from .pace import GamePace, require_time_for_draft, time_game
from .request import EXPORT, BuildRequest


class CheckedRequest(NamedTuple):
    """A request that has been checked, and all that it names."""

    request: BuildRequest
    """Its settings include any that it inherits from the `earlier` build."""
    ladder: Ladder
    """This has the game and its boards, and no players yet."""
    pace: GamePace
    earlier: Earlier | None
    stand_in: Entrant | None
    own_bot: Entrant | None
    """These two are the players that --against and --bot name."""


def start_build(request: BuildRequest) -> CheckedRequest:
    """Check the request and its game, or raise `InputError` for the first thing that is wrong."""
    to = choose_target(request.to, request.out / EXPORT, "typescript")
    require_networks(to)
    check_max_games(request.max_games, least=1)
    arguments, settings = request.ladder, request.settings
    if earlier := find_earlier(request):
        arguments, settings = earlier.ladder_arguments(arguments), earlier.inherited(settings)
    request = replace(request, to=to, settings=settings)

    # Time the game before admission, which takes long in a slow one.
    ladder = load_ladder(**arguments, players=[], only_to_read=True)
    games, pace = ladder.games, time_game(ladder.games[-1])
    if not request.resume:
        require_time_for_draft(games, pace, request.seconds)
    request.say(
        f"Building {settings.tiers} tiers for {ladder.game.name}, on "
        f"{counted(len(games), 'board')}. {pace.text()}"
    )
    admit(games)

    # The check runs in other processes, so the libraries can load meanwhile.
    with ThreadPoolExecutor(1) as thread:
        check = thread.submit(require_sound, ladder.game, ladder.boards)
        for module in ("torch", "sb3_contrib", "tensorboard"):
            import_extra(module, "train", "building a ladder")
        check.result()
    stand_in, own_bot = (
        named_player(flag, text, label, games) if text else None
        for flag, text, label in (
            ("--against", settings.against, "your stand-in"),
            ("--bot", request.bot, "your bot"),
        )
    )
    return CheckedRequest(request, ladder, pace, earlier, stand_in, own_bot)
