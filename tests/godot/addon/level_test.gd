extends TestScene

const FILE = "user://level_test.truearc"


func test_a_changed_value_is_saved_even_if_it_is_the_blank_weapons():
	var path = "user://rifle.tres"
	ResourceSaver.save(weapon("762", {rate = 600, drag = "none"}), path)
	var loaded = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	expect_equal([loaded.rate, loaded.drag, loaded.muzzle_speed], [600.0, "none", 833.0])
	expect_equal(loaded.overrides, {"rate": 600.0, "drag": "none"})
	expect_equal(loaded.get_id(), &"rifle")
	loaded.preset = "9mm"
	expect_equal([loaded.rate, loaded.muzzle_speed], [600.0, 370.0])


func test_every_preset_gives_what_a_game_file_does():
	for type in [TrueArcWeapon, TrueArcMaterial]:
		for preset in type.new()._list_presets():
			var resource = with(type.new(), {preset = preset})
			var section = resource._get_section()
			var written = "%s.a = %s" % [section, TrueArcBaker._to_toml(resource.to_table())]
			var named = '%s.a.preset = "%s"' % [section, preset]
			var games = [written, named].map(func(text): return TrueArcNative.game_bake(TrueArcNative.game_parse(text, "a", [])))
			expect(games[0] != null and games[0] == games[1], "%s differs" % preset)


func test_a_twist_a_drag_curve_and_the_earth_each_move_a_long_shot():
	var level = add_level({earth_turns = true, latitude = 90, atmosphere = "standard"})
	level.weapons.append(weapon("762", {name = "left", twist = -0.25}))
	level.weapons.append(weapon("762", {name = "blunt", drag = "table", drag_curve = PackedVector2Array([Vector2(1, 2)])}))
	var session = add(TrueArcMatch.new(), "Match")
	start()
	var ends = ["762", "left", "blunt"].map(func(id): return session.preview(shot(id, Vector3(0, 900, 0), Vector3.RIGHT)).events[-1].position)
	expect(ends[0].z > 0.1, "the Earth turns it right")
	expect(ends[1].z < -1, "its twist takes it left")
	expect(ends[2].x < ends[0].x / 2, "its curve slows it")


func test_the_nearest_surface_or_pattern_gives_the_material():
	var level = add_level({default_material = material("brick")})
	level.materials.append(material("tin", {patterns = ["shed*"]}))
	var yard = add(Node3D.new(), "Yard")
	add(TrueArcSurface.new(), "Surface", {material = material("pine")}, yard)
	var names = ["Wall", "Fence", "Shed2", "Ghost", "Off", "Unlayered"]
	for index in names.size():
		add_static(names[index], box(Vector3.ONE), {position = Vector3(2 * index, 1, 0)}, yard if index else stage)
	add(TrueArcSurface.new(), "Surface", {is_ignored = true}, yard.get_node("Ghost"))
	yard.get_node("Off/Shape").disabled = true
	yard.get_node("Unlayered").collision_layer = 0
	var session = add(TrueArcMatch.new(), "Match")
	start()
	var met = range(names.size()).map(func(index): return session.preview(shot("762", Vector3(2 * index, 3, 0), Vector3.DOWN)).events[1])
	expect_equal(met.map(func(event): return String(event.material)), ["brick", "pine", "tin", "brick", "brick", "brick"])
	expect_equal(met.map(func(event): return String(event.collider.name)), ["Wall", "Fence", "Shed2", "Floor", "Floor", "Floor"])


func test_a_baked_file_loads_as_the_game_and_a_changed_scene_says_so():
	var level = add_level({baked_file = FILE})
	expect(level.bake(), "it was not baked")
	start()
	var loaded = ResourceLoader.load(FILE, "", ResourceLoader.CACHE_MODE_IGNORE)
	expect_equal(loaded.bake(), level.get_game().bake())

	stage.get_node("Floor").position.y -= 1
	add(TrueArcLevel.new(), "Changed", {baked_file = FILE, weapons = level.weapons})
	expect_error("/Stage/Changed", "has changed since it was baked")


func test_a_failed_bake_leaves_the_old_file():
	var level = add_level({baked_file = FILE})
	level.bake()
	var before = FileAccess.get_file_as_bytes(FILE)
	level.weapons[0].mass = -1
	expect(not level.bake(), "it was baked")
	expect_error("/Stage/Level", "mass")
	expect_equal(FileAccess.get_file_as_bytes(FILE), before)


func test_names_stay_text_in_the_game_file():
	var level = add_level()
	var odd = "é \"a\" = \\ [b] # 銃"
	level.weapons.append(weapon("9mm", {name = odd}))
	start()
	expect_equal(level.get_game().get_names(TrueArcGame.List.WEAPONS), [&"762", &"grenade", StringName(odd)])
