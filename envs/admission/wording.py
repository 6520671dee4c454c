"""The names and lines of code that admission's messages use, for each language or framework.

*Admission* checks that no player of a game can see its secrets, and tells the game's author what to
change. A *declaration* is a setting that the author writes on the game, such as `in_plain_view =
["deck"]`. A *copy* is the state in which a search looks ahead.
"""

from dataclasses import dataclass, replace
from typing import Literal

from ..core import Game

InputName = Literal[
    "legal_actions", "observation", "features", "action_names", "action_marks", "tensor", "scores"
]
"""These are the things that a player reads from a state: the fields of `PlayerInputs`."""
PartsKey = Literal["in_plain_view", "partly_shown"]
"""These are the declarations that name parts of the state."""


@dataclass(frozen=True)
class Wording:
    """The names of a game's methods, and lines that its author can paste.

    In a line, NAME stands for the name of a part of the state, such as `deck`, and KEY for
    that of a declaration.
    """

    methods: dict[str, str]
    """For each `InputName`, this names the method that gives that input."""
    copy: str
    """This names the method that makes a copy fair."""
    case: Literal["snake", "camel", "pascal"]
    """The names of declarations are written in this case."""
    parts_line: str
    """This says how to make the declaration KEY about the part NAME."""
    all_luck_in_view: str
    """This says how to declare that no luck is face down."""
    has_secrets: str
    """This says how to declare that the game hides information."""
    has_no_secrets: str
    """This says how to declare that the game hides nothing."""
    shuffle_a_list: str
    """This says how to have copies shuffle the list NAME. It is empty if there is no short way."""
    new_dice: str
    """This says how to give a copy a random generator of its own."""
    unshare: str
    """This says how to make a copy that shares nothing with the real game."""
    choose_at_once: str
    """This says how to have several seats choose at once."""
    copy_in_a_round: str
    """This says how a copy learns whose it is when they do. It is empty if it is always told."""
    readable_state: str = ""
    """This says how to let admission read a state's data."""

    @property
    def observation(self) -> str:
        """Return the name of the method that says what a seat observes."""
        return self.methods["observation"]

    def spelling(self, key: PartsKey) -> str:
        """Return the name of a declaration in this language, such as `inPlainView`."""
        first, *rest = key.split("_")
        joined = "".join(word.title() for word in rest)
        return {"snake": key, "camel": first + joined, "pascal": first.title() + joined}[self.case]

    def declare(self, key: PartsKey, names: list[str]) -> str:
        """Return advice with the line of code that lists the state's fields `names` under `key`."""
        return self.parts_line.replace("KEY", self.spelling(key)).replace(
            "NAME", '", "'.join(names)
        )

    def redraw(self, what: str) -> str:
        """Return advice to draw `what`, such as "the deck", anew in the game's copy method."""
        return f"draw {what} anew in {self.copy}"


def every_player(game: Game) -> str:
    """Return what a message calls all of the game's players together, as in "both players"."""
    return {1: "the player", 2: "both players"}.get(game.seats, "all players")


def another_seat(game: Game) -> str:
    """Return what a message calls some seat that is not to move."""
    return "the other seat" if game.seats == 2 else "another seat"


PYTHON = Wording(
    methods={
        "legal_actions": "legal_actions()",
        "observation": "observation(seat)",
        "features": "action_features()",
        "action_names": "action_name(action)",
        "action_marks": "action_mark(action)",
        "tensor": "tensor(seat)",
        "scores": "scores()",
    },
    copy="the state's search_copy(seed)",
    case="snake",
    parts_line='put  KEY = ["NAME"]  on the game',
    all_luck_in_view="put  luck_in_plain_view = True  on the game",
    has_secrets="put  hidden_information = True  on the game",
    has_no_secrets="put  hidden_information = False  on the game",
    shuffle_a_list='put  face_down = ["NAME"]  on the game',
    new_dice="in search_copy(seed), give the copy a generator of its own, random.Random(seed)",
    unshare="copy every list, dict and generator in search_copy(seed), as copy.deepcopy does",
    choose_at_once="return a list of them from to_move(), and take their moves as one dict in play",
    copy_in_a_round="write  search_copy(self, seed, seat)  and keep only what that seat can see",
    readable_state="keep the state's data in attributes that copy.deepcopy can copy",
)

