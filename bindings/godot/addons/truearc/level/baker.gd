@tool
class_name TrueArcBaker
extends RefCounted
## Reads a [TrueArcLevel]'s scene into a [TrueArcGame]. The level uses it, and you need not.
##
## All but the geometry is written as a game file, which TrueArc then checks as it would any other.

const _MESH_CLOCKWISE: int = 2
const _MESH_CONVEX_HULL: int = 4
# For all of a level's spheres and capsules together, so that a forest of them still loads in seconds.
const _CURVED_TRIANGLE_BUDGET: float = 1e6


# One shape of the level, which becomes one object.
class Solid:
	var collider: Node3D
	var mover: TrueArcMover
	var source: Node
	var shape: Variant # A Shape3D, or a TrueArcShapeMesh.
	var transform: Transform3D
	var material: TrueArcMaterial

	func get_stretch() -> float:
		var scale: Vector3 = transform.basis.get_scale().abs()
		return maxf(snappedf(scale[scale.max_axis_index()], 0.001), 0.001)


var _level: TrueArcLevel
var _fallback: TrueArcMaterial = TrueArcMaterial.new()
var _solids: Array[Solid] = []
var _meshes: Dictionary[Array, TrueArcShapeMesh] = {}
# By section and name: what an entry was made from, and its table of the game file.
var _tables: Dictionary[String, Dictionary] = {"weapon": {}, "material": {}, "body": {}}
var _model_files: Array[FileAccess] = []
var _has_failed: bool = false


func _init(level: TrueArcLevel) -> void:
	_level = level
	_fallback.name = &"default"


## The mover that [param node] moves with, or null.
static func mover_of(node: Node) -> TrueArcMover:
	while node != null:
		var mover: TrueArcMover = _child_of(node, TrueArcMover)
		if mover != null and node is Node3D:
			return mover
		node = node.get_parent()
	return null


## Reports each mistake, and returns null if there was any.
func build() -> TrueArcGame:
	var top: Node = _level.get_parent()
	if top == null or top is Viewport:
		_fail(_level, "It reads what is below its parent, so it cannot be the scene's root.")
		return null
	_collect(top, _level.default_material if _level.default_material else _fallback, mover_of(top))
	for weapon: TrueArcWeapon in _level.weapons.filter(is_instance_valid):
		_add_table("weapon", weapon, _level)
	for gun: TrueArcGun in TrueArc.find_all(top, TrueArcGun):
		if gun.weapon:
			_add_table("weapon", gun.weapon, gun)
	if _tables["weapon"].is_empty():
		_fail(_level, "It needs a weapon: add one to 'weapons', or to a TrueArcGun in the scene.")
	_add_bodies()
	var rules: TrueArcGame = null if _has_failed else _parse(_to_game_file(), _level)
	return _add_solids(rules) if rules else null


func _collect(node: Node, inherited: TrueArcMaterial, mover: TrueArcMover) -> void:
	var material: TrueArcMaterial = _material_of(node, inherited)
	if material == null:
		return
	if node is Node3D and _child_of(node, TrueArcMover):
		mover = _child_of(node, TrueArcMover)
	var first_solid: int = _solids.size()
	if node is StaticBody3D and node.collision_layer & _level.collision_mask:
		_collect_shapes(node as StaticBody3D, material)
	elif node is GridMap and node.collision_layer & _level.collision_mask:
		_collect_cells(node as GridMap, material)
	elif node is CSGShape3D and node.is_root_shape() and node.use_collision:
		if node.collision_layer & _level.collision_mask:
			_add_solid(node as Node3D, node as Node3D, TrueArcShapeMesh.of_csg(node as CSGShape3D), material)
	for solid: Solid in _solids.slice(first_solid):
		solid.mover = mover
	if node is AnimatableBody3D and mover == null and _solids.size() > first_solid:
		_fail(node, "Shots would not follow it as it moves. Give it a TrueArcMover, or a TrueArcSurface that ignores it.")
	# Characters and props carry their children about, and the game's level stands still.
	if node is StaticBody3D or not (node is PhysicsBody3D or node is TrueArcBody):
		for child: Node in node.get_children():
			_collect(child, material, mover)


func _collect_shapes(body: StaticBody3D, body_material: TrueArcMaterial) -> void:
	for child: Node in body.get_children():
		var material: TrueArcMaterial = _material_of(child, body_material)
		if material == null or child.get(&"disabled"):
			continue
		if child is CollisionPolygon3D:
			_add_solid(body, child as Node3D, TrueArcShapeMesh.of_prism(child.polygon, child.depth), material)
		elif child is CollisionShape3D and child.shape != null:
			_add_solid(body, child as Node3D, child.shape, material)


