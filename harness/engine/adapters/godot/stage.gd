# One scene, in a world and a shadow atlas of its own. An edit calls the setter of each changed field and no
# other, since one more could dirty a shadow and hide a bug.
extends Viewport

const Materials := preload("res://materials.gd")

const TABLES := ["meshes", "textures", "materials", "objects", "blocks", "lights"]
const WRAP_FLAGS := {"clamp": 0, "repeat": Texture.FLAG_REPEAT, "mirror": Texture.FLAG_MIRRORED_REPEAT}

var _materials: Materials
var _shows_casters := false
var _margin := 0.0
# By table and name: the entry as it was last sent, and Godot's object for it.
var _entries := {}
var _made := {}


static func points(numbers: Array) -> PoolVector3Array:
	var all := PoolVector3Array()
	for first in range(0, numbers.size(), 3):
		all.append(_point(numbers, first))
	return all


static func _point(numbers: Array, first: int = 0) -> Vector3:
	return Vector3(numbers[first], numbers[first + 1], numbers[first + 2])


static func _matrix(numbers: Array, first: int = 0) -> Transform:
	return Transform(
		_point(numbers, first), _point(numbers, first + 4), _point(numbers, first + 8), _point(numbers, first + 12)
	)


func prepare(view: Dictionary, receivers: ArrayMesh, materials: Materials) -> void:
	_materials = materials
	_shows_casters = view.show_casters
	_margin = view.max_displace
	for table in TABLES:
		_entries[table] = {}
		_made[table] = {}
	world = World.new()
	size = Vector2(view.size[0], view.size[1])
	usage = USAGE_3D_NO_EFFECTS
	render_target_v_flip = true
	render_target_update_mode = UPDATE_DISABLED
	# With slots of one size, a light keeps its slot. Else Godot moves it as time passes.
	shadow_atlas_size = 4 * nearest_po2(int(clamp(view.map_size, 256 if _shows_casters else 128, 1024)))
	for quadrant in 4:
		set_shadow_atlas_quadrant_subdiv(quadrant, SHADOW_ATLAS_QUADRANT_SUBDIV_4)

	var camera := Camera.new()
	add_child(camera)
	camera.set_perspective(view.camera.fov, view.camera.near, view.camera.far)
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.ambient_light_color = Color(0.3, 0.3, 0.3)
	camera.make_current()
	_place(camera, _matrix(view.camera.matrix))

	var instance := MeshInstance.new()
	instance.mesh = receivers
	instance.cast_shadow = GeometryInstance.SHADOW_CASTING_SETTING_OFF
	add_child(instance)


func edit(message: Dictionary) -> void:
	for table in TABLES:
		var changes: Dictionary = message.get(table, {})
		for key in changes:
			if changes[key] == null:
				_remove(table, key)
			else:
				_update(table, key, changes[key])


func invalidate() -> void:
	for light in _made.lights.values():
		light.set_param(Light.PARAM_RANGE, light.get_param(Light.PARAM_RANGE))


func draw_to(path: String) -> Dictionary:
	render_target_update_mode = UPDATE_ONCE
	VisualServer.force_draw(false)
	var image := get_texture().get_data()
	image.convert(Image.FORMAT_RGBA8)
	var file := File.new()
	if file.open(path, File.WRITE) != OK:
		return {"error": "cannot write " + path}
	file.store_buffer(image.get_data())
	file.close()
	return {
		"size": [image.get_width(), image.get_height()],
		"draws": get_render_info(RENDER_INFO_DRAW_CALLS_IN_FRAME),
	}


func _remove(table: String, key: String) -> void:
	if _made[table][key] is Node:
		_made[table][key].free()
	_made[table].erase(key)
	_entries[table].erase(key)


func _update(table: String, key: String, entry: Dictionary) -> void:
	var before: Dictionary = _entries[table].get(key, {})
	var changed := []
	for field in entry:
		if not before.has(field) or typeof(before[field]) != typeof(entry[field]) or before[field] != entry[field]:
			changed.append(field)
	_entries[table][key] = entry
	if before.empty():
		_made[table][key] = _make(table, entry)
	var made: Object = _made[table][key]
	match table:
		"meshes":
			_update_mesh(made as ArrayMesh, entry, before, changed)
		"textures":
			_update_texture(made as ImageTexture, entry, changed)
		"materials":
			_update_material(made as ShaderMaterial, entry, changed)
		"lights":
			_update_light(made as Light, entry, changed)
		_:
			_update_caster(made as GeometryInstance, entry, changed)


func _make(table: String, entry: Dictionary) -> Object:
	var node: Spatial
	match table:
		"meshes":
			return ArrayMesh.new()
		"textures":
			return ImageTexture.new()
		"materials":
			return ShaderMaterial.new()
		"objects":
			node = MeshInstance.new()
		"blocks":
			var block := MultiMeshInstance.new()
			block.multimesh = MultiMesh.new()
			block.multimesh.transform_format = MultiMesh.TRANSFORM_3D
			node = block
		"lights":
			node = _make_light(entry.type)
	if node is GeometryInstance:
		(node as GeometryInstance).extra_cull_margin = _margin
	add_child(node)
	return node


func _make_light(type: String) -> Light:
	var light: Light = ClassDB.instance("SpotLight" if type == "spot" else "OmniLight")
	light.set_param(Light.PARAM_ATTENUATION, 0.5 if _shows_casters else 0.01)
	light.set_param(Light.PARAM_SPOT_ATTENUATION, 8.0)
	light.shadow_bias = 0.3 if _shows_casters else 0.02
	return light


