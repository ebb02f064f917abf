extends SceneTree
## Compiles every script of a project. Beside override.cfg, any warning is then an error.


func _initialize() -> void:
	quit(0 if load_all("res://") > 0 else 1)


func load_all(folder: String) -> int:
	var count: int = 0
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() in ["gd", "tscn", "tres"]:
			count += int(load(folder.path_join(file)) != null)
	for inner: String in DirAccess.get_directories_at(folder):
		count += load_all(folder.path_join(inner))
	return count
