"""Cell Division as the rules say it, slowly, to check the engine against."""

from fractions import Fraction

AXES = [(0, 1), (1, 0), (1, 1), (1, -1)]


def on_axis(cell, axis):
    return [(cell[0] + sign * axis[0], cell[1] + sign * axis[1]) for sign in (1, -1)]


def neighbours(cell):
    return [other for axis in AXES for other in on_axis(cell, axis)]


def linked(cell, axis, colour):
    return any(other in colour for other in on_axis(cell, axis))


def total(colour):
    return sum(2 * sum(linked(cell, axis, colour) for axis in AXES) or 1 for cell in colour)


def features(cell, mine, theirs, size):
    board = {(row, column) for row in range(size) for column in range(size)}
    empty = board - mine - theirs
    free = [other for other in neighbours(cell) if other in empty]

    def both(count, divisor):
        return [Fraction(count(colour), divisor) for colour in (mine, theirs)]

    def growth(colour):
        ends = [(other, axis) for axis in AXES for other in on_axis(cell, axis)]
        return sum(other in empty and not linked(other, axis, colour) for other, axis in ends)

    return [
        *both(lambda colour: total(colour | {cell}) - total(colour), 24),
        Fraction(len(free), 8),
        Fraction(min(*cell, size - 1 - cell[0], size - 1 - cell[1]), 3),
        *both(lambda colour: len(colour & set(neighbours(cell))), 8),
        *both(growth, 8),
        *both(lambda c: sum(linked(cell, a, empty) and not linked(cell, a, c) for a in AXES), 4),
        Fraction(len(free), 8) * Fraction(len(mine | theirs), size * size),
        *both(lambda colour: sum(bool(colour & set(neighbours(other))) for other in free), 8),
        Fraction(sum(other not in board for other in neighbours(cell)), 8),
    ]
