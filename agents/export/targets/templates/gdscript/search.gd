

# ---- A network's search. Values are in parts of 4096, for the seat that takes an edge. ----
#
# Nothing points up the tree, since Godot never frees a cycle. A simulation keeps its path instead.


class _Fork:
	var state
	var seat
	var visits = 0
	var edges = []


class _Edge:
	var action
	var prior
	var guess
	var total = 0
	var visits = 0
	var proof = null
	var children = {}  # The key is what the next seat sees. Without luck or secrets there is one, under "".


func _search(player, network, start, seen, stream, varies):
	var style = player.search
	var root = _grow(style, network, start, seen, [])
	while _error == "" and root.visits < player.simulations and _proof_of(style, root) == null:
		_simulate(style, network, root, _draw(stream, root.visits))
	if _error != "":
		return []
	var proof = _proof_of(style, root)
	var merits = []
	for edge in root.edges:
		# While a tier varies its moves, their values count for more than their visits.
		var merit = (8 if varies else 1) * _value_of(style, edge)
		if proof != null:
			merit += 32768 if edge.proof == proof else 0
		elif edge.proof != null and edge.proof <= -style.won:
			merit -= 32768
		else:
			merit += (4096 if varies else 32768) * edge.visits / root.visits
		merits.append(merit)
	return merits


func _simulate(style, network, root, stream):
	var fork = root
	var path = []
	while fork != null:
		var edge = _select(style, fork)
		path.push_front([fork, edge])
		if edge.proof != null:
			_back_up(style, path, (1 - 2 * fork.seat) * edge.proof, null)
			return
		if style.exact and edge.children.has(""):
			fork = edge.children[""]
		else:
			var state = _copy_of(fork.state, stream) if style.exact or fork == root else fork.state
			fork = null if state == null else _follow(style, network, state, edge, path)


# Plays an edge. Returns the fork that it leads to if that is known, and else ends the simulation.
func _follow(style, network, state, edge, path):
	state.play(edge.action)
	if _seat_of(state) == null:
		var value = _payoff(style, state)
		_back_up(style, path, value, value if style.exact else null)
		return null
	var seen = _look(network.encoding, state)
	if seen == null:
		return null
	var key = ""
	if not style.exact:
		key = str([seen.seat, _numbers_of(seen.legal), seen.rows, seen.inputs, seen.action_inputs])
	if not edge.children.has(key):
		edge.children[key] = _grow(style, network, state, seen, path)
		return null
	edge.children[key].state = state
	return edge.children[key]


func _grow(style, network, state, seen, path):
	var found = _run(network.layers, seen)
	var sharp = _softmax(found.logits, 16)
	var soft = _softmax(found.logits, style.softness)
	var fork = _Fork.new()
	fork.state = state
	fork.seat = seen.seat
	var total = 0
	for k in seen.legal.size():
		var edge = _Edge.new()
		edge.action = seen.legal[k]
		edge.prior = soft.odds[k] * 65536 / soft.whole
		edge.guess = found.worths[k]
		fork.edges.append(edge)
		total += sharp.odds[k] * edge.guess
	_back_up(style, path, (1 - 2 * seen.seat) * _floor_divide(total, sharp.whole), null)
	return fork


func _softmax(logits, step):
	var best = _largest(logits)
	var odds = []
	var whole = 0
	for logit in logits:
		odds.append(_odds_at((best - logit) / step) >> 14)
		whole += odds[-1]
	return {"odds": odds, "whole": whole}


func _select(style, fork):
	var reach = style.exploration * int(sqrt(65536.0 * (fork.visits + 1)))
	var chosen = null
	var most = 0
	for edge in fork.edges:
		var score = _value_of(style, edge)
		if edge.proof == null:
			score += ((reach * edge.prior) >> 24) / (edge.visits + 1)
		if chosen == null or score > most:
			chosen = edge
			most = score
	return chosen


# `path` starts at the leaf. `value` and `proof` are for the first seat.
func _back_up(style, path, value, proof):
	for step in path:
		var fork = step[0]
		var edge = step[1]
		var side = 1 - 2 * fork.seat
		edge.total += side * value
		edge.visits += 1
		fork.visits += 1
		if proof != null:
			edge.proof = side * proof
			proof = _proof_of(style, fork)
			if proof != null:
				proof = side * (proof - int(proof > 0) + int(proof < 0))


func _value_of(style, edge):
	if edge.proof != null:
		return edge.proof
	return _floor_divide(edge.total + style.trust * edge.guess, edge.visits + style.trust)


func _proof_of(style, fork):
	var best = null
	var is_open = false
	for edge in fork.edges:
		if edge.proof == null:
			is_open = true
		elif best == null or edge.proof > best:
			best = edge.proof
	return null if best == null or (is_open and best < style.won) else best


# Returns what a finished game is worth to the first seat.
func _payoff(style, state):
	var winner = _winner_of(state)
	var lead = _lead_of(state)
	var part = _big_sum([], _big(floor(abs(lead) * 1000 + 0.5)), style.margin)
	_big_divide(part, style.usual)
	if style.win == 0:
		return _big_capped(part, 64 * 4096) * (1 if lead > 0 else -1)
	if winner == null:
		return 0
	var side = 1 - 2 * winner
	return side * (style.win + (_big_capped(part, 2 * style.margin) if side * lead > 0 else 0))
