"""Finding by experiment whether a game plays the same when its board is mirrored or rotated.

A *grid* is a guess at which numbers of an observation are the squares of a board. A *turn* is one
of the eight ways to mirror or rotate a square. A random game gets a *twin*, in which every move is
the one that keeps the twin's grid a turned copy of the original's. The turn is a symmetry if the
twins always have as many moves as the originals, and end in the same way.

No clock is read, so a game has the same symmetries on every machine.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, islice

import numpy as np

from ....agents.encoding.encoding import Encoding
from ....agents.encoding.layout import Layout
from ....envs.core import Game, Position, random_action

TURNS = 8
"""Turn 0 leaves a board as it is. `_turned` says what the others do."""
UNKNOWN = -1
"""This stands for the image of something that the experiment could not match."""
MOST_MOVES = 30_000
"""The experiment plays no more moves than about this many."""

_MOVES_PER_TURN = 1200
"""The originals have about this many moves in all, if that is within the limits on their number."""
_FEWEST_GAMES, _MOST_GAMES = 8, 32
_MOST_PLIES = 400
_LEAST_EVIDENCE = 6
"""This many games must end with a winner or a lead, since draws are alike on any board."""
_MOST_ASPECT = 3
"""A grid is at most this many times as long as it is wide."""
_MOST_GRIDS = 3
_MOST_MEAN_GAP = 0.3
"""Turning a real grid changes no number's mean by more than this part of the means' range."""


@dataclass(frozen=True)
class Symmetry:
    """One turn under which a game plays the same, as the images of what a network reads."""

    slots: np.ndarray
    """Each slot of the flattened observation has its image here, or `UNKNOWN`."""
    actions: Mapping[int, int]
    """These are the images of the actions that the experiment met."""


Symmetries = Mapping[int, Symmetry]
"""A game's symmetries by their turns. They form a group, without turn 0."""


def composed(second: int, first: int) -> int:
    """Return the turn that takes each square to the image, by `second`, of its image by `first`."""
    images = [_turned(np.arange(4).reshape(1, 2, 2, 1), turn).ravel() for turn in range(TURNS)]
    both = images[second][images[first]]
    return next(turn for turn in range(TURNS) if np.array_equal(images[turn], both))


def _turned(grid: np.ndarray, turn: int) -> np.ndarray:
    """Return `grid`, of shape (planes, rows, columns, depth), mirrored as the bits of `turn` say.

    Bit 0 mirrors it from left to right, bit 1 from top to bottom, and bit 2 in its diagonal.
    """
    grid = grid[:, :, ::-1] if turn & 1 else grid
    grid = grid[:, ::-1] if turn & 2 else grid
    return grid.swapaxes(1, 2) if turn & 4 else grid


def find_symmetries(game: Game, encoding: Encoding, plies: float, means: np.ndarray) -> Symmetries:
    """Return the turns under which `game` plays the same, which may be none.

    A random game lasts `plies` moves, and `means` has the mean of each slot of the `encoding`'s
    observation in such games.
    """
    layout = encoding.observation
    if not layout or encoding.names or plies > _MOST_PLIES or game.copy_fault:
        return {}
    if game.simultaneous or not game.plays_in_step:  # A pending choice shows nothing to match by.
        return {}
    games = min(max(round(_MOVES_PER_TURN / plies), _FEWEST_GAMES), _MOST_GAMES)
    guesses = (_plausible_turns(images, means) for images in _turns_of_grids(layout))
    moves_left = MOST_MOVES
    for images in islice(filter(None, guesses), _MOST_GRIDS):
        found = {}
        for turn, slots in images.items():
            twins = _Twins(game, layout, slots, moves_left)
            if symmetry := twins.play(games):
                found[turn] = symmetry
            moves_left -= twins.moves
        if found and all(composed(a, b) in (0, *found) for a in found for b in found):
            return found
    return {}


