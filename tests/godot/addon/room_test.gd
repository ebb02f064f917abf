extends TestScene

var level
var host


func add_room(level_properties = {}):
	level = add_level(level_properties)
	add(TrueArcSpawn.new(), "Spawn")
	host = add(TrueArcHost.new(), "Host")
	return add(TrueArcServer.new(), "Server")


func add_player(player_name, properties = {}):
	var feet = add(CharacterBody3D.new(), player_name + "Feet", {position = Vector3(9, 9, 9)})
	var eye = add(Node3D.new(), "Eye", {position = Vector3(0, 1.6, 0)}, feet)
	return add(TrueArcPlayer.new(), player_name, properties.merged({eye = eye, client_name = player_name}))


func play(players):
	start()
	await until(func(): return host.is_playing() and players.all(func(player): return player.is_playing()))


func test_a_player_spawns_and_hits_the_hosts_target_over_a_bad_link():
	add_room()
	var target = add(TrueArcTarget.new(), "Target", {}, add(Node3D.new(), "Dummy", {position = Vector3(0, 0, -10)}))
	var ann = add_player("ann", {simulated_round_trip = 0.1, simulated_loss = 0.05})
	var gun = add(TrueArcGun.new(), "Gun", {weapon = weapon("762"), position = Vector3(0.3, -0.2, 0)}, ann.eye)
	var hits = record(target.hit)
	var own_hits = record(ann.hit)
	await play([ann])
	expect_near(ann.eye.get_parent().position, Vector3.ZERO)
	await until(func(): return not ann.get_hitboxes(target.id).is_empty())
	expect(gun.fire(), "it did not fire")
	await until(func(): return not hits.is_empty() and not own_hits.is_empty())
	expect_equal([hits[0].parts, hits[0].shooter, own_hits[0].parts], [[&"head"], ann.id, [&"head"]])
	expect(ann.get_round_trip() >= 0.1, "the link is not slow")


func test_another_player_is_shown_where_its_hitboxes_are():
	add_room()
	var ann = add_player("ann")
	var bob = add_player("bob")
	level.bodies.append(pack(make_figure()))
	bob.body = add(make_figure(), "Figure", {}, bob.eye.get_parent())
	var spawner = add(TrueArcTargetSpawner.new(), "Spawner", {session = ann})
	await play([ann, bob])
	bob.body.animation_player.speed_scale = 0
	bob.body.animation_player.play("duck")
	bob.body.animation_player.seek(0.2, true)
	bob.body.get_node("Skeleton/look").angle = 20
	bob.eye.get_parent().rotation.y = 2
	host.place(bob.id, Vector3(4, 0, -3))
	await until(func():
		var node = spawner.get_target_node(bob.id)
		return node and node.position.x > 3 and node.clip == &"duck" and node.blend == 0 and node.get_node("Skeleton/look").angle > 19.9
	)
	await ticks(30)
	var shown = spawner.get_target_node(bob.id)
	expect_near(bob.eye.get_parent().position, Vector3(4, 0, -3), 0.01)
	expect_near(shown.rotation.y, 2, 0.01)
	expect_equal(ann.get_hitboxes(bob.id).size(), 3)
	for hitbox in ann.get_hitboxes(bob.id):
		expect_near(hitbox.centre, shown.get_node("Skeleton/%s/%s" % [hitbox.name, hitbox.name]).global_position)
	var gone = record(spawner.disappeared)
	host.set_state(bob.id, TrueArc.State.DEAD)
	await until(func(): return gone == [shown] and bob.get_state() == TrueArc.State.DEAD)


func test_a_door_follows_its_guide_as_the_room_does():
	add_room()
	var door = add_static("Door", box(Vector3(2, 3, 0.1)), {position = Vector3(0, 1.5, -5)})
	var guide = add(Marker3D.new(), "Hinge", {position = Vector3(-1, 0, -5)})
	add(TrueArcMover.new(), "Mover", {guide = guide}, door)
	var ann = add_player("ann")
	await play([ann])
	guide.rotation.y = PI / 2
	await until(func(): return door.position.distance_to(Vector3(-1, 1.5, -6)) < 0.002)
	await ticks(10)
	expect_equal(ann.preview(shot("762", Vector3.ZERO, door.position - ann.eye.global_position)).events[1].collider, door)


