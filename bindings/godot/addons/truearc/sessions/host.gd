@tool
class_name TrueArcHost
extends TrueArcClient
## Your game's own server in a room. It hears every event, and the room obeys it.
##
## Keep health and score here. It sends the room the scene's [TrueArcTarget]s and [TrueArcMover]s.
## A room may have only one host that has targets.
## Each command returns the number that [signal TrueArcClient.answered] will give, or
## [constant TrueArc.NONE] if it was not sent. One that the room refuses also prints a warning.
## [TrueArcClient] and [TrueArcSession] have its other members.

## A player or a spectator is in the room: it has joined, or was there before the host.
signal player_joined(player: int, player_name: String, team: int)
## A player or a spectator has left.
signal player_left(player: int)
## The room has answered [method cast_ray]. [param result] is empty if the line met nothing.
## Otherwise it has [code]position[/code], [code]normal[/code], [code]target[/code] and [code]collider[/code].
signal ray_cast(request: int, result: Dictionary)

# Poses are dated this far ahead, in nanoseconds, so that they arrive before the room needs them.
const _POSE_LEAD: int = 100_000_000
const _MAX_MOVES: int = 14
const _TO_ALL: int = 0xfffffffd
const _TO_FIRST_TEAM: int = 0xfffe0000

var _teams: Dictionary[int, int] = {} # Of the targets that it has placed.
var _mover_poses: Dictionary[TrueArcMover, Dictionary] = {}
var _commands: Dictionary[int, StringName] = {} # Those that await their verdicts.
var _posed_until: int = 0


func _physics_process(_delta: float) -> void:
	if is_playing():
		_pose_scene()


## Fires a shot for [member TrueArcShot.shooter], or for nobody. The room does not check it.
func fire(shot: TrueArcShot) -> int:
	var launch: Dictionary = _to_launch(shot)
	if _targets.has(launch.get("shooter", TrueArc.NONE)):
		if not _teams.has(launch.shooter):
			_pose_scene() # The room refuses a shooter that it has not been sent.
		launch["time"] = maxi(_posed_until, _info.room_time) # When the room has that target where it is here.
	return TrueArc.NONE if launch.is_empty() else _fire(launch)


## Teleports a player so that its feet are at [param feet], facing along [param yaw] radians.
func place(player: int, feet: Vector3, yaw: float = 0) -> int:
	var origin: Vector3 = feet + (game.get_body_origin(_get_body(player)) if game else Vector3.ZERO)
	return _command(&"host_place_body", [{"target": player, "eye": origin, "yaw": rad_to_deg(yaw)}, TrueArc.NONE, null, null])


## Kills, freezes or revives a player or a target. To respawn one elsewhere, [method place] it first.
func set_state(target: int, state: TrueArc.State) -> int:
	return _command(&"host_set_state", [target, state])


## Puts a player on a team, or with 0 on none.
func set_team(player: int, team: int) -> int:
	return _command(&"host_equip", [player, team, null])


## Lets a player fire only the [param weapons] that are named.
func set_weapons(player: int, weapons: Array[StringName]) -> int:
	var ids: PackedInt32Array = weapons.map(_find_weapon) if is_playing() else []
	return TrueArc.NONE if TrueArc.NONE in ids else _command(&"host_equip", [player, TrueArc.NONE, ids])


## Gives a player another of the game's bodies.
func set_body(player: int, body_name: StringName) -> int:
	var body: int = game.get_names(TrueArcGame.List.BODIES).find(body_name) if game else TrueArc.NONE
	if game and body == TrueArc.NONE:
		TrueArc.report(self, "The game has no body '%s'." % body_name)
		return TrueArc.NONE
	_bodies[player] = body
	return _command(&"host_set_body", [player, body])


## Gives a player [param rounds] for a weapon, or [constant TrueArc.UNLIMITED], in place of what it
## had left. It can fire them after [param reload_time] seconds. The room counts them down.
func set_ammo(player: int, weapon: StringName, rounds: int, reload_time: float = 0) -> int:
	var ready_at: int = _info.get("room_time", 0) + roundi(reload_time * 1e9) if reload_time > 0 else 0
	return _command_weapon(&"host_set_ammo", player, weapon, [rounds, ready_at])


