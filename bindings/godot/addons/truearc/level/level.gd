@tool
@icon("../icon.svg")
class_name TrueArcLevel
extends Node
## Turns a scene's static collision, weapons, bodies and spawns into a [TrueArcGame].
##
## It reads everything below its parent: static bodies, CSG roots that use collision, grid maps,
## and TrueArc's own nodes. A game that is run from the editor reads its scene anew each time.
## [method bake] writes the file that [code]truearc serve[/code] takes, and that an exported game
## loads in place of reading its scene.

## Calls [method bake].
@export_tool_button("Bake", "Bake") var bake_button: Callable = bake

## Where [method bake] writes. If it is empty, that is beside the scene, with the scene's name.
@export_file("*.truearc") var baked_file: String
## The game's weapons, besides those of the [TrueArcGun]s in the scene.
@export var weapons: Array[TrueArcWeapon]:
	set(value):
		weapons = value
		update_configuration_warnings()
## Scenes that each have a [TrueArcBody], besides the bodies that are in this scene.
@export var bodies: Array[PackedScene]

@export_group("Geometry")
## Only the collision in one of these physics layers is read.
@export_flags_3d_physics var collision_mask: int = 0xffffffff
## Materials that shapes get by [member TrueArcMaterial.patterns]. The first that fits wins.
@export var materials: Array[TrueArcMaterial]
## What all other shapes are made of. Without it, they cannot be penetrated, and hide nobody.
@export var default_material: TrueArcMaterial
## How far the triangles of a sphere, a capsule or a cylinder may be from its true surface.
## Halving it doubles a sphere's triangles. It is raised if a level's spheres and capsules would
## have over a million between them.
@export_range(0.0001, 0.1, 0.0001, "exp", "suffix:m") var curve_tolerance: float = 0.0001

@export_group("Air")
## The acceleration of gravity on shots.
@export_custom(PROPERTY_HINT_NONE, "suffix:m/s²") var gravity: Vector3 = Vector3(0, -9.80665, 0)
## The wind's velocity.
@export_custom(PROPERTY_HINT_NONE, "suffix:m/s") var wind: Vector3
## The air's temperature.
@export_range(150, 400, 0.01, "or_greater", "suffix:K") var temperature: float = 288.15
## The air's pressure.
@export_range(0, 200000, 1, "or_greater", "suffix:Pa") var pressure: float = 101325
## The air's relative humidity.
@export_range(0, 1, 0.01) var humidity: float = 0
## A standard atmosphere cools and thins with height, from its temperature and pressure at y = 0.
@export_enum("uniform", "standard") var atmosphere: String = "uniform"
## Whether shots feel the Coriolis force of [member latitude], with north toward -Z.
@export var earth_turns: bool = false
## How far north of the equator the level is.
@export_range(-90, 90, 0.01, "degrees") var latitude: float = 45

@export_group("Server")
## The server's ticks a second. It does not change how shots fly.
@export_range(10, 240) var tick_rate: int = 60
## What a shot does at a teammate of its shooter.
@export_enum("pass", "hit", "block") var friendly_fire: String = "pass"
## The fastest that a player may move, level or upward. A faster move is corrected.
@export_range(0.01, 100, 0.01, "or_greater", "suffix:m/s") var max_speed: float = 12
## The furthest back that lag compensation rewinds a player's shot.
@export_range(0, 1, 0.001, "suffix:s") var max_rewind: float = 0.5
## Whether a player is not sent the enemies that opaque materials hide from it.
@export var fog_of_war: bool = true
## The state in which new players join. With "dead", none plays before your host has let it.
@export_enum("alive", "frozen", "dead") var join_state: String = "alive"
## Any other keys of a game file's [code][server][/code] table, such as [code]send_rate[/code].
@export var other_settings: Dictionary[String, Variant]

## The scene's movers that have anything to move, once [method get_game] has been called.
var movers: Array[TrueArcMover] = []
## The host that moves those, if one has joined from this scene.
var host: TrueArcHost

var _game: TrueArcGame
var _has_tried: bool = false
var _weapons_by_id: Dictionary[StringName, TrueArcWeapon] = {}


func _notification(what: int) -> void:
	if what in [NOTIFICATION_ENTER_TREE, NOTIFICATION_EXIT_TREE]:
		add_to_group(TrueArc.FINDABLE)
		TrueArc.refresh_warnings(self)


func _ready() -> void:
	if not Engine.is_editor_hint():
		get_game() # Before anything has moved.


## The game. It is null if the scene has a mistake, which is reported once.
func get_game() -> TrueArcGame:
	if not _has_tried:
		_adopt(_load_or_build())
	return _game


