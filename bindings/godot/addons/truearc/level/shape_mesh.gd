@tool
class_name TrueArcShapeMesh
extends RefCounted
## A collision shape as triangles, whose corners run clockwise as Godot's do. The baker uses it.

# Half the side of the square that stands in for a world boundary.
const _BOUNDARY_REACH: float = 5000
# With this many steps around it, a sphere has a million triangles.
const _MAX_STEPS: int = 1024

## In the shape's own frame.
var vertices: PackedVector3Array
## Three indices of [member vertices] for each triangle.
var corners: PackedInt32Array
## If so, it has no [member corners], and is the convex hull of its vertices.
var is_hull: bool = false
## Why it could not be made, or empty.
var problem: String


## Curved shapes are kept within [param tolerance] of their true surface.
static func of_shape(shape: Shape3D, tolerance: float) -> TrueArcShapeMesh:
	var mesh: TrueArcShapeMesh = TrueArcShapeMesh.new()
	if shape is BoxShape3D:
		var box: AABB = AABB(-shape.size / 2, shape.size)
		mesh._set_hull(range(8).map(box.get_endpoint))
	elif shape is ConvexPolygonShape3D:
		mesh._set_hull(shape.points)
	elif shape is ConcavePolygonShape3D:
		mesh._set_faces(shape.get_faces())
	elif shape is SphereShape3D:
		mesh._set_capsule(shape.radius, 0, tolerance)
	elif shape is CapsuleShape3D:
		mesh._set_capsule(shape.radius, shape.height / 2 - shape.radius, tolerance)
	elif shape is CylinderShape3D:
		mesh._set_cylinder(shape.radius, shape.height / 2, tolerance)
	elif shape is HeightMapShape3D:
		mesh._set_terrain(shape as HeightMapShape3D)
	elif shape is WorldBoundaryShape3D:
		mesh._set_boundary(shape.plane.normalized())
	return mesh


## The collision of a CSG root.
static func of_csg(root: CSGShape3D) -> TrueArcShapeMesh:
	# In a tree, a root has its collision only from the next frame on. Outside one, it makes it at once.
	var copy: CSGShape3D = root.duplicate(0)
	var shape: ConcavePolygonShape3D = copy.bake_collision_shape()
	copy.free()
	if (shape == null or shape.get_faces().is_empty()) and root.is_inside_tree():
		shape = root.bake_collision_shape()
	var mesh: TrueArcShapeMesh = of_shape(shape, 0)
	if mesh.is_empty():
		mesh.problem = "This CSG shape has no faces yet. Bake it to a collision shape, or turn its collision off."
	return mesh


## A polygon in the XY plane, drawn out along Z.
static func of_prism(polygon: PackedVector2Array, depth: float) -> TrueArcShapeMesh:
	var mesh: TrueArcShapeMesh = TrueArcShapeMesh.new()
	var outline: PackedVector2Array = polygon.duplicate()
	if Geometry2D.is_polygon_clockwise(outline):
		outline.reverse()
	var cap: PackedInt32Array = Geometry2D.triangulate_polygon(outline)
	if cap.is_empty():
		mesh.problem = "Its polygon crosses itself." if outline.size() > 2 else ""
		return mesh
	for index: int in outline.size():
		var next: int = (index + 1) % outline.size()
		mesh.vertices.append(Vector3(outline[index].x, outline[index].y, depth / 2))
		mesh.vertices.append(Vector3(outline[index].x, outline[index].y, -depth / 2))
		mesh._add_quad(2 * index, 2 * next, 2 * next + 1, 2 * index + 1)
	for index: int in range(0, cap.size(), 3):
		mesh.corners.append_array([2 * cap[index], 2 * cap[index + 2], 2 * cap[index + 1]])
		mesh.corners.append_array([2 * cap[index] + 1, 2 * cap[index + 1] + 1, 2 * cap[index + 2] + 1])
	return mesh


## Whether it has nothing that a shot could meet.
func is_empty() -> bool:
	return vertices.is_empty() if is_hull else corners.is_empty()


