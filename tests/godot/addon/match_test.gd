extends TestScene

const EYE = Vector3(0, 1.6, 0)


func test_a_round_goes_through_a_plank_and_hits_the_head_behind_it():
	add_level()
	var plank = add_static("Plank", box(Vector3(2, 3, 0.04)), {position = Vector3(0, 1.5, -5)})
	add(TrueArcSurface.new(), "Surface", {material = material("pine")}, plank)
	var target = add(TrueArcTarget.new(), "Target", {}, add(Node3D.new(), "Dummy", {position = Vector3(0, 0, -10)}))
	var session = add(TrueArcMatch.new(), "Match")
	var gun = add(TrueArcGun.new(), "Gun", {position = EYE, weapon = weapon("762")})
	var hits = record(target.hit)
	var impacts = record(session.impact)
	start()
	expect(gun.fire(), "it did not fire")
	expect(not gun.fire(), "it did not wait to cycle")
	await until(func(): return not hits.is_empty())
	expect_equal(hits[0].parts, [&"head"])
	expect_equal(session.get_target(hits[0].target), target)
	expect_equal([impacts[0].kind, impacts[1].kind, impacts[0].collider], [TrueArcEvent.Kind.ENTER, TrueArcEvent.Kind.EXIT, plank])


func test_a_grenade_flies_its_previewed_arc_bit_for_bit_and_is_drawn():
	add_level()
	var session = add(TrueArcMatch.new(), "Match")
	var gun = add(TrueArcGun.new(), "Gun", {position = EYE, rotation = Vector3(-0.5, 0.3, 0), weapon = weapon("grenade", {fuse = 1})})
	gun.weapon.projectile_scene = pack(with(MeshInstance3D.new(), {name = "Ball"}))
	var preview = add(TrueArcAimPreview.new(), "Preview", {}, gun)
	var tracers = add(TrueArcTracers.new(), "Tracers")
	var events = record(session.ruled)
	start()
	await until(func(): return preview.arc != null)
	expect_equal(preview._dots.multimesh.visible_instance_count, preview.arc.points.size() + preview.arc.events.size() - 2)
	gun.fire()
	await until(func(): return tracers.get_child_count() == 1)
	await until(func(): return not events.is_empty() and events[-1].is_ending())
	var outline = func(event): return [event.kind, event.age, event.motion]
	expect(events.size() > 2, "it did not bounce")
	expect_equal(events.map(outline), preview.arc.events.map(outline))
	await until(func(): return tracers.get_child_count() == 0 and tracers._boxes.multimesh.visible_instance_count == 0)


func test_an_instant_shot_tells_its_path_and_whom_it_nearly_hit():
	add_level()
	var struck = add(TrueArcTarget.new(), "Target", {}, add(Node3D.new(), "Struck", {position = Vector3(0, 0, -30)}))
	var missed = add(TrueArcTarget.new(), "Target", {}, add(Node3D.new(), "Missed", {position = Vector3(1, 0, -10)}))
	var session = add(TrueArcMatch.new(), "Match")
	var gun = add(TrueArcGun.new(), "Gun", {position = EYE, weapon = weapon("railgun")})
	gun.weapon.user["damage"] = 90
	var hits = record(struck.hit)
	var misses = record(session.near_miss)
	start()
	gun.fire()
	await until(func(): return not hits.is_empty())
	expect_equal([hits[0].age, roundi(hits[0].path)], [0.0, 30])
	expect_equal(misses.map(func(event): return event.target), [missed.id])
	expect_equal(session.game.get_weapon_user(&"railgun"), {"damage": 90.0})


func test_a_charge_sticks_to_a_wall_and_bursts_on_order():
	add_level()
	var wall = add_static("Wall", box(Vector3(4, 4, 0.2)), {position = Vector3(0, 2, -2)})
	var session = add(TrueArcMatch.new(), "Match")
	var gun = add(TrueArcGun.new(), "Gun", {position = EYE, weapon = weapon("c4", {burst_count = 7})})
	var impacts = record(session.impact)
	var events = record(session.ruled)
	start()
	gun.fire()
	await until(func(): return not impacts.is_empty())
	expect_equal([impacts[0].kind, impacts[0].collider], [TrueArcEvent.Kind.REST, wall])
	session.detonate(impacts[0].shot)
	var is_fragments_end = func(event): return event.is_ending() and event.weapon == &"fragment"
	await until(func(): return events.filter(is_fragments_end).size() == 7)
	expect_equal(weapon("cluster_bomb").to_table().burst, {"weapon": "bomblet", "count": 12, "spread": 90.0})


func test_hitboxes_are_where_godot_has_posed_the_skeleton():
	add_level()
	var figure = add(make_figure(), "Figure", {position = Vector3(3, 0, -4), rotation = Vector3(0, 1, 0)})
	var target = add(TrueArcTarget.new(), "Target", {}, figure)
	var session = add(TrueArcMatch.new(), "Match")
	start()
	figure.animation_player.speed_scale = 0
	figure.animation_player.play("duck")
	for phase in [0.0, 0.17, 0.5, 0.93]:
		figure.animation_player.seek(phase, true)
		figure.get_node("Skeleton/look").angle = 100 * phase
		await ticks(4)
		var hitboxes = session.get_hitboxes(target.id)
		expect_equal(hitboxes.size(), 3)
		for hitbox in hitboxes:
			expect_near(hitbox.centre, figure.get_node("Skeleton/%s/%s" % [hitbox.name, hitbox.name]).global_position)
		expect_near(hitboxes[1].half_size, Vector3(0.2, 0.2, 0.1))
		expect_near(hitboxes[1].rotation * Vector3.RIGHT, figure.get_node("Skeleton/spine/spine").global_basis.x.normalized())
		expect_near(hitboxes[2].radius, 0.12)


