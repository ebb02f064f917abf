@tool
@icon("../icon.svg")
class_name TrueArcHitbox
extends Node3D
## One part of a [TrueArcBody] that shots can hit. Its name is what a hit calls it.
##
## To put it on a bone of a [Skeleton3D], make it the child of a [BoneAttachment3D].

## A [BoxShape3D], a [CapsuleShape3D] or a [SphereShape3D].
@export var shape: Shape3D:
	set(value):
		if shape and shape.changed.is_connected(_draw_outline):
			shape.changed.disconnect(_draw_outline)
		shape = value
		if Engine.is_editor_hint():
			if shape:
				shape.changed.connect(_draw_outline)
			_draw_outline()
			update_configuration_warnings()

## What it is made of. Without one, it is flesh.
@export var material: TrueArcMaterial

var _flesh: TrueArcMaterial
var _outline: MeshInstance3D


## [member material], or flesh.
func get_material() -> TrueArcMaterial:
	if _flesh == null:
		_flesh = TrueArcMaterial.new()
		_flesh.preset = "flesh"
	return material if material else _flesh


## Why it cannot be baked, or empty if it can.
func get_problem() -> String:
	if shape is BoxShape3D or shape is CapsuleShape3D or shape is SphereShape3D:
		return ""
	return "Its shape must be a box, a capsule or a sphere."


func _get_configuration_warnings() -> PackedStringArray:
	if get_problem():
		return [get_problem()]
	var above: Node = get_parent()
	while above != null and not above is TrueArcBody:
		above = above.get_parent()
	return PackedStringArray([] if above else ["It must be below a TrueArcBody."])


func _draw_outline() -> void:
	if _outline == null:
		_outline = MeshInstance3D.new()
		add_child(_outline, false, INTERNAL_MODE_BACK)
	_outline.mesh = shape.get_debug_mesh() if shape else null
