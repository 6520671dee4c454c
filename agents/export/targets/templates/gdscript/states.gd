

# ---- Reading your state. Below, `rules` is your own object, and a `state` is an `_InTurn` around it. ----

const _STRING_NAME = 21  # Godot 4's TYPE_STRING_NAME. In Godot 3 it is an array's, so rule those out first.
const _LOW_32 = 0xFFFFFFFF

var _hashes = {}


func _hash_of(text):
	var low = 0x811C9DC5
	var high = 0x050C5D1F
	if text != "":
		# The two Godots share no shorter way to UTF-8.
		for byte in Marshalls.base64_to_raw(Marshalls.utf8_to_base64(text)):
			low = ((low ^ byte) * 0x01000193) & _LOW_32
			high = ((high ^ byte ^ (low >> 16)) * 0x01000193) & _LOW_32
	return (1 << 52) | ((high >> 12) << 32) | low


func _has_methods(rules, methods):
	for method in methods:
		if not (is_instance_valid(rules) and rules.has_method(method)):
			return _fail("this tier needs the state's %s()" % method, false)
	return _error == ""


func _can_play(player, state):
	if _error != "":
		return false
	return not _searches(player) or _has_methods(state.rules, ["search_copy", "play", "winner"])


func _legal_of(state):
	if state.takes_seat.has("legal_actions"):
		return _checked_actions(state.rules.legal_actions(state.mover))
	return _checked_actions(state.rules.legal_actions())


func _checked_actions(legal):
	return legal if _is_list(legal) and legal.size() > 0 else _fail("there is no legal action", [])


func _numbers_of(actions):
	var numbers = []
	for action in actions:
		numbers.append(action_number(action))
	return numbers


func _features_of(state):
	var count = _legal_of(state).size()
	if FEATURES.size() == 0:
		return _filled(count, [])
	if not _has_methods(state.rules, ["action_features"]):
		return []
	var rows = _checked_rows(_for_mover(state, "action_features", []))
	return rows if rows.size() == count else _fail("action_features() needs a row per legal action", [])


# Returns the rows of features as floats, or no rows at all if one is wrong.
func _checked_rows(rows):
	if not _is_list(rows):
		return _fail("features come as an array of rows, one per legal action", [])
	var checked = []
	for row in rows:
		var numbers = _floats(row)
		if numbers == null or numbers.size() != FEATURES.size():
			return _fail("a row needs %d finite numbers, one per feature" % FEATURES.size(), [])
		checked.append(numbers)
	return checked


# Returns the values as floats, or null unless all are numbers that stay finite in the units that features count in.
func _floats(values):
	if not _is_list(values):
		return null
	var numbers = []
	for value in values:
		if not _is_number(value):
			return null
		# Godot 3's float() has only 32 bits.
		var number = (int(value) if value is bool else value) * 1.0
		if is_nan(number) or is_inf(number * _FEATURE_SCALE):
			return null
		numbers.append(number)
	return numbers


func _view_of(state, seat):
	var view = state.rules.observation(seat) if state.rules.has_method("observation") else null
	return state.rules.grid() if view == null and state.rules.has_method("grid") else view


# In both Godots the packed arrays, whose names differ, are the types after Array.
func _is_list(value):
	return typeof(value) >= TYPE_ARRAY


func _is_number(value):
	return value is int or value is float or value is bool


func _is_text(value):
	return value is String or (typeof(value) == _STRING_NAME and not _is_list(value))


func _with_text_keys(fields):
	var made = {}
	for key in fields:
		made[str(int(key) if key is bool else key)] = fields[key]
	return made


func _filled(count, value):
	var items = []
	for _k in count:
		items.append(value)
	return items
