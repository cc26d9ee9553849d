@tool
extends RefCounted
## One HTTP request on Godot's HTTPClient, which follows no redirect.

## Milliseconds that the server may say nothing.
const PATIENCE := 30_000
## Parts of a reply that one poll reads, so that a fast download can't take a frame.
const PARTS := 16

var client: HTTPClient
var method := HTTPClient.METHOD_GET
var target: String
var headers: PackedStringArray
var body: PackedByteArray
## Takes each part of the reply's body, and returns whether it wants more.
var receive: Callable
## Takes the request, once it has ended.
var finish: Callable

## HTTP's, or 0 when no whole reply came.
var status := 0
var retry_after := 0.0
var etag := ""

var _is_sent := false
var _code := 0
var _left := -1
var _heard_at := Time.get_ticks_msec()


## Returns true once it has ended.
func poll() -> bool:
	if Time.get_ticks_msec() - _heard_at > PATIENCE:
		return true
	client.poll()
	match client.get_status():
		HTTPClient.STATUS_RESOLVING, HTTPClient.STATUS_CONNECTING, HTTPClient.STATUS_REQUESTING:
			return false
		HTTPClient.STATUS_CONNECTED, HTTPClient.STATUS_BODY:
			if _is_sent:
				return _read()
			_is_sent = true
			return client.request_raw(method, target, headers, body) != OK
	return true


func _read() -> bool:
	if _code == 0:
		_code = client.get_response_code()
		_left = client.get_response_body_length()
		for header in client.get_response_headers():
			if header.to_lower().begins_with("retry-after:"):
				retry_after = header.get_slice(":", 1).to_float()
			elif header.to_lower().begins_with("etag:"):
				etag = header.substr("etag:".length())
	# It has no body, whatever its Content-Length says.
	if _code == HTTPClient.RESPONSE_NOT_MODIFIED:
		status = _code
		return true
	for _part in PARTS:
		if client.get_status() != HTTPClient.STATUS_BODY:
			if _left == 0 or client.get_status() == HTTPClient.STATUS_CONNECTED:
				status = _code
			return true
		var part := client.read_response_body_chunk()
		if part.is_empty():
			if client.get_status() == HTTPClient.STATUS_BODY:
				return false
			continue
		_heard_at = Time.get_ticks_msec()
		_left -= part.size()
		if not receive.call(part):
			return true
	return false
