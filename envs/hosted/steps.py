"""The protocol's `step` request, through which states in a host are changed and asked about.

A host keeps each state in a numbered slot. An *operation* starts, copies or changes the states in
some slots. Operations are queued, and go to the host with the next question, so that a move costs
no round trip of its own. docs/reference/game-protocol.md specifies them.
"""

from collections.abc import Sequence
from typing import Any

from ..admission import DataPath
from .host import Host, Slots, host_of

History = tuple[Any, str, Any]
"""A history is a linked list: the history before or None, an operation, and its argument.

A state shares the earlier links with its copies. They are plain tuples since every move makes one.
"""


class RemoteState:
    """A handle on a state in a host, with the history that can rebuild it in another host."""

    history: History
    slots: Slots | None = None
    """These are the slots of the host's run that holds the state. It is None before any does."""
    slot = 0

    def __init__(self, game: Any, history: History, may_fail: bool = False) -> None:
        """Make a handle that no host holds yet, for a state of the `HostedGame` `game`.

        `may_fail` marks a mixture of two games, on which even sound rules may throw. Such a
        failure does not end the host.
        """
        self.game, self.history, self.may_fail = game, history, may_fail

    def __del__(self) -> None:
        """Free the state's slot for another state."""
        if self.slots:
            self.slots.free.append(self.slot)

    def operations(self) -> list[tuple[str, Any]]:
        """Return each operation that led to this state, with its argument, the earliest first."""
        operations, history = [], self.history
        while history:
            history, operation, argument = history
            operations.append((operation, argument))
        return operations[::-1]


def queue_start(game: Any, new_states: Sequence[RemoteState], seeds: list[int]) -> None:
    """Have the host start a game from each seed, as the state that each new handle stands for."""
    with host_of(game.rules) as host:
        slots = _assign_slots(new_states, host)
        host.slots.pending.append(["start", slots, seeds, *game.setting.values()])


def queue_copy(
    game: Any, copies: Sequence[RemoteState], originals: Sequence[RemoteState], seeds: list[int]
) -> None:
    """Have the host fill each of `copies` with its original's `search_copy`, whose seed redraws
    secrets.
    """
    with host_of(game.rules) as host:
        sources = _slots_of(originals, host)
        host.slots.pending.append(["copy", _assign_slots(copies, host), seeds, sources])


def queue_graft(
    mixture: RemoteState, original: RemoteState, donor: RemoteState, path: DataPath
) -> None:
    """Have the host make `mixture`: a copy of `original` whose data at `path` is taken from
    `donor`.

    Admission uses such mixtures to find out who can see that data.
    """
    with host_of(original.game.rules) as host:
        source_slot, donor_slot = _slots_of([original, donor], host)
        slots = _assign_slots([mixture], host)
        host.slots.pending.append(["graft", slots, [path], [source_slot], [donor_slot]])


def queue_change(
    game: Any, operation: str, states: Sequence[RemoteState], arguments: list[Any]
) -> None:
    """Have the host change each state by the `operation`, with that state's argument.

    For "play", an argument is the index of a legal move. For "give", it is `[seat, piece]`: a piece
    that the seat gets before the first move. The caller adds the operation to the states'
    histories.
    """
    with host_of(game.rules) as host:
        slots = _slots_of(states, host)
        host.slots.pending.append([operation, slots, arguments])


def ask(states: Sequence[RemoteState], methods: Sequence[str], **keys: Any) -> dict[str, Any]:
    """Send the queued operations, and return each method's answers, one for each state.

    The states are of one game. `methods` are named as in the protocol, and `keys` are added to the
    request. With the key `width`, the features of all the states may come packed in one text.
    """
    if not states:
        return {method: [] for method in methods}
    with host_of(states[0].game.rules) as host:
        slots = _slots_of(states, host)
        operations, host.slots.pending = host.slots.pending, []
        request = {"type": "step", "do": operations, "slots": slots, "ask": methods, **keys}
        reply = host.ask(request, len(slots), states[0].may_fail)
        for method in methods:
            answers = reply.get(method)
            is_packed = type(answers) is str and method == "actionFeatures" and "width" in keys
            if not is_packed and (type(answers) is not list or len(answers) != len(slots)):
                raise host.protocol_error(
                    reply, f'"{method}" is a list of one answer for each slot'
                )
        return reply


def _assign_slots(states: Sequence[RemoteState], host: Host) -> list[int]:
    """Give each state a free slot in the host, and return the slots' numbers."""
    numbers = host.slots.take(len(states))
    for state, number in zip(states, numbers, strict=True):
        state.slots, state.slot = host.slots, number
    return numbers


def _slots_of(states: Sequence[RemoteState], host: Host) -> list[int]:
    """Return each state's slot, after rebuilding those that this run of the host does not hold."""
    slots = host.slots
    for state in states:
        if state.slots is not slots:
            _queue_rebuild(state, host)
    return [state.slot for state in states]


def _queue_rebuild(state: RemoteState, host: Host) -> None:
    """Give the state a new slot, and queue its whole history to be done again there."""
    own = _assign_slots([state], host)
    for operation, argument in state.operations():
        if operation == "start":
            arguments = [[argument], *state.game.setting.values()]
        elif operation == "copy":
            arguments = [[argument], own]
        elif operation == "graft":
            path, donor = argument
            arguments = [[path], own, _slots_of([donor], host)]
        else:
            arguments = [[argument]]
        host.slots.pending.append([operation, own, *arguments])
