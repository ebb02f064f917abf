extends TestScene
## Each mistake gives an error that names its node, and the game runs on.


func test_nodes_that_lack_what_they_need():
	var types = [TrueArcMatch, TrueArcServer, TrueArcAimPreview]
	for type in types:
		expect(not add(type.new(), type.get_global_name())._get_configuration_warnings().is_empty(), "no warning")
	start()
	await ticks(2)
	expect_error("/Stage/TrueArcMatch", "needs a TrueArcLevel")
	expect_error("/Stage/TrueArcServer", "needs a TrueArcLevel")
	expect_error("/Stage/TrueArcAimPreview", "needs a gun")


func test_nodes_with_no_session_or_with_two():
	add_level()
	for type in [TrueArcGun, TrueArcTracers, TrueArcTarget, TrueArcTargetSpawner]:
		add(type.new(), type.get_global_name())
	start()
	for type in ["Gun", "Tracers", "Target", "TargetSpawner"]:
		expect_error("/Stage/TrueArc" + type, "It needs a TrueArc")
	expect(not stage.get_node("TrueArcGun").fire(), "it fired")
	expect_error("/Stage/TrueArcGun", "no weapon")
	add(TrueArcMatch.new(), "One")
	add(TrueArcMatch.new(), "Two")
	add(TrueArcTracers.new(), "Undecided")
	expect_error("/Stage/Undecided", "Both One and Two")
	await ticks(2)


func test_bad_weapons_materials_and_shapes():
	var level = add_level()
	add(TrueArcGun.new(), "Typo", {weapon = weapon("7.62")})
	add(TrueArcGun.new(), "Twin", {weapon = weapon("762", {rate = 1})})
	var wall = add_static("Wall", box(Vector3.ONE))
	add(TrueArcSurface.new(), "Surface", {material = material("pine", {strength = -1})}, wall)
	var body = add(TrueArcBody.new(), "Body")
	add(TrueArcHitbox.new(), "Arm", {shape = CylinderShape3D.new()}, body)
	expect_equal(level.get_game(), null)
	expect_error("/Stage/Typo", "did you mean '762'")
	expect_error("/Stage/Twin", "Two different weapons are called '762'")
	expect_error("/Stage/Wall/Shape", "strength")
	expect_error("/Stage/Body/Arm", "must be a box")


func test_what_would_be_hit_where_it_is_not_drawn():
	var level = add_level()
	add(CollisionShape3D.new(), "Shape", {shape = box(Vector3.ONE)}, add(AnimatableBody3D.new(), "Lift"))
	expect_equal(level.get_game(), null)
	expect_error("/Stage/Lift", "Give it a TrueArcMover")
	stage.get_node("Lift").free()
	var giant = add(make_figure(), "Giant", {scale = Vector3.ONE * 2})
	add(TrueArcBody.new(), "Namesake")
	expect(not level.rebuild(), "it was built")
	expect_error("/Stage/Namesake", "Two different bodies")
	stage.get_node("Namesake").free()
	level.rebuild()
	add(TrueArcTarget.new(), "Target", {}, giant)
	add(TrueArcMatch.new(), "Match")
	start()
	await ticks(3)
	expect_error("/Stage/Giant", "cannot be scaled")


func test_a_shape_that_is_out_of_range():
	var level = add_level()
	add_static("Far", box(Vector3.ONE * 100), {position = Vector3(2e6, 0, 0)})
	expect_equal(level.get_game(), null)
	expect_error("/Stage/Far/Shape", "1,000 km")


func test_bad_shots():
	add_level()
	var session = add(TrueArcMatch.new(), "Match")
	start()
	for bad in [null, shot("laser", Vector3.ZERO, Vector3.UP), shot("762", Vector3.ZERO, Vector3.ZERO), shot("762", Vector3.INF, Vector3.UP)]:
		expect_equal(session.fire(bad), TrueArc.NONE)
	for text in ["null", "no weapon 'laser', but 762, grenade", "direction", "from"]:
		expect_error("/Stage/Match", text)


func test_clients_that_cannot_join():
	add_level()
	var ann = add(TrueArcPlayer.new(), "Ann", {auto_join = false})
	var host = add(TrueArcHost.new(), "Host", {auto_join = false, url = "no scheme"})
	add(TrueArcServer.new(), "Server", {bind = "nowhere"})
	start()
	expect_error("/Stage/Server", "bind")
	ann.join_with_token("nonsense")
	expect_error("/Stage/Ann", "not a TrueArc connect token")
	expect_equal(host.set_ammo(1, &"762", 3), TrueArc.NONE)
	expect_error("/Stage/Host", "before it has joined")
	ann.join()
	expect_error("/Stage/Server", "not running")
	expect_error("/Stage/Ann", "gave no token")


func test_a_level_may_be_freed_under_its_session():
	var level = add_level()
	var session = add(TrueArcMatch.new(), "Match")
	var impacts = record(session.impact)
	start()
	level.free()
	session.fire(shot("762", Vector3.UP, Vector3.DOWN))
	await until(func(): return impacts.size() == 1)
	expect_equal(impacts[0].collider, null)


func test_no_argument_crashes_a_native_call():
	var game = add_level().get_game().native
	var freed = Node.new()
	var values = [
		null, -1, 0, 1 << 40, NAN, "text", Vector3.ONE, {}, {"weapon": "a", "joints": [1]}, [], [{}], [1],
		PackedByteArray([1]), PackedInt32Array([7, 8, 9]), PackedVector3Array([Vector3.ONE]), freed, self,
		TrueArcNative.new(), game, TrueArcNative.builder_create(game), TrueArcNative.match_create(game, null),
	]
	freed.free()
	var random = RandomNumberGenerator.new()
	random.seed = 1
	var refused = 0
	for method in ClassDB.class_get_method_list("TrueArcNative", true):
		for attempt in 300:
			var arguments = method.args.map(func(_argument): return values[random.randi() % values.size()])
			if arguments and attempt % 2:
				arguments[0] = values[-1 - random.randi() % 3]
			refused += int(game.callv(method.name, arguments) == null)
	expect(refused > 10000, "only %d calls were refused" % refused)
