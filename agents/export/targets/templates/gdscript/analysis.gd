

# ---- Hints, the chance of winning, and the review of a game. They use only what the seat can see. ----

const _HOPELESS = 20  # A tier resigns where its chance is no more than this many thousandths.
const _MOST_TURNING_POINTS = 3  # A review names at most so many moves,
const _LEAST_LOSS = 100  # each of which lost at least so many thousandths of a chance.


# Judges the position for the seat to move, or where seats choose at once, for `seat`. Returns a dictionary:
#   chance    the mover's chance of winning, from 0 to 1, in which a draw between two counts as half
#   moves     the legal moves, best first, each with its `action` and the mover's `chance` after it
#   resigns   whether a tier in this seat would resign
#   measured  whether the chances were calibrated on games, and are not just the network's own opinion
func analyse(board, rules, game_seed, seat = null):
	return _all_of(start_analysis(board, rules, game_seed, seat))


# Begins what `analyse` does, and returns the `Thinking` that carries it on.
func start_analysis(board, rules, game_seed, seat = null):
	var state = _in_turn(rules, _player(NAMES[0], board, 0))
	_turn_to(state, seat)
	return _thinking(_analysis_work(board, state, game_seed) if _is_turn(game_seed, 0) else null)


# The worst moves of a game, in their order. Each of `turns` has the `analysis` before a move, and its `action`.
# Each result has its index as `turn`, that `action`, a `better` one, and the chances `before` and `after`.
func review(turns):
	var points = []
	var losses = []
	for turn in turns.size():
		var moves = turns[turn].analysis.moves
		var action = turns[turn].action
		var after = null
		for move in moves:
			after = move.chance if action_number(move.action) == action_number(action) else after
		if after == null:
			return _answer(_fail("turn %d: %s is not among the moves of its analysis" % [turn, action]))
		points.append({"turn": turn, "action": action, "better": moves[0].action, "before": moves[0].chance, "after": after})
		losses.append(int(round(1000 * (moves[0].chance - after))))
	var worst = []
	for turn in _best_first(range(points.size()), losses):
		if worst.size() < _MOST_TURNING_POINTS and losses[turn] >= _LEAST_LOSS:
			worst.append(turn)
	worst.sort()
	return _items_at(points, worst)


func _analysis_work(board, state, game_seed):
	var analyst = _levels_on(board).get("analyst")
	if analyst == null:
		return _fail("analyse() needs a tier that is a network from `build` or `train elite`")
	var tier = _player(analyst.tier, board, state.mover)
	var player = {"network": tier.network, "search": tier.search, "simulations": analyst.simulations}
	# Half of the simulations are shared out evenly, so that bad moves are judged too.
	player["least_visits"] = analyst.simulations / 2 / _larger(_legal_of(state).size(), 1)
	var work = _new_work(player, state, game_seed, 0)
	work.analyst = analyst
	return work if _can_play(player, state) else null


func _analysis_of(work, legal):
	var moves = []
	var most = 1000
	for move in _best_first(range(legal.size()), work.scores):
		most = _smaller(most, _chance_on(work.analyst.curve, work.worths[move]))
		moves.append({"action": legal[move], "chance": most / 1000.0})
	var resigns = work.analyst.measured and moves[0].chance <= _HOPELESS / 1000.0
	return {"chance": moves[0].chance, "moves": moves, "resigns": resigns, "measured": work.analyst.measured}


# Each point of a curve is a value, and the chance that it stands for, in thousandths.
func _chance_on(curve, value):
	var below = null
	for above in curve:
		if above[0] > value and below == null:
			return above[1]
		if above[0] > value:
			return below[1] + (value - below[0]) * (above[1] - below[1]) / (above[0] - below[0])
		below = above
	return below[1]
