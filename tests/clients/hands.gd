# The twin of hands.py.

const CARDS = ["ace", "two", "three", "four", "五", "six", "se\"ven", "king"]
const MARKS = {0: "never", 1: {"EASY": "always", "hard": "never"}, 3: {"hard": "never"}, 5: "always"}


func new_state(board, chance):
	var deal = Deal.new()
	deal.board = board
	var deck = deal.shuffled(range(8), chance)
	for k in 8:
		deal.hands[k >> 2].append(deck[k])
	return deal


class Deal:
	var board
	var hands = [[], []]
	var table = []
	var points = [0.0, 0.0]
	var seat = 0

	func to_move():
		return seat if table.size() < 6 else null

	func legal_actions():
		if board != "words":
			return range(hands[seat].size())
		var actions = []
		for card in hands[seat]:
			actions.append("lay " + CARDS[card])
		return actions

	func action_name(action):
		return action if board == "words" else CARDS[hands[seat][action]]

	func action_mark(action):
		return MARKS.get(hands[seat][legal_actions().find(action)])

	func action_features():
		var rows = []
		for card in hands[seat]:
			rows.append([card / 7.0, (card - 3.5) / 5644800, card == 7])
		return rows

	func play(action):
		var card = hands[seat][legal_actions().find(action)]
		hands[seat].erase(card)
		points[seat] += card * (1 + table.size() % 3) / 4.0 - 1
		table.append(card)
		seat = seat if card == 7 else 1 - seat

	func scores():
		return points

	func winner():
		return null if points[0] == points[1] else int(points[1] > points[0])

	func observation(viewer):
		if board == "blind":
			return null
		var hand = PoolStringArray()
		for card in hands[viewer]:
			hand.append(CARDS[card])
		var laid = []
		var marks = ""
		for card in table:
			laid.append({"card": card, "high": card > 3})
			marks += "+" if card > 3 else "-"
		return {
			"hand": hand,
			"table": laid,
			"marks": marks + ".".repeat(6 - table.size()),
			"part": points[viewer] / 7 if points[viewer] != 0 else null,
			"sides": {"points": PoolRealArray(points)},
		}

	func search_copy(chance):
		var copy = get_script().new()
		copy.board = board
		copy.hands = hands.duplicate(true)
		copy.hands[1 - seat].sort()
		shuffled(copy.hands[1 - seat], chance)
		copy.table = table.duplicate()
		copy.points = points.duplicate()
		copy.seat = seat
		return copy

	func shuffled(cards, chance):
		for last in range(cards.size() - 1, 0, -1):
			var place = chance % (last + 1)
			var card = cards[last]
			chance /= last + 1
			cards[last] = cards[place]
			cards[place] = card
		return cards
