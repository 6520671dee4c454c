

# ---- A network's layers. ----
#
# A Color multiplies and adds four floats in one step of the interpreter. Those have 32 bits, which is
# exact here, because no sum of a network reaches 2^24 and its shifts are powers of two.
#
# A layer is an array of tiles of 32 outputs. Inputs and outputs are dictionaries that leave out zeros.

const _TILE = 32
const _CEILING = 1023

var _unpacked = {}


func _network(digest):
	if not _unpacked.has(digest):
		var layers = []
		for texts in _NETWORKS[digest].layers:
			var tiles = []
			for text in texts:
				tiles.append(_unpack_tile(text))
			layers.append(tiles)
		_unpacked[digest] = {"encoding": _NETWORKS[digest].encoding, "layers": layers}
	return _unpacked[digest]


# `biases` is eight Colors, and `columns` has eight for each input. All come shifted already.
func _unpack_tile(text):
	var data = StreamPeerBuffer.new()
	data.data_array = Marshalls.base64_to_raw(text)
	var biases = []
	var scales = []
	for _k in 8:
		biases.append(Color(data.get_32(), data.get_32(), data.get_32(), data.get_32()))
	for k in 8:
		var powers = Color(1 << data.get_16(), 1 << data.get_16(), 1 << data.get_16(), 1 << data.get_16())
		scales.append(Color(1, 1, 1, 1) / powers)
		biases[k] *= scales[k]
	var columns = []
	while data.get_available_bytes() > 0:
		var column = []
		for scale in scales:
			column.append(Color(data.get_16(), data.get_16(), data.get_16(), data.get_16()) * scale)
		columns.append(column)
	return {"biases": biases, "columns": columns}


# A tile's outputs, not yet rounded down. `window` holds groups of inputs by their first column.
# Nearly all the time goes here, which is why it is unrolled.
func _sums(tile, window):
	var columns = tile.columns
	var w = tile.biases
	var s0 = w[0]
	var s1 = w[1]
	var s2 = w[2]
	var s3 = w[3]
	var s4 = w[4]
	var s5 = w[5]
	var s6 = w[6]
	var s7 = w[7]
	for first in window:
		var inputs = window[first]
		for k in inputs:
			var x = inputs[k]
			w = columns[first + k]
			s0 += w[0] * x
			s1 += w[1] * x
			s2 += w[2] * x
			s3 += w[3] * x
			s4 += w[4] * x
			s5 += w[5] * x
			s6 += w[6] * x
			s7 += w[7] * x
	return [
		s0.r, s0.g, s0.b, s0.a, s1.r, s1.g, s1.b, s1.a, s2.r, s2.g, s2.b, s2.a, s3.r, s3.g, s3.b, s3.a,
		s4.r, s4.g, s4.b, s4.a, s5.r, s5.g, s5.b, s5.a, s6.r, s6.g, s6.b, s6.a, s7.r, s7.g, s7.b, s7.a,
	]


# All of a layer's outputs, plus `skip`, clipped.
func _through(layer, window, skip):
	var outputs = {}
	var k = 0
	for tile in layer:
		for total in _sums(tile, window):
			var level = total + skip.get(k, 0)
			if level >= 1:
				outputs[k] = int(level) if level < _CEILING else _CEILING
			k += 1
	return outputs


# A logit and a value for each of the head's `rows`. Tiles that hold none of them are passed over.
func _head(layer, trunk, rows):
	var done = {}
	var pairs = []
	for row in rows:
		var tile = 2 * row / _TILE
		var at = 2 * row % _TILE
		if not done.has(tile):
			done[tile] = _sums(layer[tile], {0: trunk})
		pairs.append([int(floor(done[tile][at])), int(floor(done[tile][at + 1]))])
	return pairs


# A dense network's `logits` and `worths`, one per legal action.
func _run(layers, seen):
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
