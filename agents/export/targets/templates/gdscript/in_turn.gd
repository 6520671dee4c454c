

# ---- Playing your state, one seat at a time. ----

const _GUESS_STREAM = 1 << 22  # A copy's numbers from this index on guess the seats' choices.
# These methods answer for the mover, and may take its seat after so many usual arguments.
const _USUAL_ARGUMENTS = {"legal_actions": 0, "action_features": 0, "action_name": 1, "action_mark": 1, "search_copy": 1}


# Your state, `rules`, as one in which a single seat is always to move. Seats that choose at once are asked in
# rising order, and `rules` hears nothing until it is given all their moves. Only copies and replays hold such moves.
class _InTurn:
	var rules
	var seating
	var takes_seat  # The names of the methods that are told the mover's seat, as a set.
	var mover  # This is null once the game is over.
	var choosers  # These seats now choose at once, in rising order. It is null in an ordinary turn.
	var chosen  # The moves that are held back, by seat, or null if there are none.


# Returns your state in turn, on the board of `player`, or null after a fault.
func _in_turn(rules, player):
	if not _has_methods(rules, ["to_move", "legal_actions"]):
		return null
	var state = _InTurn.new()
	state.rules = rules
	state.seating = player.get("seating", _DUEL)
	state.takes_seat = _methods_with_seat(rules) if player.has("seating") else {}
	_find_mover(state)
	return state


func _methods_with_seat(rules):
	var names = {}
	for method in rules.get_method_list():
		if _USUAL_ARGUMENTS.has(method.name) and method.args.size() > _USUAL_ARGUMENTS[method.name]:
			names[method.name] = true
	return names


# Calls one of the methods that answer for the mover, with its seat if the method takes one.
func _for_mover(state, method, arguments):
	return state.rules.callv(method, arguments + [state.mover] if state.takes_seat.has(method) else arguments)


func _find_mover(state):
	var given = state.rules.to_move()
	state.choosers = null
	if given is int and given >= 0 and given < state.seating.sideOf.size():  # This is the usual case.
		state.mover = given
		return
	state.mover = null
	var seats = _seats_in(state.seating, given, "to_move")
	if _is_list(given):
		if not state.takes_seat.has("legal_actions"):
			_fail("to_move() lists seats, which needs legal_actions(seat), and tiers that were made for simultaneous moves")
			return
		state.choosers = seats
	for seat in seats:
		if state.chosen == null or not state.chosen.has(seat):
			state.mover = seat
			return


# Makes `seat` the mover, and returns how many seats choose before it, each of which takes a ply.
func _turn_to(state, seat):
	if _error != "":
		return 0
	if state.mover == null:
		return _fail("the game is over", 0)
	var movers = [state.mover] if state.choosers == null else state.choosers
	if seat == null and movers.size() > 1:
		return _fail("seats %s choose at once: give the seat after the ply" % [movers], 0)
	var before = 0 if seat == null else movers.find(seat)
	if before < 0:
		return _fail("seat %s is not to move: to_move() gives %s" % [seat, movers], 0)
	state.mover = movers[before]
	return before


# Makes the mover's move, or holds it back if other seats have yet to choose.
func _play(state, action):
	if state.choosers == null:
		state.rules.play(action)
	else:
		if state.chosen == null:
			state.chosen = {}
		state.chosen[state.mover] = action
		if state.chosen.size() == state.choosers.size():
			var moves = {}
			for seat in state.choosers:
				moves[seat] = state.chosen[seat]
			state.chosen = null
			state.rules.play(moves)
	_find_mover(state)


# A search copy, or null after a fault. It has no held move, but a guess for every seat that chooses along with the mover.
func _copy_of(state, stream):
	var copy = _InTurn.new()
	copy.rules = _for_mover(state, "search_copy", [stream])
	if not is_instance_valid(copy.rules) or copy.rules == state.rules:
		return _fail("search_copy() must give a new state")
	copy.seating = state.seating
	copy.takes_seat = state.takes_seat
	if state.choosers != null:
		copy.chosen = {}
		for seat in state.choosers:
			if seat != state.mover:
				var legal = _checked_actions(copy.rules.legal_actions(seat))
				if _error != "":
					return null
				copy.chosen[seat] = legal[_draw(stream, _GUESS_STREAM + seat) % legal.size()]
	_find_mover(copy)
	return copy
