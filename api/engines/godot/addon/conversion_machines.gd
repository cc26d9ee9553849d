@tool
extends RefCounted
## The nodes of an AnimationTree that become state machines. In each function, `into` is the conversion.gd at work.

const TOKEN := r"\s*(?:(?<number>\d+(?:\.\d+)?)|(?<name>[A-Za-z_]\w*(?:\.\w+)*(?:\(\))?)|&&|\|\||[<>=!]=|[-+*/<>!()])"
const WORDS := {"&&": "and", "||": "or", "!": "not", "and": "and", "or": "or", "not": "not"}
const NUMERIC: PackedStringArray = ["<", ">", "<=", ">=", "==", "!=", "+", "-", "*", "/"]


static func convert_machine(into: RefCounted, machine: AnimationNodeStateMachine, place: RefCounted) -> Dictionary:
	place.starts_at_once = false
	var order: Array = range(machine.get_transition_count())
	order.sort_custom(func(a: int, b: int) -> bool: return [machine.get_transition(a).priority, a] < [machine.get_transition(b).priority, b])
	order = order.filter(func(index: int) -> bool: return machine.get_transition(index).advance_mode != AnimationNodeStateMachineTransition.ADVANCE_MODE_DISABLED)
	var starts := order.filter(func(index: int) -> bool: return machine.get_transition_from(index) == &"Start")
	var states: Dictionary[String, Dictionary] = {}
	# A graph's machine starts in its first state.
	var names := starts.map(machine.get_transition_to)
	for property in machine.get_property_list():
		if property.name.begins_with("states/") and property.name.ends_with("/node"):
			names.append(property.name.get_slice("/", 1))
	for name: String in names:
		if name not in ["Start", "End"] and not states.has(name):
			states[name] = into.convert_node(machine.get_node(name), place.inside(name))
	if states.is_empty():
		return {type = "empty"}
	if starts.size() != 1 or machine.get_transition(starts[0]).advance_condition or machine.get_transition(starts[0]).advance_expression:
		into.lose(place, "how it starts. It always starts in `%s`." % states.keys()[0])
	if machine.state_machine_type == AnimationNodeStateMachine.STATE_MACHINE_TYPE_GROUPED:
		into.lose(place, "the transitions that a grouped machine shares with its parent.")
	_add_travel(into, machine, place, states, order)
	for index: int in order:
		var way := machine.get_transition(index)
		var from := String(machine.get_transition_from(index))
		var to := String(machine.get_transition_to(index))
		if not states.has(from) or way.advance_mode != AnimationNodeStateMachineTransition.ADVANCE_MODE_AUTO:
			continue
		if states.has(to):
			_add_way(into, place, states[from], to, way, _condition(into, place, way))
		elif way.switch_mode != AnimationNodeStateMachineTransition.SWITCH_MODE_AT_END or way.advance_condition or way.advance_expression:
			into.lose(place, "the transition from `%s` to End. The machine ends when a one-shot with no way out does." % from)
	return {type = "stateMachine", children = states.values()}


## Each state that only travel() enters by some transition gets a trigger, which leads there from every other.
static func _add_travel(into: RefCounted, machine: AnimationNodeStateMachine, place: RefCounted, states: Dictionary, order: Array) -> void:
	for to: String in states:
		var ways := {}
		var usual: AnimationNodeStateMachineTransition = null
		for index: int in order:
			if machine.get_transition_to(index) == to and machine.get_transition_from(index) != &"Start":
				ways[String(machine.get_transition_from(index))] = machine.get_transition(index)
				if not usual and machine.get_transition(index).advance_mode == AnimationNodeStateMachineTransition.ADVANCE_MODE_ENABLED:
					usual = machine.get_transition(index)
		if not usual:
			continue
		var trigger: String = into.input("%splayback.travel(\"%s\")" % [place.path, to], "travel_" + to, "trigger")
		for from: String in states:
			if ways.has(from):
				_add_way(into, place, states[from], to, ways[from], trigger)
			elif from != to:
				states[from].get_or_add("transitions", []).append({to = to, condition = trigger, blendLength = into.rounded(usual.xfade_time)})
				into.lose(place, "travel() to `%s` by way of other states. It fades straight there." % to)


static func _add_way(into: RefCounted, place: RefCounted, state: Dictionary, to: String, way: AnimationNodeStateMachineTransition, condition: String) -> void:
	var transition := {to = to, blendLength = into.rounded(way.xfade_time)}
	var about := "the transition from `%s` to `%s`" % [state.name, to]
	if condition:
		transition.condition = condition
	if way.switch_mode != AnimationNodeStateMachineTransition.SWITCH_MODE_AT_END:
		if not condition:
			transition.exitTime = 0
	elif _loops(state) and not way.break_loop_at_end:
		into.lose(place, "%s waits for the end of a loop, which never comes in Godot." % about)
		return
	elif state.type != "stateMachine" or condition:
		transition.exitTime = _exit_time(into, state, way.xfade_time)
	if way.switch_mode == AnimationNodeStateMachineTransition.SWITCH_MODE_SYNC:
		transition.keepPhase = true
		into.lose(place, "%s keeps the phase, where Godot keeps the seconds." % about)
	if not way.reset:
		into.lose(place, "%s starts its target afresh, as if Reset were on." % about)
	if way.xfade_curve:
		into.lose(place, "the curve of %s. Give it an `easing`." % about)
	state.get_or_add("transitions", []).append(transition)


