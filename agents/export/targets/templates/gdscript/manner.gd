

# ---- A tier's manner: the rules' marks, then what it notices, then what it never plays, and last its scores. ----
#
# A move of the real position is its index in the legal actions. A line is an array of [seat, action].
# A turn is all the moves that one seat makes in a row, or in a game for one, a single move. The opponent is
# whichever seat of another side moves next. A win is obvious if a short look finds its line, and the line still
# wins each time that the seat's unknowns are drawn anew.

const _MOST_FOLLOW_UPS = 100  # After the first move of a turn, a look tries at most this many more in all.
const _LONGEST_TURN = 6  # A look follows a turn for at most this many moves.
const _REDRAWS = 5  # With luck or secrets, a line must win in this many copies of the position.
const _LOOK_STREAM = 1 << 21  # This index in a move's stream of numbers is past any that a search uses.
const _NOTICING_DRAW = 0
const _COPY_DRAW = 1
const _FIRST_REDRAW = 2

# What a move lets the opponent do. A tier that notices prefers the lowest.
const _SAFE = 0
const _ALLOWS_WIN = 1
const _LOSES_AT_ONCE = 2


# The looks of the seat to move in `start`, which is never changed.
class _Lookout:
	var player
	var start
	var seat
	var ply
	var stream
	var copy_stream
	var threats = []  # The opponent's winning lines so far. Most moves that fail to block meet the same one.
	var legal
	var untried = []  # These moves may yet prove safer than the `safest` so far, whose danger is `least`.
	var safest
	var least


# A position later in a turn, which `line` led to. The lead is that of the seat whose turn it is.
class _Branch:
	var lead
	var line
	var state

	func _init(its_lead, its_line, its_state):
		lead = its_lead
		line = its_line
		state = its_state


# Fails at the first move, and not at some rare one, if the state lacks a method that the manner calls.
func _suits_manner(player, state):
	if not player.has("manner"):
		return true
	var manner = player.manner
	var methods = ["action_mark"] if manner.marks != "" else []
	for never in manner.never:
		if manner.hasNames and _has_text(never):
			methods.append("action_name")
	if manner.noticing > 0:
		methods += ["search_copy", "play", "winner"] + (["scores"] if manner.hasScore else [])
	return _has_methods(state.rules, methods)


# For a player that has a manner and its scores, this sets the work's `index`, or else a `lookout` that will find it.
func _begin_manner(work):
	var player = work.player
	var state = work.state
	var legal = _legal_of(state)
	if legal.size() == 1:
		work.index = 0
		return
	var permitted = _permitted_moves(player.manner, state, legal)
	var usual = _usual_moves(player.manner, state, legal, permitted)
	var intended = usual[_pick_index(player, _items_at(work.scores, usual), work.game_seed, work.ply)]
	var stream = _draw(_draw(work.game_seed, work.ply), _LOOK_STREAM)
	var notices = _draw(stream, _NOTICING_DRAW) % 1000000 < player.manner.noticing
	if not notices or permitted.size() == 1:
		work.index = intended
		return
	var lookout = _Lookout.new()
	lookout.player = player
	lookout.start = state
	lookout.seat = state.mover
	lookout.ply = work.ply
	lookout.stream = stream
	lookout.copy_stream = _draw(stream, _COPY_DRAW)
	lookout.legal = legal

	# Take an obvious win. Failing that, seek a safer move than a dangerous one, among the usual ones first.
	var ranked = _best_first(permitted, work.scores)
	var win = _winning_line(lookout, state, lookout.seat, _items_at(legal, ranked), [])
	if win != null:
		work.index = _numbers_of(legal).find(action_number(win[0][1]))
		return
	lookout.safest = intended
	lookout.least = _danger(lookout, legal[intended])
	for is_usual in [true, false]:
		for move in ranked:
			if move != intended and usual.has(move) == is_usual:
				lookout.untried.append(move)
	work.lookout = lookout


# The moves marked "always" if there are any, else those not marked "never", else all.
func _permitted_moves(manner, state, legal):
	if manner.marks == "":
		return range(legal.size())
	var always = []
	var not_never = []
	for move in legal.size():
		var word = _mark_for(_for_mover(state, "action_mark", [legal[move]]), manner.marks)
		if word == "always":
			always.append(move)
		if word != "never":
			not_never.append(move)
	if always.size() > 0:
		return always
	return not_never if not_never.size() > 0 else range(legal.size())


# What a mark asks of `tier`, whatever the case of its name: "never", "always" or "".
func _mark_for(mark, tier):
	var word = mark
	if mark is Dictionary:
		word = null
		for key in mark:
			if word == null and str(key).to_lower() == tier.to_lower():
				word = mark[key]
	if word == null:
		return ""
	if _is_text(word) and str(word) in ["never", "always"]:
		return str(word)
	return _fail("action_mark() must give \"never\", \"always\", null, or those by tier, not %s" % [word], "")


# The permitted moves less those that the tier never plays, if any remain.
func _usual_moves(manner, state, legal, permitted):
	var never = manner.never[state.mover]
	var bans_names = _has_text(never)
	var usual = []
	for move in permitted:
		var action = legal[move]
		if never.has(action_number(action)):
			continue
		if not (bans_names and never.has(str(_for_mover(state, "action_name", [action]) if manner.hasNames else action))):
			usual.append(move)
	return usual if usual.size() > 0 else permitted


# Tries one more move and returns null, or returns the safest once there is no call to try another.
func _try_safer_move(lookout):
	if lookout.least == _SAFE or lookout.untried.size() == 0:
		return lookout.safest
	var move = lookout.untried.pop_front()
	var danger = _danger_at_best(lookout, lookout.legal[move])
	if danger < lookout.least:
		lookout.safest = move
		lookout.least = danger
	return null


