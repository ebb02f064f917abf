// Flat colour, cut into tiles, boards or ribs along the mesh's own axes. Each has a shade of its own.
shader_type spatial;

uniform vec4 color : source_color;
uniform vec3 cell = vec3(1.0);
uniform float seam = 0.1;

varying vec3 place;
varying vec3 facing;

void vertex() {
	place = VERTEX;
	facing = abs(NORMAL);
}

void fragment() {
	vec3 along_face = step(facing, vec3(0.9));
	vec3 cells = place / cell + 0.5;
	vec3 to_seam = (0.5 - abs(fract(cells) - 0.5)) * cell;
	vec3 blur = fwidth(place) + 0.001;
	vec3 seams = (1.0 - smoothstep(vec3(0.008), 0.008 + blur, to_seam)) * along_face * min(0.03 / blur, 1.0);
	float shade = fract(sin(dot(floor(cells) * along_face, vec3(12.9, 78.2, 37.7))) * 437.5);
	ALBEDO = color.rgb * (1.0 - 1.5 * seam * max(seams.x, max(seams.y, seams.z)) - 0.4 * seam * shade);
	ROUGHNESS = 0.9;
}