func test_shots_meet_a_door_where_it_has_swung_to():
	add_level()
	var hinge = add(Node3D.new(), "Hinge", {position = Vector3(-1, 0, -5), rotation = Vector3(0, 0.1, 0)})
	add(TrueArcMover.new(), "Mover", {}, hinge)
	var door = add_static("Door", box(Vector3(2, 3, 0.1)), {position = Vector3(1, 1.5, 0)}, hinge)
	add_static("Handle", box(Vector3.ONE * 0.2), {position = Vector3(1.8, 1, 0.2)}, hinge)
	var session = add(TrueArcMatch.new(), "Match")
	start()
	for angle in [0.1, 0.6, -0.4]:
		hinge.rotation.y = angle
		await ticks(3)
		for collider in [door, hinge.get_node("Handle")]:
			var way = collider.global_position - EYE
			var ray = get_world_3d().direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(EYE, EYE + way))
			var met = session.preview(shot("762", EYE, way)).events[1]
			expect_equal(met.collider, collider)
			expect_near(met.position, ray.position)


func test_a_pane_breaks_and_can_be_mended():
	add_level()
	var pane = add_static("Pane", box(Vector3(2, 3, 0.01)), {position = Vector3(0, 1.5, -5)})
	add(TrueArcSurface.new(), "Surface", {material = material("glass", {breaks_at = 10})}, pane)
	var session = add(TrueArcMatch.new(), "Match")
	var changed = record(session.object_changed)
	start()
	var ahead = shot("762", EYE, Vector3.FORWARD)
	session.fire(ahead)
	await until(func(): return changed == [pane])
	expect(session.preview(ahead).events[1].collider != pane, "it is still there")
	session.set_present(pane, true)
	await ticks(2)
	expect_equal(session.preview(ahead).events[1].collider, pane)


func test_a_target_may_be_freed_by_its_own_hit():
	add_level()
	var dummy = add(Node3D.new(), "Dummy", {position = Vector3(0, 0, -10)})
	add(TrueArcTarget.new(), "Target", {}, dummy).hit.connect(func(_event): dummy.queue_free())
	var session = add(TrueArcMatch.new(), "Match")
	var hits = record(session.hit)
	start()
	for volley in 2:
		session.fire(shot("762", EYE, Vector3.FORWARD))
		await ticks(6)
	expect_equal(hits.size(), 1)


func test_a_restart_tells_of_what_it_has_mended():
	add_level()
	var pane = add_static("Pane", box(Vector3.ONE))
	var session = add(TrueArcMatch.new(), "Match")
	session.object_changed.connect(func(collider, _object, is_present): collider.visible = is_present)
	start()
	session.set_present(pane, false)
	expect(not pane.visible, "it is still shown")
	session.restart()
	expect(pane.visible, "it stops shots, but is hidden")


func test_hitboxes_stay_on_a_figure_whose_clip_has_stopped():
	add_level()
	var figure = add(make_figure(), "Figure")
	var target = add(TrueArcTarget.new(), "Target", {}, figure)
	var session = add(TrueArcMatch.new(), "Match")
	start()
	for keeps_pose in [true, false]:
		figure.animation_player.play("duck")
		await ticks(15)
		figure.animation_player.stop(keeps_pose)
		await ticks(4)
		expect_near(session.get_hitboxes(target.id)[2].centre, figure.get_node("Skeleton/head/head").global_position)


func test_hitboxes_follow_a_bone_that_is_posed_in_the_scene():
	add_level()
	var figure = add(make_figure(), "Figure")
	figure.get_node("Skeleton").set_bone_pose_rotation(0, Quaternion(Vector3.BACK, 1))
	var target = add(TrueArcTarget.new(), "Target", {}, figure)
	var session = add(TrueArcMatch.new(), "Match")
	start()
	await ticks(4)
	expect_near(session.get_hitboxes(target.id)[2].centre, figure.get_node("Skeleton/head/head").global_position)


func test_a_thousand_targets_find_their_match_without_each_walking_the_scene():
	add_level()
	var session = add(TrueArcMatch.new(), "Match")
	var targets = []
	for index in 1000:
		var dummy = add(Node3D.new(), "Dummy%d" % index)
		targets.append(add(TrueArcTarget.new(), "Target", {}, dummy))
		for limb in 20:
			dummy.add_child(Node.new())
	var began = Time.get_ticks_usec()
	TrueArc.find_all(stage, TrueArcMatch)
	var walk = Time.get_ticks_usec() - began
	start()
	expect(Time.get_ticks_usec() - began < 300 * walk, "it took as long as 300 walks")
	expect(targets.all(func(target): return target.session == session), "some have no match")
