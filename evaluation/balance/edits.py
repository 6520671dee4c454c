"""Describing what a designer edited between two batches, for `diff` and the balance gate.

A game's *editables* are its numbers and its cards in words, such as {"Undercut: cost": "1"}.
"""

from collections.abc import Mapping
from typing import Any

_MAX_EDITS = 60
"""Any further edits are only counted."""


def describe_setting_changes(
    old_settings: Mapping[str, Any],
    new_settings: Mapping[str, Any],
    old_editables: Mapping[str, str],
    new_editables: Mapping[str, str],
) -> list[str]:
    """Return a sentence for each setting that differs, and for each edit to a number or a card.

    Edits are described only if both batches recorded their editables. A setting that identifies a
    player is a hash, so it is said to have changed without its values.
    """
    edits = _describe_edits(old_editables, new_editables) if old_editables and new_editables else []
    notes = []
    for key in {**old_settings, **new_settings}:
        old, new = old_settings.get(key), new_settings.get(key)
        if old == new:
            continue
        if isinstance(old, dict) and isinstance(new, dict):
            for name in {**old, **new}:
                # A changed number is already among the edits, if those are known.
                is_described = edits and not isinstance(old.get(name, new.get(name)), str)
                if old.get(name) != new.get(name) and not is_described:
                    notes.append(f"Changed: {name}.")
        else:
            values = "" if key.endswith("player") else f", from {old} to {new}"
            notes.append(f"Changed: {key}{values}.")
    return notes + edits


def _describe_edits(
    old_editables: Mapping[str, str], new_editables: Mapping[str, str]
) -> list[str]:
    """Return a sentence for each field that was edited, and for each card that was renamed."""
    old, new = _group_by_owner(old_editables), _group_by_owner(new_editables)
    notes = []
    for owner in (owner for owner in old if owner in new):
        prefix = f"{owner}: " if owner else ""
        for field in {**old[owner], **new[owner]}:
            before, after = old[owner].get(field), new[owner].get(field)
            if before != after:
                notes.append(f"{prefix}{field} from {before or 'nothing'} to {after or 'nothing'}.")

    # A card was renamed if a new card has exactly the fields of one that is gone.
    added = [owner for owner in new if owner not in old]
    for gone in (owner for owner in old if owner not in new):
        if new_name := next((owner for owner in added if new[owner] == old[gone]), None):
            added.remove(new_name)
            notes.append(f"{gone} is now called {new_name}.")

    if len(notes) > _MAX_EDITS:
        return [*notes[:_MAX_EDITS], f"And {len(notes) - _MAX_EDITS} more edits."]
    return notes


def _group_by_owner(editables: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """Return the editables by owner and then by field.

    "Undercut: cost" is the field "cost" of the card "Undercut", which is its owner. The owner of
    one of the game's own numbers is the empty string.
    """
    grouped: dict[str, dict[str, str]] = {}
    for name, text in editables.items():
        owner, _, field = name.rpartition(": ")
        grouped.setdefault(owner, {})[field] = text
    return grouped
