"""Making a personality on one board, and measuring it on games that its search never saw.

A tier under Elite is weakened by chance. A personality spends the same weakness on a style instead:
it is the ladder's network with a leaning, which grows until it is no stronger than that tier.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...agents.core import Manner, Player
from ...agents.levels import THOUSAND, Between, analyst_among
from ...agents.networks import DenseNetwork, Leaning
from ...envs.core import Game, InputError, derive
from ..calibration.aiming import aim_lever
from ..calibration.levers import Setting, round_temperature, weakening
from ..calibration.measuring import Referee
from ..ladders import Ladder
from ..running import Arena
from ..stats import CLEAR, Change, Estimate
from .direction import LOOSE_TEMPERATURE, Direction
from .traits import Trait, Watcher, find_trait

LEVEL_WITHIN = 0.05
"""Two players are as strong as each other if neither takes more than a half and this."""
_AIMING_TOLERANCE = 0.03
_FIRST_GUESS = 0.5
_LOGITS, _TEMPERATURE = 2, 0.125
"""At the middle of its lever, a personality leans by so many logits, and has this temperature."""
_RANDOM_FROM = 20
"""The style alone may still be too strong. From this far along the lever, chance outgrows it."""
_LEAST_HEADROOM = 0.6
"""The network searches, if it can, unless it takes this share from the tier without."""
_QUICK_GAMES = 100
_PEER_WITHIN = 0.1
"""Another personality is a peer if it is this near to an even match with the same tier."""


@dataclass(frozen=True)
class Wish:
    """What a designer asks of a personality."""

    name: str
    like: str
    """It is to be as strong as this tier."""
    more: Sequence[str]
    less: Sequence[str]
    until: int | None
    games: int
    """Each match has this many games in each seat."""


class StyleFigure(NamedTuple):
    """One trait of the tier, the peers and the new personality, by their names."""

    trait: Trait
    figures: dict[str, Estimate]
    is_clear: bool
    """The new personality differs clearly from the tier, in the way that was asked for."""


class Made(NamedTuple):
    """A personality on the board of `game`, and how it was found to play."""

    game: Game
    player: DenseNetwork
    style: list[StyleFigure]
    shares: dict[str, Estimate]
    """It takes these from the tier and from each peer."""


def is_level(share: Estimate, within: float = LEVEL_WITHIN) -> bool:
    """Return whether a share is that of an even match, to `within` a fraction."""
    return abs(share.value - 0.5) <= within


def make_personality(wish: Wish, ladder: Ladder, game: Game, arena: Arena) -> Made:
    """Return the personality of a `wish` on the board of `game`, which is one of the ladder's."""
    tier = ladder.player(wish.like).on_board(game)
    deal = replace(ladder.deal, games=wish.games, seed=derive(ladder.deal.seed, wish.name))
    referee = Referee(game, deal, arena, _AIMING_TOLERANCE)
    quick_games = min(_QUICK_GAMES, wish.games)

    # Learn which way to lean.
    top = _top_network(ladder, game)
    plain = replace(
        top, simulations=0, temperature=0, variety=0, manner=Manner(), leaning=Leaning()
    )
    watcher = Watcher(game, plain, wish.until)
    loose = replace(plain, temperature=LOOSE_TEMPERATURE)
    games = watcher.games(loose, tier, referee.fresh_deal("style"), arena)
    signs = dict.fromkeys(wish.more, 1) | dict.fromkeys(wish.less, -1)
    traits = [find_trait(name, sign, games, game) for name, sign in signs.items()]
    direction = Direction(traits, games, watcher)

    # Lean until it is level with the tier, and with the personalities that already are.
    source = replace(plain, variety=tier.variety, manner=tier.in_seat(0).manner)
    if top.simulations and referee.measure(source, tier, games=quick_games).value < _LEAST_HEADROOM:
        source = replace(source, simulations=top.simulations)
    opponents = {wish.like: tier} | {
        name: ladder.player(name).on_board(game)
        for name in ladder.personalities
        if name != wish.name
        and is_level(referee.measure(ladder.player(name), tier, games=quick_games), _PEER_WITHIN)
    }

    def lever(dial: float) -> Setting:
        """Return the personality at `dial`, which at 1 has no style, and at 0 no judgement."""
        far = weakening(dial)
        temperature = round_temperature(_TEMPERATURE * far * (1 + far / _RANDOM_FROM))
        leaning = direction.leaning(_LOGITS * far)
        return Setting(replace(source, temperature=temperature, leaning=leaning), wish.name)

    field = _any_of([*opponents.values()])
    aim = aim_lever(referee, lever, field, 0.5, start=0.999, end=0, first_guess=_FIRST_GUESS)
    player = aim.setting.player
    assert isinstance(player, DenseNetwork)

    shares = {name: referee.measure(player, opponent) for name, opponent in opponents.items()}
    style = _measure_style(traits, opponents | {wish.name: player}, watcher, referee)
    return Made(game, player, style, shares)


def _top_network(ladder: Ladder, game: Game) -> DenseNetwork:
    """Return the highest tier that is a network from self-play, or raise `InputError`."""
    analyst = analyst_among({name: ladder.player(name) for name in ladder.tiers}, game)
    if not analyst:
        raise InputError(
            "a personality is made from a network of self-play, and no tier of this ladder is "
            "one: make the ladder with `ladderproof build`"
        )
    network = ladder.player(analyst.tier).on_board(game).in_seat(0)
    assert isinstance(network, DenseNetwork)
    return network


def _any_of(players: Sequence[Player]) -> Player:
    """Return a player that is each of `players` equally often, for a whole game at a time."""
    field = players[0]
    for count, player in enumerate(players[1:], 2):
        field = Between(field, player, THOUSAND // count, drawn_at=count)
    return field


def _measure_style(
    traits: Sequence[Trait], players: Mapping[str, Player], watcher: Watcher, referee: Referee
) -> list[StyleFigure]:
    """Watch each of `players` against the first, which is the tier. The last is the new one."""
    tier, *_, newcomer = players
    deal = referee.fresh_deal("watching")
    games = {
        name: watcher.games(player, players[tier], deal, referee.arena)
        for name, player in players.items()
    }
    style = []
    for trait in traits:
        figures = {name: trait.estimate(own, watcher.game) for name, own in games.items()}
        change = Change(figures[tier], figures[newcomer])
        style.append(StyleFigure(trait, figures, trait.sign * change.errors >= CLEAR))
    return style
