

# ---- Who sits at the table, and what a finished game is worth to each seat. ----
#
# A side is the seats that win together, and `sideOf` has each seat's. The winning sides share the `pot`, and all
# sides do in a draw. A game `aimsAtScore` if it has one side and a score, so that failures differ too.

# Two opponents take turns on any board that lists no seating.
const _DUEL = {"sides": [[0], [1]], "sideOf": [0, 1], "pot": 2, "aimsAtScore": false}
const _LOST = -1
const _DRAWN = 0
const _WON = 1


func _are_rivals(seating, seat, other):
	return seating.sideOf[seat] != seating.sideOf[other]


# The seats in an answer of `method` that is a seat, a list of seats, or null, in rising order.
func _seats_in(seating, given, method):
	if given == null:
		return []
	var seats = []
	var last = seating.sideOf.size() - 1
	for seat in (given if _is_list(given) else [given]):
		if not _is_number(seat) or int(seat) < 0 or int(seat) > last:
			return _fail("%s() must give a seat from 0 to %d, a list of those, or null, not %s" % [method, last, given], [])
		seats.append(int(seat))
	seats.sort()
	return seats


# The sides that won a finished game, as a set. There are none in a draw, which is also when all rivals win.
func _winning_sides(state):
	var sides = {}
	for seat in _seats_in(state.seating, state.rules.winner(), "winner"):
		sides[state.seating.sideOf[seat]] = true
	return {} if sides.size() > 1 and sides.size() == state.seating.sides.size() else sides


# How a finished game ended for `seat`. With one side, a game that nobody wins is lost.
func _outcome_of(state, seat):
	var winners = _winning_sides(state)
	if winners.has(state.seating.sideOf[seat]):
		return _WON
	return _LOST if winners.size() > 0 or state.seating.sides.size() == 1 else _DRAWN


# By seat, the part of the pot that its side takes from a finished game.
func _points_of(state):
	var seating = state.seating
	var winners = _winning_sides(state)
	if winners.size() == 0:
		return _filled(seating.sideOf.size(), seating.pot / seating.sides.size() if seating.sides.size() > 1 else 0)
	var points = []
	for side in seating.sideOf:
		points.append(seating.pot / winners.size() if winners.has(side) else 0)
	return points


# The score of the side of `seat`, less the mean of the other sides'. A side's score is the mean of its seats'.
func _lead_of(state, seat):
	var scores = _scores_of(state)
	if scores == null:
		return 0.0
	var sides = state.seating.sides
	var own = 0.0
	var others = 0.0
	for side in sides.size():
		var total = 0.0
		for each in sides[side]:
			total += scores[each]
		if side == state.seating.sideOf[seat]:
			own = total / sides[side].size()
		else:
			others += total / sides[side].size()
	return own - others / (sides.size() - 1) if sides.size() > 1 else own


# Each seat's score as a float, or null if the state has none. A game for one may give a bare number.
func _scores_of(state):
	var given = state.rules.scores() if state.rules.has_method("scores") else null
	if given == null:
		return null
	var seats = state.seating.sideOf.size()
	var listed = [given] if _is_number(given) else given
	if given is Dictionary:
		listed = []
		for seat in seats:
			listed.append(given.get(seat))
	var scores = _floats(listed)
	return scores if scores != null and scores.size() == seats else _fail("scores() must give a finite number for each seat")
