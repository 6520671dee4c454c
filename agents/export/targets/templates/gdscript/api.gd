

# ---- Choosing a move. A wrong call pushes one error, and gives null, or -1 for a number. ----
#
# `game_seed` is this seat's for the whole game, and `ply` counts the moves that the state has been given,
# one for each seat's.
# A board is a size or a name; a game without variants has the one board "default".
#
# A state is any object with the very rules that were measured. It needs:
#   always            to_move(), which is a seat, or null once the game is over, and legal_actions()
#   with features     action_features()
#   for a network     whichever of observation(seat), grid(), action_name(action), scores() it learned from
#   for any search    search_copy(seed), play(action), and winner(), which is a seat, a list of seats, or null
#   for noticing      those three, and scores() if the game has a score
#   for other habits  action_mark(action) to obey marks, and action_name(action) to ban a move by its name
#
# Where seats choose at once, to_move() lists them, legal_actions(seat) and action_features(seat) take one of
# them, and play() takes {seat: action} for them all. action_name, action_mark and search_copy may take the seat last.
#
# Call it from one thread at a time.

# The first fault of the call in progress. GDScript has no exceptions, so loops look here.
var _error = ""


# The move in your state, `rules`, of any tier or personality, or of a level, which is a number: 1 is the lowest
# tier, 2 the next, and 1.5 plays between them. Where seats choose at once, ask for each `seat` with the same state
# and the same ply.
func choose_action(tier, board, rules, game_seed, ply, seat = null):
	return _all_of(start_action(tier, board, rules, game_seed, ply, seat))


# Begins what `choose_action` does, and returns the `Thinking` that carries it on.
func start_action(tier, board, rules, game_seed, ply, seat = null):
	var is_level = _is_number(tier) and not _TIERS.has(str(tier))
	var state = _in_turn(rules, _player(NAMES[0] if is_level else tier, board, 0))
	var before = _turn_to(state, seat)
	if not _is_turn(game_seed, ply):
		return _thinking(null)
	var player = _player(_tier_at(tier, board, game_seed, ply + before) if is_level else tier, board, state.mover)
	if not (_can_play(player, state) and _suits_manner(player, state)):
		return _thinking(null)
	var work = _new_work(player, state, game_seed, ply + before)
	if _legal_of(state).size() == 1 and not player.has("opening"):
		work.index = 0
	return _thinking(work)


# Which of `rows` a table plays. Give one row of features per legal action, in the game's order.
# A tier with a player for each seat needs `seat` too. One with a manner needs `choose_action` instead.
# Here `ply` also counts the moves of any lower seats that choose along with this one.
func choose_index(tier, board, rows, game_seed, ply, seat = null):
	var player = _player(tier, board, seat)
	if _is_turn(game_seed, ply) and not player.has("opening"):
		_fail("%s is no table: play it with choose_action()" % [tier])
	if player.has("manner"):
		_fail("%s has a manner, which needs more than features: play it with choose_action()" % [tier])
	if _error != "":
		return _answer(-1, -1)
	var checked = _checked_rows(rows)
	var index = _table_pick(player, _table_scores(player, checked, ply), game_seed, ply)
	if _error == "":
		_tell_unknown_features(tier, checked)
	return _answer(index, -1)


# A network tier's logit for each legal action, in parts of 4096. The arguments are those of `choose_action`.
func network_scores(tier, board, rules, game_seed, ply, seat = null):
	var state = _in_turn(rules, _player(tier, board, 0))
	var before = _turn_to(state, seat)
	if not _is_turn(game_seed, ply):
		return _answer(null)
	var player = _player(tier, board, state.mover)
	if not player.has("network"):
		_fail("%s is no network on board %s" % [tier, board])
	return _answer(_move_scores(player, state, game_seed, ply + before) if _can_play(player, state) else null)


# Number `index` of the random stream `stream` (SplitMix64, top 53 bits). It keeps no state.
func draw(stream, index):
	if _is_whole(stream) and _is_whole(index):
		return _draw(stream, index)
	push_error("a seed and an index are ints from 0 to 2^53 - 1, not %s and %s" % [stream, index])
	return -1


# The number that stands for a move in Ladderproof's files: an int itself, or else a hash of its text.
func action_number(action):
	if action is int or action is bool:
		return int(action)
	var text = str(action)
	if not _hashes.has(text):
		_hashes[text] = _hash_of(text)
	return _hashes[text]


func _all_of(thinking):
	thinking.advance(INF)
	return thinking.result


# Scores without search, for whichever seat is to move.
func _scores_at_a_glance(player, state, ply):
	if player.has("playouts"):
		return _filled(_legal_of(state).size(), 0)
	var unsearched = player.duplicate()
	unsearched["simulations"] = 0
	unsearched.erase("leaning")
	return _move_scores(unsearched, state, 0, ply)


# Which of some scores is picked, by the temperature and the variety.
func _pick_index(player, scores, game_seed, ply):
	if player.has("opening"):
		return _table_pick(player, scores, game_seed, ply)
	if player.has("playouts"):
		return _pick(_levelled(scores) if _varies(player, ply) else scores, 0, _draw(game_seed, ply))
	var scaled = []
	for logit in scores:
		scaled.append(logit * 1000000)
	if _varies(player, ply):
		scaled = _levelled(scaled, 2 * 4096 * 1000000)
	return _pick(scaled, player.temperature * 4096, _draw(game_seed, ply))


# Who a tier is on a board. Each seat after the first may have a player of its own, listed as another board.
func _player(tier, board, seat):
	var boards = _TIERS.get(str(tier))
	if boards == null:
		return _fail("unknown tier %s: there are %s" % [tier, NAMES + PERSONALITIES], {})
	if not boards.has(str(board)):
		return _fail("%s has no board %s: it has %s" % [tier, board, boards.keys()], {})
	if (seat is int and seat == 0) or not boards.has(str(board) + ", seat 1"):
		return boards[str(board)]
	var listed = "%s, seat %s" % [board, seat]
	return boards[listed] if boards.has(listed) else _fail("%s has a player for each seat: give the seat" % [tier], {})


func _varies(player, ply):
	return ply < 2 * player.get("variety", 0)


func _searches(player):
	return player.has("playouts") or player.get("simulations", 0) > 0


func _is_turn(game_seed, ply):
	if not (_is_whole(game_seed) and _is_whole(ply)):
		_fail("a seed and a ply are ints from 0 to 2^53 - 1, not %s and %s" % [game_seed, ply])
	return _error == ""


func _is_whole(value):
	return value is int and value >= 0 and value < _EXACT


func _fail(message, stand_in = null):
	if _error == "":
		_error = message
	return stand_in


func _answer(result, failure = null):
	if _error == "":
		return result
	push_error(_error)
	_error = ""
	return failure
