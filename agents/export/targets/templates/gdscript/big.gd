

# ---- Big numbers: arrays of digits in base 256, lowest first. The last carries the sign. ----


# Returns the big number that equals a whole float.
func _big(number):
	var digits = [0]
	var rest = abs(number)
	while rest > 0.0:
		digits[-1] = int(fmod(rest, 256.0))
		digits.append(0)
		rest = floor(rest / 256.0)
	return _big_sum([], digits, -1) if number < 0.0 else digits


# Returns big + other * factor
func _big_sum(big, other, factor):
	var digits = big.duplicate()
	while digits.size() < other.size():
		digits.append(0)
	for k in other.size():
		digits[k] += other[k] * factor
	var at = 0
	while at < digits.size() - 1 or digits[at] > 255 or digits[at] < -256:
		if at == digits.size() - 1:
			digits.append(0)
		var low = digits[at] & 255
		digits[at + 1] += (digits[at] - low) / 256
		digits[at] = low
		at += 1
	return digits


func _big_is_negative(big):
	return big[-1] < 0


# Divides in place, and returns the remainder. This and `_big_capped` take no negative number.
func _big_divide(big, divisor):
	var rest = 0
	for k in range(big.size() - 1, -1, -1):
		rest = rest * 256 + big[k]
		big[k] = rest / divisor
		rest %= divisor
	return rest


# Returns the big number as an int, or `most` if that is less.
func _big_capped(big, most):
	var number = 0
	for k in range(big.size() - 1, -1, -1):
		number = number * 256 + big[k]
		if number >= most:
			return most
	return number


func _big_text(big):
	var rest = _big_sum([], big, -1 if _big_is_negative(big) else 1)
	var text = str(_big_divide(rest, 10))
	while _big_capped(rest, 1) > 0:
		text = str(_big_divide(rest, 10)) + text
	return "-" + text if _big_is_negative(big) else text
