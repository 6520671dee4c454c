"""A user's host for version 1 of the game protocol. It fails on anything that version lacks."""

import json
import sys

from crates import Crates

ANSWERS = {
    "toMove": lambda state, seat: state.to_move(),
    "legalActions": lambda state, seat: state.legal_actions() or None,
    "winner": lambda state, seat: state.winner(),
    "scores": lambda state, seat: state.scores(),
    "actionFeatures": lambda state, seat: state.action_features() or None,
    "actionName": lambda state, seat: [state.action_name(a) for a in state.legal_actions()],
    "observation": lambda state, seat: state.observation(seat),
    "render": lambda state, seat: state.render(),
    "grid": lambda state, seat: state.grid(),
    "metrics": lambda state, seat: state.metrics(),
}
HELLO = {
    "protocol": 1,
    "name": Crates.name,
    "version": Crates.version,
    "boards": Crates.boards,
    "defaultBoards": Crates.default_boards,
    "boardNames": [f"{board} crates" for board in Crates.boards],
    "features": Crates.features,
    "numActions": Crates.num_actions,
    "tunables": Crates.tunables,
    "piecesAtOnce": Crates.pieces_at_once,
    "hiddenInformation": False,
    "files": ["code/crates.py"],
}
states = {}


def start(slots, seeds, board, numbers):
    for slot, seed in zip(slots, seeds, strict=True):
        states[slot] = Crates(board, **numbers).new_state(seed)


def give(slots, gifts):
    for slot, (seat, piece) in zip(slots, gifts, strict=True):
        states[slot].give(seat, piece)


def play(slots, indices):
    for slot, index in zip(slots, indices, strict=True):
        states[slot].play(states[slot].legal_actions()[index])


def copy(slots, seeds, sources):
    for slot, seed, source in zip(slots, seeds, sources, strict=True):
        states[slot] = states[source].search_copy(seed)


def step(request):
    for deed, *arguments in request["do"]:
        {"start": start, "give": give, "play": play, "copy": copy}[deed](*arguments)
    seats = request.get("seats") or [None] * len(request["slots"])
    asked = [(states[slot], seat) for slot, seat in zip(request["slots"], seats, strict=True)]
    return {name: [ANSWERS[name](*each) for each in asked] for name in request["ask"]}


def board(request):
    return {"methods": [*ANSWERS, "play", "searchCopy", "give"], "pieces": Crates.pieces}


for line in sys.stdin:
    request = json.loads(line)
    handle = {"hello": lambda request: HELLO, "board": board, "step": step}[request["type"]]
    print(json.dumps(handle(request)), flush=True)
