class_name Effects
extends Node3D
## Dust, splinters, bullet holes, explosions and their sounds. None of it changes the game.

const DEBRIS_COLORS: Dictionary[StringName, Color] = {
	&"pine": Color("e0b36b"),
	&"steel": Color("ffe28a"),
	&"glass": Color("c9f0fa"),
	&"flesh": Color("d92e2e"),
}
const DUST_COLOR: Color = Color("e8e0cf")
const MAX_HOLES: int = 150

var _cube: BoxMesh = BoxMesh.new()
var _puff: QuadMesh = QuadMesh.new()
var _hole: CylinderMesh = CylinderMesh.new()
var _holes: Array[MeshInstance3D] = []
var _sounds: Dictionary[StringName, AudioStreamWAV] = {
	&"rifle": _make_sound(0.16, 110, 0.3),
	&"grenade": _make_sound(0.1, 0, 0.02),
	&"rocket": _make_sound(0.6, 70, 0.08),
	&"blast": _make_sound(1.1, 42, 0.04),
	&"hit": _make_sound(0.06, 1400, 0),
	&"kill": _make_sound(0.3, 880, 0),
}


func _ready() -> void:
	_cube.material = _make_material(Color.WHITE)
	var fade: GradientTexture2D = GradientTexture2D.new()
	fade.gradient = Gradient.new()
	fade.gradient.colors = [Color.WHITE, Color.TRANSPARENT]
	fade.gradient.offsets = [0.3, 1]
	fade.fill = GradientTexture2D.FILL_RADIAL
	fade.fill_from = Vector2(0.5, 0.5)
	fade.fill_to = Vector2(1, 0.5)
	_puff.size = Vector2(2, 2)
	_puff.material = _make_material(Color.WHITE)
	_puff.material.albedo_texture = fade
	_puff.material.billboard_mode = BaseMaterial3D.BILLBOARD_PARTICLES
	_puff.material.billboard_keep_scale = true
	_hole.material = _make_material(Color(0.1, 0.08, 0.06, 0.85))
	_hole.radial_segments = 8


func watch(player: TrueArcPlayer) -> void:
	player.shown.connect(_on_shown)
	player.impact.connect(_on_impact)
	player.detonated.connect(_on_detonated)
	player.object_changed.connect(_on_object_changed)


func confirm_hit(is_kill: bool) -> void:
	_play(&"kill" if is_kill else &"hit", get_viewport().get_camera_3d().global_position, -12)


func shatter(at: Vector3, color: Color) -> void:
	_burst(_cube, at, Vector3.UP, color, 30, 0.16, 4, 1.0).emission_sphere_radius = 0.5


func _on_shown(event: TrueArcEvent) -> void:
	if event.kind == TrueArcEvent.Kind.LAUNCH:
		_play(event.weapon, event.position, -10)
	elif event.kind == TrueArcEvent.Kind.HIT and event.weapon == &"rifle":
		_burst(_cube, event.position, -event.velocity, DEBRIS_COLORS[&"flesh"], 8, 0.05, 3, 0.35)


func _on_impact(event: TrueArcEvent) -> void:
	if event.weapon != &"rifle" or event.normal.is_zero_approx():
		return
	var outward: Vector3 = -event.normal if event.kind == TrueArcEvent.Kind.EXIT else event.normal
	_burst(_cube, event.position, outward, DEBRIS_COLORS.get(event.material, DUST_COLOR), 6, 0.04, 3.5, 0.4)
	if event.material == &"glass" or event.collider == null:
		return
	var hole: MeshInstance3D = MeshInstance3D.new()
	hole.mesh = _hole
	hole.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	event.collider.add_child(hole)
	hole.global_transform = Transform3D(Basis(Quaternion(Vector3.UP, outward)).scaled_local(Vector3(0.06, 0.003, 0.06)), event.position)
	_holes.append(hole)
	if _holes.size() > MAX_HOLES:
		_holes.pop_front().queue_free()


func _on_detonated(event: TrueArcEvent) -> void:
	_play(&"blast", event.position, 4)
	_burst(_puff, event.position, Vector3.UP, Color(0.25, 0.23, 0.22, 0.5), 10, 1.3, 2.6, 1.3).gravity = Vector3.UP
	_burst(_puff, event.position, Vector3.UP, Color("ff8a1f"), 14, 1.3, 5, 0.4).gravity = Vector3.ZERO
	_burst(_puff, event.position, Vector3.UP, Color("ffe680"), 6, 1.5, 2, 0.25).gravity = Vector3.ZERO
	_burst(_cube, event.position, Vector3.UP, Color("ffd166"), 26, 0.09, 13, 0.7)


func _on_object_changed(collider: CSGShape3D, _object: int, is_present: bool) -> void:
	collider.visible = is_present
	collider.use_collision = is_present
	if not is_present:
		shatter(collider.global_position, Color(DEBRIS_COLORS[&"glass"], 0.7))


func _burst(mesh: Mesh, at: Vector3, way: Vector3, color: Color, count: int, size: float, speed: float, life: float) -> CPUParticles3D:
	var particles: CPUParticles3D = CPUParticles3D.new()
	particles.mesh = mesh
	particles.position = at
	particles.direction = way
	particles.spread = 70
	particles.color = color
	particles.amount = count
	particles.lifetime = life
	particles.one_shot = true
	particles.explosiveness = 1
	particles.emission_shape = CPUParticles3D.EMISSION_SHAPE_SPHERE
	particles.emission_sphere_radius = size / 3
	particles.initial_velocity_min = speed / 3
	particles.initial_velocity_max = speed
	particles.scale_amount_min = size / 2
	particles.scale_amount_max = size
	particles.scale_amount_curve = Curve.new()
	for point: Vector2 in [Vector2(0, 0.6), Vector2(0.3, 1), Vector2(1, 0)]:
		particles.scale_amount_curve.add_point(point)
	particles.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(particles)
	create_tween().tween_callback(particles.queue_free).set_delay(life + 0.1)
	return particles


func _play(sound: StringName, at: Vector3, decibels: float) -> void:
	if AudioServer.get_driver_name() == "Dummy":
		return
	var speaker: AudioStreamPlayer3D = AudioStreamPlayer3D.new()
	speaker.stream = _sounds[sound]
	speaker.position = at
	speaker.volume_db = decibels
	speaker.max_db = decibels
	speaker.pitch_scale = randf_range(0.94, 1.06)
	speaker.autoplay = true
	speaker.finished.connect(speaker.queue_free)
	add_child(speaker)


static func _make_material(color: Color) -> StandardMaterial3D:
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.albedo_color = color
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	return material


# A tone and noise that die away together. `brightness`, from 0 to 1, is how little the noise is smoothed.
static func _make_sound(seconds: float, hertz: float, brightness: float) -> AudioStreamWAV:
	var sound: AudioStreamWAV = AudioStreamWAV.new()
	sound.format = AudioStreamWAV.FORMAT_16_BITS
	var count: int = roundi(seconds * sound.mix_rate)
	var samples: PackedByteArray = []
	samples.resize(2 * count)
	var noise: float = 0
	for index: int in count:
		noise = lerpf(noise, randf_range(-1, 1), brightness)
		var level: float = (0.4 * sin(TAU * hertz * index / sound.mix_rate) + 2 * noise) * (1 - float(index) / count) ** 3
		samples.encode_s16(2 * index, roundi(clampf(level, -1, 1) * 32767))
	sound.data = samples
	return sound
