"""The earlier build that `--from` names: its network, its game and the levels of its tiers.

A tier's *level* is its share against the novice. It may have been played under other rules, since
the game may have been patched.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from ...agents.shipped import LADDER
from ...agents.tables import Table, load_table
from ...envs.core import Game, GameReference, InputError, prefix_errors
from ...envs.io import home_of
from ...envs.registry import find_game
from ...evaluation.calibration.ascent import Level
from ...evaluation.ladders import BuildSection, PlayProfile, load_run, read_ladder_file
from ...evaluation.play import usual_opening_plies
from ...evaluation.stats import Estimate
from ...evaluation.verdicts import NOVICE, RESULTS, Verdict, judge, landmarks, load_results
from .request import PLAN, TRAINING, BuildPlan, BuildRequest, BuildSettings, read_plan

TABLE = f"{TRAINING}/hard/hard.toml"
_SHAPING_SETTINGS = ("tiers", "step", "against")
"""These settings decide the tiers' levels."""
_INHERITED_SETTINGS = (*_SHAPING_SETTINGS, "variety")


@dataclass(frozen=True)
class Earlier:
    """What is known of an earlier build. A network by itself gives only its `path`."""

    path: Path
    """This is the build's folder, or a network's file or folder."""
    plan: BuildPlan | None = None
    verdict: Verdict | None = None
    """This is None for a build that played no games."""
    section: BuildSection | None = None

    @classmethod
    def read(cls, path: Path) -> "Earlier":
        """Read whatever a build left at `path`."""
        if not (path / PLAN).is_file():
            return cls(path)
        with prefix_errors("--from"):
            plan, run = read_plan(path / PLAN).content, load_run(path)
            verdict = judge(load_results(path)) if (path / RESULTS).is_file() else None
        return cls(path, plan, verdict, run and run.build)

    @property
    def settings(self) -> dict[str, Any]:
        """Return the settings that this build was asked for, by name."""
        if not self.plan:
            return {}
        tiers = self.plan.tiers or (self.verdict and len(self.verdict.results.tiers))
        return self.plan.settings | {"tiers": tiers}

    def inherited(self, settings: BuildSettings) -> BuildSettings:
        """Return `settings` with this build's in the place of those that the user left open."""
        given = settings.model_dump(exclude_unset=True)
        return BuildSettings.from_flags(
            **{key: self.settings.get(key) for key in _INHERITED_SETTINGS} | given
        )

    def ladder_arguments(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Return the `given` arguments of `load_ladder`, or this build's if they name no game."""
        if given["game"]:
            return {**given}
        if not (self.path / LADDER).is_file():
            raise InputError(
                f"--from: {self.path} is no finished build, and so does not say which game is "
                f"meant: name the game too, as in `ladderproof build my_game.py:MyGame --from ...`"
            )
        file = read_ladder_file(self.path / LADDER)
        cards = {"cards": file.cards} if file.cards and not given["cards"] else {}
        reference = GameReference(file.game or "", file.game_folder, cards)
        with prefix_errors("--from"):
            game = find_game(reference.with_absolute_paths(home_of(self.path)))
        own: dict[str, Any] = {"boards": file.boards, "options": file.options}
        if file.opening_plies != usual_opening_plies([game]):
            own["opening_plies"] = file.opening_plies
        return (
            own | {key: value for key, value in given.items() if value is not None} | {"game": game}
        )

    def table(self, game: Game) -> Table | None:
        """Return the table that this build trained, if it weighs just the features of `game`."""
        with suppress(InputError):
            table = load_table(self.path / TABLE, game)
            return table if {*table.weights} == {*game.features} else None
        return None

    @property
    def simulations(self) -> int | None:
        """Return the simulations a move of this build's Elite, or of the last proved one's."""
        if not (self.verdict and self.verdict.graduated):
            return self.plan and self.plan.earlier_simulations
        results = self.verdict.results
        return results.roster[results.tiers[-1]]["player"].get("simulations")

    def shares_against_novice(self, game: Game) -> dict[str, Estimate]:
        """Return, by tier, the level that was measured on the board of `game`."""
        measured = self.section.landmarks if self.section else ()
        found = landmarks(self.verdict, measured) if self.verdict else ()
        here = (each for each in found if (each.board, each.name) == (game.board, NOVICE))
        return next((each.shares for each in here), {})

    def levels(self, game: Game, settings: BuildSettings) -> list[Level]:
        """Return the level at which to put back each tier under Elite, on the board of `game`.

        There are none unless `settings` ask for the same ladder. Any levels that this build was
        itself given are handed on, so that neither a draft loses them nor errors add up. Otherwise
        they are those at which it was proved. Each has the dial at which its tier was last found.
        """
        asked = settings.model_dump()
        if not self.plan or any(asked[key] != self.settings.get(key) for key in _SHAPING_SETTINGS):
            return []
        board = str(game.board)
        levels = self.plan.levels.get(board) or self._proved_levels(game)
        dials = self.plan.dials.get(board, ())
        if len(dials) != len(levels):  # A sketch has aimed no tier.
            return levels
        return [level._replace(dial=dial) for level, dial in zip(levels, dials, strict=True)]

    def _proved_levels(self, game: Game) -> list[Level]:
        """Return the levels that this build's proof measured on the board of `game`, if any."""
        if not (self.verdict and self.verdict.graduated):
            return []
        if game.board not in (results := self.verdict.results).boards:
            return []
        shares = {tier: share.value for tier, share in self.shares_against_novice(game).items()}
        tiers = results.tiers[:-1]
        steps = [results.share(game.board, upper, lower).value for lower, upper in pairwise(tiers)]
        return [*map(Level, map(shares.get, tiers), [None, *steps])]

    def profile(self, game: Game) -> PlayProfile | None:
        """Return how this build's Elite played on the board of `game`, if that was recorded."""
        profiles = self.section.profiles if self.section else ()
        return next((each for each in profiles if each.board == game.board), None)


def find_earlier(request: BuildRequest) -> Earlier | None:
    """Return the build or the network that `--from` names, if any.

    A build that is resumed in the folder that it started from has set that one aside.
    """
    if request.settings.start is None:
        return None
    path, plan = Path(request.settings.start), request.out / PLAN
    if not path.exists():
        raise InputError(f"--from: {path} does not exist: name an earlier build's folder")
    if request.resume and plan.is_file() and (subfolder := read_plan(plan).content.earlier):
        path = request.out / subfolder
    return Earlier.read(path)
