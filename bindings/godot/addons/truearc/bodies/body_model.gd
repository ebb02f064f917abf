@tool
class_name TrueArcBodyModel
extends RefCounted
## A [TrueArcBody]'s bones and clips. The baker writes it as a glTF model, and a body that is only
## shown is posed by it, so the two agree.

# A curve that is not straight between its keys is sampled this many times a second.
const _SAMPLE_RATE: float = 60
const _PATHS: Dictionary[Animation.TrackType, String] = {
	Animation.TYPE_POSITION_3D: "translation",
	Animation.TYPE_ROTATION_3D: "rotation",
	Animation.TYPE_SCALE_3D: "scale",
}
const _GLTF_FLOAT: int = 5126


# A bone of a skeleton, or a node.
class Bone:
	var name: String
	var parent: Bone
	var node: Node3D
	var index: int = -1 # In `node`, if that is its skeleton.
	var rest: Dictionary[String, Variant] # By glTF path.

	func place(path: String, value: Variant) -> void:
		var property: String = {"translation": "position", "rotation": "quaternion"}.get(path, path)
		if index < 0:
			node.set(property, value)
		else:
			node.call("set_bone_pose_" + ("position" if path == "translation" else path), index, value)

	func get_scale() -> Vector3:
		return rest["scale"].abs() * (parent.get_scale() if parent else Vector3.ONE)


# One bone's position, rotation or scale, and its track in each clip that moves it.
class Channel:
	var bone: Bone
	var path: String
	var tracks: Dictionary[StringName, int]


## The body's hitboxes, in the order of their ids.
var hitboxes: Array[TrueArcHitbox] = []
## The body's joints, by name.
var joints: Dictionary[StringName, TrueArcJoint] = {}

var _body: TrueArcBody
var _bones: Dictionary[Array, Bone] = {} # By node and index.
var _names: Dictionary[String, bool] = {}
var _channels: Dictionary[Array, Channel] = {} # By bone and path.
var _clips: Dictionary[StringName, Animation] = {}


func _init(body: TrueArcBody) -> void:
	_body = body
	hitboxes.assign(TrueArc.find_all(body, TrueArcHitbox))
	for joint: TrueArcJoint in TrueArc.find_all(body, TrueArcJoint):
		joints[joint.name] = joint
	var player: AnimationPlayer = body.animation_player
	if player == null:
		return
	for clip: StringName in player.get_animation_list():
		if clip != &"RESET":
			_add_clip(clip, player.get_animation(clip), player.get_node_or_null(player.root_node))


## The joint of that name, or null if it has none or that has been freed.
func get_joint(joint_name: StringName) -> TrueArcJoint:
	return joints[joint_name] if is_instance_valid(joints.get(joint_name)) else null


## Puts every animated bone where the clips, phases and blend of [param body] have it.
func pose(body: TrueArcBody) -> void:
	for channel: Channel in _channels.values():
		if not is_instance_valid(channel.bone.node):
			continue
		var value: Variant = _sample(channel, body.clip, body.phase)
		if body.blend > 0:
			value = lerp(value, _sample(channel, body.to_clip, body.to_phase), body.blend)
		channel.bone.place(channel.path, value)


## The body's table of a game file, but for the path of its model.
func to_table() -> Dictionary:
	var table: Dictionary = {"mass": _body.mass, "obstacle": _body.is_obstacle}
	if hitboxes.is_empty():
		return table.merged({"preset": "person"})
	table["stances"] = _body.stances
	table["part"] = hitboxes.map(_to_part)
	table["bone"] = joints.values().map(_to_joint)
	if _body.eye and _body.is_ancestor_of(_body.eye):
		table.merge({"eye_bone": _bone_of(_body.eye).name, "eye": Vector3.ZERO})
	return table


