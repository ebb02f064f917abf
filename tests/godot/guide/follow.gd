extends SceneTree
## Does what the guide says to do in the editor: it builds the scene in the guide's table, attaches
## the guide's script, and saves both.


func _initialize():
	var guide = FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0])
	var file = FileAccess.open("range.gd", FileAccess.WRITE)
	file.store_string(guide.get_slice("```gdscript\n", 1).get_slice("```", 0))
	file.close()
	var top = Node3D.new()
	top.name = "Range"
	top.set_script(load("res://range.gd"))
	for row in RegEx.create_from_string(r"\n\| `(\w+)` \| `(\w+)` \| `(\w+)` \|(.*)\|").search_all(guide):
		var node = create(row.strings[2])
		node.name = row.strings[1]
		(top if row.strings[3] == top.name else top.find_child(row.strings[3])).add_child(node)
		node.owner = top
		for step in RegEx.create_from_string(r"\*\*([\w >]+)\*\* to (a new )?`([^`]+)`").search_all(row.strings[4]):
			var value = create(step.strings[3]) if step.strings[2] else parse(step.strings[3])
			node.set_indexed(":".join(Array(step.strings[1].split(" > ")).map(func(label): return label.to_snake_case())), value)
	for node in top.find_children("*"):
		if node.has_method("_get_configuration_warnings") and node._get_configuration_warnings():
			push_error("%s: %s" % [node.name, node._get_configuration_warnings()])
	var scene = PackedScene.new()
	scene.pack(top)
	top.free()
	quit(ResourceSaver.save(scene, "res://range.tscn"))


func create(type):
	for global in ProjectSettings.get_global_class_list():
		if global.class == type:
			return load(global.path).new()
	return ClassDB.instantiate(type)


func parse(text):
	return str_to_var("Vector3(%s)" % text) if "," in text else true if text == "On" else text
