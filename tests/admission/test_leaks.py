"""Each game with a slip is caught, for the right reason, and no sound game is."""

import pytest

from ladderproof.envs.cell_division.game import CellDivision
from ladderproof.envs.corporate_cards.game import CorporateCards
from ladderproof.envs.user.game import UserGame

GUESSING = "guessing_games.py:{}Game".format
SCRIPT, BOARDGAME = "guessing_games.mjs:{}".format, "boardgame.io:guessing_games.mjs:{}".format

UNFAIR_COPIES = {
    GUESSING("Calls"): "keep deck, which seat 0 can't see",
    GUESSING("KeepsDeck"): "keep deck, which seat 0 can't see",
    GUESSING("KeepsDice"): "keep dice, and so roll the real dice",
    GUESSING("KeepsTopCard"): "keep deck[-1]",
    GUESSING("KeepsNextCard"): "keep deck[5]",
    GUESSING("SwapsTwoCards"): "redraw deck only in part",
    GUESSING("IgnoresItsSeed"): "keep dice",
    GUESSING("StopsShuffling"): "keep deck",
    GUESSING("ShufflesTossedCoins"): "change only the order of deck",
    GUESSING("DealsLate"): "keep deck",
    GUESSING("RollsAhead"): "keep next",
    GUESSING("KeepsItsSeed"): "keep seed",
    GUESSING("KeepsCoinsInAClosure"): "keep toss",
    GUESSING("Guesses"): "keep hands[0], which only seat 0 can see",
    GUESSING("KeepsOtherHand"): "keep hands[0], which only seat 0 can see",
    GUESSING("RedrawsForOneSeat"): "keep hands[0]",
    GUESSING("KeepsSecondSecret"): "keep lucky[0]",
    GUESSING("KeepsDrawnCardsThatScore"): "keep hands[0]",
    SCRIPT("DeclaredMapKeepsDice"): "keep dice",
    SCRIPT("ClosuresKeepSecret"): "keep what only seat 1 can see",
    BOARDGAME("ViewWithoutRedraw"): "keep G.deck",
    BOARDGAME("IdleRedraw"): "keep G.deck",
    "table_games.py:Dominoes": "change only the order of hands[0]",
    "table_games.py:LiarsDice": "keep tally",
    "table_games.mjs:Mosaic": "keep nextTile",
    "boardgame.io:boardgames.mjs:ShortWhist": "keep G.hands[0]",
    "C#:Regatta": "keep weather.state",
    "C#:CodeRace": "redraw targets only in part",
}
REFUSED = {
    GUESSING("ShowsTopCard"): "There next in observation(seat) is",
    GUESSING("ShowsTheDeckItKeeps"): "luck lays out deck in advance",
    GUESSING("UncopiedShowsTopCard"): "luck lays out deck in advance",
    GUESSING("UncopiedFeatureReadsDeck"): "action_features() reads deck",
    GUESSING("FeatureRollsAhead"): "the feature 'hint' of the move 1",
    GUESSING("UncopiedShowsBothHands"): "luck lays out hands in advance",
    GUESSING("ShowsBothHandsAndShufflesStock"): "luck lays out hands in advance",
    GUESSING("UncopiedShowsWrongHand"): "luck lays out hands in advance",
    GUESSING("UncopiedNamesHits"): "action_name(action) reads hands[0]",
    GUESSING("UncopiedMarksHits"): "action_mark(action) reads hands[0]",
    GUESSING("SparesTheOtherHand"): "There the mark of the move",
    BOARDGAME("MarksByTopCard"): "ladderproof.actionMark changes in a copy",
    GUESSING("Throws"): "does not show which move the other seat made",
    GUESSING("ShowsTheThrow"): "the other seat's choices included",
    GUESSING("ShowsTheThrowAndRollsForTies"): "the other seat's choices included",
    GUESSING("ReordersTheHandThatAFeatureReads"): "action_features() reads hands",
    SCRIPT("ClosuresKeepCoins"): "that we can't look into",
    BOARDGAME("DeckInG"): "luck lays out G.deck in advance",
    BOARDGAME("RedrawWithoutView"): "give the game a playerView that hides it",
    "table_games.py:Battleship": "the feature 'beside_hit'",
    "table_games.py:SealedAuction": "rival.purse in observation(seat)",
    "table_games.py:Pairs": "legal_actions() changes in a copy",
    "table_games.mjs:FogMarch": "legalActions() changes in a copy",
    "table_games.mjs:CaravanDraft": "actionName(action) changes in a copy",
    "boardgame.io:boardgames.mjs:BorderSkirmish": ".id in the player's view",
    "C#:MaskedDuel": "IsChampion in Observation(seat)",
}
MENDED = [f"{name}Mended" for name in UNFAIR_COPIES | REFUSED if "guessing" not in name]
SOUND = [
    *map(GUESSING, ["Deal", "MirroredMap", "Duel", "MarksByItsOwnHand", "SealedThrows"]),
    *map(SCRIPT, ["DeclaredMap", "Closures"]),
    *map(BOARDGAME, ["FaceDownDeck", "FaceUpDeck", "MarksByPoints"]),
    *(f"sound_games.py:{name}" for name in ("Pig", "Briscola", "Homestead")),
    "sound_games.mjs:Knucklebones",
    "boardgame.io:boardgames.mjs:PearlDivers",
    *(f"boardgame.io:sound_boardgames.mjs:{name}" for name in ("PocketYacht", "ThirtyOne")),
]
FOREIGN_WORDS = {
    "boardgame.io:": ["searchCopy", "search_copy", "observation(", "toMove", "static "],
    "C#:": ["searchCopy", "search_copy", "True"],
    ".mjs:": ["search_copy", "True"],
}


def assert_in_its_own_words(name, objection):
    foreign = next((words for sign, words in FOREIGN_WORDS.items() if sign in name), [])
    assert [word for word in foreign if word in str(objection)] == []
    assert objection.remedy


@pytest.mark.parametrize(("name", "words"), UNFAIR_COPIES.items(), ids=UNFAIR_COPIES)
def test_a_copy_that_keeps_a_secret_is_kept_from_players(game_named, name, words):
    admission = game_named(name).admission
    assert admission.refusal is None
    assert words in admission.unfair_copy.problem
    assert "seed" in admission.unfair_copy.evidence
    assert_in_its_own_words(name, admission.unfair_copy)


@pytest.mark.parametrize(("name", "words"), REFUSED.items(), ids=REFUSED)
def test_a_game_that_shows_a_secret_is_refused(game_named, name, words):
    refusal = game_named(name).admission.refusal
    assert words in str(refusal)
    assert_in_its_own_words(name, refusal)


@pytest.mark.parametrize("name", MENDED + SOUND)
def test_a_sound_game_may_be_played_and_searched(game_named, name):
    admission = game_named(name).admission
    assert (admission.refusal, admission.unfair_copy) == (None, None)


@pytest.mark.parametrize("built_in", [CellDivision, CorporateCards])
def test_the_built_in_games_pass_the_experiments_that_they_are_spared(built_in):
    admission = UserGame(built_in).admission
    assert (admission.refusal, admission.unfair_copy) == (None, None)
    assert len(admission.checked) > 2