PETTINGZOO = Wording(
    methods=PYTHON.methods
    | {"legal_actions": "the action mask", "observation": "observe(agent)", "scores": "rewards"},
    copy="a method ladderproof_redraw(self, seed) on the env",
    case="snake",
    parts_line='put  "KEY": ["NAME"]  in the env\'s metadata',
    all_luck_in_view='put  "luck_in_plain_view": True  in the env\'s metadata',
    has_secrets='take "perfect_information" out of the env\'s metadata',
    has_no_secrets='put  "perfect_information": True  in the env\'s metadata',
    shuffle_a_list="",
    new_dice="in reset, set  self.np_random = np.random.default_rng(seed)  and roll only that",
    unshare=(
        "keep all that changes in the env's attributes, and roll no global random generator: "
        "in reset, set  self.np_random = np.random.default_rng(seed)"
    ),
    choose_at_once='write a ParallelEnv, or put  "is_parallelizable": True  in the env\'s metadata',
    copy_in_a_round=(
        "write  ladderproof_redraw(self, seed, agent)  and keep only what that agent can see. In a "
        "ParallelEnv, return the new observations and infos from it, as reset does"
    ),
    readable_state="keep windows, files, locks and modules out of the env's attributes",
)

JAVASCRIPT = Wording(
    methods=PYTHON.methods
    | {
        "legal_actions": "legalActions()",
        "features": "actionFeatures()",
        "action_names": "actionName(action)",
        "action_marks": "actionMark(action)",
    },
    copy="the state's searchCopy(seed)",
    case="camel",
    parts_line='put  static KEY = ["NAME"];  in the game\'s class',
    all_luck_in_view="put  static luckInPlainView = true;  in the game's class",
    has_secrets="put  static hiddenInformation = true;  in the game's class",
    has_no_secrets="put  static hiddenInformation = false;  in the game's class",
    shuffle_a_list="",
    new_dice="in searchCopy(seed), start the copy's generator again from that seed",
    unshare="let a searchCopy(seed) copy every array, object and generator that a move changes",
    choose_at_once="return an array of them from toMove(), and take their moves together in play",
    copy_in_a_round="write  searchCopy(seed, seat)  and keep only what that seat can see",
    readable_state="keep the state's data in ordinary fields, and not in #private ones or closures",
)

BOARDGAME_IO = replace(
    JAVASCRIPT,
    methods=JAVASCRIPT.methods
    | {
        "legal_actions": "the list of moves (ai.enumerate or ladderproof.args)",
        "observation": "the player's view",
        "features": "ladderproof.actionFeatures",
        "action_marks": "ladderproof.actionMark",
        "scores": "ladderproof.scores",
    },
    copy="the game's  ladderproof: { redraw({ G, playerID, random }) }",
    parts_line='give the game  ladderproof: { KEY: ["NAME"] }',
    all_luck_in_view="give the game  ladderproof: { luckInPlainView: true }",
    has_secrets="list it in ladderproof.hidden, or give the game a playerView that hides it",
    has_no_secrets="give the game  ladderproof: { hiddenInformation: false }",
    shuffle_a_list='give the game  ladderproof: { hidden: { "NAME": "all" } }',
    new_dice="take all chance from boardgame.io's `random`, and keep no generator in G",
    unshare="keep only plain arrays and objects in G, and nothing that changes outside it",
    choose_at_once="make them all activePlayers",
    copy_in_a_round="",
    readable_state="keep only plain arrays and objects in G",
)

CSHARP = Wording(
    methods={
        "legal_actions": "LegalActions()",
        "observation": "Observation(seat)",
        "features": "ActionFeatures()",
        "action_names": "ActionName(action)",
        "action_marks": "ActionMark(action)",
        "tensor": "Observation(seat)",
        "scores": "Scores()",
    },
    copy="the state's SearchCopy(long seed)",
    case="pascal",
    parts_line='put  public static string[] KEY = { "NAME" };  in the game\'s class',
    all_luck_in_view="put  public static bool LuckInPlainView = true;  in the game's class",
    has_secrets="put  public static bool HiddenInformation = true;  in the game's class",
    has_no_secrets="put  public static bool HiddenInformation = false;  in the game's class",
    shuffle_a_list="",
    new_dice="in SearchCopy(seed), give the copy a  new Random((int)(seed % int.MaxValue))",
    unshare="let SearchCopy(seed) copy every array, list and Random that a move changes",
    choose_at_once="return an array of them from ToMove(), and take their moves together in Play",
    copy_in_a_round="write  SearchCopy(long seed, int seat)  and keep only what that seat can see",
    readable_state=(
        "build with the LadderproofHost.cs that `ladderproof init --language csharp` now writes"
    ),
)
