@tool
class_name BacklotLink
extends Node
## A game's Backlot project: its files, from a server or a bundle, with each edit applied as it is made.

## There are files to run on, and the characters have started.
signal loaded
## The game runs other files: an edit has been applied, or a file that it asked for has come.
signal edited
## Just before `edited`: the paths of the files that were added, changed or removed. The first load adds them all.
signal changed(paths: PackedStringArray)
signal connection_changed(is_online: bool)
## What goes wrong, and when the server is reached, in words for people. It is printed too.
signal logged(message: String)
signal _files_changed

const Host := preload("host.gd")
const Model := preload("model.gd")
const GROUP := &"backlot_links"
## Milliseconds to wait for a silent server before starting on the cache.
const PATIENCE := 10_000

## The project on the server. Leave it empty for a game with no server.
@export var project := ""
## A release that `backlot bundle` wrote, to run on until the server's files come, or for good.
@export_file("*.bundle") var bundle := ""
## By default $BACKLOT_URL, or else http://127.0.0.1:7480.
@export var url := ""
## The address of a folder that `backlot publish` wrote. An exported game that doesn't connect follows it, and so does
## any game that is started with `-- --backlot-published`.
@export var published := ""
## By default "head", or "live" where it is published. A game's token has its own, whatever this says.
@export var channel := ""
## By default "main", or the one that a game's token has.
@export var branch := ""
## What editors call this game. By default, the application's name.
@export var game_name := ""
## An exported game leaves the server alone, unless this is on or it is started with `-- --backlot-connect`.
@export var connects_when_exported := false
## Editors may watch, but not pause, override, run statements or try an edit.
@export var refuses_control := false
## Seconds that each character keeps for a debugger. Negative for none.
@export var history := 10.0

## By default $BACKLOT_TOKEN. It is not in the inspector, so that no scene file holds it.
var token := ""
## Certificates to trust in place of Godot's own. By default $BACKLOT_CA_FILE.
var ca_file := ""
## The folder for the files that the game last ran, and for its captures. By default, one in user://backlot.
var cache := ""

var is_loaded := false
var is_online := false
## The commit that the game runs, or -1 before the first.
var revision: int:
	get:
		return runtime.text().to_int() if runtime.revision() == 0 else -1

## For the addon's own scripts.
var runtime := BacklotRuntime.new()

var _host: Host
var _is_open := false
var _opens_itself := true
var _opened_at := 0
# The characters: all as a set, those that run by handle, the set of their ids, and the set of those that move a body.
var _members := {}
var _started := {}
var _ids := {}
var _bodies := {}
## The characters that plant their feet, each with its group of updates.
var _walkers := {}
var _last_number := 1
# By path, until an edit changes them.
var _layouts := {}
var _models := {}


func _init() -> void:
	# After the game's own scripts have set their inputs, and also while the game is paused.
	process_priority = 100
	process_physics_priority = 100
	process_mode = PROCESS_MODE_ALWAYS
	add_to_group(GROUP)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for character: Node in _started.values():
			character._stop()
		runtime.close()


func _process(seconds: float) -> void:
	if _opens_itself and (project or bundle or not Engine.is_editor_hint()):
		open()
	if _is_open:
		runtime.step_group(BacklotCharacter.Updates.IDLE, seconds)
		_plant_feet(BacklotCharacter.Updates.IDLE)
		poll()


func _physics_process(seconds: float) -> void:
	if not _is_open:
		return
	runtime.step_group(BacklotCharacter.Updates.PHYSICS, seconds)
	for character: Node in _bodies.keys():
		if _bodies.has(character):
			character._move_body(seconds)
	_plant_feet(BacklotCharacter.Updates.PHYSICS)
	_tell_news()


func _plant_feet(group: int) -> void:
	for character: Node in _walkers.keys():
		if _walkers.get(character) == group:
			character._plant_feet()


## Starts, or starts again, with the settings that it has now. The link does this itself in its first frame.
func open() -> bool:
	close()
	var is_exported := OS.has_feature("template") or FileAccess.file_exists("res://project.binary")
	var is_told := connects_when_exported or "--backlot-connect" in OS.get_cmdline_user_args()
	var follows := published != "" and ((is_exported and not is_told) or "--backlot-published" in OS.get_cmdline_user_args())
	var connects := project != "" and (follows or is_told or not is_exported)
	var bytes := FileAccess.get_file_as_bytes(bundle) if bundle else PackedByteArray()
	if bundle and bytes.is_empty():
		return _fail("%s can't be read. An export needs *.bundle in its filter for files that are not resources." % bundle)
	if not bundle and not connects:
		return _fail("An exported game needs a bundle, or to be told to connect." if project else "A link needs a project or a bundle.")
	var title: String = game_name if game_name else ProjectSettings.get_setting("application/config/name")
	var settings := {name = title + (" (editor)" if Engine.is_editor_hint() else ""), history = history, refusesControl = refuses_control}
	if follows:
		settings.published = published
	if connects:
		settings.project = project
		if channel:
			settings.channel = channel
		if branch:
			settings.branch = branch
		var address := published if follows else _setting(url, "BACKLOT_URL", "http://127.0.0.1:7480")
		var folder := cache if cache else "user://backlot/" + " ".join([address, project, channel]).sha256_text().left(16)
		_host = Host.new()
		var fault := _host.prepare(runtime, address, "" if follows else _setting(token, "BACKLOT_TOKEN"), folder, _setting(ca_file, "BACKLOT_CA_FILE"))
		if fault:
			return _fail(fault)
	if runtime.open(_host.get_instance_id() if _host else 0, _host.url if _host else null, JSON.stringify(settings), bytes) < 0:
		return _fail(runtime.text())
	_is_open = true
	_opened_at = Time.get_ticks_msec()
	if bundle:
		_finish_loading()
	return true


