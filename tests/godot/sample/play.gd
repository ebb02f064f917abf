extends SceneTree
## Plays the sample with a bot in the human's place, at 100 ms and 5% loss, and audits the match.
## Its arguments are the seconds to play for, and then the sample's own.

const CHANGING = ["Door", "Pane"] # Of the level's nodes. An arc holds while the level stands still.

var game
var rules
var soldiers = []
var faults = []
var arcs = {} # By player and request.
var shots = {} # Those keys, by the room's number for the shot.
var flights = {}
var kills_heard = {} # By soldier.
var deaths_ruled = {}
var refusals = {}
var corrections = 0


func _initialize():
	Engine.max_fps = 60
	game = load("res://deathmatch.tscn").instantiate()
	root.add_child(game)
	await process_frame
	rules = game.get_node("Rules")
	rules.kills_to_win = 1000
	game.get_node("You").get_child(-1).free()
	game.get_node("You").add_child(Bot.new())
	game.get_node("View/Hud").get_node("%RoundTrip").value = 0.1
	game.get_node("View/Hud").get_node("%Loss").value = 0.05
	rules.host.ruled.connect(func(event): flights.get_or_add(event.shot, []).append(event))
	soldiers = TrueArc.find_all(game, Soldier)
	soldiers.map(watch)

	await create_timer(OS.get_cmdline_user_args()[0].to_float()).timeout
	for bot in TrueArc.find_all(game, Bot):
		bot.free()
	await create_timer(5.5).timeout # Until the last rocket has ended.
	audit_kills()
	audit_arcs()
	print("%d ms round trip; shots refused: %s; moves refused: %d" % [soldiers[0].player.get_round_trip() * 1000, refusals, corrections])
	for fault in faults:
		printerr("FAULT: ", fault)
	game.free()
	quit(0 if faults.is_empty() else 1)


func watch(soldier):
	var player = soldier.player
	kills_heard[soldier] = []
	deaths_ruled[soldier] = 0
	soldier.gun.fired.connect(func(shot, request): arcs[[soldier, request]] = player.preview(shot))
	player.ended.connect(func(reason): faults.append("%s was disconnected: %s" % [soldier.name, reason]))
	player.corrected.connect(func(is_teleport): corrections += int(not is_teleport))
	player.state_changed.connect(func(state): deaths_ruled[soldier] += int(state == TrueArc.State.DEAD))
	player.answered.connect(func(request, refusal, shot):
		if refusal:
			refusals[refusal] = refusals.get(refusal, 0) + 1
		else:
			shots[shot] = [soldier, request]
	)
	soldier.told.connect(func(message):
		if message[0] == Messages.Kind.KILL:
			kills_heard[soldier].append(message)
	)


func check(is_true, fault):
	if not is_true:
		faults.append(fault)


func audit_kills():
	var kills = kills_heard[soldiers[0]]
	check(not kills.is_empty(), "nobody was killed")
	for soldier in soldiers:
		var id = soldier.player.id
		var record = rules.records[id]
		var row = game.get_node("View/Hud")._rows[id]
		var made = kills.filter(func(kill): return kill[1] == id and kill[2] != id).size()
		var suffered = kills.filter(func(kill): return kill[2] == id).size()
		check(kills_heard[soldier] == kills, "%s has heard of other kills" % soldier.name)
		check(made == record.kills and made == row.kills, "%s's kills are scored wrongly" % soldier.name)
		check(suffered == record.deaths and suffered == row.deaths, "%s's deaths are scored wrongly" % soldier.name)
		check(suffered == deaths_ruled[soldier], "%s died %d times in the room, and %d in the score" % [soldier.name, deaths_ruled[soldier], suffered])
	print("%d kills" % kills.size())


func is_unforeseeable(event):
	return event.target != TrueArc.NONE or (event.collider and CHANGING.any(func(word): return word in event.collider.name))


func audit_arcs():
	var whole = {}
	var cut_short = 0
	for shot in shots:
		var arc = arcs[shots[shot]].events
		var flight = flights.get(shot, []).filter(func(event): return event.kind != TrueArcEvent.Kind.BLAST)
		check(flight.filter(func(event): return event.is_ending()).size() == 1, "shot %d did not end once" % shot)
		var same = 0
		while same < mini(arc.size(), flight.size()) and outline(arc[same]) == outline(flight[same]):
			same += 1
		if same == arc.size() and same == flight.size():
			whole[arc[0].weapon] = whole.get(arc[0].weapon, 0) + 1
		elif same > 0 and (arc.slice(same, same + 1) + flight.slice(same, same + 1)).any(is_unforeseeable):
			cut_short += 1
		else:
			faults.append("shot %d flew %s, and its arc was %s" % [shot, flight.slice(same), arc.slice(same)])
	check(not whole.is_empty(), "no flight was compared")
	check(refusals.keys().all(func(refusal): return refusal in [&"dead", &"teleported"]), "an honest shot was refused")
	print("Flights that equal their arcs to the end: %s; until they met a player, a door or a pane: %d" % [whole, cut_short])


func outline(event):
	return [event.kind, event.age, event.motion]
