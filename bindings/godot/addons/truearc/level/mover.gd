@tool
@icon("../icon.svg")
class_name TrueArcMover
extends Node
## Makes its parent a part of the level that can move and turn, such as a door or a lift.
##
## Where a [TrueArcMatch] or a [TrueArcHost] runs, move the parent as you like, and shots meet it
## there. A [TrueArcPlayer] moves the parent to where its own shots meet it.

## A node to move in place of the parent, which then follows it as the room does. Use one if a
## player shares the scene with the host, or that player sees the parent about 0.2 s too early.
## It must not be below the parent.
@export var guide: Node3D:
	set(value):
		guide = value
		update_configuration_warnings()

## The id of its first object in the game, or [constant TrueArc.NONE]. The level sets it.
var object: int = TrueArc.NONE

var _rest: Transform3D
var _guide_rest: Transform3D
var _rest_pose: Dictionary


## Takes the parent, and the guide, to be where the game has them. The level calls it.
func attach(mover_object: int) -> void:
	object = mover_object
	_rest = TrueArc.transform_of(get_parent() as Node3D)
	_guide_rest = TrueArc.transform_of(guide) if guide else _rest
	_rest_pose = get_goal()


## Where it should be, as an object pose of the C API.
func get_goal() -> Dictionary:
	var now: Transform3D = TrueArc.transform_of(guide if guide else get_parent() as Node3D)
	var rest: Transform3D = _guide_rest if guide else _rest
	var turn: Quaternion = (now.basis * rest.basis.inverse()).get_rotation_quaternion()
	var pivot: Vector3 = rest.origin
	return {"object": object, "pivot": pivot, "offset": now.origin - pivot, "rotation": turn}


## What [method get_goal] gives while it is where the game has it.
func get_rest() -> Dictionary:
	return _rest_pose


## Puts the parent in an object pose of the C API. An empty one is where the game has it.
func show_pose(pose: Dictionary) -> void:
	var pivot: Vector3 = pose.get("pivot", Vector3.ZERO)
	var turn: Basis = Basis(pose.get("rotation", Quaternion.IDENTITY) as Quaternion)
	var shift: Vector3 = pivot + pose.get("offset", Vector3.ZERO) - turn * pivot
	(get_parent() as Node3D).global_transform = Transform3D(turn, shift) * _rest


func _get_configuration_warnings() -> PackedStringArray:
	if not get_parent() is Node3D:
		return ["Its parent must be the Node3D that moves."]
	if guide and (guide == get_parent() or get_parent().is_ancestor_of(guide)):
		return ["Its guide must not move with its parent."]
	return []
