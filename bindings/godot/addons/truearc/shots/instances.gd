class_name TrueArcInstances
extends MultiMeshInstance3D
## Unlit copies of one mesh, given anew in each frame. The aim preview and the tracers draw with it.

var _transforms: Array[Transform3D] = []
var _colors: PackedColorArray = []


func _init(mesh: Mesh = null) -> void:
	top_level = true
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_colors = true
	multimesh.mesh = mesh
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material_override = material


## Adds a copy, in the world's frame, to the next [method commit].
func add(place: Transform3D, color: Color) -> void:
	_transforms.append(place)
	_colors.append(color)


## Shows the copies that have been added since the last call, and no others.
func commit() -> void:
	if multimesh.instance_count < _transforms.size():
		multimesh.instance_count = nearest_po2(_transforms.size())
	multimesh.visible_instance_count = _transforms.size()
	for index: int in _transforms.size():
		multimesh.set_instance_transform(index, _transforms[index])
		multimesh.set_instance_color(index, _colors[index])
	_transforms.clear()
	_colors.clear()
