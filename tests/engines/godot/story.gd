extends SceneTree
## The story's game. ../story.ts says what it must do.

var link := BacklotLink.new()
var hero: BacklotCharacter
var revision := -1
var footsteps := 0


func _initialize() -> void:
	Engine.max_fps = 100
	link.project = OS.get_environment("STORY_PROJECT")
	link.bundle = OS.get_environment("STORY_BUNDLE")
	link.published = OS.get_environment("STORY_PUBLISHED")
	link.cache = OS.get_environment("STORY_CACHE")
	link.game_name = "story"
	link.connection_changed.connect(func(is_online: bool) -> void: print("connected" if is_online else "disconnected"))
	root.add_child(link)


func _process(_seconds: float) -> bool:
	if link.is_loaded and link.bundle:
		print_state()
		return true
	if revision != link.revision:
		revision = link.revision
		if not hero:
			hero = create("hero")
			hero.event_fired.connect(obey)
		print_state()
	if hero:
		hero.set_input("speed", 1.5)
		hero.advance(1.0 / 64)
	return false


func obey(event: String, _details: Dictionary) -> void:
	if event == "capture" and not link.capture("story"):
		quit(1)
	if event == "quit":
		quit()


func create(id: String) -> BacklotCharacter:
	var character := BacklotCharacter.new()
	character.id = id
	character.graph = "story"
	character.random_seed = 7
	character.updates = BacklotCharacter.Updates.MANUAL
	root.add_child(character)
	if not character.start():
		quit(1)
	return character


func print_state() -> void:
	var probe := create("probe")
	footsteps = 0
	probe.event_fired.connect(func(event: String, _details: Dictionary) -> void: footsteps += int(event == "footstep"))
	for step in 240:
		probe.set_input("speed", step / 64.0)
		probe.advance(1.0 / 64)
	var hand := probe.get_joint("mixamorig:RightHand").origin
	print("state %d %d %f %f %f %s" % [link.revision, footsteps, hand.x, hand.y, hand.z, probe.save()])
	probe.free()