func _collect_cells(grid: GridMap, grid_material: TrueArcMaterial) -> void:
	var library: MeshLibrary = grid.mesh_library
	var items: PackedInt32Array = library.get_item_list() if library else PackedInt32Array()
	var cells: Array[Vector3i] = grid.get_used_cells()
	cells.sort()
	for cell: Vector3i in cells:
		var item: int = grid.get_cell_item(cell)
		if item not in items:
			continue
		var material: TrueArcMaterial = _match_material(library.get_item_name(item), grid_material)
		var turn: Basis = grid.get_cell_item_basis(cell).scaled(Vector3.ONE * grid.cell_scale)
		var shapes: Array = library.get_item_shapes(item) # Each is followed by its transform.
		for index: int in range(0, shapes.size(), 2):
			var place: Transform3D = Transform3D(turn, grid.map_to_local(cell)) * shapes[index + 1]
			_add_solid(grid, grid, shapes[index], material, place)


# Null if the node is to be left out.
func _material_of(node: Node, inherited: TrueArcMaterial) -> TrueArcMaterial:
	var surface: TrueArcSurface = _child_of(node, TrueArcSurface)
	if surface and surface.is_ignored:
		return null
	if surface and surface.material:
		return surface.material
	return _match_material(node.name, inherited)


func _match_material(node_name: String, otherwise: TrueArcMaterial) -> TrueArcMaterial:
	for material: TrueArcMaterial in _level.materials:
		if material and material.matches(node_name):
			return material
	return otherwise


# A sphere or a capsule has about π² × radius / (2 × tolerance) triangles.
func _choose_tolerance() -> float:
	var radii: float = 0
	for solid: Solid in _solids:
		if solid.shape is SphereShape3D or solid.shape is CapsuleShape3D:
			radii += solid.shape.radius * solid.get_stretch()
	return maxf(_level.curve_tolerance, PI * PI * radii / (2 * _CURVED_TRIANGLE_BUDGET))


func _mesh_of(solid: Solid, tolerance: float) -> TrueArcShapeMesh:
	if solid.shape is TrueArcShapeMesh:
		return solid.shape
	var key: Array = [solid.shape, solid.get_stretch()]
	if not _meshes.has(key):
		_meshes[key] = TrueArcShapeMesh.of_shape(solid.shape, tolerance / solid.get_stretch())
	return _meshes[key]


func _add_solid(
	collider: Node3D,
	source: Node3D,
	shape: Variant,
	material: TrueArcMaterial,
	within_source: Transform3D = Transform3D.IDENTITY,
) -> void:
	var solid: Solid = Solid.new()
	solid.collider = collider
	solid.source = source
	solid.shape = shape
	solid.transform = TrueArc.transform_of(source) * within_source
	solid.material = material
	_solids.append(solid)
	_add_table("material", material, source)


# Each is checked alone, so that an error can name the node that uses it.
func _add_table(section: String, resource: TrueArcPresetResource, user: Node) -> void:
	var id: String = resource.get_id()
	var known: Array = _tables[section].get(id, [])
	if known.is_empty():
		_tables[section][id] = [resource, resource.to_table()]
		_parse({section: {id: resource.to_table()}}, user)
	elif known[0] != resource and known[1] != resource.to_table():
		_fail(user, "Two different %ss are called '%s'. Give each a name of its own." % [section, id])


func _add_bodies() -> void:
	for scene: PackedScene in _level.bodies.filter(is_instance_valid):
		var top: Node = scene.instantiate()
		var found: Array[Node] = TrueArc.find_all(top, TrueArcBody)
		if found.is_empty():
			_fail(_level, "%s is among its bodies, but has no TrueArcBody." % scene.resource_path)
		for body: TrueArcBody in found:
			_add_body(body)
		top.free()
	for body: TrueArcBody in TrueArc.find_all(_level.get_parent(), TrueArcBody):
		_add_body(body)


func _add_body(body: TrueArcBody) -> void:
	var model: TrueArcBodyModel = TrueArcBodyModel.new(body)
	var materials: Dictionary = {}
	for hitbox: TrueArcHitbox in model.hitboxes:
		if hitbox.get_problem():
			_fail(hitbox, hitbox.get_problem())
		_add_table("material", hitbox.get_material(), hitbox)
		materials[hitbox.get_material().get_id()] = hitbox.get_material().to_table()
	if _has_failed:
		return
	var table: Dictionary = model.to_table()
	var known: Array = _tables["body"].get(String(body.body_name), [])
	if not known.is_empty():
		if known[0] != _to_toml(table):
			_fail(body, "Two different bodies are called '%s'. Give each a 'body_name' of its own." % body.body_name)
		return
	_tables["body"][String(body.body_name)] = [_to_toml(table), table]
	if not model.hitboxes.is_empty():
		table["model"] = _write_model(model)
	_parse({"material": materials, "body": {body.body_name: table}}, body)


