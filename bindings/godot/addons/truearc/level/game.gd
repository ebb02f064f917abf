@tool
@icon("../icon.svg")
class_name TrueArcGame
extends Resource
## Weapons, materials, bodies and a level, ready to be played. It never changes.
##
## A [TrueArcLevel] makes one from its scene, and a [code].truearc[/code] file loads as one.

## The C API's lists of names. The last four are a body's.
enum List { WEAPONS = 0, MATERIALS = 1, OBJECTS = 3, BODIES = 4, PARTS = 2, BONES = 5, JOINTS = 6, CLIPS = 7 }

const _PERSON_EYE_HEIGHT: float = 1.6

## Its handle in the C API.
var native: TrueArcNative

var _names: Dictionary[Vector2i, Array] = {}


## The game that [param bytes] hold. If they hold none, it returns null, and
## [code]TrueArcNative.last_error()[/code] says why.
static func unbake(bytes: PackedByteArray) -> TrueArcGame:
	return from_native(TrueArcNative.game_unbake(bytes))


## Takes over a handle of the C API. It returns null for null.
static func from_native(handle: TrueArcNative) -> TrueArcGame:
	if handle == null:
		return null
	var game: TrueArcGame = new() # With the class's name here, Godot 4.6 may leak this script.
	game.native = handle
	return game


## The contents of its [code].truearc[/code] file.
func bake() -> PackedByteArray:
	return TrueArcNative.game_bake(native)


## The names in a list, by id. [param body] counts only for a list that is a body's.
func get_names(list: List, body: int = 0) -> Array[StringName]:
	var key: Vector2i = Vector2i(list, body)
	if not _names.has(key):
		var names: Array[StringName] = []
		if list in [List.PARTS, List.BONES, List.JOINTS, List.CLIPS]:
			for id: int in TrueArcNative.game_count_in(native, body, list):
				names.append(TrueArcNative.game_name_in(native, body, list, id))
		else:
			for id: int in TrueArcNative.game_count(native, list):
				names.append(TrueArcNative.game_name(native, list, id))
		names.make_read_only()
		_names[key] = names
	return _names[key]


## The name of an id in a list. It is empty if the list has no such id.
func get_item_name(list: List, id: int, body: int = 0) -> StringName:
	var names: Array[StringName] = get_names(list, body)
	return names[id] if id >= 0 and id < names.size() else &""


## A weapon's [member TrueArcWeapon.user] data, in which every number is a float. It is null if the
## weapon has none, or is unknown.
func get_weapon_user(weapon: StringName) -> Variant:
	var id: int = get_names(List.WEAPONS).find(weapon)
	var json: String = TrueArcNative.game_weapon_user(native, id) if id >= 0 else ""
	return JSON.parse_string(json) if json else null


## Where the C API takes a body's origin to be, from between its feet. The default person's is its eye.
func get_body_origin(body: int) -> Vector3:
	# A body that is made from a scene has a bone for each hitbox, and the person has fewer.
	var is_person: bool = get_names(List.BONES, body).size() < get_names(List.PARTS, body).size()
	return Vector3.UP * _PERSON_EYE_HEIGHT if is_person else Vector3.ZERO


## The box around an object or one of its breakable pieces, where the level has it.
func get_object_bounds(object: int) -> AABB:
	var info: Variant = TrueArcNative.game_object(native, object)
	return AABB() if info == null else AABB(info.min, info.max - info.min)


## The direction in which a shot of [param weapon] from [param from] meets a target that is at
## [param at] and moves steadily. It allows for drop, drag and wind, but not for what is in the way.
## With [param is_high], it gives the lob. It is zero if the target is out of reach.
func solve_aim(
	weapon: StringName,
	from: Vector3,
	at: Vector3,
	target_velocity: Vector3 = Vector3.ZERO,
	shooter_velocity: Vector3 = Vector3.ZERO,
	is_high: bool = false,
) -> Vector3:
	var id: int = get_names(List.WEAPONS).find(weapon)
	if id == TrueArc.NONE:
		push_error("The game has no weapon '%s' to aim." % weapon)
	var solved: Variant = TrueArcNative.game_aim(native, {
		"weapon": id,
		"from": from,
		"at": at,
		"target_velocity": target_velocity,
		"shooter_velocity": shooter_velocity,
		"is_high": is_high,
	})
	return Vector3.ZERO if solved == null else solved.direction
