@tool
@icon("../icon.svg")
class_name TrueArcTracers
extends Node3D
## Draws every projectile of a session: its trail, and its weapon's scene if that has one.
##
## Each [TrueArcWeapon] says how its own look, under Display.


class Flight:
	var weapon: TrueArcWeapon
	var start: Vector3
	var muzzle_offset: Vector3
	var drawn_to: Vector3
	var node: Node3D


class Streak:
	var weapon: TrueArcWeapon
	var from: Vector3
	var to: Vector3
	var age: float = 0


## Whose projectiles it draws. Without one, it takes the nearest player or match in the scene.
@export var session: TrueArcSession:
	set(value):
		session = value
		update_configuration_warnings()
## Where a player's own shots seem to start, in place of its eye.
@export var muzzle: Node3D
## The distance over which those shots are drawn into their true flight.
@export_range(0, 20, 0.1, "suffix:m") var muzzle_distance: float = 5
## The most pieces of trail that it draws. Beyond that, the oldest go first.
@export_range(1, 65536) var max_streaks: int = 4096

var _flights: Dictionary[Vector2i, Flight] = {} # By shot and pellet.
var _streaks: Array[Streak] = []
var _boxes: TrueArcInstances


func _ready() -> void:
	if Engine.is_editor_hint():
		return
	if session == null:
		session = TrueArc.require_nearest(self, [TrueArcPlayer, TrueArcMatch], "session")
	if session is TrueArcHost:
		TrueArc.report(self, _get_configuration_warnings()[0])
	elif session:
		session.shown.connect(_on_shown)
		_boxes = TrueArcInstances.new(BoxMesh.new())
		add_child(_boxes, false, INTERNAL_MODE_BACK)


func _process(delta: float) -> void:
	if _boxes == null or not is_instance_valid(session):
		return
	var ended: Dictionary[Vector2i, Flight] = _flights.duplicate()
	for projectile: Dictionary in session.get_projectiles():
		var key: Vector2i = Vector2i(projectile.shot, projectile.pellet)
		ended.erase(key)
		var weapon: StringName = session.game.get_item_name(TrueArcGame.List.WEAPONS, projectile.weapon)
		var flight: Flight = _flights[key] if _flights.has(key) else _begin(key, weapon, projectile.position)
		_extend(flight, projectile.position)
		_place_scene(flight, projectile.velocity)
	for key: Vector2i in ended:
		_end(key)
	_draw_streaks(delta)


# A bullet may be born and die between two frames, so its events are drawn as well as its places.
func _on_shown(event: TrueArcEvent) -> void:
	var key: Vector2i = Vector2i(event.shot, event.pellet)
	if event.kind == TrueArcEvent.Kind.LAUNCH:
		var flight: Flight = _begin(key, event.weapon, event.position)
		if is_instance_valid(muzzle) and session is TrueArcPlayer and event.shooter == session.id:
			flight.muzzle_offset = muzzle.global_position - event.position
			flight.drawn_to = muzzle.global_position
	elif _flights.has(key) and event.is_on_path():
		_extend(_flights[key], event.position)
		if event.is_ending():
			_end(key)


func _begin(key: Vector2i, weapon: StringName, start: Vector3) -> Flight:
	_end(key)
	var flight: Flight = Flight.new()
	flight.weapon = session.level.get_weapon(weapon) if is_instance_valid(session.level) else null
	flight.start = start
	flight.drawn_to = start
	_flights[key] = flight
	return flight


func _extend(flight: Flight, point: Vector3) -> void:
	flight.muzzle_offset *= 0.0 if point.distance_to(flight.start) > muzzle_distance else 1.0
	point += flight.muzzle_offset * (1 - smoothstep(0, muzzle_distance, point.distance_to(flight.start)))
	if flight.weapon and flight.weapon.tracer_color.a > 0 and not point.is_equal_approx(flight.drawn_to):
		var streak: Streak = Streak.new()
		streak.weapon = flight.weapon
		streak.from = flight.drawn_to
		streak.to = point
		_streaks.append(streak)
	flight.drawn_to = point


func _place_scene(flight: Flight, velocity: Vector3) -> void:
	if flight.weapon == null or flight.weapon.projectile_scene == null:
		return
	if not is_instance_valid(flight.node):
		flight.node = Node3D.new()
		flight.node.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
		flight.node.add_child(flight.weapon.projectile_scene.instantiate())
		add_child(flight.node)
	flight.node.global_position = flight.drawn_to
	if not velocity.is_zero_approx():
		flight.node.global_basis = _facing(velocity)


func _end(key: Vector2i) -> void:
	if _flights.has(key) and is_instance_valid(_flights[key].node):
		_flights[key].node.queue_free()
	_flights.erase(key)


func _draw_streaks(delta: float) -> void:
	_streaks = _streaks.slice(-max_streaks).filter(func(streak: Streak) -> bool: return streak.age < streak.weapon.tracer_time)
	for streak: Streak in _streaks:
		var weapon: TrueArcWeapon = streak.weapon
		var way: Vector3 = streak.to - streak.from
		var size: Basis = Basis.from_scale(Vector3(weapon.tracer_width, weapon.tracer_width, way.length()))
		var color: Color = Color(weapon.tracer_color, weapon.tracer_color.a * (1 - streak.age / weapon.tracer_time))
		_boxes.add(Transform3D(_facing(way) * size, streak.from + way / 2), color)
		streak.age += delta
	_boxes.commit()


func _get_configuration_warnings() -> PackedStringArray:
	if session is TrueArcHost:
		return ["A host is not sent projectiles. Its session must be a player or a match."]
	return TrueArc.warn_of_search(self, [TrueArcPlayer, TrueArcMatch], "session")


static func _facing(way: Vector3) -> Basis:
	var unit: Vector3 = way.normalized()
	return Basis.looking_at(unit, Vector3.RIGHT if absf(unit.y) > 0.99 else Vector3.UP)
