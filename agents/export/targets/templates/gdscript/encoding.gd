

# ---- From a position to a dense network's inputs. ----

const _FULL = 64  # An input of 1.
const _SPARE_ROWS = 61  # Actions that training never saw share these rows of the head.
const _MASKED_ACTIONS = 400  # With no more than this, the inputs also say which are legal.


# All that a network reads of a position, or null after a fault.
func _look(encoding, state):
	var seat = state.mover
	var legal = _legal_of(state)
	var features = _features_of(state) if encoding.feature_levels.size() > 0 else _filled(legal.size(), [])
	var rows = _head_rows(encoding, state, legal)
	if _error != "":
		return null
	var numbers = _summary(features, state, seat) if encoding.layout == null else _read(encoding, state, seat)
	if _error != "":
		return null
	var seen = {"seat": seat, "legal": legal, "rows": rows, "inputs": {}, "action_inputs": []}
	var width = _spread(numbers + [seat], encoding.levels, seen.inputs)
	if not encoding.by_name and encoding.rows.size() <= _MASKED_ACTIONS:
		for row in rows:
			if row < encoding.rows.size():
				seen.inputs[width + row] = _FULL
	for row in features:
		var inputs = {}
		seen["action_width"] = _spread(row, encoding.feature_levels, inputs)
		seen.action_inputs.append(inputs)
	return seen


func _head_rows(encoding, state, legal):
	if encoding.by_name and not _has_methods(state.rules, ["action_name"]):
		return []
	var rows = []
	for action in legal:
		var number = action_number(action)
		var spare = encoding.rows.size() + (number % _SPARE_ROWS + _SPARE_ROWS) % _SPARE_ROWS
		rows.append(encoding.rows.get(str(_for_mover(state, "action_name", [action])) if encoding.by_name else number, spare))
	return rows


# In place of an observation: each feature's range, the number of choices, and the lead.
func _summary(features, state, seat):
	var least = features[0].duplicate()
	var most = features[0].duplicate()
	for row in features:
		for k in row.size():
			least[k] = _smaller(least[k], row[k])
			most[k] = _larger(most[k], row[k])
	return least + most + [features.size(), _lead_of(state, seat)]


# The seat's observation, with its own item first in each list that has one for each seat.
func _turned_view(encoding, state, seat):
	var view = _view_of(state, seat)
	if seat > 0:
		for way in encoding.pairs:
			view = _turned(view, way, 0, seat, state.seating.sideOf.size())
	return view


func _read(encoding, state, seat):
	var view = _turned_view(encoding, state, seat)
	if view == null:
		return _fail("this tier needs the state's observation()")
	var numbers = _filled(encoding.levels.size() - 1, 0.0)
	_add_place(encoding.layout, view, numbers)
	return numbers


# Returns `value` with the list at the key path `way` beginning at the item of `seat`, if it has one for each of `seats`.
func _turned(value, way, depth, seat, seats):
	if depth == way.size():
		var is_by_seat = _is_list(value) and value.size() == seats
		return _items_at(value, range(seat, seats) + range(seat)) if is_by_seat else value
	if not (value is Dictionary):
		return value
	var fields = _with_text_keys(value)
	fields[way[depth]] = _turned(fields.get(way[depth]), way, depth + 1, seat, seats)
	return fields


func _add_place(layout, value, numbers):
	if value == null:
		return
	if layout.has("present"):
		numbers[layout.present] += 1
	if _is_number(value):
		_add_number(layout, int(value) if value is bool else value, numbers)
	elif _is_list(value):
		_add_items(layout, value, value.size(), numbers)
	elif value is Dictionary:
		var fields = _with_text_keys(value)
		for key in layout.get("fields", {}):
			_add_place(layout.fields[key], fields.get(key), numbers)
	elif _is_text(value):
		_add_word(layout, str(value), numbers)
		if layout.has("items"):
			_add_items(layout, str(value), str(value).length(), numbers)
	else:
		_fail("the observation holds %s, which is not JSON data" % [value])


func _add_number(layout, number, numbers):
	if number is float and (is_nan(number) or is_inf(number)):
		_fail("the observation holds NaN or infinity")
		return
	if layout.has("number"):
		numbers[layout.number] += number
	if layout.has("words") and number == int(number):
		_add_word(layout, int(number), numbers)


func _add_word(layout, word, numbers):
	if layout.has("words") and layout.words.has(word):
		numbers[layout.words[word]] += 1


# `items` is a list, or a text with its letters.
func _add_items(layout, items, count, numbers):
	if layout.has("length"):
		numbers[layout.length] += count
	if layout.has("items"):
		for k in _smaller(count, layout.items.size()):
			_add_place(layout.items[k], items[k], numbers)
	if layout.has("each"):
		for k in count:
			_add_place(layout.each, items[k], numbers)
	if layout.has("last") and count > 0:
		_add_place(layout.last, items[count - 1], numbers)


# Each number gives an input that rises with it, and is shared between its two nearest levels, if it has
# more than two. Fills `inputs`, and returns how many there are with the zeros.
func _spread(numbers, columns, inputs):
	var at = 0
	for column in columns.size():
		var levels = columns[column]
		var scaled = floor(numbers[column] * 4096.0 + 0.5)
		var value = levels[0] if scaled <= levels[0] else int(scaled) if scaled < levels[-1] else levels[-1]
		var rise = (value - levels[0]) * _FULL / (levels[-1] - levels[0])
		if rise > 0:
			inputs[at] = rise
		at += 1
		if levels.size() > 2:
			var below = _smaller(levels.bsearch(value, false), levels.size() - 1) - 1
			var part = (value - levels[below]) * _FULL / (levels[below + 1] - levels[below])
			if part < _FULL:
				inputs[at + below] = _FULL - part
			if part > 0:
				inputs[at + below + 1] = part
			at += levels.size()
	return at