## Reads the scene again, for a level that your scripts have made. Sessions that start after this
## get the new game. Returns false if the scene has a mistake.
func rebuild() -> bool:
	_adopt(TrueArcBaker.new(self).build())
	return _game != null


## Reads the scene, and writes it to [param path], or else to [method get_baked_path].
## Returns false, and leaves the file as it was, if that fails.
func bake(path: String = "") -> bool:
	path = path if path else get_baked_path()
	if path.is_empty():
		TrueArc.report(self, "Save the scene, or set 'baked_file', before you bake it.")
		return false
	var game: TrueArcGame = TrueArcBaker.new(self).build()
	if game == null:
		return false
	var error: Error = _replace_file(path, game.bake())
	if error != OK:
		TrueArc.report(self, "Cannot write %s: %s." % [path, error_string(error)])
		return false
	print("Baked %s" % path)
	if Engine.is_editor_hint():
		Engine.get_singleton(&"EditorInterface").get_resource_filesystem().update_file(path)
	return true


## [member baked_file], or what stands in for that. It is empty if the scene has no file.
func get_baked_path() -> String:
	if baked_file.begins_with("uid://"):
		return ResourceUID.get_id_path(ResourceUID.text_to_id(baked_file))
	if baked_file or owner == null or owner.scene_file_path.is_empty():
		return baked_file
	return owner.scene_file_path.get_basename() + ".truearc"


## The weapon of that name, or null.
func get_weapon(id: StringName) -> TrueArcWeapon:
	return _weapons_by_id.get(id)


## The static body, CSG root or grid map that one of the game's objects was made from, or null.
func get_collider(object: int) -> Node3D:
	var path: String = _game.get_item_name(TrueArcGame.List.OBJECTS, object) if _game else &""
	return get_parent().get_node_or_null(path) as Node3D if path else null


## The game's objects that were made from [param node] and from the nodes below it.
func find_objects(node: Node) -> PackedInt32Array:
	var objects: PackedInt32Array = []
	if get_game() == null:
		return objects
	var prefix: String = "%s/" % get_parent().get_path_to(node)
	var paths: Array[StringName] = _game.get_names(TrueArcGame.List.OBJECTS)
	for object: int in paths.size():
		if ("%s/" % paths[object]).begins_with(prefix) or node == get_parent():
			objects.append(object)
	return objects


## Every weapon of the game, with repeats: those that are listed, and then the guns'.
func list_weapons() -> Array[TrueArcWeapon]:
	var found: Array[TrueArcWeapon] = weapons.duplicate()
	for gun: TrueArcGun in TrueArc.find_all(get_parent(), TrueArcGun):
		found.append(gun.weapon)
	return found.filter(is_instance_valid)


func _get_configuration_warnings() -> PackedStringArray:
	if owner == null:
		return ["It reads what is below its parent, so it cannot be the scene's root."]
	if list_weapons().is_empty():
		return ["It needs a weapon: add one to 'weapons', or to a TrueArcGun in the scene."]
	return []


func _load_or_build() -> TrueArcGame:
	var path: String = get_baked_path()
	var has_file: bool = FileAccess.file_exists(path)
	var is_exported: bool = FileAccess.file_exists("res://project.binary")
	if has_file and is_exported:
		return load(path) as TrueArcGame
	var game: TrueArcGame = TrueArcBaker.new(self).build()
	if game and has_file and game.bake() != FileAccess.get_file_as_bytes(path):
		push_warning("%s: The scene has changed since it was baked. Bake it again before you serve %s, or export the game." % [TrueArc.describe(self), path])
	return game


func _adopt(game: TrueArcGame) -> void:
	_has_tried = true
	_game = game
	movers.clear()
	if game == null:
		return
	for weapon: TrueArcWeapon in list_weapons():
		_weapons_by_id[weapon.get_id()] = weapon
	if TrueArc.find_all(get_parent(), TrueArcMover).is_empty():
		return
	for object: int in game.get_names(TrueArcGame.List.OBJECTS).size():
		if TrueArcNative.game_object(game.native, object).mover == object:
			var mover: TrueArcMover = TrueArcBaker.mover_of(get_collider(object))
			if mover != null:
				mover.attach(object)
				movers.append(mover)


# A server may be reading the old file, so the new one takes its place only once it is whole.
static func _replace_file(path: String, bytes: PackedByteArray) -> Error:
	var partial: String = path + ".part"
	var file: FileAccess = FileAccess.open(partial, FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	file.store_buffer(bytes)
	file.close()
	var is_whole: bool = FileAccess.get_file_as_bytes(partial) == bytes
	var error: Error = DirAccess.rename_absolute(partial, path) if is_whole else ERR_FILE_CANT_WRITE
	if error != OK:
		DirAccess.remove_absolute(partial)
	return error
