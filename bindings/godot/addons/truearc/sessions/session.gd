@tool
@icon("../icon.svg")
@abstract
class_name TrueArcSession
extends Node
## A place where shots fly. Use one of its kinds: [TrueArcMatch], [TrueArcPlayer] or [TrueArcHost].

## A shot has hit a target. Take health here. A player hears only of its own hits, and of those on it.
signal hit(event: TrueArcEvent)
## A blast has reached a target. Take health here, by its distance and exposure.
signal blast(event: TrueArcEvent)
## A shot has passed close to a target, so it is time for a crack, or for suppression.
signal near_miss(event: TrueArcEvent)
## A projectile has met the level, so it is time for sparks, dust or a sound.
signal impact(event: TrueArcEvent)
## A projectile has detonated, so it is time for an explosion.
signal detonated(event: TrueArcEvent)
## Any event that is to be drawn or heard now. A player predicts these, so they may be wrong about targets.
signal shown(event: TrueArcEvent)
## Any event that the match or the server has ruled.
signal ruled(event: TrueArcEvent)
## An object of the level has broken, or has been switched off or on. [param collider] is the node
## that it was made from, and [method TrueArcGame.get_object_bounds] says which part of that it is.
signal object_changed(collider: Node3D, object: int, is_present: bool)

enum _Order { DETONATE, STEER, CANCEL }

# A room keeps lower ids for players.
const _FIRST_TARGET: int = 0x80000000

## The level to play in. Without one, it takes the nearest in the scene.
@export var level: TrueArcLevel:
	set(value):
		level = value
		update_configuration_warnings()

## The level's game, once the session has started.
var game: TrueArcGame

# The handle in the C API, or null.
var _native: TrueArcNative
var _targets: Dictionary[int, TrueArcTarget] = {}
var _next_target: int = _FIRST_TARGET
var _reported_weapons: Array[StringName] = []
var _absent_colliders: Dictionary[int, Variant] = {} # By object. Any may have been freed.


func _notification(what: int) -> void:
	if what in [NOTIFICATION_ENTER_TREE, NOTIFICATION_EXIT_TREE]:
		add_to_group(TrueArc.FINDABLE)
		TrueArc.refresh_warnings(self)


## Whether it can fire and preview now.
func is_playing() -> bool:
	return _native != null


## Fires a shot, and returns its number. It returns [constant TrueArc.NONE] if it cannot fire now.
func fire(_shot: TrueArcShot) -> int:
	return TrueArc.NONE


## Sets off all that a shot has in flight. In a match, [param shot] is the number that [method fire]
## returned. In a room, it is the room's, from [signal TrueArcClient.answered], which also answers
## the order. A player can order only its own shots, as their weapons allow, and may name the latest
## as [constant TrueArcClient.LATEST_SHOT] without waiting for that answer.
func detonate(shot: int) -> void:
	if is_playing():
		_order({"kind": _Order.DETONATE, "shot": shot})


## Steers a shot whose weapon has homing to a point. [method detonate] says what [param shot] is.
func steer(shot: int, point: Vector3) -> void:
	if is_playing():
		_order({"kind": _Order.STEER, "shot": shot, "at": point})


## Ends a shot with no detonation. [method detonate] says what [param shot] is.
func cancel(shot: int) -> void:
	if is_playing():
		_order({"kind": _Order.CANCEL, "shot": shot})


## The flight that [param shot] would have, with up to [param max_points] points that are
## [param interval] seconds apart. It is null if the session is not playing, or is a host.
func preview(shot: TrueArcShot, interval: float = 0.02, max_points: int = 256) -> TrueArcArc:
	var launch: Dictionary = _to_launch(shot)
	if launch.is_empty() or self is TrueArcHost:
		return null
	var flight: Variant = _preview(launch, interval, max_points)
	if not TrueArc.succeeded(self, flight):
		return null
	var arc: TrueArcArc = TrueArcArc.new()
	arc.points = flight.points
	arc.interval = interval
	arc.events.assign(flight.events.map(_to_event))
	return arc


## The projectiles to draw now. Each has the keys [code]shot[/code], [code]pellet[/code],
## [code]shooter[/code], [code]weapon[/code] (an id), [code]age[/code], [code]position[/code] and
## [code]velocity[/code].
func get_projectiles() -> Array:
	return []


