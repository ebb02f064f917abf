extends TestScene
## The baked level against Godot's own ray casts.

const SHOTS = 1000

var random = RandomNumberGenerator.new()
var aims = [] # The places at which there is something to hit.


func test_a_thousand_shots_meet_every_kind_of_shape_where_godots_rays_do():
	random.seed = 1
	add_every_shape()
	var level = add(TrueArcLevel.new(), "Level")
	level.weapons.append(with(TrueArcWeapon.new(), {name = "ray", gravity_scale = 0, on_hit = "stop", muzzle_speed = 100, lifetime = 1}))
	var session = add(TrueArcMatch.new(), "Match")
	start()
	await ticks(3)
	var space = get_world_3d().direct_space_state
	var endings = {}
	session.impact.connect(func(event): endings[event.shot] = event)
	var rays = {}
	while rays.size() < SHOTS:
		var at = aims[rays.size() % aims.size()] + random_direction() * random.randf()
		var from = at + (random_direction() + Vector3.UP * 1.1).normalized() * 6
		var ray = space.intersect_ray(PhysicsRayQueryParameters3D.create(from, from + (at - from) * 2))
		if ray:
			rays[session.fire(shot("ray", from, at - from))] = ray
	await until(func(): return session.get_projectiles().is_empty() and not endings.is_empty())

	var worst_along = 0
	var worst_across = 0
	var met = {}
	for number in rays:
		var ray = rays[number]
		if not expect(endings.has(number), "a shot missed %s" % ray.collider.name):
			continue
		var gap = endings[number].position - ray.position
		expect_equal(endings[number].collider, ray.collider)
		expect(gap.length() < 0.001, "a shot is %s m from the ray at %s" % [gap.length(), ray.collider.name])
		worst_along = maxf(worst_along, gap.length())
		worst_across = maxf(worst_across, absf(gap.dot(ray.normal)))
		met[ray.collider] = true
	expect_equal(met.size(), aims.size())
	print("     %d colliders; at most %.2f mm along a ray, and %.2f mm across a surface" % [met.size(), worst_along * 1000, worst_across * 1000])


func test_every_solid_faces_outward_even_when_it_is_mirrored():
	random.seed = 2
	add_every_shape()
	var level = add(TrueArcLevel.new(), "Level", {default_material = material("pine", {strength = 1e5})})
	level.weapons.append(weapon("50bmg", {gravity_scale = 0, lifetime = 0.02}))
	var session = add(TrueArcMatch.new(), "Match")
	start()
	var entered = 0
	for at in aims:
		var arc = session.preview(shot("50bmg", at + Vector3(0.011, 6, 0.023), Vector3.DOWN))
		entered += int(expect_equal(arc.events[1].kind, TrueArcEvent.Kind.ENTER))
	expect_equal(entered, aims.size())


func test_a_forest_of_capsules_shares_a_million_triangles():
	var level = add_level()
	var trunk = with(CapsuleShape3D.new(), {radius = 0.3, height = 8})
	for tree in 1000:
		add_static("Tree%d" % tree, trunk, {position = Vector3(tree % 32, 0, tree >> 5) * 3})
	var baker = TrueArcBaker.new(level)
	baker._collect(stage, material("pine"), null)
	var mesh = baker._mesh_of(baker._solids[-1], baker._choose_tolerance())
	expect_near(mesh.corners.size() / 3.0, 1000, 100)


func test_a_flat_convex_shape_stops_shots():
	add_level()
	var corners = [Vector3(-1, 0, 0), Vector3(1, 0, 0), Vector3(0, 3, 0)]
	add_static("Sign", with(ConvexPolygonShape3D.new(), {points = corners}), {position = Vector3(0, 0, -5)})
	var session = add(TrueArcMatch.new(), "Match")
	start()
	expect_near(session.preview(shot("762", Vector3.UP, Vector3.FORWARD)).get_ending().position, Vector3(0, 1, -5))


func random_direction():
	return Vector3(random.randfn(), random.randfn(), random.randfn()).normalized()


func add_every_shape():
	var hull = with(ConvexPolygonShape3D.new(), {points = range(20).map(func(_i): return random_direction())})
	var heights = range(25).map(func(index): return NAN if index == 0 else random.randf() * 0.4)
	var shapes = {
		Box = box(Vector3(1, 2, 1.5)),
		Sphere = with(SphereShape3D.new(), {radius = 0.9}),
		Capsule = with(CapsuleShape3D.new(), {radius = 0.6, height = 2.2}),
		Cylinder = with(CylinderShape3D.new(), {radius = 0.8, height = 1.6}),
		Convex = hull,
		Concave = with(PrismMesh.new(), {size = Vector3(2, 1.5, 1.2)}).create_trimesh_shape(),
		Terrain = with(HeightMapShape3D.new(), {map_width = 5, map_depth = 5, map_data = heights}),
	}
	var variants = {Plain = Vector3.ONE, Scaled = Vector3.ONE * 1.5, Stretched = Vector3(1.4, 0.8, 1), Mirrored = Vector3(-1, 1, 1)}
	for variant in variants:
		for kind in shapes:
			var body = add_static(variant + kind, shapes[kind], next_place(Vector3.ONE))
			body.get_child(0).basis = Basis.from_scale(variants[variant])
		var prism = add(StaticBody3D.new(), variant + "Polygon", next_place(variants[variant]))
		var outline = [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(0.3, 0.2), Vector2(-1, 1)]
		add(CollisionPolygon3D.new(), "Shape", {polygon = outline}, prism)
		add_csg(variant + "Csg", variants[variant])
		add_grid(variant + "Grid", variants[variant], hull)
	var ground = with(WorldBoundaryShape3D.new(), {plane = Plane(Vector3(0.02, 1, 0).normalized(), -20)})
	add_static("Boundary", ground)
	aims.append(Vector3(0, -20, 0))


func next_place(stretch):
	var index = aims.size()
	aims.append(Vector3(index % 7 - 3, 0, floori(index / 7.0) - 3) * 14)
	return {transform = Transform3D(Basis(random_direction(), 0.3) * Basis.from_scale(stretch), aims[-1])}


func add_csg(node_name, stretch):
	var block = add(CSGBox3D.new(), node_name, next_place(stretch).merged({size = Vector3(2, 2, 2), use_collision = true}))
	add(CSGSphere3D.new(), "Hollow", {radius = 0.9, position = Vector3(0.8, 0.8, 0), operation = CSGShape3D.OPERATION_SUBTRACTION}, block)


func add_grid(node_name, stretch, hull):
	var library = MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [box(Vector3(1.5, 0.5, 1)), Transform3D(Basis(), Vector3(0, 0.2, 0.1))])
	library.create_item(5)
	library.set_item_shapes(5, [hull, Transform3D()])
	var grid = add(GridMap.new(), node_name, next_place(stretch).merged({mesh_library = library, cell_size = Vector3(1.5, 1, 1.5), cell_scale = 0.8, cell_center_x = false, cell_center_z = false}))
	grid.set_cell_item(Vector3i(0, 0, 0), 0, 10)
	grid.set_cell_item(Vector3i(1, 0, 0), 5, 16)
	grid.set_cell_item(Vector3i(0, -1, 1), 0, 22)
