"""`build`: from a game's rules to a proved and exported ladder, within a given time.

`start` checks the `request`, and finds any `earlier` build to go on from. `build` runs the stages,
among which `budget` shares out the minutes. `record` and `patch` gather what the report shows.
"""
