# Times the moves of "elite" in games of Kalah against "opponent", with the tiers.gd beside it. For Godot 3 only.
extends SceneTree


func _init():
	var tiers = load("tiers.gd").new()
	var rules = load("kalah.gd").new()
	tiers.network_scores("opponent", 6, rules.new_state(6, 0), 0, 0)  # This unpacks the network.
	var microseconds = 0
	var timed = 0
	var moves = ""
	for game in int(Array(OS.get_cmdline_args())[-1]):
		var state = rules.new_state(6, game)
		var ply = 0
		while state.to_move() != null:
			var is_elite = state.to_move() != game % 2
			var began = OS.get_ticks_usec()
			var move = tiers.choose_action("elite" if is_elite else "opponent", 6, state, game, ply)
			if is_elite:
				microseconds += OS.get_ticks_usec() - began
				timed += 1
			state.play(move)
			moves += str(move)
			ply += 1
	print(to_json({"milliseconds": microseconds / 1000.0 / timed, "moves": moves}))
	quit()