## The hitboxes of a target, where shots meet them now. Each has the keys [code]name[/code],
## [code]centre[/code], [code]half_size[/code] and [code]rotation[/code], and a capsule also
## [code]from[/code], [code]to[/code] and [code]radius[/code]. It is empty for a target that is not
## in view, and for a host.
func get_hitboxes(target: int) -> Array:
	var parts: Variant = _get_parts(target) if is_playing() else []
	if not TrueArc.succeeded(self, parts, TrueArc.Status.NOT_FOUND):
		return []
	for index: int in parts.size():
		parts[index]["name"] = game.get_item_name(TrueArcGame.List.PARTS, index, _get_body(target))
	return parts


## The [TrueArcTarget] that has an id, or null.
func get_target(target: int) -> TrueArcTarget:
	return _targets.get(target)


## A [TrueArcTarget] calls this as it enters the tree.
func add_target(target: TrueArcTarget) -> void:
	target.id = _next_target
	_next_target += 1
	_targets[target.id] = target


## A [TrueArcTarget] calls this as it leaves the tree.
func remove_target(target: TrueArcTarget) -> void:
	_targets.erase(target.id)
	target.id = TrueArc.NONE


func _get_configuration_warnings() -> PackedStringArray:
	return TrueArc.warn_of_search(self, [TrueArcLevel], "level")


# Returns false if there is no game to be had, which has been reported.
func _find_game() -> bool:
	if level == null:
		level = TrueArc.require_nearest(self, [TrueArcLevel], "level")
	game = level.get_game() if level else null
	return game != null


func _get_collider(object: int) -> Node3D:
	return level.get_collider(object) if is_instance_valid(level) else null


func _get_movers() -> Array:
	var movers: Array = level.movers.filter(is_instance_valid) if is_instance_valid(level) else []
	return movers.filter(func(mover: TrueArcMover) -> bool: return mover.is_inside_tree())


func _order(_order_fields: Dictionary) -> void:
	pass


func _preview(_launch: Dictionary, _interval: float, _max_points: int) -> Variant:
	return null


func _get_parts(_target: int) -> Variant:
	return []


func _get_body(target: int) -> int:
	return _targets[target].body_id if _targets.has(target) else 0


# An unknown weapon is reported only once, as a preview would ask in every frame.
func _find_weapon(weapon: StringName) -> int:
	var names: Array[StringName] = game.get_names(TrueArcGame.List.WEAPONS)
	if weapon not in names and weapon not in _reported_weapons:
		_reported_weapons.append(weapon)
		TrueArc.report(self, "The game has no weapon '%s', but %s. List it in the TrueArcLevel's 'weapons'." % [weapon, ", ".join(names)])
	return names.find(weapon)


# A shot of the C API. It is empty if the shot cannot be fired.
func _to_launch(shot: TrueArcShot) -> Dictionary:
	if shot == null:
		TrueArc.report(self, "The shot is null.")
	var weapon: int = _find_weapon(shot.weapon) if shot and is_playing() else TrueArc.NONE
	if weapon == TrueArc.NONE:
		return {}
	return {
		"weapon": weapon,
		"from": shot.origin,
		"direction": shot.direction,
		"shooter_velocity": shot.shooter_velocity,
		"power": shot.power,
		"cook": shot.cook,
		"lock": shot.lock,
		"shooter": shot.shooter,
	}


func _to_event(fields: Dictionary) -> TrueArcEvent:
	return TrueArcEvent.new(fields, game, level if is_instance_valid(level) else null, _get_body(fields.target))


func _emit_ruled(event: TrueArcEvent) -> void:
	ruled.emit(event)
	if event.kind == TrueArcEvent.Kind.HIT:
		hit.emit(event)
	elif event.kind == TrueArcEvent.Kind.BLAST:
		blast.emit(event)
	elif event.kind == TrueArcEvent.Kind.NEAR_MISS:
		near_miss.emit(event)
	if _targets.has(event.target):
		_targets[event.target].receive(event)


func _emit_object_change(object: int, is_present: bool) -> void:
	var collider: Node3D = _get_collider(object)
	if is_present:
		_absent_colliders.erase(object)
	else:
		_absent_colliders[object] = collider
	object_changed.emit(collider, object, is_present)


# A new match has nothing broken, and a room tells a new connection only of what is.
func _emit_mending() -> void:
	var absent: Dictionary[int, Variant] = _absent_colliders
	_absent_colliders = {}
	for object: int in absent:
		object_changed.emit(absent[object] if is_instance_valid(absent[object]) else null, object, true)


func _emit_shown(event: TrueArcEvent) -> void:
	shown.emit(event)
	if event.kind == TrueArcEvent.Kind.DETONATE:
		detonated.emit(event)
	elif event.object != TrueArc.NONE:
		impact.emit(event)
