@tool
@abstract
class_name TrueArcClient
extends TrueArcSession
## A connection to a room. Use one of its kinds: [TrueArcPlayer] or [TrueArcHost].
##
## It keeps running while the game is paused. Times are in seconds on the room's clock.

## It is in its room.
signal joined
## It could not join, or its connection has ended. You may join again.
signal ended(reason: String)
## The room has answered a shot or a command. [param refusal] is empty if it was accepted, and
## [param shot] is then the room's number for a shot.
signal answered(request: int, refusal: StringName, shot: int)
## A game message has come from the player or host [param from]. A player can send any bytes.
signal message_received(from: int, bytes: PackedByteArray)
## A host has begun a new round, with [method TrueArcHost.reset].
signal round_began(round_number: int)

enum _Connection { CONNECTING, PLAYING, ENDED }
enum _Notice { VERDICT, CORRECTION, OBJECT, LOADOUT, PRESENCE, SETTLED, WITHDRAWN, STATE, WEAPON, PUSH, ROUND }

## In a player's order, its latest shot, even before the room has answered that.
const LATEST_SHOT: int = 0

const _TO_HOSTS: int = 0xfffffffe
const _TOKEN_TIMEOUT: float = 10

## Whether it calls [method join] whenever it enters the tree with no connection.
@export var auto_join: bool = true
## A server in this process to join. Without one, it takes the nearest in the scene, and if there
## is none, it asks [member url] for a token.
@export var server: TrueArcServer
## The HTTP address of a [code]truearc serve[/code]. By default that gives tokens only to its own
## machine. A game that you ship gets them from your backend, and calls [method join_with_token].
@export var url: String = "http://127.0.0.1:7780"
## The room to join.
@export var room: String = "default"
## Its name in the room. A new connection under a name takes over from the old one. If it is empty,
## a player gets a random one, and a host "host".
@export var client_name: String
## Whether it moves the level's [TrueArcMover]s. Turn it off for bots that share a player's scene.
@export var shows_movers: bool = true

@export_group("Simulated Link", "simulated_")
## Added to the round trip, half in each direction, to try the game on a bad network.
@export_range(0, 1, 0.001, "suffix:s") var simulated_round_trip: float = 0:
	set(value):
		simulated_round_trip = value
		_simulate_link()
## How much each datagram's delay may vary.
@export_range(0, 0.5, 0.001, "suffix:s") var simulated_jitter: float = 0:
	set(value):
		simulated_jitter = value
		_simulate_link()
## The share of datagrams that are lost, in each direction.
@export_range(0, 1, 0.001) var simulated_loss: float = 0:
	set(value):
		simulated_loss = value
		_simulate_link()

## Its id in the room, or [constant TrueArc.NONE] while it is not playing.
var id: int = TrueArc.NONE
## The server's token secret, if [member url] needs one. Never ship it to players.
var token_secret: String

var _info: Dictionary = {}
var _token_request: HTTPRequest
var _target_states: Array = []
var _bodies: Dictionary[int, int] = {} # Of the targets that it has seen.


func _ready() -> void:
	if Engine.is_editor_hint():
		return
	process_mode = PROCESS_MODE_ALWAYS
	process_priority = -100 # Before whatever draws what it has heard.
	if auto_join and _native == null and not TrueArc.is_shown_copy(self):
		join.call_deferred()


func _process(_delta: float) -> void:
	# A signal's handler may leave the room, so each step uses the connection that this frame began with.
	var native: TrueArcNative = _native
	if native == null:
		return
	if is_playing():
		_send_poses()
	TrueArc.succeeded(self, TrueArcNative.client_update(native))
	_info = TrueArcNative.client_get_info(native)
	if _info.state == _Connection.CONNECTING:
		return
	var has_joined: bool = _info.state == _Connection.PLAYING and id == TrueArc.NONE
	var reason: String = _info.status if _info.state == _Connection.ENDED else ""
	if has_joined:
		id = _info.player
		_emit_mending()
	if has_joined and _native == native:
		_on_joined()
	if reason.is_empty() and _native == native:
		_read_poses()
	_read_queues(native)
	if reason and _native == native:
		_fail(reason)


func _exit_tree() -> void:
	request_ready()
	_leave_unless_in_tree.call_deferred() # A change of parent keeps the connection.


## Gets a token from [member server] or from [member url], and joins with it.
func join() -> void:
	leave()
	if not is_inside_tree():
		return
	if client_name.is_empty():
		client_name = "host" if _get_role() == TrueArc.Role.HOST else "player-%08x" % randi()
	if server == null and not TrueArc.find_nearest(self, [TrueArcServer]).is_empty():
		server = TrueArc.require_nearest(self, [TrueArcServer], "server")
	if server == null:
		_request_token()
		return
	var token: String = server.issue_token(client_name, _get_role(), _get_team(), room, server.get_local_address())
	if token:
		join_with_token(token)
	else:
		_fail("%s gave no token" % server.name)


## Joins with a connect token in base64, which says where the server is and who this client is.
func join_with_token(token: String) -> void:
	leave()
	if not _find_game():
		_fail("it has no game")
		return
	var is_host: bool = _get_role() == TrueArc.Role.HOST
	_native = TrueArcNative.client_connect({"role": _get_role(), "token": token, "game": null if is_host else game.native})
	if _native == null:
		_fail(TrueArcNative.last_error())
	elif simulated_round_trip > 0 or simulated_jitter > 0 or simulated_loss > 0:
		_simulate_link()


