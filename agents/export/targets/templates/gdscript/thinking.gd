

# ---- Work in small steps, so that a frame need not freeze. The blocking calls take the very same steps. ----

# Godot 4 keeps the time in a singleton that Godot 3 may lack.
var _clock = Engine.get_singleton("Time") if Engine.has_singleton("Time") else OS


# A move or an analysis that is worked out a slice at a time. Leave your state as it is, until it is done or cancelled.
class Thinking:
	var result = null  # This is null until the work is done, and stays so if it fails or is cancelled.
	var _tiers
	var _work

	# Works for about this long, and for at least one step. Returns true if there is no more to do.
	func advance(milliseconds):
		if _work != null and _tiers._advance(_work, milliseconds):
			result = _tiers._result_of(_work)
			_work = null
		return _work == null

	func cancel():
		result = null
		_work = null


# One player's work on one position. Each of the fields after `analyst` is null until its stage is reached.
class _Work:
	var player
	var state
	var game_seed
	var ply
	var analyst  # This is null unless the work is an analysis.
	var seen
	var tree
	var playouts
	var scores
	var worths
	var lookout
	var index


func _new_work(player, state, game_seed, ply):
	var work = _Work.new()
	work.player = player
	work.state = state
	work.game_seed = game_seed
	work.ply = ply
	return work


# Returns the `Thinking` that does some work, which has ended already if there was a fault.
func _thinking(work):
	var thinking = Thinking.new()
	thinking._tiers = self
	thinking._work = _answer(work)
	return thinking


func _advance(work, milliseconds):
	var end = _clock.call("get_ticks_usec") + 1000 * milliseconds
	while _step(work):
		if _clock.call("get_ticks_usec") >= end:
			return false
	return true


# Does all of some work, and returns it.
func _finished(work):
	while _step(work):
		pass
	return work


# Returns the move or the analysis of some work that is finished, or null after a fault.
func _result_of(work):
	if _error != "":
		return _answer(null)
	var legal = _legal_of(work.state)
	if work.analyst != null:
		return _answer(_analysis_of(work, legal))
	if legal.size() > 1 or work.player.has("opening"):
		_tell_unknown(work.player.name, work.player, work.state, legal)
	return _answer(legal[work.index] if _error == "" else null)


# Takes one step, or returns false if there is none left.
func _step(work):
	if _error != "" or work.index != null:
		return false
	if work.scores == null:
		_step_to_scores(work)
	elif work.lookout != null:
		work.index = _try_safer_move(work.lookout)
	elif work.analyst != null:
		return false
	elif work.player.has("manner"):
		_begin_manner(work)
	elif work.playouts != null:
		work.index = _favoured(work.playouts, _varies(work.player, work.ply))
	else:
		work.index = _pick_index(work.player, work.scores, work.game_seed, work.ply)
	return _error == ""


# Returns an integer for each legal action, after any search.
func _move_scores(player, state, game_seed, ply):
	var work = _new_work(player, state, game_seed, ply)
	while work.scores == null and _error == "":
		_step_to_scores(work)
	return work.scores if _error == "" else []


func _step_to_scores(work):
	var player = work.player
	if player.has("opening"):
		work.scores = _table_scores(player, _features_of(work.state), work.ply)
	elif player.has("playouts"):
		if work.playouts == null:
			work.playouts = _Playouts.new(player.playouts, work.state, _draw(work.game_seed, work.ply))
		elif not _play_out_once(work.playouts):
			work.scores = _merits_of(work.playouts)
	elif not _unpack_piece(player.network):
		_step_network(work, _network(player.network))


func _step_network(work, network):
	var player = work.player
	if player.has("planes"):
		work.scores = _grid_logits(network.layers, player.planes, work.state)
	elif work.seen == null:
		work.seen = _look(network.encoding, work.state)
		if work.seen != null and player.simulations > 0:
			work.tree = _new_tree(player, network, work.state, work.seen, _draw(work.game_seed, work.ply))
	elif work.tree == null or not _simulate_once(work.tree):
		var judged = _run(network, work.seen) if work.tree == null else _judgement_of(work.tree, _varies(player, work.ply))
		var leans = player.has("leaning") and work.ply < player.leaning.get("until", _EXACT)
		work.scores = _leaned(judged.logits, player.leaning, work.seen) if leans else judged.logits.duplicate()
		work.worths = judged.worths
