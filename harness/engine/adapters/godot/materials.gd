# Shaders for the exchange's materials. As in a SpatialMaterial, a switch chooses another shader, and a number
# is a uniform. Shaders are slow to compile, so all stages share them.
extends Reference

# The lights alone colour a receiver, and no caster covers it.
const RECEIVER_CODE := """
shader_type spatial;
render_mode cull_disabled, depth_test_disable, ambient_light_disabled, specular_disabled;
void light() { DIFFUSE_LIGHT += LIGHT_COLOR * ATTENUATION / 3.14159265; }
"""
const CASTER_CODE := """
shader_type spatial;
render_mode {modes};
uniform vec4 albedo;
uniform sampler2D albedo_tex : hint_white;
uniform float alpha_cutoff;
uniform vec2 uv_offset;
uniform vec2 uv_scale;
uniform float uv_rotation;
uniform vec3 displace;
void vertex() {
	vec2 scaled = UV * uv_scale;
	float angle = radians(uv_rotation);
	UV = uv_offset + cos(angle) * scaled + sin(angle) * vec2(scaled.y, -scaled.x);
	{displace}
}
void fragment() {
	vec4 color = albedo * textureLod(albedo_tex, UV, 0.0);
	ALBEDO = color.rgb;
	NORMAL = normalize(cross(dFdx(VERTEX), dFdy(VERTEX)));
	NORMAL *= -sign(dot(NORMAL, VERTEX));
	{cutout}
}
"""
# Godot's front faces are the clockwise ones, and the exchange's are counter-clockwise.
const CULL_MODES := {"none": "cull_disabled", "back": "cull_front", "front": "cull_back"}

var receiver := ShaderMaterial.new()
var _shaders := {}


func _init() -> void:
	receiver.shader = _shader(RECEIVER_CODE)


func caster_shader(entry: Dictionary, shaded: bool) -> Shader:
	var is_cutout: bool = entry.alpha_mode == "mask"
	var modes: String = CULL_MODES[entry.cull] + (", specular_disabled" if shaded else ", unshaded")
	if is_cutout:
		# Without the pre-pass, a material that writes ALPHA casts nothing.
		modes += ", depth_draw_alpha_prepass"
	return _shader(CASTER_CODE.format({
		"modes": modes,
		"displace": "VERTEX += displace;" if entry.displace != [0.0, 0.0, 0.0] else "",
		"cutout": "ALPHA = color.a * COLOR.a; ALPHA_SCISSOR = alpha_cutoff;" if is_cutout else "",
	}))


func _shader(code: String) -> Shader:
	if not _shaders.has(code):
		var shader := Shader.new()
		shader.code = code
		_shaders[code] = shader
	return _shaders[code]
