extends SceneTree
## Bakes a scene's TrueArcLevel, without running the scene:
##
##     godot --headless --script addons/truearc/bake.gd -- SCENE [FILE]
##
## It exits with 1 if the scene has a mistake, and with 2 if the arguments have.


func _initialize() -> void:
	quit(_bake(OS.get_cmdline_user_args()))


func _bake(arguments: PackedStringArray) -> int:
	if arguments.size() not in [1, 2]:
		printerr("Usage: godot --headless --script addons/truearc/bake.gd -- SCENE [FILE]")
		return 2
	var scene: PackedScene = load(arguments[0]) as PackedScene
	if scene == null:
		printerr("%s is not a scene." % arguments[0])
		return 2
	var top: Node = scene.instantiate()
	var levels: Array[Node] = TrueArc.find_all(top, TrueArcLevel)
	var is_baked: bool = false
	if levels.size() == 1:
		is_baked = (levels[0] as TrueArcLevel).bake(arguments[1] if arguments.size() > 1 else "")
	else:
		printerr("%s needs one TrueArcLevel, and has %d." % [arguments[0], levels.size()])
	top.free()
	return 0 if is_baked else 1
