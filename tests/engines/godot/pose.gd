extends "probe.gd"
## Steps a character that stands away from the origin, and reads Godot's own nodes, in the character's space.


func run(setup: Dictionary) -> Dictionary:
	if not await link.prepare_graph(setup.graph) or await link.prepare_graph("none"):
		return {}
	hero.graph = setup.graph
	hero.transform = Transform3D(Basis(Vector3.UP, 1), Vector3(3, 1, -2))
	if setup.get("imported"):
		hero.model = load(setup.imported).instantiate()
		hero.add_child(hero.model)
	if setup.has("target"):
		var target := Marker3D.new()
		target.position = hero.transform * Vector3(setup.target[0], setup.target[1], setup.target[2])
		root.add_child(target)
		hero.ik_targets["reach"] = target
	if setup.has("posture"):
		hero.equip("sword", setup.posture)
	hero.set_detail(setup.get("every", 1))
	var events := []
	hero.event_fired.connect(func(event: String, _details: Dictionary) -> void: events.append(event))
	root.add_child(hero)
	await until(func() -> bool: return hero.is_started and hero.get_shown() != null and (not setup.has("posture") or hero.get_shown("rightHand") != null))
	# An imported model may need the rig's file for its bones' names.
	await link.read(link.get_document("graphs", setup.graph).rig)
	for input: String in setup.get("inputs", {}):
		hero.set_input(input, setup.inputs[input])
	var kept := 0
	for step: int in setup.steps:
		hero.advance(setup.dt)
	# With less detail it goes on until the first bone has moved twice, and counts the updates between those.
	var first: Skeleton3D = hero.get_shown().find_children("*", "Skeleton3D", true, false)[0] if setup.has("every") else null
	for pose in 2 if first else 0:
		var before := first.get_bone_pose(0)
		kept = 0
		hero.advance(setup.dt)
		while first.get_bone_pose(0) == before and kept < 10:
			hero.advance(setup.dt)
			kept += 1

	var inward := hero.global_transform.affine_inverse()
	var seen := {events = events, bones = {}, shapes = [], kept = kept, steps = hero.get_frame().step + 1}
	seen.joints = link._get_layout(hero._handle).rig.joints.map(func(joint: Dictionary) -> String: return joint.name)
	for skeleton: Skeleton3D in hero.get_shown().find_children("*", "Skeleton3D", true, false):
		for bone in skeleton.get_bone_count():
			seen.bones[skeleton.get_bone_name(bone)] = numbers(inward * skeleton.global_transform * skeleton.get_bone_global_pose(bone).origin)
	for mesh: MeshInstance3D in hero.get_shown().find_children("*", "MeshInstance3D", true, false):
		for shape in mesh.get_blend_shape_count():
			seen.shapes.append(mesh.get_blend_shape_value(shape))
	if setup.has("posture"):
		var placed := inward * hero.get_shown("rightHand").global_transform
		seen.weapon = numbers(placed.basis.x) + [0] + numbers(placed.basis.y) + [0] + numbers(placed.basis.z) + [0] + numbers(placed.origin) + [1]
		var centre: Array = hero.get_colliders()[0].centre
		seen.collider = numbers(inward * Vector3(centre[0], centre[1], centre[2]))
	return seen
