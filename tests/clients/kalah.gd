# The twin of examples/kalah.


func new_state(board, _chance):
	var holes = []
	for hole in 2 * (board + 1):
		holes.append(0 if hole % (board + 1) == board else 4)
	return Position.new(board, holes, 0)


class Position:
	var pits
	var holes
	var seat

	func _init(pits_a_side, seeds, mover):
		pits = pits_a_side
		holes = seeds
		seat = mover

	func to_move():
		return seat

	func legal_actions():
		var first = seat * (pits + 1)
		var actions = []
		for pit in pits:
			if holes[first + pit] > 0:
				actions.append(pit)
		return actions

	func play(action):
		var first = seat * (pits + 1)
		var store = first + pits
		var skipped = (1 - seat) * (pits + 1) + pits
		var hole = first + action
		var seeds = holes[hole]
		holes[hole] = 0
		while seeds > 0:
			hole = (hole + 1) % holes.size()
			if hole != skipped:
				holes[hole] += 1
				seeds -= 1
		if hole >= first and hole < store and holes[hole] == 1 and holes[2 * pits - hole] > 0:
			holes[store] += 1 + holes[2 * pits - hole]
			holes[hole] = 0
			holes[2 * pits - hole] = 0
		seat = seat if hole == store else 1 - seat
		if is_bare(0) or is_bare(pits + 1):
			sweep(0)
			sweep(pits + 1)
			seat = null

	func is_bare(first):
		for pit in pits:
			if holes[first + pit] > 0:
				return false
		return true

	func sweep(first):
		for pit in pits:
			holes[first + pits] += holes[first + pit]
			holes[first + pit] = 0

	func scores():
		return [holes[pits], holes[-1]]

	func winner():
		return null if seat != null or holes[pits] == holes[-1] else int(holes[-1] > holes[pits])

	func observation(viewer):
		var view = []
		for k in holes.size():
			view.append(holes[(viewer * (pits + 1) + k) % holes.size()])
		return view

	func search_copy(_chance):
		return get_script().new(pits, holes.duplicate(), seat)

	func action_features():
		var rows = []
		var before = observation(seat)
		for pit in legal_actions():
			var after = search_copy(0)
			after.play(pit)
			var now = after.observation(seat)
			var mine = now.slice(0, pits - 1)
			var theirs = now.slice(pits + 1, 2 * pits)
			var banked = now[pits] - before[pits]
			var given = total(theirs) + now[-1] - total(before.slice(pits + 1, 2 * pits + 1))
			var row = [banked / 4.0, after.seat == seat, banked > 1, given / 4.0, 1.0 * pit / pits]
			row += [total(mine) / 16.0, 1.0 * mine.count(0) / pits]
			rows.append(row + threats(theirs, mine) + threats(mine, theirs))
		return rows

	func threats(own, facing):
		var extra_turns = 0
		var capture = 0
		for pit in pits:
			var end = pit + own[pit]
			extra_turns += int(end == pits)
			if own[pit] > 0 and end < pits and own[end] == 0 and facing[-1 - end] > capture:
				capture = facing[-1 - end]
		return [extra_turns, capture / 4.0]

	func total(seeds):
		var sum = 0
		for count in seeds:
			sum += count
		return sum
