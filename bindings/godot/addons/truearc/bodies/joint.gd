@tool
@icon("../icon.svg")
class_name TrueArcJoint
extends SkeletonModifier3D
## Turns a bone of its [Skeleton3D] further than the animation has, as a spine turns to aim.
##
## Its angle is sent with its [TrueArcBody]'s pose, and rewound with that.

## The name of the bone.
@export var bone: String:
	set(value):
		bone = value
		update_configuration_warnings()
## The bone's own axis that it turns about.
@export var axis: Vector3 = Vector3.RIGHT
## The least angle.
@export_range(-360, 360, 0.1, "degrees") var min_angle: float = -90
## The greatest angle.
@export_range(-360, 360, 0.1, "degrees") var max_angle: float = 90
## How far it is turned now. It is held within the limits.
@export_range(-360, 360, 0.1, "degrees") var angle: float = 0


## The index of [member bone], or -1.
func find_bone() -> int:
	var skeleton: Skeleton3D = get_parent() as Skeleton3D
	return skeleton.find_bone(bone) if skeleton else -1


func _process_modification() -> void:
	var index: int = find_bone()
	if index >= 0 and not axis.is_zero_approx():
		var turn: Quaternion = Quaternion(axis.normalized(), deg_to_rad(clampf(angle, min_angle, max_angle)))
		get_skeleton().set_bone_pose_rotation(index, get_skeleton().get_bone_pose_rotation(index) * turn)


func _validate_property(property: Dictionary) -> void:
	if property.name == "bone" and get_parent() is Skeleton3D:
		property.hint = PROPERTY_HINT_ENUM_SUGGESTION
		property.hint_string = get_parent().get_concatenated_bone_names()


func _get_configuration_warnings() -> PackedStringArray:
	return PackedStringArray([] if find_bone() >= 0 else ["It needs a bone of the Skeleton3D that is its parent."])
