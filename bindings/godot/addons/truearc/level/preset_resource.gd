@tool
@icon("../icon.svg")
@abstract
class_name TrueArcPresetResource
extends Resource
## What [TrueArcWeapon] and [TrueArcMaterial] share: a name, and a preset whose values you change.
##
## Only the values that differ from the preset's are saved. Their names, units and ranges are
## those of the game file, which TrueArc's manual lists.

## What events and scripts call it. If it is empty, that is the name of its file, or of its preset.
@export var name: StringName

## The built-in values to start from. When you choose another, the values that you have changed stay.
@export var preset: String:
	set(value):
		var changed_values: Dictionary = overrides
		preset = value
		_assign(_preset_values().merged(changed_values, true))
		notify_property_list_changed()

## The values that differ from the preset's, by their properties' names.
@export_storage var overrides: Dictionary:
	get:
		var differences: Dictionary = {}
		var usual: Dictionary = _preset_values()
		for key: String in usual:
			if get(key) != usual[key]:
				differences[key] = get(key)
		return differences
	set(value):
		_assign(_preset_values().merged(value, true))

var _defaults: Dictionary = {}
var _arsenal: ConfigFile


func _init() -> void:
	for key: String in _get_keys():
		_defaults[key] = get(key)


## [member name], or what stands in for that.
func get_id() -> StringName:
	if name:
		return name
	if resource_path and not is_built_in():
		return resource_path.get_file().get_basename()
	return preset if preset else _get_section()


## Its table of a game file.
func to_table() -> Dictionary:
	var table: Dictionary = {}
	for key: String in _defaults:
		if _is_used(key) and not is_same(get(key), INF) and not _is_blank(get(key)):
			table[key] = get(key)
	if preset and not _has_preset():
		table["preset"] = preset # So that the game is refused, with the nearest name.
	return table


func _validate_property(property: Dictionary) -> void:
	if property.name == "preset":
		property.hint = PROPERTY_HINT_ENUM_SUGGESTION
		property.hint_string = ",".join(_list_presets())
	elif _defaults.has(property.name):
		property.usage &= ~PROPERTY_USAGE_STORAGE
		if not _is_used(property.name):
			property.usage &= ~PROPERTY_USAGE_EDITOR


func _property_can_revert(property: StringName) -> bool:
	return _defaults.has(property)


func _property_get_revert(property: StringName) -> Variant:
	return _preset_values().get(property)


# "weapon" or "material".
func _get_section() -> String:
	return ""


# The properties that are keys of the game file.
func _get_keys() -> PackedStringArray:
	return []


# Whether a key means anything beside the others' values.
func _is_used(_key: String) -> bool:
	return true


func _has_preset() -> bool:
	return preset in _list_presets()


func _list_presets() -> PackedStringArray:
	if _arsenal == null:
		_arsenal = ConfigFile.new()
		_arsenal.parse(TrueArcNative.arsenal())
	var presets: PackedStringArray = []
	for section: String in _arsenal.get_sections():
		if section.get_slice(".", 0) == _get_section():
			presets.append(section.get_slice(".", 1))
	return presets


func _preset_values() -> Dictionary:
	var values: Dictionary = _defaults.duplicate(true)
	if preset and _has_preset():
		var section: String = "%s.%s" % [_get_section(), preset]
		for key: String in _arsenal.get_section_keys(section):
			var property: String = key.replace(".", "_")
			values[property] = type_convert(_arsenal.get_value(section, key), typeof(_defaults[property]))
	return values


func _assign(values: Dictionary) -> void:
	for key: String in values:
		set(key, values[key])


static func _is_blank(value: Variant) -> bool:
	return (value is String or value is PackedStringArray) and value.is_empty()
