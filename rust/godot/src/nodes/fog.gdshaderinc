
uniform vec4 unseen_color : source_color;
uniform vec4 explored_color : source_color;
uniform bool on_hexagons;
// Whether it is the hexagons' odd columns that are shifted, and not their odd rows.
uniform bool upright;

vec2 knowledge_at(ivec2 cell) {
	int texel = texel_at(cell).x;
	return vec2(float((texel & EXPLORED) != 0), float((texel & IN_SIGHT) != 0));
}

vec4 premultiplied(vec4 color) {
	return vec4(color.rgb * color.a, color.a);
}

// A blend of the four nearest squares.
vec2 knowledge_on_squares(vec2 point) {
	ivec2 first = ivec2(floor(point - 0.5));
	vec2 weight = fract(point - 0.5);
	return mix(
		mix(knowledge_at(first), knowledge_at(first + ivec2(1, 0)), weight.x),
		mix(knowledge_at(first + ivec2(0, 1)), knowledge_at(first + ivec2(1, 1)), weight.x),
		weight.y
	);
}

vec2 knowledge_at_axial(ivec2 axial) {
	ivec2 cell = ivec2(axial.x + (axial.y >> 1), axial.y);
	return knowledge_at(upright ? cell.yx : cell);
}

// A blend of the three nearest hexagons. The texture begins at an even row and column.
vec2 knowledge_on_hexagons(vec2 point) {
	vec2 in_rows = (upright ? point.yx : point) - vec2(0.25, 0.5);
	vec2 axial = vec2(in_rows.x - in_rows.y / 2.0, in_rows.y);
	ivec2 first = ivec2(floor(axial));
	vec2 weight = fract(axial);
	float past_diagonal = weight.x + weight.y - 1.0;
	vec2 third = knowledge_at_axial(past_diagonal > 0.0 ? first + ivec2(1, 1) : first);
	weight -= max(past_diagonal, 0.0);
	return knowledge_at_axial(first + ivec2(1, 0)) * weight.x
		+ knowledge_at_axial(first + ivec2(0, 1)) * weight.y
		+ third * abs(past_diagonal);
}

void fragment() {
	vec2 known = on_hexagons ? knowledge_on_hexagons(place) : knowledge_on_squares(place);
	// The fade from unseen lies within the explored cells, so that it gives nothing away.
	float explored = smoothstep(0.45, 1.0, known.x);
	float in_sight = smoothstep(0.0, 1.0, known.y);
	vec4 fog = mix(premultiplied(unseen_color), premultiplied(explored_color) * (1.0 - in_sight), explored);
	COLOR *= tint * vec4(fog.rgb / max(fog.a, 0.001), fog.a);
}
