@tool
class_name TrueArcGameLoader
extends ResourceFormatLoader
## Loads a [code].truearc[/code] file as a [TrueArcGame], which also has Godot export such files.


func _get_recognized_extensions() -> PackedStringArray:
	return ["truearc"]


func _handles_type(type: StringName) -> bool:
	return type == &"Resource"


func _get_resource_type(path: String) -> String:
	return "Resource" if path.get_extension().to_lower() == "truearc" else ""


func _get_resource_script_class(path: String) -> String:
	return "TrueArcGame" if _get_resource_type(path) else ""


func _load(path: String, _original_path: String, _use_sub_threads: bool, _cache_mode: int) -> Variant:
	if not FileAccess.file_exists(path):
		return ERR_FILE_NOT_FOUND
	var game: TrueArcGame = TrueArcGame.unbake(FileAccess.get_file_as_bytes(path))
	if game == null:
		push_error("%s: %s" % [path, TrueArcNative.last_error()])
		return ERR_FILE_CORRUPT
	return game
