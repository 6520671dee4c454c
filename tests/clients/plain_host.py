"""`small_games.PLAIN` over the game protocol, with numbers written as Lua writes them."""

import json
import sys

ACTIONS = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0]
ANSWERS = {
    "toMove": lambda moves: len(moves) % 2.0 if len(moves) < 10 else None,
    "legalActions": lambda moves: ACTIONS if len(moves) < 10 else None,
    "actionFeatures": lambda moves: [[a / 5] for a in ACTIONS] if len(moves) < 10 else None,
    "scores": lambda moves: [sum(moves[::2]), sum(moves[1::2])],
    "winner": lambda moves: winner(*ANSWERS["scores"](moves)) if len(moves) == 10 else None,
}
states = {}


def winner(first, second):
    return None if first == second else float(second > first)


def step(request):
    for deed, slots, numbers, *more in request["do"]:
        for k, slot in enumerate(slots):
            if deed == "play":
                states[slot] = [*states[slot], ACTIONS[numbers[k]]]
            else:
                states[slot] = states[more[0][k]] if deed == "copy" else []
    return {name: [ANSWERS[name](states[s]) for s in request["slots"]] for name in request["ask"]}


for line in sys.stdin:
    request = json.loads(line)
    if request["type"] == "hello":
        reply = {"protocol": 1, "name": "Picks", "features": ["gain"]}
    elif request["type"] == "board":
        reply = {"methods": [*ANSWERS, "play", "searchCopy"]}
    else:
        reply = step(request)
    print(json.dumps(reply), flush=True)