def _plausible_turns(images: Mapping[int, np.ndarray], means: np.ndarray) -> dict[int, np.ndarray]:
    """Return those of a grid's turns, each as its slots' `images`, that leave the `means` alike."""

    def is_plausible(slots: np.ndarray) -> bool:
        """Return whether each slot of the grid has about the same mean as its image."""
        own, turned = means[slots != UNKNOWN], means[slots[slots != UNKNOWN]]
        return bool(len(own)) and np.abs(own - turned).max() <= _MOST_MEAN_GAP * max(np.ptp(own), 1)

    return {turn: slots for turn, slots in images.items() if is_plausible(slots)}


def _turns_of_grids(layout: Layout) -> Iterator[dict[int, np.ndarray]]:
    """Yield, for each guess at a grid, the image of each slot by each turn that fits its shape.

    The observation's longest lists are taken for the board, and the squarest shapes come first. A
    slot that is not in those lists has the image `UNKNOWN`.
    """
    lists = [*_fixed_lists(layout)]
    size = max(map(len, lists), default=0)
    boards = [[cell.named_slots() for cell in cells] for cells in lists if len(cells) == size]
    for shape in _shapes(size):
        grid, images = np.arange(size).reshape(shape), {}
        for turn in range(1, TURNS):
            if (turned := _turned(grid, turn)).shape != shape:
                continue
            images[turn] = slots = np.full(layout.width, UNKNOWN)
            for cells in boards:
                for cell, image in zip(cells, turned.ravel(), strict=True):
                    for name, slot in cell.items():
                        slots[slot] = cells[image].get(name, UNKNOWN)
        yield images


def _fixed_lists(layout: Layout) -> Iterator[list[Layout]]:
    """Yield the cells of each list of fixed length in an observation, with nested rows joined."""
    for part in layout.keys.values():
        yield from _fixed_lists(part)
    if not layout.items or layout.length is not None:
        return
    cells = layout.items
    while len({len(cell.items) for cell in cells}) == 1 and cells[0].items:
        cells = [inner for cell in cells for inner in cell.items]
    yield cells
    for cell in cells:
        yield from _fixed_lists(cell)


