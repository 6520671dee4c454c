

# ---- A convolutional network, for a game in which a move is an empty square of the grid. ----


func _grid_logits(layers, scales, state):
	var legal = _numbers_of(_legal_of(state))
	var features = _features_of(state)
	var grid = state.rules.grid() if _has_methods(state.rules, ["grid"]) else null
	var owners = _owners(grid, legal)
	if _error != "":
		return []
	var taps = _taps(grid.size(), grid[0].size())
	var squares = range(owners.size())
	var planes = _planes(owners, state.mover, legal, features, scales)
	var nothing = _filled(squares.size(), {})
	var trunk = _convolve(layers[0], planes, nothing, taps, squares)
	for k in range(1, layers.size() - 1, 2):
		var inner = _convolve(layers[k], trunk, nothing, taps, squares)
		trunk = _convolve(layers[k + 1], inner, trunk, taps, legal if k == layers.size() - 3 else squares)
	var logits = []
	for square in legal:
		logits.append(_head(layers[-1], trunk[square], [0])[0][0])
	return logits


# The grid's rows, end to end.
func _owners(grid, legal):
	var owners = []
	for row in (grid if _is_list(grid) else []):
		var numbers = _floats(row)
		if numbers == null or numbers.size() != grid[0].size():
			return _fail("grid() must give rows of 0, 1 or -1, all of one length")
		owners += numbers
	for square in legal:
		if square < 0 or square >= owners.size():
			return _fail("the action %d is no square of grid()" % square)
	return owners


# Each square's inputs. `scales` turn a move's features into the whole counts that the planes hold.
func _planes(owners, seat, legal, features, scales):
	var left = legal.size()
	var clock = [left % 2 * 8, _smaller(left, 16), _smaller(left >> 2, 255)]
	var planes = []
	for square in owners.size():
		var levels = []
		for who in [seat, 1 - seat, -1]:
			levels.append(8 if owners[square] == who else 0)
		var move = legal.find(square)
		for k in scales.size():
			var count = int(_count(features[move][k])) if move >= 0 else 0
			levels.append(_floor_divide(count * scales[k], _FEATURE_SCALE))
		planes.append(_without_zeros(levels + clock))
	return planes


func _without_zeros(levels):
	var inputs = {}
	for k in levels.size():
		if levels[k] != 0:
			inputs[k] = levels[k]
	return inputs


# For each square, its neighbours on the board by their place among the 3 by 3.
func _taps(rows, columns):
	var taps = []
	for row in rows:
		for column in columns:
			var near = {}
			for down in 3:
				for across in 3:
					var y = row + down - 1
					var x = column + across - 1
					if y >= 0 and y < rows and x >= 0 and x < columns:
						near[3 * down + across] = y * columns + x
			taps.append(near)
	return taps


# The outputs of `squares`, by square.
func _convolve(layer, inputs, skip, taps, squares):
	var depth = layer.columns.size() / 9
	var outputs = {}
	for square in squares:
		var window = {}
		for tap in taps[square]:
			window[tap * depth] = inputs[taps[square][tap]]
		outputs[square] = _through(layer, window, skip[square])
	return outputs