# Godot passes a transform on at the end of its main loop, which does not run between messages.
func _place(node: Spatial, place: Transform) -> void:
	node.transform = place
	node.force_update_transform()


func _update_mesh(mesh: ArrayMesh, entry: Dictionary, before: Dictionary, changed: Array) -> void:
	changed.erase("in_place")
	if changed.empty():
		return
	var positions := points(entry.positions)
	var normals := PoolVector3Array()
	var uvs := PoolVector2Array()
	var colors := PoolColorArray()
	for vertex in positions.size():
		# The shadow pass moves each vertex along its normal, and loses a vertex that has none.
		normals.append(Vector3.UP)
		uvs.append(Vector2(entry.uvs[2 * vertex], entry.uvs[2 * vertex + 1]) if entry.uvs else Vector2.ZERO)
		colors.append(Color(1, 1, 1, entry.alphas[vertex] if entry.alphas else 1.0))
	if entry.in_place and not changed.has("indices") and before.positions.size() == entry.positions.size():
		if mesh.get_surface_count() > 0:
			mesh.surface_update_region(0, 0, _vertex_bytes(positions, colors, uvs))
		return
	if mesh.get_surface_count() > 0:
		mesh.surface_remove(0)
	if entry.indices.empty():
		return
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = positions
	arrays[Mesh.ARRAY_NORMAL] = normals
	arrays[Mesh.ARRAY_COLOR] = colors
	arrays[Mesh.ARRAY_TEX_UV] = uvs
	arrays[Mesh.ARRAY_INDEX] = PoolIntArray(entry.indices)
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [], 0)


# As Godot lays out a surface that is not compressed.
func _vertex_bytes(positions: PoolVector3Array, colors: PoolColorArray, uvs: PoolVector2Array) -> PoolByteArray:
	var bytes := StreamPeerBuffer.new()
	for vertex in positions.size():
		var at := positions[vertex]
		for number in [at.x, at.y, at.z, 0.0, 1.0, 0.0, 1.0, 1.0, 1.0, colors[vertex].a, uvs[vertex].x, uvs[vertex].y]:
			bytes.put_float(number)
	return bytes.data_array


func _update_texture(texture: ImageTexture, entry: Dictionary, changed: Array) -> void:
	var flags: int = WRAP_FLAGS[entry.wrap] | (Texture.FLAG_FILTER if entry.filter == "linear" else 0)
	if changed.has("file") or changed.has("size"):
		var file := File.new()
		file.open(entry.file, File.READ)
		var image := Image.new()
		image.create_from_data(entry.size[0], entry.size[1], false, Image.FORMAT_RGBA8, file.get_buffer(file.get_len()))
		if changed.has("size"):
			texture.create_from_image(image, flags)
		else:
			texture.set_data(image)
	if texture.flags != flags:
		texture.flags = flags


func _update_material(material: ShaderMaterial, entry: Dictionary, changed: Array) -> void:
	var shader := _materials.caster_shader(entry, _shows_casters)
	if material.shader != shader:
		material.shader = shader
	for field in changed:
		var value = entry[field]
		match field:
			"albedo":
				material.set_shader_param(field, Plane(_point(value), value[3]))
			"albedo_tex":
				material.set_shader_param(field, _made.textures.get(value))
			"alpha_cutoff", "uv_rotation":
				material.set_shader_param(field, value)
			"uv_offset", "uv_scale":
				material.set_shader_param(field, Vector2(value[0], value[1]))
			"displace":
				material.set_shader_param(field, _point(value))


func _update_caster(node: GeometryInstance, entry: Dictionary, changed: Array) -> void:
	for field in changed:
		match field:
			"mesh":
				var holder: Object = node.get("multimesh") if node is MultiMeshInstance else node
				holder.set("mesh", _made.meshes[entry.mesh])
			"material":
				node.material_override = _made.materials[entry.material]
			"matrix":
				_place(node, _matrix(entry.matrix))
			"matrices":
				_place_instances((node as MultiMeshInstance).multimesh, entry.matrices)
			"visible":
				node.visible = entry.visible
			"casts":
				node.cast_shadow = _casting(entry.casts)


func _casting(casts: bool) -> int:
	if not casts:
		return GeometryInstance.SHADOW_CASTING_SETTING_OFF
	if _shows_casters:
		return GeometryInstance.SHADOW_CASTING_SETTING_ON
	return GeometryInstance.SHADOW_CASTING_SETTING_SHADOWS_ONLY


func _place_instances(instances: MultiMesh, matrices: Array) -> void:
	var count := matrices.size() >> 4
	var resized := instances.instance_count != count
	if resized:
		instances.instance_count = count
	for index in count:
		var place := _matrix(matrices, 16 * index)
		if resized or instances.get_instance_transform(index) != place:
			instances.set_instance_transform(index, place)


func _update_light(light: Light, entry: Dictionary, changed: Array) -> void:
	if changed.has("position") or changed.has("direction"):
		var place := Transform()
		if light is SpotLight:
			var direction := _point(entry.direction)
			place = place.looking_at(direction, Vector3.BACK if abs(direction.y) > 0.99 else Vector3.UP)
		place.origin = _point(entry.position)
		_place(light, place)
	for field in changed:
		match field:
			"range":
				light.set_param(Light.PARAM_RANGE, entry["range"])
			"outer_angle":
				light.set_param(Light.PARAM_SPOT_ANGLE, entry.outer_angle)
			"color":
				light.light_color = Color(entry.color[0], entry.color[1], entry.color[2])
			"shadows":
				light.shadow_enabled = entry.shadows
