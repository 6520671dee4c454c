"""A user's AI. Pinned fingerprints hold a digest of this text, so it must not be edited."""

import json
import sys


def choose(state, seed):
    legal = state.legal_actions()
    return legal[seed % len(legal)]


if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        gains = [row[0] for row in request["features"]]
        best = [m for m, gain in zip(request["legal"], gains, strict=True) if gain == max(gains)]
        move = best[(request["seed"] + request["ply"]) % len(best)]
        print(json.dumps({"move": move}), flush=True)