## The JSON of the body's model. Call [method to_table] first.
func to_gltf() -> Dictionary:
	var bones: Array[Bone] = _bones.values()
	var nodes: Array[Dictionary] = []
	var roots: Array[int] = []
	for bone: Bone in bones: # Parents come first.
		var node: Dictionary = {"name": bone.name}
		for path: String in bone.rest:
			node[path] = _to_floats(bone.rest[path])
		var siblings: Array = nodes[bones.find(bone.parent)].get_or_add("children", []) if bone.parent else roots
		siblings.append(nodes.size())
		nodes.append(node)
	var gltf: Dictionary = {"asset": {"version": "2.0"}, "scenes": [{"nodes": roots}], "nodes": nodes}
	for clip: StringName in _clips:
		_write_clip(gltf, clip, bones)
	return gltf


func _add_clip(clip: StringName, animation: Animation, root: Node) -> void:
	_clips[clip] = animation
	for track: int in animation.get_track_count() if root else 0:
		var path: String = _PATHS.get(animation.track_get_type(track), "")
		var target: NodePath = animation.track_get_path(track)
		var node: Node3D = root.get_node_or_null(NodePath(target.get_concatenated_names())) as Node3D
		if path.is_empty() or node == null or not _body.is_ancestor_of(node):
			continue
		if not animation.track_is_enabled(track) or animation.track_get_key_count(track) == 0:
			continue
		var index: int = -1
		if node is Skeleton3D and target.get_subname_count() > 0:
			index = node.find_bone(target.get_concatenated_subnames())
			if index < 0:
				continue
		var bone: Bone = _bone_of(node, index)
		var channel: Channel = _channels.get_or_add([bone, path], Channel.new())
		channel.bone = bone
		channel.path = path
		channel.tracks[clip] = track
		if index >= 0: # Its pose is only what a clip last left there.
			bone.rest[path] = _split(node.get_bone_rest(index))[path]


func _bone_of(node: Node, index: int = -1) -> Bone:
	if node == _body:
		return null
	if not node is Node3D:
		return _bone_of(node.get_parent())
	if node is BoneAttachment3D and _skeleton_of(node as BoneAttachment3D):
		var skeleton: Skeleton3D = _skeleton_of(node as BoneAttachment3D)
		return _bone_of(skeleton, skeleton.find_bone(node.bone_name))
	if _bones.has([node, index]):
		return _bones[[node, index]]

	var bone: Bone = Bone.new()
	bone.node = node
	bone.index = index
	bone.parent = _bone_of(node.get_parent()) if index < 0 else _bone_of(node, node.get_bone_parent(index))
	bone.name = node.get_bone_name(index) if index >= 0 else "%s (node)" % node.name
	while _names.has(bone.name):
		bone.name += "'"
	_names[bone.name] = true
	bone.rest = _split(node.transform if index < 0 else node.get_bone_pose(index))
	_bones[[node, index]] = bone
	return bone


func _skeleton_of(attachment: BoneAttachment3D) -> Skeleton3D:
	var is_external: bool = attachment.get_use_external_skeleton()
	var node: Node = attachment.get_node_or_null(attachment.get_external_skeleton() if is_external else ^"..")
	return node as Skeleton3D if node and _body.is_ancestor_of(node) else null


func _sample(channel: Channel, clip: StringName, time: float) -> Variant:
	if not channel.tracks.has(clip):
		return channel.bone.rest[channel.path]
	var animation: Animation = _clips[clip]
	var track: int = channel.tracks[clip]
	time = fposmod(time, animation.length) if time > animation.length else time
	match channel.path:
		"rotation":
			return animation.rotation_track_interpolate(track, time).normalized()
		"scale":
			return animation.scale_track_interpolate(track, time)
	var stretch: float = channel.bone.node.motion_scale if channel.bone.index >= 0 else 1.0
	return animation.position_track_interpolate(track, time) * stretch


