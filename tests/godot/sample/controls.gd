extends SceneTree
## Presses the sample's keys, with the server inside the game, and plays a round to its end.

var faults = []


func _initialize():
	Engine.max_fps = 60
	var game = load("res://deathmatch.tscn").instantiate()
	root.add_child(game)
	await process_frame
	var you = game.get_node("You")
	var rules = game.get_node("Rules")
	var hud = game.get_node("View/Hud")
	await until("a spawn", you.is_alive)
	await create_timer(0.2).timeout
	var start = you.position
	await hold(KEY_S, func(): return you.position.x < start.x - 1)
	await hold(KEY_SPACE, func(): return you.position.y > 0.5)
	await hold(KEY_C, func(): return rules.host.get_target_states().any(is_crouching.bind(you)))
	await hold(KEY_2, func(): return game.get_node("View/Arc").arc != null)
	await hold(KEY_1, you.gun.fire)
	await until("a spent round", func(): return rules.host.get_rounds(you.player.id, &"rifle") == 29)
	await hold(KEY_R, func(): return you.player.get_refusal(&"rifle") == &"reloading")

	rules.kills_to_win = 2
	await until("a winner", func(): return "wins" in hud.get_node("%Banner").text, 90)
	await until("a new round", func(): return you.is_alive() and hud.get_node("%Banner").text.is_empty())
	for fault in faults:
		printerr("FAULT: it waited in vain for ", fault)
	game.free()
	quit(0 if faults.is_empty() else 1)


func is_crouching(state, you):
	var clip = you.player.game.get_item_name(TrueArcGame.List.CLIPS, state.animation.clip)
	return state.target == you.player.id and clip == &"crouch"


func until(what, condition, seconds = 10):
	var timer = create_timer(seconds)
	while not condition.call():
		if timer.time_left <= 0:
			faults.append(what)
			return
		await process_frame


func hold(key, condition):
	for is_pressed in [true, false]:
		var event = InputEventKey.new()
		event.physical_keycode = key
		event.pressed = is_pressed
		Input.parse_input_event(event)
		await process_frame
		if is_pressed:
			await until("the effect of " + OS.get_keycode_string(key), condition)
