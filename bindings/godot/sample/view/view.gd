extends Node3D
## What one soldier sees and hears.

@export var soldier: Soldier

@onready var _camera: Camera3D = $Camera
@onready var _hands: Hands = $Camera/Hands
@onready var _others: TrueArcTargetSpawner = $Others
@onready var _arc: TrueArcAimPreview = $Arc
@onready var _effects: Effects = $Effects
@onready var _hud: Hud = $Hud

var _figures: Dictionary[int, Figure] = {}


func _ready() -> void:
	process_priority = 50 # After the soldier has moved.
	_hands.watch(soldier)
	_effects.watch(soldier.player)
	_hud.watch(soldier)
	_others.appeared.connect(_on_appeared)
	soldier.told.connect(_on_told)


func _process(delta: float) -> void:
	if soldier.is_alive():
		_camera.global_transform = soldier.eye.global_transform
	else:
		var above: Transform3D = Transform3D(Basis(), soldier.position * 0.9 + Vector3(0, 9, 0.1)).looking_at(Vector3.ZERO)
		_camera.global_transform = _camera.global_transform.interpolate_with(above, 1 - exp(-2 * delta))
	_hands.visible = soldier.is_alive()
	var weapon: StringName = soldier.gun.weapon.get_id()
	_arc.visible = soldier.is_alive() and weapon != &"rifle" and soldier.player.get_rounds(weapon) > 0


func _on_appeared(figure: Figure, target: int, team: int) -> void:
	figure.uniform.albedo_color = Messages.TEAM_COLORS.get(team, Color.GRAY)
	_figures[target] = figure


func _on_told(message: Array) -> void:
	if message[0] == Messages.Kind.DAMAGE_DEALT:
		_effects.confirm_hit(message[1])
	elif message[0] == Messages.Kind.KILL and is_instance_valid(_figures.get(message[2])):
		var figure: Figure = _figures[message[2]]
		if figure.visible:
			_effects.shatter(figure.position + Vector3.UP, figure.uniform.albedo_color)
