@tool
class_name TrueArcPlayer
extends TrueArcClient
## A player's connection to a room. It predicts every shot, and the server rules on them.
##
## Move your character as you like: it reports [member eye] in every frame, and the server checks
## the moves. Its level must be the one that the server has. [TrueArcClient] and [TrueArcSession]
## have its other members.

## The server has moved the player: to its spawn, because a host placed it, or because a move was
## refused. [member character] has been moved already.
signal corrected(is_teleport: bool)
## A host has killed, frozen or revived the player.
signal state_changed(state: TrueArc.State)
## A host has set the player's team, weapons, body, rounds, spread or speed limit.
signal loadout_changed
## A host has pushed the player. Add [param velocity] to its own, for up to [param duration] seconds.
signal pushed(velocity: Vector3, duration: float)

## Where the player sees and fires from, and which way it faces. Without one, it takes the current camera.
@export var eye: Node3D
## What is moved when the server moves the player. Without one, it takes the [CharacterBody3D] above
## the eye, or else the eye.
@export var character: Node3D
## The body whose animation the player reports. Without one, the server fits the player's body
## under its eye, so a low eye still crouches.
@export var body: TrueArcBody
## The team that it asks for, or 0 for none. A token of your own has its team already.
@export_range(0, 65535) var team: int = 0
## Whether it joins with no body, to watch. A token of your own must say the same.
@export var is_spectator: bool = false


func fire(shot: TrueArcShot) -> int:
	var launch: Dictionary = _to_launch(shot)
	if launch.is_empty():
		return TrueArc.NONE
	_send_poses()
	return _fire(launch)


func get_projectiles() -> Array:
	return TrueArcNative.player_projectiles(_native) if _native else []


## What it may do now.
func get_state() -> TrueArc.State:
	return _info.player_state if is_playing() else TrueArc.State.DEAD


## The team that it is on, which a host may have changed.
func get_team() -> int:
	return _info.team if is_playing() else team


## The fastest that the server lets it move, level or upward.
func get_max_speed() -> float:
	return _info.get("max_speed", 0.0)


## The rounds that it has left for a weapon, or [constant TrueArc.UNLIMITED].
func get_rounds(weapon: StringName) -> int:
	return _get_weapon(weapon).get("rounds", 0)


## Why it cannot fire a weapon now, such as "too_soon", "no_ammo" or "reloading". It is empty if it can.
func get_refusal(weapon: StringName) -> StringName:
	var info: Dictionary = _get_weapon(weapon)
	return &"not_playing" if info.is_empty() else StringName(TrueArcNative.refusal_name(info.refusal))


## Starts a cookable weapon's fuse. Give its next shot the [member TrueArcShot.cook] of [method get_cook].
func pull_pin(weapon: StringName) -> void:
	if is_playing() and _find_weapon(weapon) != TrueArc.NONE:
		TrueArc.succeeded(self, TrueArcNative.player_pull_pin(_native, _find_weapon(weapon)))


## The seconds since [method pull_pin].
func get_cook() -> float:
	return TrueArcNative.client_get_info(_native).cook if is_playing() else 0.0


func _get_role() -> TrueArc.Role:
	return TrueArc.Role.SPECTATOR if is_spectator else TrueArc.Role.PLAYER


func _get_team() -> int:
	return team


func _get_weapon(weapon: StringName) -> Dictionary:
	if not is_playing() or _find_weapon(weapon) == TrueArc.NONE:
		return {}
	return TrueArcNative.client_weapon(_native, _find_weapon(weapon))


func _get_parts(target: int) -> Variant:
	return TrueArcNative.player_parts(_native, target)


func _preview(launch: Dictionary, interval: float, max_points: int) -> Variant:
	return TrueArcNative.player_preview(_native, launch, interval, max_points)


func _to_launch(shot: TrueArcShot) -> Dictionary:
	var launch: Dictionary = super(shot)
	if not launch.is_empty() and _has_eye():
		launch["from"] = _get_eye_position()
	return launch


func _has_eye() -> bool:
	return is_instance_valid(eye) and eye.is_inside_tree()


func _get_eye_position() -> Vector3:
	return eye.global_position if _info.vehicle == TrueArc.NONE else _info.eye


func _send_poses() -> void:
	if not _has_eye():
		return
	var has_body: bool = is_instance_valid(body) and body.is_inside_tree()
	# The right side gives the heading even when the eye looks straight up.
	var right: Vector3 = (body as Node3D if has_body else eye).global_basis.x
	if has_body:
		var posture: Dictionary = {"animation": body.get_animation(game, _info.body)}
		TrueArc.succeeded(body, TrueArcNative.player_set_posture(_native, posture), TrueArc.Status.BAD_STATE)
	var yaw: float = rad_to_deg(atan2(-right.z, right.x))
	TrueArc.succeeded(self, TrueArcNative.player_move(_native, eye.global_position, yaw), TrueArc.Status.BAD_STATE)


func _on_joined() -> void:
	eye = eye if is_instance_valid(eye) else get_viewport().get_camera_3d()
	if eye == null:
		TrueArc.report(self, "It needs an eye: set 'eye', or add a Camera3D to the scene.")
	if body:
		body.find_in(game)
	if not is_spectator:
		_move_to(_info.eye, true)
	super()


func _on_event(event: TrueArcEvent) -> void:
	if event.source == TrueArcEvent.Source.RULED:
		_emit_ruled(event)
	elif event.source == TrueArcEvent.Source.FORESEEN:
		_emit_shown(event)


func _on_notice(notice: Dictionary) -> void:
	match notice.kind:
		_Notice.CORRECTION:
			_move_to(notice.eye, notice.is_set == 1)
		_Notice.STATE:
			state_changed.emit(notice.player_state)
		_Notice.LOADOUT, _Notice.WEAPON:
			loadout_changed.emit()
		_Notice.PUSH:
			pushed.emit(notice.velocity, notice.duration / 1e9)
	super(notice)


func _move_to(eye_position: Vector3, is_teleport: bool) -> void:
	if not _has_eye():
		return
	var moved: Node = character if is_instance_valid(character) else eye
	while moved != null and moved != character and not moved is CharacterBody3D:
		moved = moved.get_parent()
	moved = moved if moved else eye
	moved.global_position += eye_position - eye.global_position
	moved.reset_physics_interpolation()
	corrected.emit(is_teleport)
