@tool
extends RefCounted
## A link's host, on Godot's own WebSocket, HTTP and files. The extension calls the hooks, which backlot/host.h describes.

const Request := preload("request.gd")

## Bytes in the longest message, and of all that may wait to be sent.
const SOCKET_BUFFER := 1 << 25

var url: String
var _runtime: BacklotRuntime
var _token: String
var _cache: String
var _name: String
var _port: int
var _prefix: String
var _tls: TLSOptions
var _requests: Array[Request] = []
var _idle_clients: Array[HTTPClient] = []
var _ticket_request: Request
var _socket: WebSocketPeer
var _is_open := false
var _opening_since := 0


## Returns what is wrong with the settings, or "".
func prepare(runtime: BacklotRuntime, address: String, token: String, cache: String, ca_file: String) -> String:
	url = address.rstrip("/")
	var parts := RegEx.create_from_string(r"^(https?)://(\[[0-9a-fA-F:.]+\]|[^\s/:@?#]+)(?::(\d+))?(/[^\s?#]*)?$").search(url)
	if not parts:
		return '"%s" is no address. Start it with http:// or https://.' % address
	if RegEx.create_from_string("[^ -~]").search(token):
		return "The token has a character that no token has."
	if parts.get_string(1) == "https":
		var trusted := X509Certificate.new() if ca_file else null
		if trusted and trusted.load(ca_file) != OK:
			return "%s holds no certificate." % ca_file
		_tls = TLSOptions.client(trusted)
	_name = parts.get_string(2).lstrip("[").rstrip("]")
	_port = parts.get_string(3).to_int() if parts.get_string(3) else 443 if _tls else 80
	_prefix = parts.get_string(4)
	_runtime = runtime
	_token = token
	_cache = cache
	return ""


## Moves the requests and the socket on, and gives their answers to the runtime.
func poll() -> void:
	if _requests.is_empty():
		_idle_clients.clear()
	for request: Request in _requests.duplicate():
		if request.poll():
			_requests.erase(request)
			if request.status and request.client.get_status() == HTTPClient.STATUS_CONNECTED:
				_idle_clients.append(request.client)
			request.finish.call(request)
	if _socket:
		_poll_socket()


func stop() -> void:
	if _socket:
		_socket.close()
	_socket = null
	_ticket_request = null
	_requests.clear()
	_idle_clients.clear()


func start_request(number: int, method: String, target: String, body: PackedByteArray, condition: String) -> void:
	var request := _start(HTTPClient.METHOD_POST if method == "POST" else HTTPClient.METHOD_GET, target, body)
	if condition:
		request.headers.append("If-None-Match: " + condition)
	request.receive = func(part: PackedByteArray) -> bool: return _runtime.request_receive(number, part) == 1
	request.finish = func(ended: Request) -> void:
		_runtime.request_set_etag(number, ended.etag.to_utf8_buffer())
		_runtime.request_finish(number, ended.status, ended.retry_after)


## WebSocketPeer doesn't say why a handshake failed, so this asks for a ticket first: that shows a token turned down.
func open_socket() -> void:
	var reply := StreamPeerBuffer.new()
	_ticket_request = _start(HTTPClient.METHOD_POST, "/api/v1/tickets", PackedByteArray())
	_ticket_request.receive = func(part: PackedByteArray) -> bool: return reply.put_data(part) == OK and reply.get_size() < 65536
	_ticket_request.finish = func(ended: Request) -> void: _use_ticket(ended.status, reply.data_array.get_string_from_utf8())


func send(bytes: PackedByteArray, is_binary: int) -> void:
	if not _socket or _socket.get_ready_state() != WebSocketPeer.STATE_OPEN:
		return
	if _socket.send(bytes, WebSocketPeer.WRITE_MODE_BINARY if is_binary else WebSocketPeer.WRITE_MODE_TEXT) != OK:
		close_socket()


func backlog() -> int:
	return _socket.get_current_outbound_buffered_amount() if _socket else 0


func close_socket() -> void:
	_requests.erase(_ticket_request)
	_ticket_request = null
	_socket = null
	_runtime.socket_closed(0)


func read_cache(number: int, name: String) -> void:
	var file := FileAccess.open(_cache.path_join(name), FileAccess.READ)
	if file:
		_runtime.request_receive(number, file.get_buffer(file.get_length()))
	_runtime.request_finish(number, 200 if file else 404, 0.0)


func write_cache(name: String, bytes: PackedByteArray) -> int:
	var path := _cache.path_join(name)
	# Beside the folders that the link lists, and apart from what another running game writes.
	var draft := _cache.path_join("%d.draft" % OS.get_process_id())
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	var file := FileAccess.open(draft, FileAccess.WRITE)
	if not file:
		return FileAccess.get_open_error()
	file.store_buffer(bytes)
	file.close()
	var written := FileAccess.open(draft, FileAccess.READ)
	var is_whole := written != null and written.get_length() == bytes.size()
	written = null
	var error := DirAccess.rename_absolute(draft, path) if is_whole else ERR_FILE_CANT_WRITE
	if error:
		DirAccess.remove_absolute(draft)
	return error


func remove_from_cache(name: String) -> void:
	DirAccess.remove_absolute(_cache.path_join(name))


func list_cache(folder: String) -> void:
	if DirAccess.dir_exists_absolute(_cache.path_join(folder)):
		for name in DirAccess.get_files_at(_cache.path_join(folder)):
			_runtime.visit_cached(name)


func _start(method: HTTPClient.Method, target: String, body: PackedByteArray) -> Request:
	var request := Request.new()
	request.client = _idle_clients.pop_back()
	if not request.client:
		request.client = HTTPClient.new()
		request.client.connect_to_host(_name, _port, _tls)
	request.method = method
	request.target = _prefix + target
	request.body = body
	if _token:
		request.headers.append("Authorization: Bearer " + _token)
	if method == HTTPClient.METHOD_POST:
		request.headers.append("Content-Type: application/json" if body else "Content-Length: 0")
	_requests.append(request)
	return request


func _use_ticket(status: int, reply: String) -> void:
	_ticket_request = null
	var json := JSON.new()
	if status >= 200 and status < 300 and json.parse(reply) == OK and json.data is Dictionary:
		_socket = WebSocketPeer.new()
		_socket.supported_protocols = ["backlot.v1"]
		_socket.inbound_buffer_size = SOCKET_BUFFER
		_socket.outbound_buffer_size = SOCKET_BUFFER
		_socket.max_queued_packets = 1 << 16
		_is_open = false
		_opening_since = Time.get_ticks_msec()
		var address := "ws%s/api/v1/live?ticket=%s" % [url.trim_prefix("http"), str(json.data.get("ticket")).uri_encode()]
		if _socket.connect_to_url(address, _tls) == OK:
			return
	_socket = null
	_runtime.socket_closed(int(status == 401 or status == 403))


func _poll_socket() -> void:
	var socket := _socket
	socket.poll()
	var state := socket.get_ready_state()
	if state == WebSocketPeer.STATE_OPEN and not _is_open:
		_is_open = true
		_runtime.socket_opened()
	while _socket == socket and socket.get_available_packet_count() > 0:
		var packet := socket.get_packet()
		if socket.was_string_packet():
			_runtime.socket_received(packet)
	var is_overdue := not _is_open and Time.get_ticks_msec() - _opening_since > Request.PATIENCE
	if _socket == socket and (state >= WebSocketPeer.STATE_CLOSING or is_overdue):
		close_socket()
