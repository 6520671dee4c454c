

# ---- Reading the vectors. Godot's own JSON makes every number a float, and not always the nearest. ----


# Returns the parsed data, or null if brackets, quotes or words are wrong. Commas and colons count as spaces.
func _parse_json(text):
	# With no quote left inside a string, the engine can do the scanning, which is far quicker.
	var pieces = text.replace("\\\\", "\\u005c").replace("\\\"", "\\u0022").split("\"")
	var known = {"null": null, "true": true, "false": false}
	var tokens = {}
	var outer = []
	var items = []
	var is_string = true
	for piece in pieces:
		is_string = not is_string
		if is_string:
			items.append(_unescaped(piece) if "\\" in piece else piece)
			continue
		if not tokens.has(piece):
			tokens[piece] = _json_tokens(piece)
		for token in tokens[piece]:
			if known.has(token):
				items.append(known[token])
			elif token == "[" or token == "{":
				outer.append(items)
				items = []
			elif (token == "]" or token == "}") and outer.size() > 0:
				outer[-1].append(items if token == "]" else _json_object(items))
				items = outer.pop_back()
			elif token.is_valid_float():
				known[token] = _json_number(token)
				items.append(known[token])
			else:
				return null
	return items[0] if items.size() == 1 and outer.size() == 0 and not is_string else null


func _json_tokens(piece):
	for gap in [",", ":", "\n", "\r", "\t"]:
		piece = piece.replace(gap, " ")
	for bracket in ["[", "]", "{", "}"]:
		piece = piece.replace(bracket, " " + bracket + " ")
	return piece.split(" ", false)


func _json_object(items):
	var fields = {}
	for k in range(1, items.size(), 2):
		fields[items[k - 1]] = items[k]
	return fields


func _unescaped(piece):
	var parts = piece.split("\\")
	var text = parts[0]
	var high = 0
	for k in range(1, parts.size()):
		var letter = parts[k].substr(0, 1)
		if letter != "u":
			text += {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}.get(letter, letter)
			text += parts[k].substr(1)
			continue
		var code = ("0x" + parts[k].substr(1, 4)).hex_to_int()
		if code >= 0xD800 and code < 0xDC00:
			high = code
			continue
		text += char(code if high == 0 else 0x10000 + ((high & 1023) << 10) + (code & 1023))
		text += parts[k].substr(5)
		high = 0
	return text


func _json_number(token):
	if not ("." in token or "e" in token):
		return int(token)
	var parts = (token.trim_prefix("-") + "e0").split("e")
	var halves = (parts[0] + ".").split(".")
	var size = _nearest_float(int(halves[0] + halves[1]), int(parts[1]) - halves[1].length())
	return -size if token.begins_with("-") else size


# Returns the float nearest to digits * 10^exponent
func _nearest_float(digits, exponent):
	var places = 8 + (-exponent if exponent < 0 else 0)  # Base 256, after the point: enough for 55 bits.
	var big = _big_sum([], _filled(places, 0) + [digits], 1)
	var inexact = false
	for _k in range(exponent):
		big = _big_sum([], big, 10)
	for _k in range(-exponent):
		inexact = _big_divide(big, 10) > 0 or inexact
	var top = 0
	while big.size() > 0 and top < (1 << 54):
		top = top * 256 + big.pop_back()
	# The lowest bit stands for all that was dropped, so that the one rounding goes the right way.
	var number = (top | int(inexact or _big_capped(big, 1) > 0)) * 1.0
	for _k in range(big.size() - places):
		number *= 256.0
	for _k in range(places - big.size()):
		number /= 256.0
	return number