## The rounds that the room has counted for a player's weapon, or [constant TrueArc.UNLIMITED].
func get_rounds(player: int, weapon: StringName) -> int:
	if not is_playing():
		return 0
	var info: Variant = TrueArcNative.host_weapon(_native, player, _find_weapon(weapon))
	return info.rounds if TrueArc.succeeded(self, info, TrueArc.Status.NOT_FOUND) else 0


## Scatters a player's shots of one weapon over a half-angle of [param degrees]. With -1, they have
## the weapon's own spread again.
func set_spread(player: int, weapon: StringName, degrees: float) -> int:
	return _command_weapon(&"host_set_spread", player, weapon, [degrees])


## Gives a player a speed limit, or with 0 the level's again.
func set_max_speed(player: int, speed: float) -> int:
	return _command(&"host_set_max_speed", [player, speed])


## Lets a player move at [param velocity] on top of its own for [param duration] seconds, as after
## a blast. The player gets [signal TrueArcPlayer.pushed].
func push(player: int, velocity: Vector3, duration: float) -> int:
	return _command(&"host_push", [player, velocity, roundi(duration * 1e9)])


## Begins a new round: every shot in the air ends, and everything broken is mended.
func reset() -> int:
	return _command(&"host_reset", [])


## Switches off, or back on, the objects that were made from [param node] and the nodes below it.
func set_present(node: Node, is_present: bool) -> void:
	for object: int in level.find_objects(node) if is_playing() else PackedInt32Array():
		_command(&"host_set_object", [object, is_present])


## Asks what a straight line meets first, passing through the target [param ignored].
## [signal ray_cast] has the answer.
func cast_ray(from: Vector3, to: Vector3, ignored: int = TrueArc.NONE) -> int:
	return _command(&"host_cast_ray", [{"from": from, "to": to, "ignored": ignored}])


## Sends up to 1,024 bytes of your own to one player. Returns false if it is not playing, or if too
## many messages wait.
func send_to_player(player: int, bytes: PackedByteArray, is_reliable: bool = true) -> bool:
	return _send(player, bytes, is_reliable)


## Does the same for a team.
func send_to_team(team: int, bytes: PackedByteArray, is_reliable: bool = true) -> bool:
	return _send(_TO_FIRST_TEAM + team, bytes, is_reliable)


## Does the same for every player and spectator.
func send_to_all(bytes: PackedByteArray, is_reliable: bool = true) -> bool:
	return _send(_TO_ALL, bytes, is_reliable)


## Has the room keep up to 64 KiB of your game's state. If the host restarts, it gets them back from
## [method get_checkpoint], and then every event and reliable message that it has read since.
## Call it from your own [method Node._process], and not from a signal of this node.
func save_checkpoint(bytes: PackedByteArray) -> int:
	return _command(&"host_save_checkpoint", [bytes])


## What [method save_checkpoint] last kept under this host's name, or nothing. Read it on
## [signal TrueArcClient.joined].
func get_checkpoint() -> PackedByteArray:
	var bytes: Variant = TrueArcNative.host_get_checkpoint(_native) if is_playing() else PackedByteArray()
	return bytes if TrueArc.succeeded(self, bytes, TrueArc.Status.NOT_FOUND) else PackedByteArray()


func remove_target(target: TrueArcTarget) -> void:
	if _teams.erase(target.id) and is_playing():
		_command(&"host_remove", [target.id])
	super(target)


func _get_role() -> TrueArc.Role:
	return TrueArc.Role.HOST


