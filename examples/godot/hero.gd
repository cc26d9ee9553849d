extends CharacterBody3D
## The player. The game moves the body and sets the graph's inputs; graphs/fighter.graph does the rest.

## In metres a second. They are the speeds at which the graph's `move` has its walk and its run.
const WALK := 1.4
const RUN := 4.0
const ACCELERATION := 16.0
const JUMP := 3.5
const TURN_RATE := 12.0
## How hard the sword shoves, in newton seconds.
const BLOW := 40.0

var _is_sheathed := false

@onready var character: BacklotCharacter = $Character
@onready var _reach: Area3D = $Reach


func _physics_process(seconds: float) -> void:
	if not character.is_started or character.is_paused:
		return
	var way := Input.get_vector("left", "right", "forwards", "back")
	if way:
		rotation.y = lerp_angle(rotation.y, atan2(way.x, way.y), 1.0 - exp(-TURN_RATE * seconds))
	var pace := RUN if Input.is_action_pressed("run") else WALK
	velocity = velocity.move_toward(Vector3(way.x * pace, velocity.y, way.y * pace), ACCELERATION * seconds)
	velocity += get_gravity() * seconds
	if is_on_floor() and Input.is_action_just_pressed("jump"):
		velocity.y = JUMP
		character.set_input("jump")
	move_and_slide()
	# The graph gets the speed that the body really has, so the hero doesn't run on the spot against a crate.
	character.set_input("speed", get_real_velocity().slide(Vector3.UP).length())
	character.set_input("airborne", not is_on_floor())
	character.ground_mask = collision_mask if is_on_floor() else 0
	character.set_input("mood", Input.is_action_pressed("wave"))


func _unhandled_input(event: InputEvent) -> void:
	if not character.is_started:
		return
	if event.is_action_pressed("attack"):
		_sheathe(false)
		character.set_input("attack")
	elif event.is_action_pressed("draw"):
		_sheathe(not _is_sheathed)
	elif event.is_action_pressed("wave"):
		character.set_input("greet")


## An edit may have removed the posture, and then the sword stays where it is.
func _sheathe(is_wanted: bool) -> void:
	if is_wanted != _is_sheathed and character.set_posture("sheathed" if is_wanted else "ready"):
		_is_sheathed = is_wanted
		character.use_set("mannequin" if is_wanted else "sword")


## The graph says when in each swing the blow lands, and the last of the combo has more force in its data.
func _on_event_fired(event: String, details: Dictionary) -> void:
	if event != "hit":
		return
	var force: float = details.get("data", {}).get("force", 1.0)
	for body: Node3D in _reach.get_overlapping_bodies():
		if body is RigidBody3D:
			(body as RigidBody3D).apply_central_impulse((global_basis.z + Vector3.UP * 0.6) * BLOW * force)
