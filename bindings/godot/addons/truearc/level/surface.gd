@tool
@icon("../icon.svg")
class_name TrueArcSurface
extends Node
## Says what its parent, and everything below that, is made of.
##
## The parent may be a collision shape, a static body, a CSG root, a grid map, or a node that groups
## some. The nearest surface above a shape wins.

## What they are made of.
@export var material: TrueArcMaterial:
	set(value):
		material = value
		update_configuration_warnings()

## Leaves them out of the level, so that shots pass through them and the server does not know them.
@export var is_ignored: bool = false:
	set(value):
		is_ignored = value
		update_configuration_warnings()


func _get_configuration_warnings() -> PackedStringArray:
	var parent: CSGShape3D = get_parent() as CSGShape3D
	if parent != null and not parent.is_root_shape():
		return ["A CSG tree is one shape, so only its root can have a surface."]
	return PackedStringArray([] if material or is_ignored else ["It needs a material."])
