class_name TestScene
extends Node3D
## The base of every test, which builds its scene below itself. Any error or warning fails the test,
## unless it takes that with `expect_error`.


class Console:
	extends Logger
	var lines = []

	func _log_error(_function, _file, _line, code, rationale, _notify, _type, _backtraces):
		lines.append(code + rationale)


var console = Console.new()
var failures = []
var checks = 0
## Nodes are added here, and enter the tree together at `start`, as those of a saved scene do.
var stage = Node3D.new()


func _init():
	stage.name = "Stage"


func _exit_tree():
	if stage.get_parent() == null:
		stage.free()


func start():
	add_child(stage)


func expect(is_true, what):
	checks += 1
	if not is_true:
		failures.append(what)
	return is_true


func expect_equal(actual, wanted):
	return expect(actual == wanted, "%s is not %s, in %s" % [actual, wanted, get_stack().slice(1, 2)])


func expect_near(actual, wanted, tolerance = 0.001):
	var gap = actual.distance_to(wanted) if actual is Vector3 else absf(actual - wanted)
	return expect(gap <= tolerance, "%s is %s from %s" % [actual, gap, wanted])


func expect_error(node_path, text):
	var index = console.lines.find_custom(func(line): return node_path + ": " in line and text in line)
	if expect(index >= 0, "no error of %s says '%s'" % [node_path, text]):
		console.lines.remove_at(index)


func until(condition, seconds = 10):
	var deadline = Time.get_ticks_msec() + seconds * 1000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
	return expect(condition.call(), "it waited in vain, in %s" % [get_stack().slice(1, 2)])


func ticks(count):
	for tick in count:
		await get_tree().physics_frame


func with(object, properties):
	for key in properties:
		assert(key in object, key)
		object.set(key, properties[key])
	return object


func add(node, node_name, properties = {}, parent = stage):
	node.name = node_name
	parent.add_child(with(node, properties))
	return node


func add_static(node_name, shape, properties = {}, parent = stage):
	var body = add(StaticBody3D.new(), node_name, properties, parent)
	add(CollisionShape3D.new(), "Shape", {shape = shape}, body)
	return body


func box(size):
	return with(BoxShape3D.new(), {size = size})


func weapon(preset, properties = {}):
	return with(with(TrueArcWeapon.new(), {preset = preset}), properties)


func material(preset, properties = {}):
	return with(with(TrueArcMaterial.new(), {preset = preset}), properties)


## A level with a floor at y = 0, and the weapons 762 and grenade.
func add_level(properties = {}):
	add_static("Floor", box(Vector3(200, 1, 200)), {position = Vector3(0, -0.5, 0)})
	var level = add(TrueArcLevel.new(), "Level", properties)
	level.weapons.append_array([weapon("762"), weapon("grenade", {fuse = 1})])
	return level


func shot(weapon_name, origin, direction):
	return with(TrueArcShot.new(), {weapon = weapon_name, origin = origin, direction = direction})


## The first arguments of each emission of a signal.
func record(event_signal):
	var heard = []
	event_signal.connect(func(first = null, _b = null, _c = null): heard.append(first))
	return heard


## A body with a scaled skeleton, whose clip "duck" bends it forward in a second.
func make_figure():
	var body = with(TrueArcBody.new(), {name = "Figure"})
	var skeleton = add(Skeleton3D.new(), "Skeleton", {scale = Vector3.ONE * 0.01}, body)
	for bone in [["hips", 90], ["spine", 20], ["head", 50]]:
		var index = skeleton.add_bone(bone[0])
		skeleton.set_bone_parent(index, index - 1)
		skeleton.set_bone_rest(index, Transform3D(Basis(), Vector3.UP * bone[1]))
	skeleton.reset_bone_poses()
	add(TrueArcJoint.new(), "look", {bone = "spine", min_angle = -45, max_angle = 45}, skeleton)
	var shapes = {
		hips = with(CapsuleShape3D.new(), {radius = 15, height = 90}),
		spine = box(Vector3(40, 40, 20)),
		head = with(SphereShape3D.new(), {radius = 12}),
	}
	var places = {
		hips = Transform3D(Basis(), Vector3(0, -45, 0)),
		spine = Transform3D(Basis(Vector3.UP, 0.5), Vector3(0, 15, 0)),
		head = Transform3D(),
	}
	for bone in shapes:
		var attachment = add(BoneAttachment3D.new(), bone, {bone_name = bone}, skeleton)
		add(TrueArcHitbox.new(), bone, {shape = shapes[bone], transform = places[bone]}, attachment)

	var duck = Animation.new()
	duck.track_set_path(duck.add_track(Animation.TYPE_ROTATION_3D), "Skeleton:spine")
	duck.rotation_track_insert_key(0, 0, Quaternion.IDENTITY)
	duck.rotation_track_insert_key(0, 1, Quaternion(Vector3.RIGHT, -1.2))
	duck.track_set_path(duck.add_track(Animation.TYPE_POSITION_3D), "Skeleton:hips")
	duck.track_set_interpolation_type(1, Animation.INTERPOLATION_CUBIC)
	for key in [[0, 90], [0.3, 95], [1, 92]]:
		duck.position_track_insert_key(1, key[0], Vector3(0, key[1], 0))
	var library = AnimationLibrary.new()
	library.add_animation("duck", duck)
	body.animation_player = add(AnimationPlayer.new(), "Animations", {}, body)
	body.animation_player.add_animation_library("", library)
	return body


func pack(top):
	for node in top.find_children("*", "", true, false):
		node.owner = top
	var scene = PackedScene.new()
	scene.pack(top)
	top.free()
	return scene
