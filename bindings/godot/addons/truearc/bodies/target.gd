@tool
@icon("../icon.svg")
class_name TrueArcTarget
extends Node
## Makes its parent something that shots hit, in a [TrueArcMatch] or for a [TrueArcHost].
##
## Move the parent as you like. Its hitboxes are those of the [TrueArcBody] at or below it. If it has
## none, it gets the game's player body, standing on its origin. A player needs no target.

## A shot has hit it.
signal hit(event: TrueArcEvent)
## A blast has reached it.
signal blast(event: TrueArcEvent)

## The match or the host that it is in. Without one, it takes the nearest in the scene.
@export var session: TrueArcSession:
	set(value):
		session = value
		update_configuration_warnings()
## Shots of its own team pass through it, unless the level has friendly fire. 0 is no team.
@export_range(0, 65535) var team: int = 0

## Its id in events, once its session has it.
var id: int = TrueArc.NONE
## The id of its body in the game.
var body_id: int = 0

var _body: TrueArcBody
var _has_jumped: bool = false


func _enter_tree() -> void:
	request_ready() # So that it comes back if it is put back in the tree.


func _ready() -> void:
	if Engine.is_editor_hint() or TrueArc.is_shown_copy(self):
		return
	if session == null:
		session = TrueArc.require_nearest(self, [TrueArcMatch, TrueArcHost], "session")
	if _get_problem():
		TrueArc.report(self, _get_problem())
	elif session:
		var bodies: Array[Node] = TrueArc.find_all(get_parent(), TrueArcBody)
		_body = null if bodies.is_empty() else bodies[0]
		session.add_target(self)


func _exit_tree() -> void:
	if id != TrueArc.NONE and is_instance_valid(session):
		session.remove_target(self)


## Says that the parent has jumped to where it is, so that no shot meets it on the way there.
func teleport() -> void:
	_has_jumped = true


## Its session calls this with each ruled event that names it.
func receive(event: TrueArcEvent) -> void:
	if event.kind == TrueArcEvent.Kind.HIT:
		hit.emit(event)
	elif event.kind == TrueArcEvent.Kind.BLAST:
		blast.emit(event)


## Sets [member body_id] for [param game]. Returns false, and reports why, if its body cannot be used.
func find_body(game: TrueArcGame) -> bool:
	body_id = _body.find_in(game) if _body else 0
	return body_id != TrueArc.NONE


## Its pose of the C API. Its session takes one each tick.
func take_pose(game: TrueArcGame) -> Dictionary:
	var frame: Transform3D = TrueArc.transform_of(_body if _body else get_parent() as Node3D)
	var pose: Dictionary = {
		"position": frame.origin + frame.basis.orthonormalized() * game.get_body_origin(body_id),
		"rotation": frame.basis.get_rotation_quaternion(),
		"is_teleport": _has_jumped,
	}
	if _body:
		pose["animation"] = _body.get_animation(game, body_id)
	_has_jumped = false
	return pose


func _get_problem() -> String:
	if not get_parent() is Node3D:
		return "Its parent must be the Node3D that shots are to hit."
	return "Its session must be a TrueArcMatch or a TrueArcHost." if session is TrueArcPlayer else ""


func _get_configuration_warnings() -> PackedStringArray:
	if _get_problem():
		return [_get_problem()]
	return TrueArc.warn_of_search(self, [TrueArcMatch, TrueArcHost], "session")
