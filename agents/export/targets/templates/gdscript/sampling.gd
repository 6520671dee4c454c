

# ---- From scores to a move. Integers throughout, so that a tie is a tie here as in Python. ----
#
# Godot 4 won't shift a negative number, and Godot 3's min(), max(), clamp() and posmod() lose bits.

const _EXACT = 1 << 53  # A float holds every whole number up to here.
const _LOW_63 = 9223372036854775807
const _STEPS = 256

var _odds = _falling_odds()


# 2^30 * exp(-k / 256) for k = 0, 1, ... while that is above 0.
func _falling_odds():
	var odds = []
	var next = 1 << 30
	while next > 0:
		odds.append(next)
		next = (next * 4278222805) >> 32
	return odds


func _odds_at(step):
	return _odds[step] if step < _odds.size() else 0


# The index that the random number `drawn` selects. `temperature` is in the units of the scores.
func _pick(scores, temperature, drawn):
	if scores.size() == 0:
		return _fail("there is no legal action", -1)
	var best = _largest(scores)
	var total = 0
	var running = []
	for score in scores:
		total += int(score == best) if temperature == 0 else _odds_at((best - score) * _STEPS / temperature)
		running.append(total)
	var index = 0
	while running[index] <= drawn % total:
		index += 1
	return index


# With the scores near the best raised to it, for a tier that varies its moves.
func _levelled(scores, most = _EXACT):
	if scores.size() == 0:
		return scores
	var best = _largest(scores)
	var gaps = []
	for score in scores:
		gaps.append(_smaller(best - score, _EXACT))
	gaps.sort()
	var scale = gaps[_floor_divide(2 * gaps.size(), 3)]
	var reach = _smaller(most, _smaller(gaps[_smaller(3, gaps.size() - 1)], _floor_divide(scale, 2)))
	var raised = []
	for score in scores:
		raised.append(best if best - score <= reach else score)
	return raised


# The factors are SplitMix64's as signed numbers, and the products wrap round.
func _draw(stream, index):
	var z = stream + (index + 1) * -7046029254386353131
	z = (z ^ _unsigned_shift(z, 30)) * -4658895280553007687
	z = (z ^ _unsigned_shift(z, 27)) * -7723592293110705685
	return _unsigned_shift(z ^ _unsigned_shift(z, 31), 11)


func _unsigned_shift(bits, count):
	return ((bits & _LOW_63) >> count) | (int(bits < 0) << (63 - count))


# GDScript's own division rounds towards zero. `divisor` is positive.
func _floor_divide(number, divisor):
	return number / divisor - int(number % divisor < 0)


func _smaller(one, other):
	return one if one < other else other


func _larger(one, other):
	return one if one > other else other


func _largest(numbers):
	var most = numbers[0]
	for number in numbers:
		if number > most:
			most = number
	return most
