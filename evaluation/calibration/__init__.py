"""Making tiers whose steps have a chosen size, for `calibrate` and for `build`.

Both commands share everything but the order in which they place their tiers:

- `levers` makes players of any strength out of the ones that exist.
- `measuring` plays a candidate against an opponent.
- `aiming` searches along one lever for a target share, within a budget of games.
- `climb` plans upwards between two given tiers, for `calibrate`. `descent` plans downwards from a
  trained Elite, for `build`. Each returns a `Design`.
- `run` writes a design as a ladder (`files`, `carrying`), and proves it in a tournament.
- `summary` reports on it, with `blunders`, `outsiders` and `standings`.
"""
