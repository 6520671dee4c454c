"""What a game's author may state where no experiment can tell a face-down deck from an open map."""

from .parts import StoredPart
from .sample import GameSample
from .stored_data import field_name, is_within, walk


def is_declared_in_view(part: StoredPart, needs_naming: bool = False) -> bool:
    """Whether the author has said that both seats can see the part.

    `luck_in_plain_view` covers all luck, but not a part that `needs_naming`: dice that are still
    to be rolled, or something that only one seat is shown.
    """
    game = part.sample.game
    if any(is_within(part.path, name) for name in game.declared.get("in_plain_view", ())):
        return True
    return "luck_in_plain_view" in game.declared and not needs_naming


def how_to_declare(
    in_doubt: list[StoredPart], parts: list[StoredPart], needs_naming: bool = False
) -> str:
    """The line which says that the parts `in_doubt` are in plain view.

    `luck_in_plain_view` is offered only if it would cover no other of the game's `parts`.
    """
    game = in_doubt[0].sample.game
    names = [part.field for part in in_doubt]
    outermost = {n for n in names if not any(n.startswith(f"{other}.") for other in names)}
    by_name = game.wording.declare_in_view(
        sorted({*game.declared.get("in_plain_view", ()), *outermost})
    )
    covers_more = any(
        part.is_dealt and not part.is_dice and not any(is_within(part.path, n) for n in outermost)
        for part in parts
    )
    if needs_naming or covers_more or game.hidden_information:
        return by_name
    return f"{by_name} (or, since it has no other luck in store, {game.wording.all_luck_in_view})"


def check_declared_names(sample: GameSample) -> None:
    """Raise InputError for a declaration that names nothing, since it would do nothing."""
    if not (names := sample.game.declared.get("in_plain_view")):
        return
    paths = {path for position in sample.positions for path, _ in walk(position.data)}
    for name in names:
        if not any(is_within(path, name) for path in paths):
            fields = sorted(set(map(field_name, paths)) - {""})
            raise sample.game.unknown_part("in_plain_view", name, fields)
