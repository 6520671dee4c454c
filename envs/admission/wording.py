"""How each language or framework spells what admission's messages name."""

from dataclasses import dataclass, replace
from typing import Literal

Reading = Literal["legal_actions", "observation", "features", "action_names", "tensor", "scores"]
"""The things that a player reads from a state."""
PartsKey = Literal["in_plain_view", "partly_shown"]
"""The declarations that name parts of the state."""


@dataclass(frozen=True)
class Wording:
    """The names of a game's methods, and lines that its author can paste.

    In a line, NAME stands for the name of a part of the state, such as `deck`, and KEY for
    that of a declaration.
    """

    readings: dict[str, str]
    """By `Reading`."""
    copy: str
    """The method that makes a copy fair."""
    case: Literal["snake", "camel", "pascal"]
    parts_line: str
    all_luck_in_view: str
    has_secrets: str
    has_no_secrets: str
    shuffle_a_list: str
    """The shortest way to have copies shuffle the face-down list NAME. Empty if there is none."""
    new_dice: str
    """How a copy gets a random generator of its own."""
    unshare: str
    """How to make a copy that shares nothing with the real game."""
    readable_state: str = ""
    """How to let admission read a state's data."""

    @property
    def observation(self) -> str:
        return self.readings["observation"]

    def spelt(self, key: PartsKey) -> str:
        """The name of a declaration in this language."""
        first, *rest = key.split("_")
        joined = "".join(word.title() for word in rest)
        return {"snake": key, "camel": first + joined, "pascal": first.title() + joined}[self.case]

    def declare(self, key: PartsKey, names: list[str]) -> str:
        """The line that makes a declaration about these parts of the state."""
        return self.parts_line.replace("KEY", self.spelt(key)).replace("NAME", '", "'.join(names))

    def redraw(self, what: str) -> str:
        """The remedy for a copy that keeps `what`."""
        return f"draw {what} anew in {self.copy}"


PYTHON = Wording(
    readings={
        "legal_actions": "legal_actions()",
        "observation": "observation(seat)",
        "features": "action_features()",
        "action_names": "action_name(action)",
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
    readable_state="keep the state's data in attributes that copy.deepcopy can copy",
)

PETTINGZOO = Wording(
    readings=PYTHON.readings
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
    readable_state="keep windows, files, locks and modules out of the env's attributes",
)

JAVASCRIPT = Wording(
    readings=PYTHON.readings
    | {
        "legal_actions": "legalActions()",
        "features": "actionFeatures()",
        "action_names": "actionName(action)",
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
    readable_state="keep the state's data in ordinary fields, and not in #private ones or closures",
)

BOARDGAME_IO = replace(
    JAVASCRIPT,
    readings=JAVASCRIPT.readings
    | {
        "legal_actions": "ai.enumerate",
        "observation": "the player's view",
        "features": "ladderproof.actionFeatures",
        "scores": "ladderproof.scores",
    },
    copy="the game's  ladderproof: { redraw({ G, playerID, random }) }",
    parts_line='give the game  ladderproof: { KEY: ["NAME"] }',
    all_luck_in_view="give the game  ladderproof: { luckInPlainView: true }",
    has_secrets="give the game a playerView that hides it",
    has_no_secrets="give the game  ladderproof: { hiddenInformation: false }",
    shuffle_a_list=(
        "give the game  ladderproof: { redraw: ({ G, plugins, random }) => "
        "{ NAME = random.Shuffle(NAME); return G; } }"
    ),
    new_dice="take all chance from boardgame.io's `random`, and keep no generator in G",
    unshare="keep only plain arrays and objects in G, and nothing that changes outside it",
    readable_state="keep only plain arrays and objects in G",
)

CSHARP = Wording(
    readings={
        "legal_actions": "LegalActions()",
        "observation": "Observation(seat)",
        "features": "ActionFeatures()",
        "action_names": "ActionName(action)",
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
    readable_state=(
        "build with the LadderproofHost.cs that `ladderproof init --language csharp` now writes"
    ),
)
