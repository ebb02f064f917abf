extends SceneTree
## Runs the guide's scene, and clicks. Given a URL, it first takes the server out, as the guide says.


func _initialize():
	var scene = load("res://range.tscn").instantiate()
	for url in OS.get_cmdline_user_args():
		scene.get_node("Server").free()
		scene.get_node("Host").url = url
		scene.get_node("Player").url = url
	root.add_child(scene)
	create_timer(20).timeout.connect(quit.bind(1))
	while scene.get_node("Others").get_child_count() == 0:
		await process_frame
	var click = InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	root.push_input(click)
	await scene.get_node("Host").hit
	quit()
