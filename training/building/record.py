"""The games that a build plays once its ladder is judged, and its own section of the run's record.

They place the tiers among known opponents, and show how Elite plays. A later build that goes on
from this one compares itself with them. Games against the beginner and the reference bots get only
the time that is left, and the rest are always played.
"""

from dataclasses import dataclass, replace
from functools import partial

from ...agents.core import Player
from ...agents.export import TARGETS
from ...agents.levels import LEVELS_FILE
from ...agents.networks import GENERATIONS, load_network
from ...agents.shipped import LADDER
from ...agents.simple.reference import REFERENCE_BOTS
from ...envs.core import Game, derive
from ...evaluation.calibration.measuring import Referee
from ...evaluation.ladders import BuildSection, Entrant, Ladder, Landmark, Patch, PlayProfile
from ...evaluation.levels import USUAL_GAMES, measure_levels
from ...evaluation.running import Arena
from ...evaluation.stats import Estimate
from ...evaluation.verdicts import BOT_LABELS, NOVICE, Verdict, landmarks
from .earlier import Earlier
from .landmarks import Opponent, measure_against_novice, measure_landmarks
from .patch import compare_board, play_profile
from .request import BASELINE, DRAFT_EXPORT, EXPORT, TRAINING, BuildRequest
from .sizes import FEWEST_PROFILE_GAMES, LANDMARK_GAMES, Proof

_PROFILE_GAMES_FACTOR = 2
"""Elite plays itself this many times as often as a tier was aimed."""
_MOST_LEVELS_PART = 0.2
"""However much time is left, as after `--resume`, the levels get only this part of the minutes."""


@dataclass(frozen=True)
class Recorder:
    """All that a build knows when its ladder has been judged."""

    request: BuildRequest
    proof: Proof
    has_reference_bots: bool
    beginner: Entrant | None
    """The lowest tier was aimed to lose to this player."""
    own_bot: Entrant | None
    earlier: Earlier | None
    changes: list[str]
    """These sentences say how the game differs from the `earlier` build's."""
    keeps_baseline: bool
    """The baseline in the build's folder is still that of the earlier build."""

    def section(self, arena: Arena, ladder: Ladder, verdict: Verdict) -> BuildSection:
        """Play the games for the record of the written `ladder`, and return the record."""
        games = max(_PROFILE_GAMES_FACTOR * self.proof.aiming, FEWEST_PROFILE_GAMES)
        deal = replace(ladder.deal, games=games, seed=derive(ladder.deal.seed, "profile"))
        jobs = [
            arena.pool().submit(partial(play_profile, game, _quick_elite(ladder, game), deal))
            for game in ladder.games
        ]
        against_old = [self._against_earlier_elite(game, ladder, arena) for game in ladder.games]
        profiles: list[PlayProfile] = [job() for job in jobs]
        measured = self._landmarks(ladder, verdict, arena)

        patch = None
        if self.earlier:
            levels = {
                each.board: each.shares
                for each in landmarks(verdict, measured)
                if each.name == NOVICE
            }
            boards = [
                compare_board(game, self.earlier, levels.get(game.board, {}), share, profile)
                for game, share, profile in zip(ladder.games, against_old, profiles, strict=True)
            ]
            patch = Patch(self.earlier.path.as_posix(), self.changes, boards)

        # The reserve is the levels', and they get half of it however late the proof ran.
        deadline, most = arena.deadline, _MOST_LEVELS_PART * self.request.seconds
        with deadline.within(min(max(deadline.seconds_with_reserve, deadline.reserve / 2), most)):
            dial = measure_levels(ladder, USUAL_GAMES, arena, verdict.results)
        arena.out.write({LEVELS_FILE: dial.file_text()}, players=[LEVELS_FILE])
        return BuildSection(self._files(verdict), measured, profiles, patch, dial.boards)

    def _against_earlier_elite(self, game: Game, ladder: Ladder, arena: Arena) -> Estimate | None:
        """Return Elite's share against the network that it started from, with no search for either.

        That network has been matched to today's inputs and actions, and has learned nothing since.
        """
        file = self.request.out / TRAINING / "elite" / GENERATIONS / "0.npz"
        if not (self.earlier and file.is_file()):
            return None
        new = _quick_elite(ladder, game)
        old = load_network(file).varied(new.variety)
        games = max(self.proof.aiming, FEWEST_PROFILE_GAMES)
        deal = replace(ladder.deal, games=games, seed=derive(ladder.deal.seed, "earlier"))
        return Referee(game, deal, arena).measure(new, old)

    def _landmarks(self, ladder: Ladder, verdict: Verdict, arena: Arena) -> list[Landmark]:
        """Play the tiers against known opponents, and return their shares."""
        games, opponents = min(self.proof.watching, LANDMARK_GAMES), []
        if self.beginner and self.beginner.name != NOVICE:
            opponents.append(Opponent(self.beginner, self.proof.watching, stands_for_people=True))
        for bot, count in (("greedy", games), ("search", self.proof.search_bot)):
            if count and self.has_reference_bots:
                opponents.append(Opponent(Entrant(BOT_LABELS[bot], REFERENCE_BOTS[bot]), count))
        measured = measure_landmarks(ladder, opponents, arena)
        if self.has_reference_bots:
            known = [each for each in landmarks(verdict) if each.name == NOVICE]
            measured += measure_against_novice(ladder, known, self.proof.watching, arena)
        if self.own_bot:
            with arena.deadline.within(float("inf")):
                measured += measure_landmarks(ladder, [Opponent(self.own_bot, games)], arena)
        return measured

    def _files(self, verdict: Verdict) -> list[tuple[str, str]]:
        """Return the path of each thing that the build leaves, with what it is for."""
        module = f"tiers{TARGETS[self.request.to].suffix}"
        files = [
            (f"{DRAFT_EXPORT}/{module}", "A draft of every tier, to try in your game."),
            (
                LADDER,
                "The tiers and their settings, which you can edit. Their files lie beside it.",
            ),
            (
                LEVELS_FILE,
                "The dial and the chance of winning, for `export`. Keep it with the ladder.",
            ),
            (f"{TRAINING}/", "What training left behind, for `--resume` and `--from`."),
        ]
        if verdict.graduated:
            files[0] = (
                f"{EXPORT}/{module}",
                "Every tier, ready for your game. Copy its folder there.",
            )
            purpose = "Today's results, for the gate. Commit it with the ladder."
            if self.keeps_baseline:
                purpose = "The earlier build's results, until you accept this one."
            files.insert(2, (BASELINE, purpose))
        return files


def _quick_elite(ladder: Ladder, game: Game) -> Player:
    """Return the ladder's top tier on the board of `game`, with no search and no looking ahead."""
    elite = ladder.player(ladder.tiers[-1]).on_board(game)
    return elite.adjusted("simulations", 0).adjusted("noticing", 0)
