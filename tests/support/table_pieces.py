"""Games with pieces for tables that are no duel, and a ladder for any small game."""

from pathlib import Path

from any_table import Darts, DartsState, game_name


class GiftDarts(Darts):
    """A side may start with more points, or with a feather, which does nothing."""

    pieces = ("lead", "feather")

    def new_state(self, seed):
        return GiftDartsState(self, seed)


class GiftDartsState(DartsState):
    def give(self, seat, piece):
        self.points[seat] += 1000 * (piece == "lead")


class Volley:
    """Every seat shoots or waves at once. One of those who shoot wins."""

    boards = (1, 3)
    features = ("good",)
    pieces = ("shot", "wave")

    def __init__(self, board=3):
        self.seats = board

    def new_state(self, seed):
        return VolleyState(self.seats, seed)


class VolleyState:
    def __init__(self, seats, seed):
        self.seats, self.lucky, self.moves = seats, seed % seats, {}

    def to_move(self):
        return None if self.moves else list(range(self.seats))

    def legal_actions(self, seat):
        return ["shot", "wave"]

    def action_features(self, seat):
        return [[1], [0]]

    def play(self, moves):
        self.moves = dict(moves)

    def give(self, seat, piece):
        pass

    def observation(self, seat):
        return [0]

    def winner(self):
        shooters = [seat for seat, move in self.moves.items() if move == "shot"]
        return shooters[self.lucky % len(shooters)] if shooters else None

    def metrics(self):
        return {f"played/{name}": [*self.moves.values()].count(name) for name in ("shot", "wave")}


def write_ladder(game):
    """Write ladder.toml, of a game from here or from any_table.py."""
    name = f"{__file__}:{game}" if game in ("GiftDarts", "Volley") else game_name(game)
    Path("medium.toml").write_text("temperature = 1\n[weights]\ngood = 1\n")
    Path("hard.toml").write_text("[weights]\ngood = 1\n")
    Path("ladder.toml").write_text(
        f'game = "{name}"\n[[player]]\nname = "easy"\nbot = "random"\n'
        + "".join(f'[[player]]\nname = "{n}"\nweights = "{n}.toml"\n' for n in ("medium", "hard"))
    )
