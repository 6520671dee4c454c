

# ---- A network's search. Values are in parts of 4096, for the seat that takes an edge. ----
#
# Values are backed up for one side, the viewpoint, and with two sides the other's is the negative. With more, the
# tree holds only the searching side's choices, and between those the other seats play the network's best moves.
#
# Nothing points up the tree, since Godot never frees a cycle. A simulation keeps its path instead.

const _MOST_REPLIES = 64  # With more than two sides, a simulation gives up after so many moves in a row by the others.


class _Fork:
	var state
	var side  # This is 1 if the mover is on the viewpoint's side, and otherwise -1.
	var visits = 0
	var edges = []


class _Edge:
	var action
	var prior
	var guess
	var total = 0
	var visits = 0
	var worth  # This is the mean of the guess, which counts as `trust` visits, and of the simulations.
	var proof = null
	var children = {}  # The key is what the next seat sees. In an exact search there is one, under "".


class _Tree:
	var style
	var network
	var viewpoint
	var stream
	var simulations
	var least_visits  # The first simulations give each of the root's moves this many.
	var root


func _new_tree(player, network, start, seen, stream):
	var tree = _Tree.new()
	tree.style = player.search
	tree.network = network
	tree.viewpoint = 0 if start.seating.sides.size() == 2 else start.mover
	tree.stream = stream
	tree.simulations = player.simulations
	tree.least_visits = player.get("least_visits", 0)
	tree.root = _grow(tree, start, seen, [])
	return tree


# Returns the `logits` and the `worths` of the root's moves.
func _judgement_of(tree, varies):
	var style = tree.style
	var root = tree.root
	var proof = _proof_of(style, root)
	var merits = []
	var worths = []
	for edge in root.edges:
		# While a tier varies its moves, their values count for more than their visits.
		var merit = (8 if varies else 1) * _value_of(edge)
		if proof != null:
			merit += 32768 if edge.proof == proof else 0
		elif edge.proof != null and edge.proof <= -style.won:
			merit -= 32768
		else:
			merit += (4096 if varies else 32768) * edge.visits / root.visits
		merits.append(merit)
		worths.append(_value_of(edge))
	return {"logits": merits, "worths": worths}


# Runs one simulation, or returns false if there are no more to run.
func _simulate_once(tree):
	var style = tree.style
	var root = tree.root
	if root.visits >= tree.simulations or _proof_of(style, root) != null:
		return false
	var stream = _draw(tree.stream, root.visits)
	var fork = root
	var path = []
	while fork != null:
		var edge = _select(style, fork, tree.least_visits if fork == root else 0)
		path.push_front([fork, edge])
		if edge.proof != null:
			_back_up(style, path, fork.side * edge.proof, null)
			break
		if style.exact and edge.children.has(""):
			fork = edge.children[""]
		else:
			var state = _copy_of(fork.state, stream) if style.exact or fork == root else fork.state
			fork = null if state == null else _follow(tree, state, edge, path)
	return true


# Plays an edge. Returns the fork that it leads to if that is known, and else ends the simulation.
func _follow(tree, state, edge, path):
	var style = tree.style
	_play(state, edge.action)
	if state.seating.sides.size() > 2 and not _play_replies(tree.network, state, tree.viewpoint):
		_back_up(style, path, edge.guess, null)
		return null
	if state.mover == null:
		var value = _payoff(style, state, tree.viewpoint)
		_back_up(style, path, value, value if style.exact else null)
		return null
	var seen = _look(tree.network.encoding, state)
	if seen == null:
		return null
	var key = ""
	if not style.exact:
		key = str([seen.seat, _numbers_of(seen.legal), seen.rows, seen.inputs, seen.action_inputs])
	if not edge.children.has(key):
		edge.children[key] = _grow(tree, state, seen, path)
		return null
	edge.children[key].state = state
	return edge.children[key]


# Plays the best moves of the rivals of `seat` in place. Returns false if they still move after `_MOST_REPLIES`.
func _play_replies(network, state, seat):
	var count = 0
	while state.mover != null and _are_rivals(state.seating, state.mover, seat):
		var seen = _look(network.encoding, state) if count < _MOST_REPLIES else null
		if seen == null:
			return false
		var logits = _run(network, seen).logits
		_play(state, seen.legal[logits.find(_largest(logits))])
		count += 1
	return true


func _grow(tree, state, seen, path):
	var style = tree.style
	var found = _run(tree.network, seen)
	var sharp = _softmax(found.logits, 16)
	var soft = _softmax(found.logits, style.softness)
	var fork = _Fork.new()
	fork.state = state
	fork.side = -1 if _are_rivals(state.seating, seen.seat, tree.viewpoint) else 1
	var total = 0
	for k in seen.legal.size():
		var edge = _Edge.new()
		edge.action = seen.legal[k]
		edge.prior = soft.odds[k] * 65536 / soft.whole
		edge.guess = found.worths[k]
		edge.worth = edge.guess
		fork.edges.append(edge)
		total += sharp.odds[k] * edge.guess
	_back_up(style, path, fork.side * _floor_divide(total, sharp.whole), null)
	return fork


func _softmax(logits, step):
	var best = _largest(logits)
	var odds = []
	var whole = 0
	for logit in logits:
		odds.append(_odds_at((best - logit) / step) >> 14)
		whole += odds[-1]
	return {"odds": odds, "whole": whole}


func _select(style, fork, least_visits):
	var reach = style.exploration * int(sqrt(65536.0 * (fork.visits + 1)))
	var chosen = null
	var most = 0
	for edge in fork.edges:
		var score = edge.worth
		if edge.proof != null:
			score = edge.proof
		elif edge.visits < least_visits:
			return edge
		else:
			score += ((reach * edge.prior) >> 24) / (edge.visits + 1)
		if chosen == null or score > most:
			chosen = edge
			most = score
	return chosen


# `path` starts at the leaf. `value` and `proof` are for the viewpoint.
func _back_up(style, path, value, proof):
	for step in path:
		var fork = step[0]
		var edge = step[1]
		var side = fork.side
		edge.total += side * value
		edge.visits += 1
		edge.worth = _floor_divide(edge.total + style.trust * edge.guess, edge.visits + style.trust)
		fork.visits += 1
		if proof != null:
			edge.proof = side * proof
			proof = _proof_of(style, fork)
			if proof != null:
				proof = side * (proof - int(proof > 0) + int(proof < 0))


func _value_of(edge):
	return edge.worth if edge.proof == null else edge.proof


func _proof_of(style, fork):
	var best = null
	var is_open = false
	for edge in fork.edges:
		if edge.proof == null:
			is_open = true
		elif best == null or edge.proof > best:
			best = edge.proof
	return null if best == null or (is_open and best < style.won) else best


# Returns what a finished game is worth to the side of `seat`.
func _payoff(style, state, seat):
	var outcome = _outcome_of(state, seat)
	var lead = _lead_of(state, seat)
	var direction = 1 if lead > 0 else -1
	var rivals = state.seating.sides.size() - 1
	var part = _big_sum([], _big(floor(abs(lead) * 1000 + 0.5)), style.margin)
	_big_divide(part, style.usual)
	if style.win == 0 or rivals == 0:
		return outcome * style.win + direction * _big_capped(part, 64 * 4096)
	var capped_lead = direction * _big_capped(part, 2 * style.margin)
	if rivals == 1:
		return outcome * style.win + (capped_lead if outcome * lead > 0 else 0)
	# A win alone is worth `win`, and an even part of the pot nothing.
	var taken = style.win * (rivals + 1) * _points_of(state)[seat] / state.seating.pot
	return taken / rivals - style.win / rivals + capped_lead
