# A client for Godot 3 that makes the calls that the release offered, and prints their answers as JSON.
extends SceneTree

var tiers = preload("tiers.gd").new()


func _init():
	var games = []
	for tier in tiers.NAMES:
		games.append(game(tier))
	var file = File.new()
	file.open("res://tiers.vectors.json", File.READ)
	var vectors = file.get_as_text()
	var with_rules = tiers.check_vectors(vectors, self)
	var rows = new_state(20, 0).action_features()
	print(to_json({
		"games": games,
		"features": tiers.FEATURES,
		"indices": [tiers.choose_index("table", 20, rows, 7, 0), tiers.choose_index("seated", 20, rows, 7, 1, 1)],
		"logits": tiers.network_scores("network", 20, new_state(20, 0), 7, 0),
		"numbers": [str(tiers.draw(7, 3)), str(tiers.action_number(5)), str(tiers.action_number("lay ace"))],
		"checks": [with_rules.checked > 0, with_rules.skipped, with_rules.error],
	}))
	quit()


func game(tier):
	var state = new_state(20, 0)
	var moves = []
	while state.to_move() != null:
		var move = tiers.choose_action(tier, 20, state, 7, moves.size())
		if move == null:
			break
		moves.append(move)
		state.play(move)
	return moves


func new_state(board, _chance):
	var state = Row.new()
	for place in int(board):
		state.row.append(1 + (place * place + 3 * place) % 11 % 8)
	return state


# The twin of code/crates.py.
class Row:
	var row = []
	var points = [0, 2]
	var seat = 0

	func to_move():
		return seat if row.max() > 0 else null

	func legal_actions():
		var actions = []
		for place in row.size():
			if row[place] > 0:
				actions.append(place)
		return actions

	func worth(place):
		return row[place] if place >= 0 and place < row.size() else 0

	func play(action):
		points[seat] += row[action]
		for place in [action - 1, action, action + 1]:
			if worth(place) > 0:
				row[place] = 0
		seat = 1 - seat

	func scores():
		return points

	func winner():
		return null if points[0] == points[1] else int(points[1] > points[0])

	func action_features():
		var rows = []
		for action in legal_actions():
			rows.append([row[action] / 8.0, (worth(action - 1) + worth(action + 1)) / 16.0])
		return rows

	func action_name(action):
		return "abcdefghijklmnopqrst"[action]

	func observation(viewer):
		return {"row": row.duplicate(), "lead": points[viewer] - points[1 - viewer]}

	func search_copy(_chance):
		var copy = get_script().new()
		copy.row = row.duplicate()
		copy.points = points.duplicate()
		copy.seat = seat
		return copy
