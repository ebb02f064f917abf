class_name Human
extends Node
## Steers its parent Soldier by keyboard and mouse.

const RADIANS_PER_PIXEL: float = 0.0022

@onready var _soldier: Soldier = get_parent()


func _unhandled_input(event: InputEvent) -> void:
	var is_playing: bool = Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
	if event.is_action_pressed(&"ui_cancel") or (event.is_action_released(&"fire") and not is_playing):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE if is_playing else Input.MOUSE_MODE_CAPTURED
	elif event is InputEventMouseMotion and is_playing:
		_soldier.rotate_y(-event.screen_relative.x * RADIANS_PER_PIXEL)
		_soldier.pitch -= event.screen_relative.y * RADIANS_PER_PIXEL
	elif event.is_action_pressed(&"reload"):
		_soldier.player.send_to_hosts(Messages.RELOAD)
	var slot: int = _soldier.weapons.find(_soldier.gun.weapon)
	slot += int(event.is_action_pressed(&"next_weapon")) - int(event.is_action_pressed(&"previous_weapon"))
	for index: int in _soldier.weapons.size():
		slot = index if event.is_action_pressed("weapon_%d" % (index + 1)) else slot
	_soldier.gun.weapon = _soldier.weapons[posmod(slot, _soldier.weapons.size())]


func _process(_delta: float) -> void:
	var stick: Vector2 = Input.get_vector(&"left", &"right", &"forward", &"back")
	_soldier.heading = _soldier.basis * Vector3(stick.x, 0, stick.y)
	_soldier.wants_to_jump = Input.is_action_pressed(&"jump")
	_soldier.wants_to_crouch = Input.is_action_pressed(&"crouch")
	if Input.is_action_pressed(&"fire") and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		_soldier.gun.fire()
