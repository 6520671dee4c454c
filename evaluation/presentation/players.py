"""Saying in a designer's words how a player plays, from its description in a results file."""

from collections.abc import Callable, Mapping
from typing import Any

from ...envs.core import counted
from .wording import percent

_KINDS = {
    "table": "A table of weights, which scores each move by its features.",
    "network": "A neural network.",
    "teacher": "A neural network.",
    "search": "A tree search, which plays random games to the end.",
    "greedy": "The greedy bot, which looks one move ahead at the result and the score.",
    "novice": "The novice, which stands for a person who has just learnt the rules.",
    "program": "Your own program.",
    "python": "Your own Python function.",
    "onnx": "Your own ONNX model.",
}
_LOOSENESS = ((0.5, "almost as well as it can"), (1.5, "a little loosely"), (10, "loosely"))
"""Below each temperature, a network is said to judge its moves in this way."""


def player_words(player: Mapping[str, Any], board_name: Callable[[str], str] = str) -> str:
    """Return a few sentences on how a player chooses its moves, and what it notices."""
    match player["kind"]:
        case "per-board":
            boards = player["boards"].items()
            own = [f"On {board_name(board)}: {player_words(each)}" for board, each in boards]
            return " ".join([player_words(player["default"]), *own])
        case "per-seat":
            by_seat = (player_words(each, board_name) for each in player["seats"].values())
            return " ".join(f"As player {n}: {words}" for n, words in enumerate(by_seat, 1))
    is_random = player["kind"] == "table" and not player.keys() & {"weights", "board", "endgame"}
    kind = (
        "Random play." if is_random else _KINDS.get(player["kind"], f"A {player['kind']} player.")
    )
    return " ".join([kind, *_judgement(player), *_manner(player)])


def _judgement(player: Mapping[str, Any]) -> list[str]:
    """Return sentences on how far a player looks ahead, and how firmly it picks its best move."""
    sentences, temperature = [], player.get("temperature")
    if simulations := player.get("simulations"):
        sentences.append(f"It looks ahead, with {counted(simulations, 'simulation')} a move.")
    if temperature and player["kind"] == "network":
        how = next((words for most, words in _LOOSENESS if temperature < most), "hardly at all")
        sentences.append(f"It judges its moves {how} (temperature {temperature:g}).")
    elif temperature:
        sentences.append(f"It may settle for a lesser move (temperature {temperature:g}).")
    if variety := player.get("variety"):
        sentences.append(f"It varies its first {counted(variety, 'move')}.")
    return sentences


def _manner(player: Mapping[str, Any]) -> list[str]:
    """Return sentences on what a player notices, and on the moves that it leaves alone."""
    sentences = []
    if noticing := player.get("noticing"):
        when = "at every move" if noticing == 1 else f"at {percent(noticing)} of its moves"
        sentences.append(f"It checks for a win and for a threat {when}.")
    if never := player.get("never"):
        count = max(map(len, never.values())) if isinstance(never, Mapping) else len(never)
        sentences.append(f"It plays {counted(count, 'listed move')} only to win or to stop a win.")
    if leaning := player.get("leaning"):
        when = f", until move {leaning['until']}" if "until" in leaning else ""
        sentences.append(f"It leans to a style of its own{when}.")
    if player.get("marks"):
        sentences.append("It obeys the marks in the rules.")
    return sentences