# Returns its name, in the folder of temporary files. The file goes when the baker does.
func _write_model(model: TrueArcBodyModel) -> String:
	var file: FileAccess = FileAccess.create_temp(FileAccess.WRITE, "truearc", "gltf")
	if file == null:
		_fail(_level, "Cannot write a temporary file: %s." % error_string(FileAccess.get_open_error()))
		return ""
	file.store_string(JSON.stringify(model.to_gltf(), "", true, true))
	file.flush()
	_model_files.append(file)
	return file.get_path().get_file()


func _to_game_file() -> Dictionary:
	var server: Dictionary = {}
	var air: Dictionary = {"latitude": _level.latitude} if _level.earth_turns else {}
	for key: String in ["gravity", "wind", "temperature", "pressure", "humidity", "atmosphere"]:
		air[key] = _level.get(key)
	for key: String in ["tick_rate", "friendly_fire", "max_speed", "max_rewind", "fog_of_war", "join_state"]:
		server[key] = _level.get(key)
	server.merge(_level.other_settings, true)
	var spawns: Array[Vector3] = []
	for spawn: TrueArcSpawn in TrueArc.find_all(_level.get_parent(), TrueArcSpawn):
		spawns.append(spawn.get_eye())
	var file: Dictionary = {
		"server": server,
		"air": air,
		"world": {"spawns": spawns},
	}
	for section: String in _tables:
		file[section] = {}
		for id: String in _tables[section]:
			file[section][id] = _tables[section][id][1]
	return file


func _parse(file: Dictionary, user: Node) -> TrueArcGame:
	var lines: PackedStringArray = []
	for key: String in file:
		lines.append("%s = %s" % [key, _to_toml(file[key])])
	var path: String = OS.get_temp_dir().path_join("scene.toml")
	var game: TrueArcGame = TrueArcGame.from_native(TrueArcNative.game_parse("\n".join(lines), path, []))
	if game == null:
		# The user has never seen the file, so its line would tell them nothing.
		_fail(user, RegEx.create_from_string(r"^.*scene\.toml(:\d+)*: ").sub(TrueArcNative.last_error(), ""))
	return game


func _add_solids(rules: TrueArcGame) -> TrueArcGame:
	var builder: TrueArcNative = TrueArcNative.builder_create(rules.native)
	var first_objects: Dictionary[TrueArcMover, int] = {}
	var tolerance: float = _choose_tolerance()
	for solid: Solid in _solids:
		var mesh: TrueArcShapeMesh = _mesh_of(solid, tolerance)
		if mesh.problem:
			_fail(solid.source, mesh.problem)
		if mesh.is_empty():
			continue
		var object: Variant = _add_object(builder, rules, solid, mesh)
		if object == null and mesh.is_hull:
			object = _add_object(builder, rules, solid, mesh.thickened())
		if _check(solid.source, object) and solid.mover != null:
			var first: int = first_objects.get_or_add(solid.mover, object)
			_check(solid.mover, TrueArcNative.builder_set_movable(builder, object, first))
	var built: Variant = null if _has_failed else TrueArcNative.builder_build(builder)
	return TrueArcGame.from_native(built) if not _has_failed and _check(_level, built) else null


func _add_object(builder: TrueArcNative, rules: TrueArcGame, solid: Solid, mesh: TrueArcShapeMesh) -> Variant:
	var flags: int = _MESH_CONVEX_HULL if mesh.is_hull else 0
	if solid.transform.basis.determinant() > 0: # A mirror turns Godot's winding into TrueArc's.
		flags |= _MESH_CLOCKWISE
	var path: String = _level.get_parent().get_path_to(solid.collider)
	var material: int = rules.get_names(TrueArcGame.List.MATERIALS).find(solid.material.get_id())
	return TrueArcNative.builder_add_mesh(builder, path, solid.transform * mesh.vertices, mesh.corners, material, flags)


func _check(node: Node, result: Variant) -> bool:
	if result == null:
		_fail(node, TrueArcNative.last_error())
	return result != null


func _fail(node: Node, problem: String) -> void:
	_has_failed = true
	TrueArc.report(node, problem)


static func _child_of(node: Node, type: Script) -> Node:
	for child: Node in node.get_children():
		if is_instance_of(child, type):
			return child
	return null


static func _to_toml(value: Variant) -> String:
	match typeof(value):
		TYPE_DICTIONARY:
			var pair: Callable = func(key: String) -> String: return "%s = %s" % [_to_toml(key), _to_toml(value[key])]
			return "{%s}" % ", ".join(value.keys().map(pair))
		TYPE_ARRAY, TYPE_PACKED_STRING_ARRAY:
			return "[%s]" % ", ".join(Array(value).map(_to_toml))
		TYPE_VECTOR3:
			return _to_toml([value.x, value.y, value.z])
		TYPE_BOOL, TYPE_INT, TYPE_FLOAT:
			return var_to_str(value)
	return JSON.stringify(str(value))
