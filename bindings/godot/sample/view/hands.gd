class_name Hands
extends Node3D
## The weapon in the corner of the screen. Each child is named after the weapon that it shows.
## It is small and near, so that it does not reach into walls.

var _soldier: Soldier
var _recoil: float = 0
var _lowered: float = 0
var _stride: float = 0

@onready var _rest: Vector3 = position


func watch(soldier: Soldier) -> void:
	_soldier = soldier
	soldier.gun.fired.connect(func(_shot: TrueArcShot, _number: int) -> void: _recoil = 1)


func _process(delta: float) -> void:
	var weapon: StringName = _soldier.gun.weapon.get_id()
	for child: Node3D in get_children():
		child.visible = child.name == weapon
	$Flash.visible = _recoil > 0.7 and weapon != &"grenade"
	var is_empty: bool = _soldier.player.get_refusal(weapon) in [&"reloading", &"no_ammo"]
	_lowered = move_toward(_lowered, float(is_empty), 6 * delta)
	_stride += _soldier.velocity.slide(Vector3.UP).length() * delta * 1.7
	var sway: Vector3 = Vector3(sin(_stride), -absf(cos(_stride)), 0) * 0.007
	position = _rest + (sway + Vector3(0, -0.2 * _lowered, 0.05 * _recoil)) * scale
	_recoil = move_toward(_recoil, 0, 11 * delta)