func test_the_host_grants_rounds_pushes_talks_and_casts_rays():
	add_room()
	var ann = add_player("ann", {team = 2})
	var joined = []
	host.player_joined.connect(func(player, player_name, team): joined.append([player, player_name, team]))
	var heard = []
	host.message_received.connect(func(from, bytes): host.send_to_player(from, bytes + bytes))
	ann.message_received.connect(func(_from, bytes): heard.append(bytes))
	var rays = []
	host.ray_cast.connect(func(_request, result): rays.append(result.get("collider")))
	var pushes = record(ann.pushed)
	await play([ann])
	host.set_ammo(ann.id, &"762", 1)
	host.push(ann.id, Vector3(0, 5, 0), 1)
	host.cast_ray(Vector3(5, 1, 5), Vector3(5, -1, 5))
	host.cast_ray(Vector3(5, 1, 5), Vector3(5, 2, 5))
	ann.send_to_hosts([1, 2])
	await until(func(): return ann.get_rounds(&"762") == 1 and not heard.is_empty() and rays.size() == 2 and pushes)
	expect_equal(joined, [[ann.id, "ann", 2]])
	expect_equal([heard[0], pushes[0], rays], [PackedByteArray([1, 2, 1, 2]), Vector3(0, 5, 0), [stage.get_node("Floor"), null]])
	expect(ann.fire(shot("762", Vector3.ZERO, Vector3.FORWARD)) != TrueArc.NONE, "it did not fire")
	await until(func(): return host.get_rounds(ann.id, &"762") == 0)
	expect_equal([ann.get_refusal(&"762"), ann.get_rounds(&"grenade")], [&"no_ammo", TrueArc.UNLIMITED])


func test_a_move_that_is_too_fast_is_put_back():
	add_room()
	var ann = add_player("ann")
	await play([ann])
	await ticks(10)
	var corrections = record(ann.corrected)
	ann.eye.get_parent().position.x = 90
	await until(func(): return corrections == [false])
	expect_near(ann.eye.get_parent().position, Vector3.ZERO, 0.01)


func test_a_player_with_another_level_is_told_so_and_a_stopped_server_ends_the_rest():
	var server = add_room()
	var ann = add_player("ann", {auto_join = false})
	var reasons = record(ann.ended)
	var host_reasons = record(host.ended)
	await play([])
	stage.get_node("Floor").position.y -= 1
	level.rebuild()
	ann.join()
	await until(func(): return not reasons.is_empty())
	expect("level" in reasons[0], reasons[0])
	server.stop()
	await until(func(): return not host_reasons.is_empty())


func test_a_target_that_is_freed_while_its_host_is_away_leaves_the_room():
	add_room()
	var dummy = add(Node3D.new(), "Dummy", {position = Vector3(0, 0, -10)})
	add(TrueArcTarget.new(), "Target", {}, dummy)
	var ann = add_player("ann")
	await play([ann])
	await until(func(): return ann.get_target_states().size() == 2)
	host.leave()
	dummy.free()
	host.join()
	await until(func(): return ann.get_target_states().size() == 1)


func test_a_handler_may_leave_the_room():
	add_room()
	var ann = add_player("ann")
	ann.joined.connect(ann.leave)
	var left = record(host.player_left)
	await play([])
	await until(func(): return left.size() == 1)
	expect(not ann.is_playing(), "it is still playing")


func test_a_shown_scene_does_not_join_or_become_a_target_itself():
	add_room()
	var ann = add_player("ann")
	var enemy = with(make_figure(), {body_name = &"enemy"})
	var target = add(TrueArcTarget.new(), "Target", {}, enemy)
	add(TrueArcGun.new(), "Gun", {weapon = weapon("762"), shooter = target}, enemy)
	add(TrueArcPlayer.new(), "Player", {}, enemy)
	level.bodies.append(pack(enemy))
	add(level.bodies[0].instantiate(), "Enemy").get_node("Player").free()
	var spawner = add(TrueArcTargetSpawner.new(), "Spawner")
	await play([ann])
	await until(func(): return spawner.get_child_count() > 0)
	await ticks(30)
	expect_equal([ann.get_target_states().size(), spawner.get_child_count()], [2, 1])
	expect(not spawner.get_child(0).get_node("Gun").fire(), "the copy has fired")


