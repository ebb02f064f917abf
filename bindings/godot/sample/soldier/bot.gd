class_name Bot
extends Node
## Steers its parent Soldier. It knows only what its own connection is sent.

const REACTION_TIME: float = 0.45
const TURN_RATE: float = 7
## How far its aim wanders, in radians.
const AIM_ERROR: float = 0.045
const FIELD_OF_VIEW: float = deg_to_rad(75)
## For this long it keeps firing where an enemy was, so planks are poor cover.
const MEMORY: float = 0.7
const CHEST_HEIGHT: float = 1.2

var _clock: float = randf() * 100
var _path: PackedVector3Array
var _path_ends_at: float = 0
var _enemy: Vector3
var _enemy_seen_at: float = -INF
var _enemy_found_at: float = 0
var _strafe: float = 0
var _next_decision_at: float = 0

@onready var _soldier: Soldier = get_parent()


func _ready() -> void:
	_soldier.player.corrected.connect(func(_is_teleport: bool) -> void: _path.clear())


func _process(delta: float) -> void:
	_clock += delta
	if not _soldier.is_alive():
		return
	_look_for_enemy()
	if _clock > _next_decision_at:
		_decide()
	var ahead: Vector3 = _follow_path()
	if _is_fighting():
		_soldier.heading = (_soldier.basis.x * _strafe + ahead * 0.3).limit_length(0.8)
		_fight(delta)
	else:
		_soldier.heading = ahead
		_soldier.wants_to_crouch = false
		_turn_to(ahead, delta)


func _is_fighting() -> bool:
	return _clock < _enemy_seen_at + MEMORY


func _look_for_enemy() -> void:
	var eye: Vector3 = _soldier.eye.global_position
	var nearest: float = INF
	for state: Dictionary in _soldier.player.get_target_states():
		var chest: Vector3 = state.position + Vector3.UP * CHEST_HEIGHT
		var distance: float = eye.distance_to(chest)
		if state.team == _soldier.player.get_team() or distance > nearest:
			continue
		if distance > 6 and (chest - eye).angle_to(-_soldier.basis.z) > FIELD_OF_VIEW:
			continue
		if _soldier.get_world_3d().direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(eye, chest, 1)):
			continue
		nearest = distance
		_enemy = _soldier.player.get_hitboxes(state.target)[0].centre
		_enemy_found_at = _enemy_found_at if _is_fighting() else _clock
		_enemy_seen_at = _clock


func _decide() -> void:
	_next_decision_at = _clock + randf_range(0.6, 1.4)
	_strafe = [-1.0, 0.0, 1.0].pick_random()
	_soldier.wants_to_crouch = _strafe == 0 and randf() < 0.6
	var weapon: TrueArcWeapon = _soldier.weapons.pick_random()
	var is_far: bool = _soldier.position.distance_to(_enemy) > 8
	var can_use: bool = is_far and randf() < 0.3 and _soldier.player.get_rounds(weapon.get_id()) > 0
	_soldier.gun.weapon = weapon if can_use else _soldier.weapons[0]


func _fight(delta: float) -> void:
	var shot: TrueArcShot = _soldier.gun.get_shot()
	var at: Vector3 = _enemy if shot.weapon == &"rifle" else _enemy + Vector3.DOWN * 0.8
	var aim: Vector3 = _soldier.player.game.solve_aim(shot.weapon, _soldier.eye.global_position, at, Vector3.ZERO, shot.shooter_velocity)
	if aim.is_zero_approx():
		_soldier.gun.weapon = _soldier.weapons[0]
		return
	_turn_to(aim + (_soldier.basis.x * sin(_clock * 2.3) + Vector3.UP * sin(_clock * 3.7) / 2) * AIM_ERROR, delta)
	var is_in_burst: bool = fmod(_clock, 0.9) < 0.55
	if _clock > _enemy_found_at + REACTION_TIME and is_in_burst and aim.angle_to(-_soldier.eye.global_basis.z) < 0.15:
		_soldier.gun.fire()


func _turn_to(direction: Vector3, delta: float) -> void:
	if direction.is_zero_approx():
		return
	var weight: float = 1 - exp(-TURN_RATE * delta)
	_soldier.rotation.y = lerp_angle(_soldier.rotation.y, atan2(-direction.x, -direction.z), weight)
	_soldier.pitch = lerpf(_soldier.pitch, asin(direction.normalized().y), weight)


# The way to run. It wanders about the middle of the arena, where it will meet someone.
func _follow_path() -> Vector3:
	var map: RID = _soldier.get_world_3d().navigation_map
	if (_path.is_empty() or _clock > _path_ends_at) and NavigationServer3D.map_get_iteration_id(map) > 0:
		var goal: Vector3 = Vector3(randf_range(-14, 14), 0, randf_range(-15, 15))
		_path = NavigationServer3D.map_get_path(map, _soldier.position, goal, true)
		_path_ends_at = _clock + randf_range(4, 7)
	while not _path.is_empty():
		var way: Vector3 = (_path[0] - _soldier.position).slide(Vector3.UP)
		if way.length() > 0.4:
			return way.normalized()
		_path.remove_at(0)
	return Vector3.ZERO
