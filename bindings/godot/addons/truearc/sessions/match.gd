@tool
class_name TrueArcMatch
extends TrueArcSession
## Flies shots in this process, with no server: for one player, or beside network code of your own.
##
## It runs a tick in each physics tick, after your own nodes have moved. Shots hit the level, its
## [TrueArcMover]s and the scene's [TrueArcTarget]s. [TrueArcSession] has its other members.

var _next_shot: int = 1
var _teams: Dictionary[int, int] = {} # Of the targets that the C API has.
var _mover_poses: Dictionary[TrueArcMover, Dictionary] = {}


func _ready() -> void:
	if not Engine.is_editor_hint():
		process_physics_priority = 100
		restart()


func _physics_process(_delta: float) -> void:
	if _native == null:
		return
	for target: TrueArcTarget in _targets.values():
		_move_target(target)
	for mover: TrueArcMover in _get_movers():
		_move_object(mover)
	if not TrueArc.succeeded(self, TrueArcNative.match_step(_native)):
		_native = null
		return
	for fields: Dictionary in TrueArcNative.match_read_events(_native):
		var event: TrueArcEvent = _to_event(fields)
		if event.kind == TrueArcEvent.Kind.BREAK:
			_emit_object_change(event.object, false)
		_emit_shown(event)
		_emit_ruled(event)


## Starts anew on the level's present game, with nothing in the air and nothing broken.
func restart() -> void:
	_native = null
	_teams.clear()
	_mover_poses.clear()
	_emit_mending()
	if _find_game():
		var created: Variant = TrueArcNative.match_create(game.native, {"tick_rate": Engine.physics_ticks_per_second})
		_native = created if TrueArc.succeeded(self, created) else null


func fire(shot: TrueArcShot) -> int:
	var launch: Dictionary = _to_launch(shot)
	if launch.is_empty():
		return TrueArc.NONE
	launch.merge({"id": _next_shot, "team": _teams.get(shot.shooter, 0), "seed": randi()})
	if not TrueArc.succeeded(self, TrueArcNative.match_fire(_native, launch)):
		return TrueArc.NONE
	_next_shot += 1
	return launch.id


func get_projectiles() -> Array:
	return TrueArcNative.match_projectiles(_native) if _native else []


## Switches off, or back on, the objects that were made from [param node] and the nodes below it.
func set_present(node: Node, is_present: bool) -> void:
	for object: int in level.find_objects(node) if _native else PackedInt32Array():
		TrueArc.succeeded(self, TrueArcNative.match_set_object(_native, object, is_present))
		_emit_object_change(object, is_present)


func remove_target(target: TrueArcTarget) -> void:
	if _teams.erase(target.id) and _native:
		TrueArc.succeeded(self, TrueArcNative.match_remove_target(_native, target.id))
	super(target)


func _order(order: Dictionary) -> void:
	TrueArc.succeeded(self, TrueArcNative.match_order(_native, order))


func _preview(launch: Dictionary, interval: float, max_points: int) -> Variant:
	return TrueArcNative.match_preview(_native, launch, interval, max_points)


func _get_parts(target: int) -> Variant:
	return TrueArcNative.match_parts(_native, target, TrueArc.THIS_TICK)


# A target that the C API refuses is dropped, so that it is reported once.
func _move_target(target: TrueArcTarget) -> void:
	var result: Variant
	if _teams.has(target.id):
		result = TrueArcNative.match_move_target(_native, target.id, target.take_pose(game))
	elif target.find_body(game):
		var fields: Dictionary = {"id": target.id, "team": target.team, "body": target.body_id}
		result = TrueArcNative.match_add_target(_native, fields, target.take_pose(game))
	if target.body_id == TrueArc.NONE or not TrueArc.succeeded(target, result):
		remove_target(target)
		return
	if _teams.get_or_add(target.id, target.team) != target.team:
		_teams[target.id] = target.team
		TrueArc.succeeded(target, TrueArcNative.match_set_team(_native, target.id, target.team))


func _move_object(mover: TrueArcMover) -> void:
	var pose: Dictionary = mover.get_goal()
	if _mover_poses.get(mover, mover.get_rest()) == pose:
		return
	_mover_poses[mover] = pose
	TrueArc.succeeded(mover, TrueArcNative.match_move_object(_native, TrueArc.THIS_TICK, pose))
	if mover.guide:
		mover.show_pose(pose)
