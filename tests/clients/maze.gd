# The twin of maze.py.

const PRIME = 2147483647


func new_state(_board, chance):
	return Walk.new(chance % 9973, 0, 0, 0, chance)


class Walk:
	var room
	var turned
	var seat
	var plies
	var luck
	var won = null

	func _init(its_room, its_turned, mover, played, chance):
		room = its_room
		turned = its_turned
		seat = mover
		plies = played
		luck = chance % PRIME

	func to_move():
		return seat if won == null and plies < 24 else null

	func legal_actions():
		return [turned, (turned + 1) % 4, (turned + 2) % 4]

	func action_features():
		var rows = []
		for door in legal_actions():
			rows.append([door])
		return rows

	func play(door):
		luck = (luck * 48271 + 1) % PRIME
		var roll = luck % 12
		var drawn = (room * 48271 + door * 1234567 + 1) % PRIME
		plies += 1
		if drawn % 43 < 2 and roll != 0:
			won = (seat + drawn % 43) % 2
		elif drawn % 5 < 3:
			room = drawn
			turned = int(roll == 1)
		else:
			room += 1
			turned = door
			seat = 1 - seat

	func winner():
		return won

	func search_copy(chance):
		return get_script().new(room, turned, seat, plies, chance)
