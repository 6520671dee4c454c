

# ---- The self-check. ----


# A position of the vectors, as a state.
class _Recorded:
	var record

	func to_move():
		return record.seat

	func legal_actions():
		return record.legal

	func action_features():
		return record.features

	func action_name(action):
		return record.names[record.legal.find(action)]

	func observation(_seat):
		return record.get("observation")

	func grid():
		return record.get("grid")

	func scores():
		return record.get("points")


# Hold this script to the text of the `.vectors.json` that came with it. Returns how many moves were
# `checked` and `skipped`, and in `error` the first difference, or "" if there is none.
# With `rules`, an object with `new_state(board, seed)`, it replays each position in your rules, and holds
# those to the vectors as well. Without, it has to skip the moves of tiers that search.
func check_vectors(text, rules = null):
	var report = {"checked": 0, "skipped": 0, "error": ""}
	var vectors = _parse_json(text) if text is String else null
	if not _are_vectors(vectors):
		_fail("these are not the vectors of an export for %s" % GAME)
	elif rules != null and not (is_instance_valid(rules) and rules.has_method("new_state")):
		_fail("the rules need a new_state(board, seed)")
	else:
		_check_sampling(vectors)
		for record in vectors.positions:
			if _error == "":
				_check_position(record, rules, report)
	report["error"] = _error
	_error = ""
	return report


func _are_vectors(data):
	if not (data is Dictionary and data.has_all(["format", "game", "draws", "odds", "picks", "positions"])):
		return false
	return _is_same([data["format"], data.game], [1, GAME])


func _check_sampling(vectors):
	for each in vectors.draws:
		_expect("draw()", _draw(each["seed"], each.index), each.value)
	for each in vectors.odds:
		_expect("the odds", _odds_at(each.step), each.value)
	for each in vectors.picks:
		var scores = []
		for score in each.scores:
			scores.append(int(score))
		_expect("pick()", _pick(scores, int(each.temperature), each.drawn), each.index)


func _check_position(record, rules, report):
	var place = " on board %s, from seed %s, after the moves %s" % [record.board, record.chance, record.moves]
	var state = _Recorded.new()
	state.record = record
	if rules != null:
		state = rules.new_state(record.board, record.chance)
		_replay(state, record, place)
	for wanted in record.tiers:
		var player = _player(wanted.name, record.board, record.seat)
		if rules == null and _searches(player):
			report["skipped"] += 1
		elif _can_play(player, state) and _check_move(player, state, record, wanted, place):
			report["checked"] += 1


func _check_move(player, state, record, wanted, place):
	var found = _decide(player, state, record["seed"], record.ply)
	if _error != "":
		return false
	var scores = []
	for score in found.scores:
		scores.append(_big_text(score) if score is Array else str(score))
	_expect(wanted.name + "'s scores" + place, scores, wanted.scores)
	_expect(wanted.name + "'s move" + place, action_number(_legal_of(state)[found.index]), wanted.move)
	return _error == ""


func _replay(state, record, place):
	if not _has_methods(state, ["to_move", "legal_actions", "play"]):
		return
	for ply in record.moves.size():
		var legal = state.legal_actions() if _seat_of(state) != null else []
		var index = _numbers_of(legal).find(record.moves[ply]) if _is_list(legal) else -1
		if index < 0:
			_fail("your rules don't allow move %d,%s" % [ply + 1, place])
			return
		state.play(legal[index])
	_expect("your to_move()" + place, state.to_move(), record.seat)
	if _error != "":
		return
	_expect("your legal_actions()" + place, _numbers_of(_legal_of(state)), record.legal)
	_expect("your action_features()" + place, _counts(_features_of(state)), _counts(record.features))
	if record.get("observation") != null:
		_expect("your observation()" + place, _view_of(state, record.seat), record.observation)


func _counts(rows):
	var counted = []
	for row in rows:
		counted.append([])
		for feature in row:
			counted[-1].append(_count(feature))
	return counted


func _expect(what, found, wanted):
	if not _is_same(found, wanted):
		_fail("%s: %s, and not %s" % [what, found, wanted])


# As JSON data, in which the order of keys means nothing, and true is 1.
func _is_same(found, wanted):
	if wanted is String:
		return _is_text(found) and str(found) == wanted
	if wanted is Array:
		return _is_list(found) and _has_same_items(found, wanted)
	if wanted is Dictionary:
		return found is Dictionary and _has_same_fields(_with_text_keys(found), wanted)
	if wanted == null or not _is_number(found):
		return wanted == null and found == null
	return (int(found) if found is bool else found) == (int(wanted) if wanted is bool else wanted)


func _has_same_items(found, wanted):
	if found.size() != wanted.size():
		return false
	for k in wanted.size():
		if not _is_same(found[k], wanted[k]):
			return false
	return true


func _has_same_fields(found, wanted):
	for key in found:
		if found[key] != null and not wanted.has(key):
			return false
	for key in wanted:
		if not _is_same(found.get(key), wanted[key]):
			return false
	return true
