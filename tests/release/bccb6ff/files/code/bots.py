"""A user's AI with a lever, as a function and as a program. Fingerprints hold this text."""

import json
import sys


def best(legal, rows, reach):
    """The crate that is worth most, of the first few."""
    return max(zip(rows[:reach], legal[:reach], strict=True))[1]


def choose(state, seed, reach):
    return best(state.legal_actions(), [list(row) for row in state.action_features()], reach)


if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        move = best(request["legal"], request["features"], request["lever"]["reach"])
        print(json.dumps({"move": move}), flush=True)
