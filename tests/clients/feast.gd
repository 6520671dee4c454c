# The twin of feast.py.

const SEATS = {"four": 4, "teams": 4, "sealed": 3, "coop": 3, "alone": 1, "puzzle": 1, "blind": 5, "open": 3}
const SECRET = ["four", "teams", "sealed", "coop"]
const ONE_SIDE = ["coop", "alone", "puzzle"]
const CARDS = 16
const GOAL = 8


func new_state(board, chance):
	var spread = Spread.new()
	spread.board = board
	var deck = spread.shuffled(range(CARDS), 123456789012 if board == "open" else chance)
	var size = 3 if SEATS[board] > 1 else 4
	for seat in SEATS[board]:
		spread.hands.append(deck.slice(size * seat, size * seat + size - 1))
		spread.points.append(0)
	return spread


class Spread:
	var board
	var hands = []
	var table = []
	var points = []
	var next = 0
	var turn = 0

	func to_move():
		var holders = []
		for seat in hands.size():
			if hands[seat].size() > 0:
				holders.append(seat)
		if holders.size() == 0 or points.max() >= GOAL:
			return null
		if board == "sealed" and turn % 2 == 0:
			holders.invert()
			return holders
		for seat in holders:
			if seat >= next:
				return seat
		return holders[0]

	func legal_actions(seat):
		var cards = hands[seat].duplicate()
		cards.sort()
		return cards

	func gain(card):
		return (card + 3 * table.size()) % 7 - 1

	func action_features(seat):
		var rows = []
		for card in legal_actions(seat):
			rows.append([gain(card) / 3.0, card % 5 == 0])
		return rows

	func action_name(card, seat):
		return "place %d" % legal_actions(seat).find(card)

	func action_mark(card, seat):
		return "never" if (card + seat) % 6 == 0 else null

	func play(move):
		var cards = move if move is Dictionary else {to_move(): move}
		for seat in cards:
			var card = cards[seat]
			hands[seat].erase(card)
			points[seat] += gain(card)
			table.append(card)
			next = seat if card % 5 == 0 else seat + 1
		turn += 1

	func scores():
		if board == "puzzle":
			return null
		return points[0] if board == "alone" else points

	func winner():
		var best = points.max()
		if board in ONE_SIDE and best < GOAL:
			return null
		var seats = []
		for seat in points.size():
			if points[seat] == best:
				seats.append(seat)
		return seats

	func observation(seat):
		return null if board == "blind" else {"hand": legal_actions(seat), "table": table, "points": points}

	func search_copy(chance, seat):
		var copy = get_script().new()
		copy.board = board
		copy.hands = hands.duplicate(true)
		copy.table = table.duplicate()
		copy.points = points.duplicate()
		copy.next = next
		copy.turn = turn
		if board in SECRET:
			var unseen = []
			for card in CARDS:
				if not (card in hands[seat] or card in table):
					unseen.append(card)
			shuffled(unseen, chance)
			for other in hands.size():
				for place in (0 if other == seat else hands[other].size()):
					copy.hands[other][place] = unseen.pop_back()
		return copy

	func shuffled(cards, chance):
		for last in range(cards.size() - 1, 0, -1):
			var place = chance % (last + 1)
			var card = cards[last]
			chance /= last + 1
			cards[last] = cards[place]
			cards[place] = card
		return cards
