

# ---- The dial: levels between the tiers, and the level that suits a person. ----

const _LEVEL_STREAM = (1 << 21) + 1  # This index in a move's stream of numbers decides which of two tiers makes it.
const _NEWCOMER_RATING = 0.85  # A newcomer is first taken to be this far above the lowest tier, in log odds,
const _NEWCOMER_SPREAD = 1.5  # give or take at least this.
const _FADING = 0.97  # People get better, so each game counts this much of the next.
const _RATING_MARGIN = 8.0  # A rating is sought up to this far beyond the dial at both ends,
const _HALVINGS = 24  # in so many halvings.


# The level for a person's next game, at which they should take this `share`. Keep it for the whole game.
# `games` are their earlier ones, oldest first, each as {"level": 1.5, "result": "win"}. A result may also be
# "draw", "loss", "quit", or their part of the win from 0 to 1. A wrong call gives -1.
func next_level(games, share = 0.5, board = null):
	if board == null:
		board = _LEVELS.keys()[0] if _LEVELS.size() > 0 else "default"
	var levels = _levels_on(board)
	var rivals = _player(NAMES[0], board, 0).get("seating", _DUEL).sides.size() - 1
	if not (_is_number(share) and share > 0 and share < 1):
		_fail("a share is a number between 0 and 1, such as 0.6, not %s" % [share])
	if rivals == 0:
		_fail("next_level() needs a game in which the tiers are a person's opponents")
	if _error != "":
		return _answer(-1, -1)

	# Find the level that stands far enough below the person.
	var ratings = levels.ratings
	var wanted = 1000 * (_rating_of(games, ratings, rivals) - log(share / (1.0 - share)))
	var level = 1.0 if wanted < 0 else 1.0 * ratings.size()
	for step in ratings.size() - 1:
		if ratings[step] <= wanted and wanted < ratings[step + 1]:
			level = 1 + step + (wanted - ratings[step]) / (ratings[step + 1] - ratings[step])
	return _answer(floor(100 * level + 0.5) / 100, -1)


# Bisects for the likeliest rating, under a normal prior around that of a newcomer. The surplus is the wins in
# the games, less those that a rating predicts.
func _rating_of(games, ratings, rivals):
	var met = []
	var won = []
	for game in games:
		var place = _place_on_dial(game.get("level"))
		var rise = 0 if place % 1000 == 0 else (ratings[place / 1000 + 1] - ratings[place / 1000]) * (place % 1000) / 1000.0
		met.append((ratings[place / 1000] + rise) / 1000.0)
		won.append(_part_won(game.get("result"), rivals))
	var top = ratings[-1] / 1000.0
	var spread = _larger(_NEWCOMER_SPREAD, top)
	var low = -_RATING_MARGIN
	var high = top + _RATING_MARGIN
	for _halving in _HALVINGS:
		var rating = (low + high) / 2
		var surplus = 0.0
		for game in games.size():
			surplus = _FADING * surplus + won[game] - 1 / (1 + rivals * exp(met[game] - rating))
		if surplus > (rating - _NEWCOMER_RATING) / (spread * spread):
			low = rating
		else:
			high = rating
	return low


func _part_won(result, rivals):
	var won = {"win": 1, "draw": 1.0 / (rivals + 1), "loss": 0, "quit": 0}.get(result) if _is_text(result) else result
	if _is_number(won) and won >= 0 and won <= 1:
		return won
	return _fail("a result is \"win\", \"draw\", \"loss\", \"quit\", or from 0 to 1, not %s" % [result], 0)


func _levels_on(board):
	if _LEVELS.has(str(board)):
		return _LEVELS[str(board)]
	return _fail("there are no levels on board %s: they are on %s" % [board, _LEVELS.keys()], {})


# Returns how many thousandths of a step a level is above the lowest tier.
func _place_on_dial(level):
	if _is_number(level) and level >= 1 and level <= NAMES.size():
		return int(floor((level - 1) * 1000 + 0.5))
	return _fail("a level is a number from 1 to %d, not %s" % [NAMES.size(), level], 0)


# Between two tiers, each move is drawn to be the one's or the other's.
func _tier_at(level, board, game_seed, ply):
	var step = _place_on_dial(level) / 1000
	var climbed = _place_on_dial(level) % 1000
	if climbed == 0 or not _levels_on(board).has("odds"):
		return NAMES[step]
	var upper = climbed * _levels_on(board).odds[step]
	var is_upper = _draw(_draw(game_seed, ply), _LEVEL_STREAM) % (upper + 1000 * (1000 - climbed)) < upper
	return NAMES[step + int(is_upper)]
