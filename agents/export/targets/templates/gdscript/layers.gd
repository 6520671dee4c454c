

# ---- A network's layers. ----
#
# A Color multiplies and adds four floats in one step of the interpreter. Those have 32 bits, which is
# exact here, because no sum of a network reaches 2^24 and its shifts are powers of two.
#
# So a layer's outputs go in lanes of four. Its `biases` have a Color for each lane, and so has the column
# of each input. All come shifted already. Inputs and outputs are dictionaries that leave out zeros.

const _CEILING = 1023
const _REMEMBERED = 1000  # A network keeps its judgement of this many recent positions, and of as many before those.

var _unpacked = {}


class _Layer:
	var scales = []
	var biases = []
	var columns = []


class _Network:
	var encoding
	var layers = []
	var pieces_left = []  # Each is a layer, some of its weights in base 64, and the bytes of one. The next is last.
	var recent = {}
	var earlier = {}


func _network(digest):
	while _unpack_piece(digest):
		pass
	return _unpacked[digest]


# Unpacks a little of a network, or returns false if that is all done.
func _unpack_piece(digest):
	if not _unpacked.has(digest):
		_unpacked[digest] = _empty_network(_NETWORKS[digest])
	var piece = _unpacked[digest].pieces_left.pop_back()
	if piece == null:
		return false
	var layer = piece[0]
	var data = StreamPeerBuffer.new()
	data.data_array = Marshalls.base64_to_raw(piece[1])
	while data.get_available_bytes() > 0:
		var column = []
		for scale in layer.scales:
			if piece[2] == 1:
				column.append(Color(data.get_8(), data.get_8(), data.get_8(), data.get_8()) * scale)
			else:
				column.append(Color(data.get_16(), data.get_16(), data.get_16(), data.get_16()) * scale)
		layer.columns.append(column)
	return true


func _empty_network(packed):
	var network = _Network.new()
	network.encoding = packed.encoding
	for own in packed.layers:
		var layer = _Layer.new()
		for k in range(0, own.biases.size(), 4):
			var powers = Color(1 << own.shifts[k], 1 << own.shifts[k + 1], 1 << own.shifts[k + 2], 1 << own.shifts[k + 3])
			layer.scales.append(Color(1, 1, 1, 1) / powers)
			layer.biases.append(Color(own.biases[k], own.biases[k + 1], own.biases[k + 2], own.biases[k + 3]) / powers)
		network.layers.append(layer)
		for text in own.weights:
			network.pieces_left.push_front([layer, text, own.bytes])
	return network


# A Color for each lane, of which those in `lanes` hold their outputs, not yet rounded down.
# `window` holds groups of inputs by their first column.
func _sums(layer, window, lanes):
	var all_columns = layer.columns
	var columns = []
	var values = []
	for first in window:
		for k in window[first].keys():
			columns.append(all_columns[first + k])
		values += window[first].values()
	if columns.size() % 2 != 0:
		columns.append(columns[0])
		values.append(0)
	var sums = layer.biases.duplicate()
	var in_twelves = columns.size() - columns.size() % 12
	_add_twelve_at_once(sums, columns, values, range(0, in_twelves, 12), lanes)
	_add_two_at_once(sums, columns, values, range(in_twelves, columns.size(), 2), lanes)
	return sums


# Nearly all the time goes here. The more inputs one statement adds, the fewer steps the interpreter takes.
func _add_twelve_at_once(sums, columns, values, starts, lanes):
	for at in starts:
		var a = columns[at]
		var b = columns[at + 1]
		var c = columns[at + 2]
		var d = columns[at + 3]
		var e = columns[at + 4]
		var f = columns[at + 5]
		var g = columns[at + 6]
		var h = columns[at + 7]
		var i = columns[at + 8]
		var j = columns[at + 9]
		var k = columns[at + 10]
		var l = columns[at + 11]
		var xa = values[at]
		var xb = values[at + 1]
		var xc = values[at + 2]
		var xd = values[at + 3]
		var xe = values[at + 4]
		var xf = values[at + 5]
		var xg = values[at + 6]
		var xh = values[at + 7]
		var xi = values[at + 8]
		var xj = values[at + 9]
		var xk = values[at + 10]
		var xl = values[at + 11]
		for lane in lanes:
			sums[lane] += (
				a[lane] * xa + b[lane] * xb + c[lane] * xc + d[lane] * xd
				+ e[lane] * xe + f[lane] * xf + g[lane] * xg + h[lane] * xh
				+ i[lane] * xi + j[lane] * xj + k[lane] * xk + l[lane] * xl
			)