func test_a_new_target_fires_its_gun_through_the_host():
	add_room()
	var ann = add_player("ann")
	var hits = record(host.hit)
	await play([ann])
	await until(func(): return not ann.get_target_states().is_empty())
	var guard = with(Node3D.new(), {position = Vector3(0, 0, 8)})
	var target = add(TrueArcTarget.new(), "Target", {}, guard)
	var gun = add(TrueArcGun.new(), "Gun", {weapon = weapon("762"), shooter = target, position = Vector3(0, 1.4, 0)}, guard)
	add(guard, "Guard")
	expect(gun.fire(), "it did not fire")
	if await until(func(): return not hits.is_empty()):
		expect_equal([hits[0].shooter, hits[0].target], [target.id, ann.id])


func test_a_pin_can_be_pulled_again_after_a_death():
	add_room()
	var ann = add_player("ann")
	var gun = add(TrueArcGun.new(), "Gun", {weapon = weapon("grenade", {fuse = 1})}, ann.eye)
	await play([ann])
	for state in [TrueArc.State.DEAD, TrueArc.State.ALIVE]:
		gun.pull_pin()
		host.set_state(ann.id, state)
		await until(func(): return ann.get_state() == state)
	gun.pull_pin()
	await ticks(6)
	expect(gun.get_shot().cook > 0, "its fuse is not burning")


func test_a_player_that_comes_back_hears_of_what_was_mended():
	add_room()
	var pane = add_static("Pane", box(Vector3.ONE), {position = Vector3(0, 1, -5)})
	var ann = add_player("ann")
	ann.object_changed.connect(func(collider, _object, is_present): collider.visible = is_present)
	var changes = record(host.object_changed)
	await play([ann])
	host.set_present(pane, false)
	await until(func(): return not pane.visible)
	ann.leave()
	host.set_present(pane, true)
	await until(func(): return changes.size() == 2)
	ann.join()
	await until(func(): return pane.visible)


func test_a_player_keeps_its_connection_under_a_new_parent():
	add_room()
	var ann = add_player("ann")
	var joins = []
	ann.joined.connect(func(): joins.append(ann.id))
	await play([ann])
	ann.reparent(add(Node3D.new(), "Lift"))
	await ticks(10)
	expect_equal([ann.is_playing(), joins.size()], [true, 1])


func test_a_scene_that_is_put_back_in_the_tree_plays_again():
	add_room()
	var ann = add_player("ann")
	await play([ann])
	remove_child(stage)
	await until(func(): return not ann.is_playing())
	await play([ann])


func test_a_room_plays_on_without_its_guides_movers_joints_and_level():
	add_room()
	var ann = add_player("ann")
	var door = add_static("Door", box(Vector3.ONE), {position = Vector3(5, 1, 0)})
	var mover = add(TrueArcMover.new(), "Mover", {guide = add(Marker3D.new(), "Guide")}, door)
	var figure = add(make_figure(), "Figure", {position = Vector3(0, 0, -5)})
	var target = add(TrueArcTarget.new(), "Target", {}, figure)
	var spawner = add(TrueArcTargetSpawner.new(), "Spawner")
	add(TrueArcTracers.new(), "Tracers")
	var hits = record(target.hit)
	await play([ann])
	mover.guide.free()
	figure.get_node("Skeleton/look").free()
	await ticks(30)
	expect_equal(ann.preview(shot("762", Vector3.ZERO, door.position - ann.eye.global_position)).events[1].collider, door)
	door.remove_child(mover)
	await ticks(2)
	mover.free()
	level.free()
	spawner.get_child(0).free()
	ann.fire(shot("762", Vector3.ZERO, Vector3.FORWARD))
	await until(func(): return not hits.is_empty() and spawner.get_target_node(target.id) != null)
