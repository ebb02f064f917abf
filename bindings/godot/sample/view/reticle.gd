class_name Reticle
extends Control
## The crosshair, the hit marker, and an arc that points to whoever has just hurt the player.

var _marker: float = 0
var _marker_color: Color
var _hurt: float = 0
var _hurt_from: Vector3


func mark_hit(is_kill: bool) -> void:
	_marker = 2 if is_kill else 1
	_marker_color = Color("ff4433") if is_kill else Color.WHITE


## [param direction] is from the player to the danger, in the world.
func mark_hurt(direction: Vector3) -> void:
	_hurt = 1
	_hurt_from = direction


func _process(delta: float) -> void:
	_marker = move_toward(_marker, 0, 4 * delta)
	_hurt = move_toward(_hurt, 0, 1.5 * delta)
	queue_redraw()


func _draw() -> void:
	var centre: Vector2 = size / 2
	for quarter: int in 4:
		var way: Vector2 = Vector2.from_angle(quarter * PI / 2)
		draw_line(centre + way * 4, centre + way * 12, Color(0, 0, 0, 0.5), 4)
		draw_line(centre + way * 5, centre + way * 11, Color.WHITE, 2)
		way = way.rotated(PI / 4)
		draw_line(centre + way * 12, centre + way * 24, Color(_marker_color, minf(_marker, 1)), 3, true)
	if _hurt > 0:
		var local: Vector3 = _hurt_from * get_viewport().get_camera_3d().global_basis
		var angle: float = atan2(local.z, local.x)
		draw_arc(centre, 130, angle - 0.35, angle + 0.35, 16, Color(1, 0.15, 0.1, _hurt), 9, true)
		draw_rect(Rect2(Vector2.ZERO, size), Color(1, 0, 0, 0.1 * _hurt))