func _add_two_at_once(sums, columns, values, starts, lanes):
	for at in starts:
		var a = columns[at]
		var b = columns[at + 1]
		var xa = values[at]
		var xb = values[at + 1]
		for lane in lanes:
			sums[lane] += a[lane] * xa + b[lane] * xb


# All of a layer's outputs, plus `skip`, clipped.
func _through(layer, window, skip):
	var outputs = {}
	var sums = _sums(layer, window, layer.biases.size())
	var first = 0
	for four in sums:
		for k in 4:
			if four[k] >= 1:
				outputs[first + k] = int(four[k]) if four[k] < _CEILING else _CEILING
		first += 4
	for k in skip.keys():
		var level = sums[k >> 2][k & 3] + skip[k]
		if level >= 1:
			outputs[k] = int(level) if level < _CEILING else _CEILING
	return outputs


# A logit and a value for each of the head's `rows`. A lane holds two rows, and only those needed are summed.
func _head(layer, trunk, rows):
	var lanes = {}
	for row in rows:
		lanes[row / 2] = true
	var sums = _sums(layer, {0: trunk}, lanes.keys())
	var pairs = []
	for row in rows:
		var four = sums[row / 2]
		pairs.append([int(floor(four[2 * (row % 2)])), int(floor(four[2 * (row % 2) + 1]))])
	return pairs


# A dense network's `logits` and `worths`, one per legal action, which the caller must not change.
# A search meets many of the positions that the one before it did, so they are remembered.
func _run(network, seen):
	var key = str([seen.rows, seen.inputs.keys(), seen.inputs.values(), seen.action_inputs])
	if not network.recent.has(key):
		if network.recent.size() == _REMEMBERED:
			network.earlier = network.recent
			network.recent = {}
		network.recent[key] = network.earlier[key] if network.earlier.has(key) else _judge(network.layers, seen)
	return network.recent[key]


func _judge(layers, seen):
	var trunk = _through(layers[0], {0: seen.inputs}, {})
	for k in range(1, layers.size() - 1, 2):
		trunk = _through(layers[k + 1], {0: _through(layers[k], {0: trunk}, {})}, trunk)
	# The head's first row counts for every action. Then come those of an action's inputs, then its own.
	var shared = 1 + seen.action_width
	var rows = range(shared)
	for row in seen.rows:
		rows.append(shared + row)
	var head = _head(layers[-1], trunk, rows)
	var sides = [[], []]
	for action in seen.rows.size():
		var inputs = seen.action_inputs[action]
		for side in 2:
			var total = 0
			for k in inputs:
				total += inputs[k] * head[1 + k][side]
			sides[side].append(_floor_divide(total, _FULL) + head[0][side] + head[shared + action][side])
	return {"logits": sides[0], "worths": sides[1]}


# The `logits` with what a personality adds to them: the gain of each action's row of the head, and a part of
# that of each of its inputs.
func _leaned(logits, leaning, seen):
	var leaned = []
	for action in logits.size():
		var total = 0
		for pair in leaning.inputs:
			total += seen.action_inputs[action].get(pair[0], 0) * pair[1]
		for pair in leaning.rows:
			total += _FULL * pair[1] if pair[0] == seen.rows[action] else 0
		leaned.append(logits[action] + _floor_divide(total, _FULL))
	return leaned