func _to_part(hitbox: TrueArcHitbox) -> Dictionary:
	var bone: Bone = _bone_of(hitbox)
	var part: Dictionary = {"name": hitbox.name, "bone": bone.name, "material": hitbox.get_material().get_id()}
	var scale: Vector3 = bone.get_scale()
	var shape: Shape3D = hitbox.shape
	if shape is BoxShape3D:
		return part.merged({"min": -shape.size * scale / 2, "max": shape.size * scale / 2})
	var end: Vector3 = Vector3.UP * (shape.height / 2 - shape.radius if shape is CapsuleShape3D else 0.0)
	return part.merged({"from": -end * scale, "to": end * scale, "radius": shape.radius * maxf(scale.x, scale.z)})


func _to_joint(joint: TrueArcJoint) -> Dictionary:
	var index: int = joint.find_bone()
	return {
		"name": _bone_of(joint.get_parent(), index).name if index >= 0 else joint.bone,
		"joint": joint.name,
		"axis": joint.axis,
		"limits": [joint.min_angle, joint.max_angle],
	}


func _write_clip(gltf: Dictionary, clip: StringName, bones: Array[Bone]) -> void:
	var samplers: Array[Dictionary] = []
	var channels: Array[Dictionary] = []
	for channel: Channel in _channels.values():
		if not channel.tracks.has(clip):
			continue
		var track: int = channel.tracks[clip]
		var times: PackedFloat32Array = _list_times(_clips[clip], track)
		var values: PackedFloat32Array = []
		for time: float in times:
			values.append_array(_to_floats(_sample(channel, clip, minf(time, _clips[clip].length))))
		var is_stepped: bool = _clips[clip].track_get_interpolation_type(track) == Animation.INTERPOLATION_NEAREST
		channels.append({"sampler": samplers.size(), "target": {"node": bones.find(channel.bone), "path": channel.path}})
		samplers.append({
			"input": _write_accessor(gltf, times, "SCALAR", times.size()),
			"output": _write_accessor(gltf, values, "VEC4" if channel.path == "rotation" else "VEC3", times.size()),
			"interpolation": "STEP" if is_stepped else "LINEAR",
		})
	if not channels.is_empty():
		gltf.get_or_add("animations", []).append({"name": clip, "samplers": samplers, "channels": channels})


static func _split(transform: Transform3D) -> Dictionary[String, Variant]:
	return {
		"translation": transform.origin,
		"rotation": transform.basis.get_rotation_quaternion(),
		"scale": transform.basis.get_scale(),
	}


static func _list_times(animation: Animation, track: int) -> PackedFloat32Array:
	var times: PackedFloat32Array = [0, animation.length]
	var is_straight: bool = animation.track_get_interpolation_type(track) <= Animation.INTERPOLATION_LINEAR
	for key: int in animation.track_get_key_count(track):
		times.append(clampf(animation.track_get_key_time(track, key), 0, animation.length))
		is_straight = is_straight and animation.track_get_key_transition(track, key) == 1
	for sample: int in 0 if is_straight else floori(animation.length * _SAMPLE_RATE):
		times.append(sample / _SAMPLE_RATE)
	times.sort()
	var distinct: PackedFloat32Array = []
	for time: float in times:
		if distinct.is_empty() or time > distinct[-1]:
			distinct.append(time)
	return distinct


# Each accessor has a buffer of its own, and all three lists the same index for it.
static func _write_accessor(gltf: Dictionary, numbers: PackedFloat32Array, type: String, count: int) -> int:
	var bytes: PackedByteArray = numbers.to_byte_array()
	var index: int = gltf.get_or_add("buffers", []).size()
	var uri: String = "data:application/octet-stream;base64," + Marshalls.raw_to_base64(bytes)
	gltf["buffers"].append({"uri": uri, "byteLength": bytes.size()})
	gltf.get_or_add("bufferViews", []).append({"buffer": index, "byteLength": bytes.size()})
	gltf.get_or_add("accessors", []).append({"bufferView": index, "componentType": _GLTF_FLOAT, "type": type, "count": count})
	return index


static func _to_floats(value: Variant) -> Array[float]:
	var floats: Array[float] = [value.x, value.y, value.z]
	if value is Quaternion:
		floats.append(value.w)
	return floats