## Leaves its room, or stops trying to join one. It does not emit [signal ended].
func leave() -> void:
	_native = null
	id = TrueArc.NONE
	_info = {}
	_target_states = []
	_bodies.clear()
	if _token_request:
		_token_request.cancel_request()


func is_playing() -> bool:
	return _native != null and id != TrueArc.NONE and _info.state == _Connection.PLAYING


## The present time, or 0 while it is not playing.
func get_room_time() -> float:
	return _info.get("room_time", 0) / 1e9


## The time of the targets that it shows, which is a little behind the present.
func get_view_time() -> float:
	return _info.get("view_time", 0) / 1e9


## The measured round trip to the server.
func get_round_trip() -> float:
	return _info.get("round_trip", 0) / 1e9


## The targets that it sees, itself among them. Each has the keys [code]target[/code],
## [code]team[/code], [code]body[/code], [code]vehicle[/code], [code]position[/code],
## [code]rotation[/code] and [code]animation[/code].
func get_target_states() -> Array:
	return _target_states


## Sends up to 1,024 bytes of your own to the room's hosts. Returns false if it is not playing, or
## if too many messages wait.
func send_to_hosts(bytes: PackedByteArray, is_reliable: bool = true) -> bool:
	return _send(_TO_HOSTS, bytes, is_reliable)


func _leave_unless_in_tree() -> void:
	if not is_inside_tree():
		leave()


func _get_role() -> TrueArc.Role:
	return TrueArc.Role.PLAYER


func _get_team() -> int:
	return 0


func _get_body(target: int) -> int:
	return _bodies.get(target, super(target))


func _send_poses() -> void:
	pass


func _on_joined() -> void:
	joined.emit()


func _on_event(_event: TrueArcEvent) -> void:
	pass


func _on_notice(notice: Dictionary) -> void:
	match notice.kind:
		_Notice.VERDICT:
			answered.emit(notice.request, StringName(TrueArcNative.refusal_name(notice.refusal)), notice.shot)
		_Notice.OBJECT:
			_emit_object_change(notice.object, notice.is_set == 1)
		_Notice.ROUND:
			round_began.emit(notice.round)


func _read_poses() -> void:
	_target_states = TrueArcNative.client_target_states(_native)
	for state: Dictionary in _target_states:
		_bodies[state.target] = state.body
	if not shows_movers:
		return
	var poses: Dictionary[int, Dictionary] = {}
	for pose: Dictionary in TrueArcNative.client_movers(_native):
		poses[pose.object] = pose
	for mover: TrueArcMover in _get_movers():
		if mover.guide or not is_instance_valid(level.host):
			mover.show_pose(poses.get(mover.object, {}))


# A shot's verdict is read before its events.
func _read_queues(native: TrueArcNative) -> void:
	for notice: Dictionary in TrueArcNative.client_read_notices(native):
		_on_notice(notice)
	for fields: Dictionary in TrueArcNative.client_read_events(native):
		_on_event(_to_event(fields))
	for message: Dictionary in TrueArcNative.client_receive(native):
		message_received.emit(message.from, message.bytes)


func _send(to: int, bytes: PackedByteArray, is_reliable: bool) -> bool:
	return is_playing() and TrueArc.succeeded(self, TrueArcNative.client_send(_native, to, is_reliable, bytes), TrueArc.Status.FULL)


func _fire(launch: Dictionary) -> int:
	var request: Variant = TrueArcNative.client_fire(_native, launch)
	return request if TrueArc.succeeded(self, request, TrueArc.Status.BAD_STATE) else TrueArc.NONE


func _order(order: Dictionary) -> void:
	TrueArc.succeeded(self, TrueArcNative.client_order(_native, order))


func _simulate_link() -> void:
	if _native:
		TrueArc.succeeded(self, TrueArcNative.client_simulate_link(_native, simulated_round_trip / 2, simulated_jitter, simulated_loss))


func _request_token() -> void:
	if _token_request == null:
		_token_request = HTTPRequest.new()
		_token_request.timeout = _TOKEN_TIMEOUT
		_token_request.request_completed.connect(_on_token_answer, CONNECT_DEFERRED)
		add_child(_token_request, false, INTERNAL_MODE_BACK)
	var role: String = TrueArc.Role.find_key(_get_role()).to_lower()
	var ticket: String = JSON.stringify({"player": client_name, "room": room, "role": role, "team": _get_team()})
	var headers: PackedStringArray = ["Authorization: Bearer " + token_secret] if token_secret else []
	if _token_request.request(url.trim_suffix("/") + "/v1/tokens", headers, HTTPClient.METHOD_POST, ticket) != OK:
		_fail("its url, '%s', cannot be asked for a token" % url)


func _on_token_answer(result: int, code: int, _headers: PackedStringArray, body: PackedByteArray) -> void:
	if result != HTTPRequest.RESULT_SUCCESS:
		_fail("no server answers at %s: start `truearc serve`, or add a TrueArcServer to the scene" % url)
		return
	var json: JSON = JSON.new()
	var answer: Dictionary = json.data if json.parse(body.get_string_from_utf8()) == OK and json.data is Dictionary else {}
	if answer.has("token"):
		join_with_token(str(answer.token))
	else:
		_fail("%s gave no token: %s" % [url, answer.get("error", "HTTP status %d" % code)])


# A game that listens for the end of a connection has its own way to tell of it.
func _fail(reason: String) -> void:
	leave()
	if ended.get_connections().is_empty():
		TrueArc.report(self, "It is not connected: %s." % reason)
	ended.emit(reason)
