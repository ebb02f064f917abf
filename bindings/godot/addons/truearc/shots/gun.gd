@tool
@icon("../icon.svg")
class_name TrueArcGun
extends Node3D
## Fires a weapon along its own -Z, at the weapon's rate.
##
## Put it at the muzzle, below a camera. A player's shots start at the eye, and are only drawn from
## the muzzle. In a match, or for a host, they start at the gun. A shot inherits the velocity of the
## [CharacterBody3D] or [RigidBody3D] above the gun.

## It has fired [param shot]. [param number] is what [method TrueArcSession.fire] returned.
signal fired(shot: TrueArcShot, number: int)

## What it fires. Changing it puts back a pulled pin.
@export var weapon: TrueArcWeapon:
	set(value):
		_pulled_at = NAN if value != weapon else _pulled_at
		weapon = value
		TrueArc.refresh_warnings(self)
## Where it fires. Without one, it takes the nearest player or match in the scene, or with a
## [member shooter] the nearest match or host.
@export var session: TrueArcSession:
	set(value):
		session = value
		update_configuration_warnings()
## In a match or for a host, the target that holds it, which its shots then do not hit as they leave.
@export var shooter: TrueArcTarget:
	set(value):
		shooter = value
		update_configuration_warnings()
## An input action that fires it for as long as it is held. Leave it empty to call [method fire].
@export var trigger_action: StringName

## The share of the weapon's launch speed that the next shot gets, as for a charged throw.
var power: float = 1
## The id of the target that the next shot homes on.
var lock: int = TrueArc.NONE

var _clock: float = 0
var _ready_at: float = 0
var _pulled_at: float = NAN


func _ready() -> void:
	if Engine.is_editor_hint() or TrueArc.is_shown_copy(self):
		return
	if session == null:
		session = TrueArc.require_nearest(self, _get_session_types(), "session")
	if trigger_action and not InputMap.has_action(trigger_action):
		TrueArc.report(self, "The input map has no action '%s'." % trigger_action)
		trigger_action = &""


func _process(delta: float) -> void:
	_clock += delta
	if trigger_action and not Engine.is_editor_hint() and Input.is_action_pressed(trigger_action):
		fire()


## Fires, and returns true, unless the weapon is cycling, empty or reloading, or the shooter is not
## in play. So you may call it in every frame.
func fire() -> bool:
	if weapon == null:
		TrueArc.report(self, "It has no weapon to fire.")
	# A player's client times its weapons itself, as its server does.
	if not can_aim() or (_clock < _ready_at and not session is TrueArcPlayer):
		return false
	var shot: TrueArcShot = get_shot()
	var number: int = session.fire(shot)
	if number == TrueArc.NONE:
		return false
	# A held trigger keeps the weapon's rate, though shots fall between frames.
	_ready_at = maxf(_ready_at, _clock - get_process_delta_time()) + 60 / weapon.rate
	_pulled_at = NAN
	fired.emit(shot, number)
	return true


## Starts a cookable weapon's fuse before the throw.
func pull_pin() -> void:
	if not can_aim() or _is_cooking():
		return
	if not weapon.cookable:
		TrueArc.report(self, "Its weapon '%s' is not cookable." % weapon.get_id())
		return
	_pulled_at = _clock
	if session is TrueArcPlayer:
		session.pull_pin(weapon.get_id())


## Whether it has a weapon, and a session that is running.
func can_aim() -> bool:
	return weapon != null and is_instance_valid(session) and session.is_playing() and is_inside_tree()


## The shot that [method fire] would fire now. It must have a weapon.
func get_shot() -> TrueArcShot:
	var shot: TrueArcShot = TrueArcShot.new()
	shot.weapon = weapon.get_id()
	shot.origin = global_position
	shot.direction = -global_basis.z
	shot.shooter_velocity = _get_velocity()
	shot.power = clampf(power, weapon.min_power, 1)
	shot.lock = lock
	shot.shooter = shooter.id if is_instance_valid(shooter) else TrueArc.NONE
	if not is_nan(_pulled_at):
		shot.cook = minf(session.get_cook() if session is TrueArcPlayer else _clock - _pulled_at, weapon.fuse)
	return shot


func _get_session_types() -> Array[Script]:
	if shooter:
		return [TrueArcMatch, TrueArcHost]
	return [TrueArcPlayer, TrueArcMatch]


# A player's cook ends if it dies, is frozen or joins again.
func _is_cooking() -> bool:
	return not is_nan(_pulled_at) and (not session is TrueArcPlayer or session.get_cook() > 0)


func _get_velocity() -> Vector3:
	var carrier: Node = get_parent()
	while carrier != null:
		if carrier is CharacterBody3D:
			return carrier.get_real_velocity()
		if carrier is RigidBody3D:
			return carrier.linear_velocity
		carrier = carrier.get_parent()
	return Vector3.ZERO


func _get_configuration_warnings() -> PackedStringArray:
	var warnings: PackedStringArray = TrueArc.warn_of_search(self, _get_session_types(), "session")
	if weapon == null:
		warnings.append("It needs a weapon.")
	return warnings
