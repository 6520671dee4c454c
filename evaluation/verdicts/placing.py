"""Placing a ladder among opponents that a designer knows, in one or two sentences.

A *landmark* is such an opponent: a reference bot, a stand-in for people, or the user's own bot.
"""

from collections.abc import Sequence

from ...agents.simple.reference import REFERENCE_BOTS
from ...envs.core import Board
from ..ladders import Landmark
from ..presentation.wording import percent, tier_name
from ..stats import Estimate
from .headline import headline
from .verdict import Verdict

NOVICE = "the novice"
BOT_LABELS = {"novice": NOVICE, "greedy": "the greedy bot", "search": "the search bot"}
"""Sentences call the reference bots by these words."""
_OWN_KINDS = ("program", "python", "onnx")


def landmarks(verdict: Verdict, measured: Sequence[Landmark] = ()) -> list[Landmark]:
    """Return the tiers' shares against every landmark that they have met.

    They come from the games against the novice, from the ladder's probes that are reference bots or
    the user's own, and from `measured`, which holds those that a build played besides.
    """
    results, found = verdict.results, list(measured)
    labels = {name: _probe_label(name, row["player"]) for name, row in results.roster.items()}
    for board in results.boards:
        for probe, label in labels.items():
            if label and results.roster[probe]["probe"]:
                shares = {tier: results.share(board, tier, probe) for tier in results.tiers}
                found.append(Landmark(board, label, shares, stands_for_people=label == NOVICE))
        shares = {
            each.tier: each.counts.share
            for each in verdict.believability
            if each.board == board and each.against == "novice" and each.counts.games
        }
        if results.seating(board).side_count != 2:  # Those counts of results are then no share.
            shares = {}
        if shares and not any((each.board, each.name) == (board, NOVICE) for each in found):
            found.append(Landmark(board, NOVICE, shares, stands_for_people=True))
    return [each for each in found if each.shares]


def _probe_label(name: str, description: dict) -> str:
    """Return what sentences call the probe `name` if it is a landmark, and otherwise ""."""
    for bot, label in BOT_LABELS.items():
        if REFERENCE_BOTS[bot].describe() == description:
            return label
    return name if description["kind"] in _OWN_KINDS else ""


def placing(verdict: Verdict, measured: Sequence[Landmark] = ()) -> str:
    """Return whom the lowest tier loses to, and which tier first beats each other landmark.

    It speaks of the last board that decides, and is "" if the tiers have met no landmark there.
    """
    results = verdict.results
    board: Board = (verdict.boards or results.boards)[-1]
    here = [each for each in landmarks(verdict, measured) if each.board == board]
    sentences = []
    for landmark in sorted(here, key=lambda each: not each.stands_for_people):
        if landmark.stands_for_people:
            lowest, share = next(iter(landmark.shares.items()))
            sentences.append(
                f"{tier_name(lowest)} loses {percent(1 - share.value)} to {landmark.name}."
            )
        else:
            sentences.append(_first_to_beat(landmark.name, landmark.shares))
    where = f"On {results.board_name(board)}: " if sentences and len(results.boards) > 1 else ""
    return where + " ".join(sentences)


def placed_headline(verdict: Verdict, measured: Sequence[Landmark] = ()) -> str:
    """Return the verdict in one line, followed by where the ladder stands."""
    return f"{headline(verdict)} {placing(verdict, measured)}".rstrip()


def _first_to_beat(opponent: str, shares: dict[str, Estimate]) -> str:
    """Return a sentence on the first tier that beats `opponent`, given each tier's share."""
    for tier, share in shares.items():
        if share.value > 0.5:
            doubt = "" if share.low > 0.5 else ", though not clearly"
            figure = f"{percent(share.value)}{doubt}"
            return f"{tier_name(tier)} is the first to beat {opponent} ({figure})."
    highest, share = [*shares.items()][-1]
    return f"No tier beats {opponent}: {tier_name(highest)} takes {percent(share.value)}."