## A hull that is a fraction of a millimetre larger. Godot allows a flat one, and TrueArc does not.
func thickened() -> TrueArcShapeMesh:
	var step: float = 0.0003
	for vertex: Vector3 in vertices:
		step = maxf(step, 0.00002 * vertex.distance_to(vertices[0]))
	var points: PackedVector3Array = vertices.duplicate()
	for axis: Vector3 in [Vector3.RIGHT, Vector3.UP, Vector3.BACK]:
		points.append_array(Transform3D(Basis(), axis * step) * vertices)
	var mesh: TrueArcShapeMesh = new()
	mesh._set_hull(points)
	return mesh


func _set_hull(points: PackedVector3Array) -> void:
	vertices = points
	is_hull = true


func _set_faces(faces: PackedVector3Array) -> void:
	vertices = faces
	corners = range(faces.size())


func _set_boundary(plane: Plane) -> void:
	var frame: Basis = Basis(Quaternion(Vector3.UP, plane.normal)) * _BOUNDARY_REACH
	for corner: Vector3 in [Vector3(-1, 0, -1), Vector3(1, 0, -1), Vector3(1, 0, 1), Vector3(-1, 0, 1)]:
		vertices.append(plane.get_center() + frame * corner)
	_add_quad(0, 1, 2, 3)


# A height that is NaN makes a hole of the triangles that touch it.
func _set_terrain(shape: HeightMapShape3D) -> void:
	var heights: PackedFloat32Array = shape.map_data
	var width: int = shape.map_width
	var middle: Vector3 = Vector3(width - 1, 0, shape.map_depth - 1) / 2
	for row: int in shape.map_depth:
		for column: int in width:
			var here: int = row * width + column
			vertices.append(Vector3(column, 0.0 if is_nan(heights[here]) else heights[here], row) - middle)
			if row == 0 or column == 0 or is_nan(heights[here - 1] + heights[here - width]):
				continue
			if not is_nan(heights[here - width - 1]):
				corners.append_array([here - width - 1, here - width, here - 1])
			if not is_nan(heights[here]):
				corners.append_array([here - width, here, here - 1])


# The vertices lie outside the true surface by as much as the faces' middles lie inside it.
func _set_capsule(radius: float, half_length: float, tolerance: float) -> void:
	var steps: int = _count_steps(radius, tolerance)
	var outer: float = radius * (2 - cos(PI / steps))
	var quarter: int = steps >> 2
	var profile: PackedVector2Array = []
	for step: int in range(1, quarter + 1):
		profile.append(Vector2(0, half_length) + Vector2.from_angle(PI / 2 - TAU * step / steps) * outer)
	for step: int in range(0 if half_length > 0 else 1, quarter):
		profile.append(Vector2(0, -half_length) + Vector2.from_angle(-TAU * step / steps) * outer)
	_revolve(profile, half_length + outer, steps)


# A cylinder's triangles are few, so it is made much finer than it need be.
func _set_cylinder(radius: float, half_height: float, tolerance: float) -> void:
	var steps: int = _count_steps(radius, tolerance / 2)
	var outer: float = radius * (3 - cos(PI / steps)) / 2
	_revolve([Vector2(outer, half_height), Vector2(outer, -half_height)], half_height, steps)


# How many sides, in fours, a polygon needs for their middles to be within `gap` of its circle.
static func _count_steps(radius: float, gap: float) -> int:
	return clampi(4 * ceili(PI / acos(maxf(1 - gap / radius, 0)) / 4), 8, _MAX_STEPS)


# Turns a profile of radii and heights, from the top down, about Y, and closes it at the poles.
func _revolve(profile: PackedVector2Array, pole: float, steps: int) -> void:
	for ring: int in profile.size():
		for step: int in steps:
			var around: Vector2 = Vector2.from_angle(TAU * step / steps) * profile[ring].x
			vertices.append(Vector3(around.x, profile[ring].y, around.y))
			var here: int = ring * steps + step
			var next: int = ring * steps + (step + 1) % steps
			if ring > 0:
				_add_quad(here - steps, here, next, next - steps)
	var top: int = vertices.size()
	var last_ring: int = top - steps
	vertices.append_array([Vector3.UP * pole, Vector3.DOWN * pole])
	for step: int in steps:
		var next: int = (step + 1) % steps
		corners.append_array([top, step, next, top + 1, last_ring + next, last_ring + step])


func _add_quad(a: int, b: int, c: int, d: int) -> void:
	corners.append_array([a, b, c, a, c, d])
