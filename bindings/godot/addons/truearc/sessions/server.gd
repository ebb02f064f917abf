@tool
@icon("../icon.svg")
class_name TrueArcServer
extends Node
## Runs TrueArc's server inside this process, on threads of its own: for a listen server, or to try
## a game with nothing else installed.
##
## The scene's [TrueArcPlayer]s and [TrueArcHost]s join it by themselves. Give another machine a
## token from [method issue_token].

## The level to serve. Without one, it takes the nearest in the scene.
@export var level: TrueArcLevel:
	set(value):
		level = value
		update_configuration_warnings()
## Where it listens for UDP. Port 0 picks a free one. "0.0.0.0:7777" lets other machines in.
@export var bind: String = "127.0.0.1:0":
	set(value):
		bind = value
		update_configuration_warnings()
## The address at which other machines reach it, such as "192.168.1.5:7777", or up to 16 with
## commas between. A wildcard [member bind] needs one.
@export var public_address: String:
	set(value):
		public_address = value
		update_configuration_warnings()
## A folder that gets a recording of each room, for [code]truearc replay[/code].
@export var record_folder: String

var _native: TrueArcNative
var _warnings: Array = []


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		add_to_group(TrueArc.FINDABLE)


func _ready() -> void:
	if not Engine.is_editor_hint():
		process_mode = PROCESS_MODE_ALWAYS
		start()


func _process(_delta: float) -> void:
	if _native:
		TrueArcNative.server_flush_log(_native)
	while not _warnings.is_empty():
		push_warning("%s: %s" % [TrueArc.describe(self), _warnings.pop_front()])


func _exit_tree() -> void:
	stop() # At once, as the next scene's server may need the port.
	request_ready()


## Starts it, unless it is running. Returns false if it cannot, which is reported.
func start() -> bool:
	if level == null:
		level = TrueArc.require_nearest(self, [TrueArcLevel], "level")
	if _native or level == null or level.get_game() == null:
		return _native != null
	var options: Dictionary = {"bind": bind}
	if public_address:
		options["public_address"] = public_address
	if record_folder:
		options["record_folder"] = ProjectSettings.globalize_path(record_folder)
	_native = TrueArcNative.server_create(level.get_game().native, options, _warnings)
	return TrueArc.succeeded(self, _native)


## Disconnects everyone, and ends its threads.
func stop() -> void:
	_native = null


## A token for [method TrueArcClient.join_with_token], which admits one connection within 30 s. It
## names [param address], or else the first public address. It is empty if that fails, which is
## reported. A token holds its connection's keys, so send it over an encrypted channel.
func issue_token(
	client_name: String,
	role: TrueArc.Role = TrueArc.Role.PLAYER,
	team: int = 0,
	room: String = "default",
	address: String = "",
) -> String:
	if _native == null:
		TrueArc.report(self, "It is not running, so it has no tokens.")
		return ""
	var ticket: Dictionary = {"player": client_name, "role": role, "team": team, "room": room}
	if address:
		ticket["server"] = address
	var token: Variant = TrueArcNative.server_token(_native, ticket)
	return token if TrueArc.succeeded(self, token) else ""


## The address for the tokens of clients on this machine. It is empty while it is not running.
func get_local_address() -> String:
	return TrueArcNative.server_get_info(_native).local_address if _native else ""


func _get_configuration_warnings() -> PackedStringArray:
	var warnings: PackedStringArray = TrueArc.warn_of_search(self, [TrueArcLevel], "level")
	if public_address.is_empty() and (bind.begins_with("0.0.0.0:") or bind.begins_with("[::]:")):
		warnings.append("It listens on every address, so set 'public_address' for its tokens to name.")
	return warnings