## Stops the characters and leaves the server.
func close() -> void:
	for character: Node in _started.values():
		character._stop()
	runtime.close()
	_host = null
	_opens_itself = false
	_is_open = false
	is_loaded = false
	_layouts.clear()
	_models.clear()
	_set_online(false)
	_files_changed.emit()


## Hears the server and applies its edits. The link does this itself in each frame.
func poll() -> void:
	if _host:
		_host.poll()
	if is_loaded:
		runtime.poll()
	elif runtime.wait(int(Time.get_ticks_msec() - _opened_at > PATIENCE)) == 0:
		_finish_loading()
	_tell_news()
	_set_online(runtime.has_server() == 1)


## A tester's "report a bug" key: keeps each character's history, and uploads it when it can.
func capture(note := "") -> bool:
	return runtime.capture(note if note else null) == 0


## Bakes a graph's clips ahead of its first character, which would otherwise hold up a frame. Await it.
func prepare_graph(graph: String) -> bool:
	var result: int = runtime.prepare_graph(graph)
	while result == 0 and is_inside_tree():
		await get_tree().process_frame
		result = runtime.prepare_graph(graph)
	return result == 1


## A document as its file has it. `kind` is such as "weapons", and `document` a path, a stem or a weapon's id.
func get_document(kind: String, document: String) -> Dictionary:
	return _parse(runtime.document(kind, document), {})


## One of the game's own data files, by its path or its stem: a Dictionary or an Array. Null when there is none.
func get_data(file: String) -> Variant:
	return _parse(runtime.document("data", file), null)


## Answers a route of the REST API under a document, such as "resolved", with no request. Null when it fails.
func ask(kind: String, document: String, route: String, query := {}, body: Variant = null) -> Variant:
	var texts := {}
	for key: Variant in query:
		texts[key] = str(query[key])
	return _parse(runtime.ask(kind, document, route, JSON.stringify(texts), null if body == null else JSON.stringify(body, "", false, true)), null)


## Of every file, or of the documents of one kind.
func get_paths(kind := "") -> PackedStringArray:
	return _parse(runtime.paths(kind if kind else null), [])


## A text that differs when the file's content does. It is empty for a file that the project lacks.
func get_version(path: String) -> String:
	return runtime.text() if runtime.file_version(path) == 0 else ""


## The bytes of any file; or null when it is missing, or is on its way from the server.
func try_read(path: String) -> Variant:
	return runtime.bytes() if runtime.read_file(path) == 0 else null


## The same, to be awaited: it waits for the download.
func read(path: String) -> Variant:
	var bytes: Variant = try_read(path)
	while bytes == null and runtime.failure() == "pending":
		await _files_changed
		bytes = try_read(path)
	return bytes


## A new copy of any model of the project, to be awaited. Null when it can't be loaded.
func instantiate(path: String) -> Node3D:
	var model := _get_model(path)
	while model.is_pending:
		await _files_changed
		model = _get_model(path)
	return model.scene.instantiate() if model.scene else null


func _next_number() -> int:
	_last_number += 1
	return _last_number


func _get_model(path: String) -> Model:
	if not _models.has(path):
		_models[path] = Model.new(self, path)
	return _models[path]


## The `inputs` and the `rig` of a character's graph.
func _get_layout(handle: int) -> Dictionary:
	runtime.graph(handle)
	var path: String = runtime.text()
	if not _layouts.has(path):
		var layout: Dictionary = _parse(runtime.describe(handle), {inputs = [], rig = null})
		runtime.defaults(handle)
		var defaults: PackedFloat64Array = runtime.bytes().to_float64_array()
		for index: int in layout.inputs.size():
			layout.inputs[index].default = defaults[index]
		_layouts[path] = layout
	return _layouts[path]


func _parse(result: int, otherwise: Variant) -> Variant:
	if result >= 0:
		return JSON.parse_string(runtime.text())
	_fail(runtime.text() if is_loaded else "The link has not loaded yet. Wait for its `loaded` signal.")
	return otherwise


func _finish_loading() -> void:
	is_loaded = true
	_follow_files()
	loaded.emit()


func _follow_files() -> void:
	_layouts.clear()
	for path: String in _models.keys():
		if not _models[path].is_current(self):
			_models.erase(path)
	for character: Node in _members.keys():
		if _members.has(character):
			character._follow_files()
	_files_changed.emit()


func _tell_news() -> void:
	if runtime.news() != 1:
		return
	var news: Array = JSON.parse_string(runtime.text())
	if is_loaded and news.any(func(item: Dictionary) -> bool: return item.type == "edit"):
		_follow_files()
	for item: Dictionary in news:
		if item.type == "edit":
			changed.emit(PackedStringArray(item.paths))
			edited.emit()
		elif item.type == "log":
			print("Backlot: ", item.message)
			logged.emit(item.message)
		elif _started.has(int(item.character)):
			_started[int(item.character)]._hear(item)


func _set_online(value: bool) -> void:
	if is_online != value:
		is_online = value
		connection_changed.emit(value)


func _fail(message: String) -> bool:
	push_error("Backlot: " + message)
	logged.emit(message)
	return false


static func _setting(own: String, variable: String, otherwise := "") -> String:
	return own if own else OS.get_environment(variable) if OS.get_environment(variable) else otherwise
