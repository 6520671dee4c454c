# The twin of dial.mjs.


func run(tiers, game):
	var state = game.new_state(6, 0)
	var turns = []
	var found = {"moves": [], "sliced": [], "chances": [], "resigns": [], "mostSlices": 0, "review": []}
	while state.to_move() != null:
		var ply = found.moves.size()
		var tier = "elite" if state.to_move() == 1 else 1.4
		var thinking = tiers.start_action(tier, 6, state, 7, ply)
		var slices = 1
		while not thinking.advance(0):
			slices += 1
		var action = tiers.choose_action(tier, 6, state, 7, ply)
		found.mostSlices = max(found.mostSlices, slices)
		found.moves.append(action)
		found.sliced.append(thinking.result)
		if state.to_move() == 0:
			var analysis = tiers.analyse(6, state, ply)
			turns.append({"analysis": analysis, "action": action})
			found.chances.append(int(round(1000 * analysis.chance)))
			found.resigns.append(analysis.resigns)
		state.play(action)
	var cancelled = tiers.start_action("elite", 6, game.new_state(6, 0), 7, 0)
	cancelled.advance(0)
	cancelled.cancel()
	if not cancelled.advance(1000) or cancelled.result != null:
		printerr("the search went on after it was cancelled")
		return 1
	for point in tiers.review(turns):
		found.review.append([point.turn, point.action, point.better])
	var games = [{"level": 1.5, "result": "win"}, {"level": 2, "result": "loss"}, {"level": 1.7, "result": "draw"}]
	found["nextLevel"] = tiers.next_level(games, 0.6, 6)
	print(to_json(found))
	return 0
