class_name Soldier
extends CharacterBody3D
## A player's own character. A Human or a Bot below it sets its controls.

## The host has sent one of the Messages.
signal told(message: Array)

const RUN_SPEED: float = 6
const CROUCH_SPEED: float = 2.8
const JUMP_SPEED: float = 6.4
const GRAVITY: float = 16
const GROUND_ACCELERATION: float = 55
const AIR_ACCELERATION: float = 9
const STANDING_EYE: float = 1.6
const CROUCHING_EYE: float = 1.07
const CROUCH_TIME: float = 0.15

@export var weapons: Array[TrueArcWeapon]

## Which way to run, in the world, with a length of up to 1.
var heading: Vector3
var wants_to_jump: bool = false
var wants_to_crouch: bool = false
var pitch: float = 0:
	set(value):
		pitch = clampf(value, -1.5, 1.5)
		eye.rotation.x = pitch
		_figure.look.angle = rad_to_deg(pitch)

@onready var player: TrueArcPlayer = $Player
@onready var eye: Node3D = $Eye
@onready var gun: TrueArcGun = $Eye/Gun
@onready var _figure: Figure = $Figure


func _ready() -> void:
	player.corrected.connect(func(_is_teleport: bool) -> void: velocity = Vector3.ZERO)
	player.pushed.connect(func(push: Vector3, _duration: float) -> void: velocity += push)
	player.message_received.connect(_on_message)


func _process(delta: float) -> void:
	if not is_alive():
		return
	var wanted: Vector3 = heading * (CROUCH_SPEED if wants_to_crouch else RUN_SPEED)
	var acceleration: float = GROUND_ACCELERATION if is_on_floor() else AIR_ACCELERATION
	var level_velocity: Vector3 = velocity.slide(Vector3.UP).move_toward(wanted, acceleration * delta)
	var rise: float = JUMP_SPEED if wants_to_jump and is_on_floor() else velocity.y - GRAVITY * delta
	velocity = level_velocity + Vector3.UP * rise
	move_and_slide()

	var eye_speed: float = (STANDING_EYE - CROUCHING_EYE) / CROUCH_TIME
	eye.position.y = move_toward(eye.position.y, CROUCHING_EYE if wants_to_crouch else STANDING_EYE, eye_speed * delta)
	_figure.animation_player.play(&"crouch" if wants_to_crouch else &"run" if level_velocity.length() > 1 else &"stand")


func is_alive() -> bool:
	return player.get_state() == TrueArc.State.ALIVE


func _on_message(_from: int, bytes: PackedByteArray) -> void:
	var message: Array = bytes_to_var(bytes)
	if message[0] == Messages.Kind.FACE:
		rotation.y = message[1]
		pitch = 0
		gun.weapon = weapons[0]
	told.emit(message)
