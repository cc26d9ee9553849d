extends "probe.gd"
## Reads a window, a curve and an event's data, half a second in.


func run(_setup: Dictionary) -> Dictionary:
	var events := []
	hero.graph = "signals"
	hero.event_fired.connect(func(event: String, details: Dictionary) -> void: events.append(details.merged({name = event})))
	root.add_child(hero)
	await until(func() -> bool: return hero.is_started)
	hero.advance(0.5)
	return {events = events, is_open = hero.is_in_window("hit"), grip = hero.get_curve("grip")}
