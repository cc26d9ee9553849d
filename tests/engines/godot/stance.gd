extends "probe.gd"
## Stands a character on a slope away from the origin, with IK and a look-at, and reads its bones in its own space.


func run(setup: Dictionary) -> Dictionary:
	var body := CharacterBody3D.new()
	body.transform = Transform3D(Basis(Vector3.UP, 1), Vector3(3, 1, -2))
	add_shape(body, Plane(Vector3.UP, 0.4))
	var slope := StaticBody3D.new()
	slope.transform = body.transform
	add_shape(slope, Plane(vector(setup.normal).normalized(), vector(setup.ground)))
	root.add_child(slope)

	var markers := {}
	for key: String in ["target", "pole", "watched"]:
		markers[key] = Marker3D.new()
		markers[key].position = vector(setup[key])
		body.add_child(markers[key])
	markers.target.quaternion = Quaternion(setup.rotation[0], setup.rotation[1], setup.rotation[2], setup.rotation[3])
	hero.graph = "fighter"
	hero.reach("reach", markers.target, 1.0, markers.pole, true)
	hero.watch(markers.watched)
	body.add_child(hero)
	root.add_child(body)
	await until(func() -> bool: return hero.is_started and hero.get_shown() != null)
	await physics_frame
	await physics_frame

	var seen := {}
	for mask: int in [1, 0]:
		hero.ground_mask = mask
		for step: int in setup.steps:
			hero.advance(setup.dt)
		var bones := {}
		for skeleton: Skeleton3D in hero.get_shown().find_children("*", "Skeleton3D", true, false):
			for bone in skeleton.get_bone_count():
				var place := skeleton.global_transform * skeleton.get_bone_global_pose(bone).origin
				bones[skeleton.get_bone_name(bone)] = numbers(hero.to_local(place))
		seen["planted" if mask else "lifted"] = bones
	return seen


func add_shape(body: PhysicsBody3D, plane: Plane) -> void:
	var boundary := WorldBoundaryShape3D.new()
	boundary.plane = plane
	var shape := CollisionShape3D.new()
	shape.shape = boundary
	body.add_child(shape)


func vector(values: Array) -> Vector3:
	return Vector3(values[0], values[1], values[2])
