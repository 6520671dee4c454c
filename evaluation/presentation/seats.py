"""The words and colours by which people are told of seats, and the seat that a person names."""

from collections.abc import Iterable, Sequence

from ...envs.core import InputError, Seating

SEAT_COLOURS = {
    "blue": "#0072b2",
    "orange": "#e69f00",
    "green": "#009e73",
    "pink": "#cc79a7",
    "red": "#d55e00",
    "sky blue": "#56b4e9",
    "yellow": "#f0e442",
    "black": "#333333",
}
"""Each seat's pieces have one of Okabe and Ito's colours, in this order."""


def seated_name(seating: Seating, names: Sequence[str], seat: int) -> str:
    """Return a phrase such as "hard (third)", or in a game for one just the name."""
    return f"{names[seat]} ({seating.seat_name(seat)})" if seating.seats > 1 else names[seat]


def side_noun(seatings: Iterable[Seating]) -> str:
    """Return what a side is at these tables: "seat", "team", or "seat or team"."""
    nouns = {"team" if seating.has_partners else "seat" for seating in seatings}
    return " or ".join(sorted(nouns))


def role_words(seating: Seating, side: int, in_turns: bool) -> str:
    """Return where a matchup's player sits, as in "moving first", or "" in a game for one.

    `side` is the player's if there are two. `in_turns` says that no seats choose at once.
    """
    if seating.seats == 1:
        return ""
    if seating.side_count != 2:
        return f"in each {side_noun([seating]) if seating.side_count > 1 else 'seat'} in turn"
    if seating.is_duel and in_turns:
        return f"moving {seating.seat_name(side)}"
    return f"in {seating.group_name(seating.sides[side])}"


def company_words(seating: Seating) -> str:
    """Return the words that lead from a matchup's player to the other, such as "against"."""
    if seating.side_count == 1:
        return "beside"
    return "against" if seating.side_count == 2 else "at a table of"


def find_seat(seating: Seating, text: str) -> int:
    """Return the seat that `--seat` names, as "third" or as 3. Raise `InputError` if none."""
    for seat in range(seating.seats):
        if text.strip().lower() in (seating.seat_name(seat), str(seat + 1)):
            return seat
    if seating.seats == 1:
        raise InputError(f"--seat {text}: this game is for one, so leave it out")
    last = seating.seat_name(seating.seats - 1)
    raise InputError(f"--seat {text}: give 1 to {seating.seats}, or a word from first to {last}")
