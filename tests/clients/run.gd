# godot3-server --path FOLDER --script run.gd TASK FOLDER ARGUMENT, for Godot 3 only.
# check FOLDER GAME: the self-check of FOLDER/tiers.gd, with GAME's rules or none.
# dial FOLDER none: a game of Kalah with the dial, slices and analysis, as dial.gd describes.
# tell FOLDER listen|default: its move in each of FOLDER/cases.json, and what it tells.
# play FOLDER CHANCE: each tier's moves in a game of Feast on "sealed", where a seat's seed is its number.
# ask FOLDER SEAT|none: the first move of "table" in such a game.
extends SceneTree

const RULES = {
	"feast": preload("feast.gd"),
	"hands": preload("hands.gd"),
	"kalah": preload("kalah.gd"),
	"maze": preload("maze.gd"),
}

var told = []


func _init():
	var words = Array(OS.get_cmdline_args())
	var argument = words[-1]
	var folder = words[-2]
	var tiers = load(folder.plus_file("tiers.gd")).new()
	if words[-3] == "tell":
		quit(tell(tiers, folder, argument == "listen"))
	elif words[-3] == "play":
		quit(play(tiers, int(argument)))
	elif words[-3] == "ask":
		quit(ask(tiers, null if argument == "none" else int(argument)))
	else:
		quit(check(tiers, folder, argument) if words[-3] == "check" else load("dial.gd").new().run(tiers, RULES.kalah.new()))


func read(path):
	var file = File.new()
	file.open(path, File.READ)
	return file.get_buffer(file.get_len()).get_string_from_utf8()


func hear(unknown):
	told.append("%s, %s: %s" % [unknown.tier, unknown.kind, unknown.text])


func tell(tiers, folder, listens):
	if listens:
		tiers.warns_of_unknown = false
		tiers.connect("met_unknown", self, "hear")
	var cases = []
	for each in tiers._parse_json(read(folder.plus_file("cases.json"))):
		var state = tiers._Recorded.new()
		state.record = each
		told = []
		var move = tiers.choose_action(each.tier, each.board, state, 0, 0)
		cases.append({"move": each.legal.find(move), "told": told})
	print(to_json({"cases": cases}))
	return 0


func check(tiers, folder, game):
	var text = read(folder.plus_file("tiers.vectors.json"))
	var report = tiers.check_vectors(text, RULES[game].new() if RULES.has(game) else null)
	if report.error != "":
		printerr(report.error)
		return 1
	report.erase("error")
	print(to_json(report))
	return 0


func play(tiers, chance):
	var games = []
	for tier in tiers.NAMES:
		var state = RULES.feast.new().new_state("sealed", chance)
		var moves = []
		while state.to_move() != null:
			var movers = state.to_move()
			var seats = movers if movers is Array else [movers]
			var chosen = {}
			seats.sort()
			for seat in seats:
				chosen[seat] = tiers.choose_action(tier, "sealed", state, seat, moves.size(), seat)
			if chosen.values().has(null):
				return 1
			state.play(chosen if movers is Array else chosen[movers])
			moves += chosen.values()
		games.append(moves)
	print(to_json({"games": games}))
	return 0


func ask(tiers, seat):
	var move = tiers.choose_action("table", "sealed", RULES.feast.new().new_state("sealed", 0), 0, 0, seat)
	print(to_json({"move": move}))
	return int(move == null)