# What a move lets the opponent do, which is nothing yet if the same seat moves again.
func _danger(lookout, action):
	var after = _after(lookout, lookout.start, action)
	if after == null or _turn_goes_on(lookout, after):
		return _SAFE
	return _danger_in(lookout, after, [[lookout.seat, action]])


# As `_danger`, but a turn that goes on is safe only if one further move ends it safely.
func _danger_at_best(lookout, action):
	var after = _after(lookout, lookout.start, action)
	var line = [[lookout.seat, action]]
	if after == null:
		return _SAFE
	if not _turn_goes_on(lookout, after):
		return _danger_in(lookout, after, line)
	for follow_up in _first_items(_legal_of(after), _MOST_FOLLOW_UPS):
		var end = _after(lookout, after, follow_up)
		if end != null and end.mover != lookout.seat:
			if _danger_in(lookout, end, line + [[lookout.seat, follow_up]]) == _SAFE:
				return _SAFE
	return _ALLOWS_WIN


func _turn_goes_on(lookout, after):
	return after.mover == lookout.seat and after.seating.sideOf.size() > 1


# The danger in `state`, where `line` has ended the turn or the game.
func _danger_in(lookout, state, line):
	if state.mover == null:
		if state.seating.aimsAtScore:
			return _SAFE  # To stop with a good score may be the best that can be done.
		return _LOSES_AT_ONCE if _outcome_of(state, lookout.seat) == _LOST and _always_ends(lookout, line, _LOST) else _SAFE
	if not _are_rivals(state.seating, state.mover, lookout.seat):
		return _SAFE
	for known in lookout.threats:
		if _always_ends(lookout, line + known, _LOST):
			return _ALLOWS_WIN
	var replies = _legal_of(state)
	if replies.size() > lookout.player.manner.sight:
		var scores = _scores_at_a_glance(lookout.player, state, lookout.ply + 1)
		replies = _items_at(replies, _best_first(range(scores.size()), scores))
	var threat = _winning_line(lookout, state, state.mover, replies, line)
	if threat == null:
		return _SAFE
	lookout.threats.append(threat)
	return _ALLOWS_WIN


# A line that begins with one of `first`, and with which `seat` obviously wins in this turn, or else null.
# `before` led to `state`.
func _winning_line(lookout, state, seat, first, before):
	var manner = lookout.player.manner
	var branches = []
	var branch = _Branch.new(0.0, [], state)
	var actions = _first_items(first, manner.sight)
	var longest_turn = _LONGEST_TURN if state.seating.sideOf.size() > 1 else 1
	var own_outcome = _WON if seat == lookout.seat else _LOST
	var follow_ups_left = _smaller(manner.sight, _MOST_FOLLOW_UPS)
	while _error == "":
		# Stop at the first move that wins, and keep those after which the turn goes on.
		for action in actions:
			var after = _after(lookout, branch.state, action)
			if after == null:
				return null
			var line = branch.line + [[seat, action]]
			var mover = after.mover
			if mover == null and _outcome_of(after, seat) == _WON and _always_ends(lookout, before + line, own_outcome):
				return line
			if mover == seat and line.size() < longest_turn:
				branches.append(_Branch.new(_lead_of(after, seat) if manner.hasScore else 0.0, line, after))
		if branches.size() == 0 or follow_ups_left == 0:
			return null

		# Go on from the largest lead. Of equal leads, take the one that was reached first.
		branch = branches[0]
		for each in branches:
			if each.lead > branch.lead:
				branch = each
		branches.erase(branch)
		actions = _first_items(_legal_of(branch.state), follow_ups_left)
		follow_ups_left -= actions.size()
	return null


# Whether `line` can be played from the start, with this `outcome` for the seat that looks, in every fresh copy.
func _always_ends(lookout, line, outcome):
	for number in (1 if lookout.player.manner.exact else _REDRAWS):
		var copy = _copy_of(lookout.start, _draw(lookout.stream, _FIRST_REDRAW + number))
		if copy == null or not _ends_in(copy, line, lookout.seat, outcome):
			return false
	return true


func _ends_in(copy, line, seat, outcome):
	for step in line:
		var legal = _legal_of(copy) if copy.mover == step[0] else []
		var index = _numbers_of(legal).find(action_number(step[1]))
		if index < 0:
			return false
		_play(copy, legal[index])
		if copy.mover == null:
			return _outcome_of(copy, seat) == outcome
	return false


# A copy of `state` in which `action` has been played, or null after a fault.
func _after(lookout, state, action):
	var copy = _copy_of(state, lookout.copy_stream)
	if copy != null:
		_play(copy, action)
	return copy


# Indices into `scores`, highest score first. Equals keep their order, which Godot's own sorting would not.
func _best_first(moves, scores):
	var ranked = []
	for move in moves:
		var low = 0
		var high = ranked.size()
		while low < high:
			var middle = (low + high) >> 1
			if _is_higher(scores[move], scores[ranked[middle]]):
				high = middle
			else:
				low = middle + 1
		ranked.insert(low, move)
	return ranked


func _is_higher(score, other):
	return _big_is_negative(_big_sum(other, score, -1)) if score is Array else score > other


func _has_text(items):
	for item in items:
		if item is String:
			return true
	return false


func _items_at(items, indices):
	var found = []
	for index in indices:
		found.append(items[index])
	return found


func _first_items(items, count):
	return items if items.size() <= count else _items_at(items, range(count))
