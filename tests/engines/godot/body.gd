extends "probe.gd"
## Lets root motion carry a CharacterBody3D that faces +X, in Godot's physics ticks, perhaps into a wall.


func run(setup: Dictionary) -> Dictionary:
	var body := with_shape(CharacterBody3D.new(), SphereShape3D.new())
	body.rotation.y = PI / 2
	root.add_child(body)
	if setup.has("wall"):
		var wall := with_shape(StaticBody3D.new(), BoxShape3D.new())
		wall.position.x = setup.wall
		root.add_child(wall)
	hero.graph = setup.graph
	hero.body = body
	body.add_child(hero)
	await until(func() -> bool: return hero.is_started)
	# The signal comes before the tick's nodes run.
	await physics_frame
	hero.updates = BacklotCharacter.Updates.IDLE
	for step: int in setup.steps:
		await physics_frame
	return {place = numbers(body.global_position), turn = body.rotation.y - PI / 2}


func with_shape(body: PhysicsBody3D, shape: Shape3D) -> PhysicsBody3D:
	var collision := CollisionShape3D.new()
	collision.shape = shape
	body.add_child(collision)
	return body
