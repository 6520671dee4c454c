

# ---- Telling the client of moves and inputs that a tier does not know. No move depends on this. ----

# Emitted at every move, for each thing in your position that the tier did not meet when it was made.
# `unknown` has the `tier`, a `kind` ("move", "input" or "feature"), and a `text` such as "the move Fireball".
signal met_unknown(unknown)

# Whether the first few of each kind also push a warning.
var warns_of_unknown = true

const _MOST_WARNINGS = 5

var _warned = {"move": {}, "input": {}, "feature": {}}


# `texts` is a dictionary that serves as a set.
func _tell(tier, kind, texts):
	var told = _warned[kind]
	for text in texts:
		emit_signal("met_unknown", {"tier": tier, "kind": kind, "text": text})
		if warns_of_unknown and told.size() < _MOST_WARNINGS and not told.has(text):
			told[text] = true
			var warning = "Ladderproof: the tier %s does not know %s, and plays on. " % [tier, text]
			warning += "Unless that is merely rare, the game differs from the one that was measured."
			if told.size() == _MOST_WARNINGS:
				warning += " No further %ss are told: the signal met_unknown has them all." % kind
			push_warning(warning)


func _tell_unknown_features(tier, rows):
	var texts = {}
	for row in rows:
		for k in row.size():
			var bounds = _FEATURE_BOUNDS[k]
			if bounds.size() > 0 and (row[k] < bounds[0] or row[k] > bounds[1]):
				texts["the feature %s = %s" % [FEATURES[k], row[k]]] = true
	_tell(tier, "feature", texts)


# Reports what the tier does not know in the real position, never in one that a search or a look imagines.
func _tell_unknown(tier, player, state, legal):
	if player.has("playouts"):
		return
	var encoding = _NETWORKS[player.network].encoding if player.has("network") else null
	if encoding == null or encoding.feature_levels.size() > 0:
		_tell_unknown_features(tier, _features_of(state))
	if encoding == null:
		return
	var moves = {}
	var rows = _head_rows(encoding, state, legal)
	for k in rows.size():
		if rows[k] >= encoding.rows.size():
			moves["the move %s" % [_for_mover(state, "action_name", [legal[k]]) if encoding.by_name else legal[k]]] = true
	_tell(tier, "move", moves)
	if encoding.layout != null:
		var inputs = {}
		_find_unknown(encoding.layout, _turned_view(encoding, state, state.mover), "observation", encoding.levels, inputs)
		_tell(tier, "input", inputs)


# Add to `texts` each place of `value` that `layout` passes over, or would read as another value.
# `columns` holds the levels of each slot. It is null inside an "each", whose slots hold sums.
func _find_unknown(layout, value, path, columns, texts):
	if value == null:
		if layout.has("number") and not layout.has("present"):
			texts["a missing " + path] = true
	elif _is_number(value):
		var number = int(value) if value is bool else value
		if not _knows_number(layout, number, columns):
			texts["%s = %s" % [path, number]] = true
	elif _is_list(value):
		_find_unknown_items(layout, value, value.size(), path, columns, texts)
	elif value is Dictionary:
		var fields = _with_text_keys(value)
		var parts = layout.get("fields", {})
		for key in fields:
			_find_unknown(parts.get(key, {}), fields[key], path + "." + key, columns, texts)
		for key in parts:
			if not fields.has(key):
				_find_unknown(parts[key], null, path + "." + key, columns, texts)
	elif not layout.get("words", {}).has(str(value)):
		if layout.has("items"):
			_find_unknown_items(layout, str(value), str(value).length(), path, columns, texts)
		else:
			texts["%s = \"%s\"" % [path, value]] = true


# `items` is a list, or a text with its letters.
func _find_unknown_items(layout, items, count, path, columns, texts):
	var placed = layout.get("items", [])
	var each = layout.get("each")
	# A list that never varied in length has no "each", and must have all of its items.
	for k in _larger(count, 0 if layout.has("length") else placed.size()):
		var item = items[k] if k < count else null
		if each != null and (k >= placed.size() or _is_text(item) or each.has("words")):
			_find_unknown(each, item, path + "[]", null, texts)
		else:
			_find_unknown(placed[k] if k < placed.size() else {}, item, "%s[%d]" % [path, k], columns, texts)


func _knows_number(layout, number, columns):
	# Where whole numbers have slots of their own, they name things, as the cards of a hand do.
	for word in layout.get("words", {}):
		if word is int:
			return number == int(number) and layout.words.has(int(number))
	if columns == null or not layout.has("number"):
		return layout.has("number")
	# Good play often goes a little outside the levels, so a number may be as far out as they are wide.
	var low = columns[layout.number][0] / 4096.0
	var high = columns[layout.number][-1] / 4096.0
	return low - (high - low) <= number and number <= high + (high - low)