## The node whose clock stands for this one's.
static func _clock(node: Dictionary) -> Dictionary:
	return _clock(node.children[0]) if node.type == "layers" else node


static func _loops(node: Dictionary) -> bool:
	return _clock(node).has("animations") and _clock(node).get("loop", true)


## Godot starts a fade so that it ends as the state does.
static func _exit_time(into: RefCounted, node: Dictionary, fade: float) -> float:
	var slot: String = _clock(node).get("animations", [{}])[0].get("slot", "")
	return into.rounded(maxf(1 - fade / into.clips.length_of(slot), 0.001)) if slot else 1.0


static func _condition(into: RefCounted, place: RefCounted, way: AnimationNodeStateMachineTransition) -> String:
	var parts: PackedStringArray
	if way.advance_condition:
		var key := "conditions/" + way.advance_condition
		parts.append(into.input(place.path + key, way.advance_condition, "bool", into.parameter(place, key)))
	var text := way.advance_expression.strip_edges()
	if text:
		var translated := _translate(into, text)
		if not translated:
			translated = into.input("the expression " + text, "expression", "bool")
			into.lose(place, "the expression `%s`. Work it out in your script, and set `%s`." % [text, translated])
		parts.append("(%s)" % translated if parts else translated)
	return " and ".join(parts)


## An advance expression with an input for each property or call. It is "" when that is more than arithmetic and logic.
static func _translate(into: RefCounted, text: String) -> String:
	var found := RegEx.create_from_string(TOKEN).search_all(text)
	var tokens := found.map(func(token: RegExMatch) -> String: return token.get_string().strip_edges())
	if "".join(found.map(func(token: RegExMatch) -> String: return token.get_string())) != text:
		return ""
	var types := {}
	for index in tokens.size():
		var token: String = tokens[index]
		if not found[index].get_string("name") or WORDS.has(token):
			continue
		var before := tokens.slice(0, index).filter(func(other: String) -> bool: return other not in ["(", ")"])
		var after := tokens.slice(index + 1).filter(func(other: String) -> bool: return other not in ["(", ")"])
		var type := "float" if (before and before[-1] in NUMERIC) or (after and after[0] in NUMERIC) else "bool"
		var is_called := tokens.slice(index + 1, index + 2) == ["("]
		var known: String = into.inputs.get("your script's " + token, {}).get("type", type)
		if is_called or token in ["true", "false", "null", "if", "in", "is"] or types.get_or_add(token, known) != type:
			return ""
	var words: PackedStringArray
	for token: String in tokens:
		var stem := token.trim_suffix("()").replace(".", "_")
		words.append(into.input("your script's " + token, stem, types[token]) if types.has(token) else WORDS.get(token, token))
	return " ".join(words)


## A Transition node, whose input becomes the index of the state to play.
static func convert_switch(into: RefCounted, node: AnimationNodeTransition, place: RefCounted, wires: Callable) -> Dictionary:
	var listed := range(node.get_input_count()).map(func(index: int) -> String: return "%d: %s" % [index, node.get_input_name(index)])
	var source := "%stransition_request (%s)" % [place.path, ", ".join(listed)]
	var chosen: String = into.input(source, place.name, "int", maxi(into.parameter(place, "current_index"), 0))
	var states: Array[Dictionary] = []
	place.starts_at_once = true
	for index in node.get_input_count():
		var state: Dictionary = wires.call(index, place)
		state.merge({name = node.get_input_name(index), selectable = true, interrupt = true, condition = "%s = %d" % [chosen, index]}, true)
		states.append(state)
		if node.is_input_set_as_auto_advance(index):
			into.lose(place, "`%s` does not advance by itself at its end." % state.name)
		if not node.is_input_reset(index):
			into.lose(place, "`%s` starts afresh, as if Reset were on." % state.name)
	if node.xfade_curve:
		into.lose(place, "the curve of its fades.")
	into.name_apart(states)
	return {type = "stateMachine", blendLength = into.rounded(node.xfade_time), children = states} if states else {type = "empty"}


## The layer of a OneShot node: a machine that is empty until it is fired.
static func convert_one_shot(into: RefCounted, node: AnimationNodeOneShot, place: RefCounted, wires: Callable) -> Dictionary:
	var request: String = place.path + "request = ONE_SHOT_REQUEST_"
	var fire: String = into.input(request + "FIRE", place.name, "trigger")
	var fade_out: float = into.rounded(node.fadeout_time)
	place.starts_at_once = true
	var shot: Dictionary = wires.call(1, place)
	shot.name = "shot"
	shot.transitions = [
		{to = "shot", condition = fire, blendLength = 0},
		{to = "off", condition = into.input(request + "ABORT", place.name + "_abort", "trigger"), blendLength = 0},
		{to = "off", condition = into.input(request + "FADE_OUT", place.name + "_fade_out", "trigger"), blendLength = fade_out},
	]
	if shot.type == "stateMachine":
		shot.transitions.append({to = "off", blendLength = fade_out})
	elif not _loops(shot) or node.break_loop_at_end:
		shot.transitions.append({to = "off", exitTime = _exit_time(into, shot, fade_out), blendLength = fade_out})
	if node.autorestart:
		into.lose(place, "Auto Restart. Fire it again from your script.")
	if node.fadein_curve or node.fadeout_curve:
		into.lose(place, "the curves of its fades. Give its transitions an `easing`.")
	var off := {name = "off", type = "empty", transitions = [{to = "shot", condition = fire, blendLength = into.rounded(node.fadein_time)}]}
	return {name = place.name, type = "stateMachine", children = [off, shot]}