def _shapes(size: int) -> list[tuple[int, int, int, int]]:
    """Return each (planes, rows, columns, depth) that holds `size` cells, the likeliest first.

    A board with several numbers for each square has them in planes, or else side by side in depth.
    """
    sides = [side for side in range(2, size) if size % side == 0]
    boards = [
        (rows, columns, size // (rows * columns))
        for rows in sides
        for columns in sides
        if size % (rows * columns) == 0 and max(rows, columns) <= _MOST_ASPECT * min(rows, columns)
    ]
    # A larger board is likelier than a smaller one with more planes, if it is about as square.
    boards.sort(key=lambda board: (abs(board[0] - board[1]) > 1, board[2]))
    shapes = (
        shape
        for rows, columns, layers in boards
        for shape in ((layers, rows, columns, 1), (1, rows, columns, layers))
    )
    return [*dict.fromkeys(shapes)]


class _Twins:
    """The experiment on one turn: some random games, and their twins."""

    def __init__(self, game: Game, layout: Layout, slots: np.ndarray, most_moves: int) -> None:
        """Prepare to test, in `most_moves`, the turn that gives each slot its image in `slots`."""
        self._most_moves, self.moves = most_moves, 0
        self._batch, self._layout, self._slots = game.batch(), layout, slots
        self._grid = np.flatnonzero(slots != UNKNOWN)
        self._actions: dict[int, int] = {}
        self._is_unmoved = np.ones(layout.width, bool)
        """This says whether each slot has so far been the same in every twin as in its original."""
        self._evidence = 0
        """This many games have ended with a winner or a lead, and their twins likewise."""

    def play(self, games: int) -> Symmetry | None:
        """Play so many games and their twins, and return the symmetry, or None if it is none."""
        # Most wrong guesses fail in the first game, so it is played alone.
        holds = all(map(self._twins_agree, ([0], range(1, games))))
        # A turn that moves no action has only met a part of the observation that play leaves alone.
        is_turned = any(action != image for action, image in self._actions.items())
        if not (holds and is_turned and self._evidence >= _LEAST_EVIDENCE):
            return None
        is_own_image = (self._slots == UNKNOWN) & self._is_unmoved
        return Symmetry(np.where(is_own_image, range(len(self._slots)), self._slots), self._actions)

    def _twins_agree(self, seeds: Sequence[int]) -> bool:
        """Play a game and a twin from each seed, and return whether the twins kept in step."""
        batch = self._batch
        live = dict(
            zip(seeds, zip(batch.start(seeds), batch.start(seeds), strict=True), strict=True)
        )
        for ply in count():
            # The same seat must be to move in both, or both must have ended in the same way.
            originals, twins = ([pair[side] for pair in live.values()] for side in (0, 1))
            movers = batch.movers(originals)
            if movers != batch.movers(twins):
                return False
            seats = {
                seed: seat for seed, seat in zip(live, movers, strict=True) if seat is not None
            }
            if not all(self._end_alike(*live[seed]) for seed in live.keys() - seats.keys()):
                return False
            if not seats or ply == _MOST_PLIES:
                break

            # The twin must show the turned grid.
            originals, twins = ([live[seed][side] for seed in seats] for side in (0, 1))
            seen, turned = (self._read(each, [*seats.values()]) for each in (originals, twins))
            if not np.array_equal(seen[:, self._grid], turned[:, self._slots[self._grid]]):
                return False
            self._is_unmoved &= (seen == turned).all(axis=0)

            # Make a random move, and give the twin its image.
            moves, images = [], []
            for seed, legal, twin_legal in zip(
                seats, batch.legal(originals), batch.legal(twins), strict=True
            ):
                moves.append(move := random_action(legal, seed, ply))
                images.append(self._image_of(move, *live[seed], legal, twin_legal))
            self.moves += 2 * len(moves)
            if None in images or self.moves > self._most_moves:
                return False
            batch.play(originals, moves)
            batch.play(twins, images)
            live = {seed: live[seed] for seed in seats}
        return True

    def _end_alike(self, original: Position, twin: Position) -> bool:
        """Return whether two finished games have the same result, and count it as evidence."""
        (winner, lead), twins_result = self._batch.results([original, twin])
        self._evidence += winner is not None or bool(lead)
        return (winner, lead) == twins_result

    def _read(self, positions: Sequence[Position], seats: Sequence[int]) -> np.ndarray:
        """Return what the seats see in these positions, with a row of slots for each."""
        return self._layout.read(self._batch.observations(positions, seats))

    def _image_of(
        self,
        move: int,
        original: Position,
        twin: Position,
        legal: Sequence[int],
        twin_legal: Sequence[int],
    ) -> int | None:
        """Return the twin's move that matches `move`, or None if their legal moves don't match.

        If `move` is new, all new actions are tried, and matched by what they lead to. A match is
        remembered only if it is the only one. Otherwise any will do for now, `move` itself first.
        """
        known = {self._actions[action] for action in legal if action in self._actions}
        if len(legal) != len(twin_legal) or known - {*twin_legal}:
            return None
        if move in self._actions:
            return self._actions[move]
        new = [action for action in legal if action not in self._actions]
        own = self._by_outcome(original, new, self._grid)
        theirs = self._by_outcome(twin, sorted({*twin_legal} - known), self._slots[self._grid])
        image = None
        for outcome, actions in own.items():
            if len(images := theirs.get(outcome, [])) != len(actions):
                return None
            if len(actions) == 1:
                self._actions[actions[0]] = images[0]
            if move in actions:
                image = move if move in images else images[0]
        return image

    def _by_outcome(
        self, position: Position, actions: Sequence[int], slots: np.ndarray
    ) -> dict[Hashable, list[int]]:
        """Group `actions` by the result after them, or by what the mover then sees in `slots`."""
        batch, groups = self._batch, {}
        self.moves += len(actions)
        copies = batch.copy([position] * len(actions), [0] * len(actions))
        batch.play(copies, actions)
        seats = {row: seat for row, seat in enumerate(batch.movers(copies)) if seat is not None}
        views = iter(self._read([copies[row] for row in seats], [*seats.values()]) if seats else ())
        for row, action in enumerate(actions):
            outcome = (
                next(views)[slots].tobytes() if row in seats else batch.results([copies[row]])[0]
            )
            groups.setdefault(outcome, []).append(action)
        return groups