func _on_joined() -> void:
	# A host is given no game, so the server cannot compare the two as it does a player's.
	var names: Array[StringName] = []
	for weapon: int in TrueArcNative.client_count(_native, TrueArcGame.List.WEAPONS):
		names.append(TrueArcNative.client_name(_native, TrueArcGame.List.WEAPONS, weapon))
	if names != game.get_names(TrueArcGame.List.WEAPONS):
		_fail("the server's game has other weapons: bake the level again, and restart the server")
		return
	process_physics_priority = 100 # After the game's own nodes have moved.
	if is_instance_valid(level):
		level.host = self
	_teams.clear()
	_mover_poses.clear()
	_posed_until = 0
	for target: Dictionary in TrueArcNative.host_targets(_native):
		_bodies[target.target] = target.body
		if target.target >= _FIRST_TARGET and not _targets.has(target.target):
			_command(&"host_remove", [target.target]) # It is left from an earlier connection.
	super()


func _on_event(event: TrueArcEvent) -> void:
	_emit_ruled(event)


func _on_notice(notice: Dictionary) -> void:
	if notice.kind == _Notice.PRESENCE and notice.is_set:
		player_joined.emit(notice.target, notice.name, notice.team)
	elif notice.kind == _Notice.PRESENCE:
		player_left.emit(notice.target)
	elif notice.kind == _Notice.ROUND:
		_mover_poses.clear()
	elif notice.kind == _Notice.VERDICT:
		_on_verdict(notice)
	super(notice)


func _on_verdict(verdict: Dictionary) -> void:
	var command: StringName = _commands.get(verdict.request, &"a shot or an order")
	_commands.erase(verdict.request)
	if verdict.refusal != 0:
		var refusal: String = TrueArcNative.refusal_name(verdict.refusal)
		push_warning("%s: The room refused %s as '%s'." % [TrueArc.describe(self), command.trim_prefix("host_"), refusal])
	elif command == &"host_cast_ray":
		var result: Dictionary = {
			"position": verdict.position,
			"normal": verdict.normal,
			"target": verdict.target,
			"collider": _get_collider(verdict.object),
		}
		ray_cast.emit(verdict.request, result if verdict.is_set else {})


func _command(function: StringName, arguments: Array) -> int:
	if not is_playing():
		TrueArc.report(self, "It cannot %s before it has joined a room." % function.trim_prefix("host_"))
		return TrueArc.NONE
	var request: Variant = _native.callv(function, [_native] + arguments)
	if not TrueArc.succeeded(self, request):
		return TrueArc.NONE
	_commands[request] = function
	return request


func _command_weapon(function: StringName, player: int, weapon: StringName, arguments: Array) -> int:
	if is_playing() and _find_weapon(weapon) == TrueArc.NONE:
		return TrueArc.NONE
	return _command(function, [player, _find_weapon(weapon) if is_playing() else 0] + arguments)


func _pose_scene() -> void:
	var info: Dictionary = TrueArcNative.client_get_info(_native)
	var time: int = info.room_time + _POSE_LEAD + (info.round_trip >> 1)
	if info.state == _Connection.PLAYING and time > _posed_until:
		_posed_until = time
		_move_targets(time)
		_move_objects(time)


func _move_targets(time: int) -> void:
	var stances: Array[Dictionary] = []
	var postures: Array[Dictionary] = []
	for target: TrueArcTarget in _targets.values():
		var is_new: bool = not _teams.has(target.id)
		if is_new and not target.find_body(game):
			remove_target(target)
			continue
		var pose: Dictionary = target.take_pose(game)
		stances.append({"target": target.id, "eye": pose.position})
		postures.append({"rotation": pose.rotation, "animation": pose.get("animation", {})})
		if is_new or pose.is_teleport:
			_command(&"host_place_body", [stances[-1], target.body_id, postures[-1], null])
		if _teams.get(target.id) != target.team:
			_teams[target.id] = target.team
			set_team(target.id, target.team)
	if not stances.is_empty():
		TrueArc.succeeded(self, TrueArcNative.host_move_bodies(_native, time, stances, postures))


func _move_objects(time: int) -> void:
	var moves: Array[Dictionary] = []
	for mover: TrueArcMover in _get_movers():
		var pose: Dictionary = mover.get_goal()
		if _mover_poses.get(mover) != pose:
			_mover_poses[mover] = pose
			moves.append(pose)
	for first: int in range(0, moves.size(), _MAX_MOVES):
		_command(&"host_move_objects", [time, moves.slice(first, first + _MAX_MOVES)])
