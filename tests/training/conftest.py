"""Fixtures that cut the work around a training, which has tests of its own."""

import pytest


@pytest.fixture
def light_checks(monkeypatch):
    """Skip the check of a user's game, and pick a network's recorded games from only a few."""
    monkeypatch.setattr("ladderproof.agents.staleness.recording._MOST_GAMES", 32)
    monkeypatch.setattr("ladderproof.training.self_play.retrain.require_sound", lambda *_: None)


@pytest.fixture
def few_games(light_checks, monkeypatch):
    """For tests of files and commands, a survey may be rough and a comparison stay undecided."""
    monkeypatch.setattr("ladderproof.training.self_play.survey._POSITIONS", 300)
    monkeypatch.setattr("ladderproof.evaluation.comparing.retraining._FIRST_GAMES", 20)
    monkeypatch.setattr("ladderproof.evaluation.comparing.retraining._MOST_GAMES", 20)
