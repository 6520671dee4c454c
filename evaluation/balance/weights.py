"""Changing the weights of a setup's table, for the sweeps and for `tune`."""

from collections.abc import Mapping
from dataclasses import replace

from ...agents.tables import Section, Table, l1_norm, require_table
from ...envs.core import InputError
from .setup import Setup


def table_to_vary(setup: Setup) -> Table:
    """Return the first player's table as it plays on the setup's board, or raise `InputError`."""
    if not setup.game.features:
        raise InputError(f"{setup.game.name} has no features, so it has no weights to sweep")
    return require_table(setup.players[0], setup.names[0]).on(setup.game.board)


def average_weight(table: Table) -> float:
    """Return the mean size of the table's non-zero weights to two digits, or 1 if it has none."""
    weighted_rows = sum(map(bool, table.weights.values()))
    average = l1_norm(table.weights) / max(1, weighted_rows) or 1
    return float(f"{average:.2g}")


def with_weights(table: Table, values: Mapping[str, float], as_factors: bool = False) -> Table:
    """Return `table` with some rows set to `values`, in the opening and the endgame alike.

    With `as_factors`, the rows' weights are multiplied by the values instead.
    """

    def changed(weights: Mapping[str, float]) -> dict[str, float]:
        """Return one phase's weights with the values applied."""
        new = {
            row: value * weights.get(row, 0) if as_factors else value
            for row, value in values.items()
        }
        return {**weights, **new}

    varied = replace(table, weights=changed(table.weights), source="the changed table")
    if table.switch is None:
        return varied
    endgame = Section(changed(table.endgame.weights), table.endgame.temperature)
    return replace(varied, endgame=endgame)
