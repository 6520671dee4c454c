

# ---- The self-check. ----


# While a check runs: the text of each move that is no integer, by its number as text.
var _move_texts = {}
# While a check runs: the tiers of which only the scores can be checked.
var _scores_only = []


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
# those to the vectors as well. Without, it has to skip the moves of tiers that search. Of other tiers
# with a manner it then checks the scores, and skips the moves, as a `note` then says.
func check_vectors(text, rules = null):
	var report = {"checked": 0, "skipped": 0, "error": ""}
	_scores_only = []
	var vectors = _parse_json(text) if text is String else null
	if not _are_vectors(vectors):
		_fail("these are not the vectors of an export for %s" % GAME)
	elif rules != null and not (is_instance_valid(rules) and rules.has_method("new_state")):
		_fail("the rules need a new_state(board, seed)")
	else:
		_move_texts = vectors.get("moveTexts", {})
		_check_sampling(vectors)
		for wanted in vectors.get("nextLevels", []):
			_check_next_level(wanted)
		for record in vectors.positions:
			if _error == "":
				_check_position(record, rules, report)
	if _scores_only.size() > 0:
		var names = _scores_only[0]
		for k in range(1, _scores_only.size()):
			names += ", " + _scores_only[k]
		report["note"] = "the scores of %s were checked, but not the moves: a manner needs your rules" % names
	report["error"] = _error
	_error = ""
	return report


func _are_vectors(data):
	if not (data is Dictionary and data.has_all(["format", "game", "draws", "odds", "picks", "positions"])):
		return false
	return data["format"] in [1, 2] and _is_same(data.game, GAME)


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
	var moves = _shown_moves(record.moves)
	var place = " on board %s, from seed %s, after the moves %s" % [record.board, record.chance, moves]
	var recorded = _Recorded.new()
	recorded.record = record
	var start = recorded if rules == null else rules.new_state(record.board, record.chance)
	var state = _in_turn(start, _player(record.tiers[0].name, record.board, 0))
	if state != null and rules != null:
		_replay(state, record, place)
	if _error != "":
		return
	for wanted in record.tiers:
		var player = _player(wanted.name, record.board, record.seat)
		if rules == null and _searches(player):
			report["skipped"] += 1
		elif rules == null and player.has("manner"):
			_check_scores(_move_scores(player, state, record["seed"], record.ply), record, wanted, place)
			report["skipped"] += 1
			if not _scores_only.has(wanted.name):
				_scores_only.append(wanted.name)
		elif _can_play(player, state) and _suits_manner(player, state):
			report["checked"] += int(_check_move(player, state, record, wanted, place))
	_check_dial(state, record, rules != null, place)


func _check_next_level(wanted):
	# It works in floating point, so its last digit may differ between platforms.
	var found = next_level(wanted.games, wanted.share, wanted.board) if _error == "" else wanted.level
	if abs(found - wanted.level) >= 0.015:
		_expect("next_level()", found, wanted.level)


func _check_dial(state, record, has_rules, place):
	for wanted in record.get("levels", []):
		var tier = _tier_at(wanted.level, record.board, record["seed"], record.ply)
		_expect("the tier at level %s%s" % [wanted.level, place], tier, wanted.tier)
	if _error != "" or not record.has("analysis") or (not has_rules and _levels_on(record.board).analyst.simulations > 0):
		return
	var work = _finished(_analysis_work(record.board, state, record["seed"]))
	var found = {"moves": [], "chances": []}
	for move in (_analysis_of(work, _legal_of(state)).moves if _error == "" else []):
		found.moves.append(action_number(move.action))
		found.chances.append(int(round(1000 * move.chance)))
	_expect("the analysis" + place, found, record.analysis)


func _check_move(player, state, record, wanted, place):
	var found = _finished(_new_work(player, state, record["seed"], record.ply))
	if _error != "":
		return false
	var has_scores = found.playouts == null or player.has("manner")
	_check_scores(found.scores if has_scores else [], record, wanted, place)
	var moves = _shown_moves([record.legal[found.index], wanted.move])
	_expect(wanted.name + "'s move" + place, moves[0], moves[1])
	return _error == ""


func _check_scores(scores, record, wanted, place):
	var legal = _shown_moves(record.legal)
	_expect("the number of %s's scores%s" % [wanted.name, place], scores.size(), wanted.scores.size())
	for k in _smaller(scores.size(), wanted.scores.size()):
		var score = _big_text(scores[k]) if scores[k] is Array else str(scores[k])
		_expect("%s's scores%s, for %s" % [wanted.name, place, legal[k]], score, wanted.scores[k])


# Moves as messages show them, from their numbers: by their text, unless they are integers.
func _shown_moves(numbers):
	var shown = []
	for number in numbers:
		shown.append(_move_texts.get(str(number), number))
	return shown


func _replay(state, record, place):
	if not _has_methods(state.rules, ["play"]):
		return
	for ply in record.moves.size():
		var legal = _legal_of(state) if state.mover != null else []
		var index = _numbers_of(legal).find(record.moves[ply])
		if index < 0:
			_fail("your rules don't allow move %d (%s),%s" % [ply + 1, _shown_moves(record.moves)[ply], place])
			return
		_play(state, legal[index])
	_expect("your to_move()" + place, state.mover, record.seat)
	if _error != "":
		return
	for action in _legal_of(state):
		if not (action is int or action is bool):
			_move_texts[str(action_number(action))] = str(action)
	var moves = _shown_moves(record.legal)
	_expect("your legal_actions()" + place, _shown_moves(_numbers_of(_legal_of(state))), moves)
	var rows = _features_of(state) if _error == "" else []
	for k in rows.size():
		if not _is_same(_counts(rows[k]), _counts(record.features[k])):
			_expect("your action_features()%s, for %s" % [place, moves[k]], rows[k], record.features[k])
	if record.get("observation") != null:
		_expect("your observation()" + place, _view_of(state, record.seat), record.observation)


func _counts(features):
	var counted = []
	for feature in features:
		counted.append(_count(feature))
	return counted


func _expect(what, found, wanted):
	if not _is_same(found, wanted):
		_fail("%s: %s, and not %s" % [what, found, wanted])


# Compares two values as JSON data, in which the order of keys means nothing, and true is 1.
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
