

# ---- Weights tables. Weights and temperatures are in millionths. ----

const _FEATURE_SCALE = 5644800


# Returns each row's score, in parts of 10^6 * 5644800. All are big numbers if a float couldn't hold one.
func _table_scores(table, rows, ply):
	var weights = _phase_of(table, ply).weights
	var scores = _small_scores(weights, rows)
	return _big_scores(weights, rows) if scores == null else scores


func _table_pick(table, scores, game_seed, ply):
	var temperature = _phase_of(table, ply).temperature
	var drawn = _draw(game_seed, ply)
	if scores.size() > 0 and scores[0] is Array:
		return _pick_big(scores, temperature, drawn, _varies(table, ply))
	return _pick(_levelled(scores) if _varies(table, ply) else scores, temperature * _FEATURE_SCALE, drawn)


func _phase_of(table, ply):
	return table.endgame if table.has("endgame") and ply >= table.switchPly else table.opening


# Returns the rows' scores, or null if a sum might not be exact.
func _small_scores(weights, rows):
	var scores = []
	for row in rows:
		var total = 0.0
		var reach = 0.0
		for k in weights.size():
			if weights[k] != 0:
				var term = weights[k] * _count(row[k])
				total += term
				reach += abs(term)
		if reach >= _EXACT:
			return null
		scores.append(int(total))
	return scores


func _big_scores(weights, rows):
	var scores = []
	for row in rows:
		var total = [0]
		for k in weights.size():
			total = _big_sum(total, _big(_count(row[k])), weights[k])
		scores.append(total)
	return scores


# Only how far each score is behind matters, and beyond some distance not even that.
func _pick_big(scores, temperature, drawn, varies):
	var best = scores[0]
	for score in scores:
		if _big_is_negative(_big_sum(best, score, -1)):
			best = score
	var behind = []
	var undivided = []
	for score in scores:
		var gap = _big_sum(best, score, -1)
		undivided.append(-_big_capped(gap, _EXACT))
		if temperature > 0:
			_big_divide(gap, _floor_divide(_FEATURE_SCALE, _STEPS))
		behind.append(-_big_capped(gap, _EXACT))
	if varies:
		var raised = _levelled(undivided)
		for k in behind.size():
			behind[k] = 0 if raised[k] == 0 else behind[k]
	return _pick(behind, temperature * _STEPS, drawn)


# A feature in its units, with a half rounded to even. It stays a float, since it may be huge.
func _count(feature):
	var scaled = feature * _FEATURE_SCALE
	var below = floor(scaled)
	var rest = scaled - below
	return below + 1 if rest > 0.5 or (rest == 0.5 and fmod(below, 2.0) != 0.0) else below
