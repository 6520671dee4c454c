

# ---- Search by random playouts: a ladder's `mcts` player. ----

# These are quotients, since Godot 3 does not read every decimal as the nearest float.
const _EXPLORATION = 7 / 10.0
const _LOG_2 = 6243314768165359 / (1.0 * _EXACT)
const _MOST_PLIES = 100000


# A move, as the seat that made it sees it.
class _Tried:
	var visits = 0
	var points = 0  # The sum of that seat's part of each game's pot.
	var offers = 1  # The move was legal this many times.
	var replies = {}  # By seat, and then by the move's number.


# The numbers of Python's `random.Random(stream).random`, which is the Mersenne Twister.
class _Twister:
	var words = [19650218]
	var next = 0

	func _init(stream):
		var key = [stream] if stream <= _LOW_32 else [stream & _LOW_32, stream >> 32]
		for k in range(1, 624):
			words.append(((words[k - 1] ^ (words[k - 1] >> 30)) * 1812433253 + k) & _LOW_32)
		var at = 1
		for k in 624 + 623:
			var before = words[at - 1] ^ (words[at - 1] >> 30)
			if k < 624:
				var part = k % key.size()
				words[at] = ((words[at] ^ (before * 1664525)) + key[part] + part) & _LOW_32
			else:
				words[at] = ((words[at] ^ (before * 1566083941)) - at) & _LOW_32
			at += 1
			if at == 624:
				words[0] = words[623]
				at = 1
		words[0] = 1 << 31

	func uniform():
		var high = word() >> 5
		return ((high << 26) + (word() >> 6)) / (1.0 * _EXACT)

	func one_of(items):
		return items[int(uniform() * items.size())]

	func word():
		var joined = (words[next] & 0x80000000) | (words[(next + 1) % 624] & 0x7FFFFFFF)
		var y = words[(next + 397) % 624] ^ (joined >> 1) ^ ((joined & 1) * 0x9908B0DF)
		words[next] = y
		next = (next + 1) % 624
		y ^= y >> 11
		y ^= (y << 7) & 0x9D2C5680
		y ^= (y << 15) & 0xEFC60000
		return y ^ (y >> 18)


class _Playouts:
	var count
	var start
	var stream
	var random
	var root = _Tried.new()
	var played = 0
	var total_score = 0.0

	func _init(its_count, its_start, its_stream):
		count = its_count
		start = its_start
		stream = its_stream
		random = _Twister.new(its_stream)


# The index of the legal action that the playouts favour.
func _favoured(playouts, varies):
	var visits = []
	for node in _first_moves(playouts):
		visits.append(node.visits)
	var merits = _levelled(visits) if varies else _merits_of(playouts)
	var most = _largest(merits)
	var best = []
	for index in merits.size():
		if merits[index] == most:
			best.append(index)
	return playouts.random.one_of(best)


# A number for each legal action, which ranks them by their visits, and then by their points.
func _merits_of(playouts):
	var merits = []
	for node in _first_moves(playouts):
		merits.append(node.visits * (playouts.start.seating.pot * playouts.count + 1) + node.points)
	return merits


# How each legal action has fared.
func _first_moves(playouts):
	var tried = playouts.root.replies.get(playouts.start.mover, {})
	var nodes = []
	for number in _numbers_of(_legal_of(playouts.start)):
		nodes.append(tried.get(number, _Tried.new()))
	return nodes


# Runs one playout, or returns false if there are no more to run, or after a fault.
func _play_out_once(playouts):
	if playouts.played == playouts.count:
		return false
	var seating = playouts.start.seating
	var state = _copy_of(playouts.start, _draw(playouts.stream, playouts.played))
	var path = [] if state == null else _play_one(playouts.root, state, playouts.random)
	if _error != "":
		return false

	# With no rival, failures differ too: one that scores above the mean gets half the pot.
	var consolation = 0
	if seating.aimsAtScore and _has_methods(state.rules, ["scores"]):
		var score = _lead_of(state, 0)
		consolation = seating.pot / 2 if score * playouts.played > playouts.total_score else 0
		playouts.total_score += score
	_credit(path, _points_of(state), consolation)
	playouts.played += 1
	return true


# Follows the tree, adds one move to it, and plays on at random. Returns the path, as [move, seat].
func _play_one(root, state, random):
	var node = root
	var path = []
	var seat = state.mover
	while seat != null:
		if not node.replies.has(seat):
			node.replies[seat] = {}
		var tried = node.replies[seat]
		var action = _promising(tried, _legal_of(state), state.seating.pot, random)
		if _error != "":
			return path
		var number = action_number(action)
		var is_new = not tried.has(number)
		if is_new:
			tried[number] = _Tried.new()
		node = tried[number]
		path.append([node, seat])
		_play(state, action)
		seat = null if is_new else state.mover
	_play_at_random(state, random)
	return path


# Counts a playout on its path. `points` is by seat, and a seat that has none gets the `consolation`.
func _credit(path, points, consolation):
	for step in path:
		step[0].visits += 1
		step[0].points += points[step[1]] if points[step[1]] > 0 else consolation


# Picks an untried action while there is one, and otherwise the best by UCB1.
func _promising(tried, legal, pot, random):
	var untried = []
	var chosen = null
	var most = -1.0
	for action in legal:
		var child = tried.get(action_number(action))
		if child == null:
			untried.append(action)
			continue
		child.offers += 1
		var doubt = sqrt(_rough_log(child.offers) / child.visits)
		var promise = child.points / (1.0 * pot * child.visits) + _EXPLORATION * doubt
		if promise > most or (promise == most and random.uniform() < 0.5):
			chosen = action
			most = promise
	return random.one_of(untried) if untried.size() > 0 else chosen


func _play_at_random(state, random):
	var plies = 0
	while state.mover != null:
		var legal = _legal_of(state)
		if plies == _MOST_PLIES:
			_fail("a random game did not end")
		if _error != "":
			return
		_play(state, random.one_of(legal))
		plies += 1


# Near the natural logarithm, and the same on every machine.
func _rough_log(count):
	var exponent = 0
	while (count >> exponent) > 0:
		exponent += 1
	return _LOG_2 * (exponent + 2.0 * count / (1 << exponent) - 2)
