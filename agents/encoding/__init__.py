"""Turning what a seat sees into a dense network's inputs, for any game.

A `Layout`, which `survey` learns from samples, flattens an observation into a row of numbers.
`Levels` turn each number into a few inputs. An `Encoding` holds both, and also gives each action
its row of the network's head.
"""
