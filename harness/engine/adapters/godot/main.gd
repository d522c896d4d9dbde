# Answers shadowbench's messages. Godot draws only when a message asks for it.
extends Node

const Stage := preload("res://stage.gd")
const Materials := preload("res://materials.gd")

# Godot 3 has no mask that chooses a light's casters, so "layers" is not among them.
const FIELDS := [
	"spots", "blocks", "visible", "casts", "cutouts", "alphas", "wrap", "uv_offset", "uv_scale", "uv_rotation",
	"filter", "cull", "displace", "in_place"
]
# So many lights of each kind reach one mesh, and the receivers are one mesh.
const MAX_LIGHTS := 8

var _peer := StreamPeerTCP.new()
var _materials := Materials.new()
var _view := {}
var _receivers: ArrayMesh
var _stages := {}


func _process(_delta: float) -> void:
	VisualServer.viewport_set_active(get_viewport().get_viewport_rid(), false)
	if _connect():
		_send(OS.get_environment("SHADOWBENCH_TOKEN"))
		var message := _receive()
		while message.get("type", "quit") != "quit":
			_send(to_json(_answer(message)))
			message = _receive()
	_free_stages()
	set_process(false)
	get_tree().quit()


func _connect() -> bool:
	if _peer.connect_to_host("127.0.0.1", int(OS.get_environment("SHADOWBENCH_PORT"))) != OK:
		return false
	while _peer.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		OS.delay_msec(1)
	_peer.set_no_delay(true)
	return _peer.get_status() == StreamPeerTCP.STATUS_CONNECTED


func _send(line: String) -> void:
	_peer.put_data((line + "\n").to_utf8())


# Empty once the other end has hung up.
func _receive() -> Dictionary:
	var bytes := PoolByteArray()
	while bytes.size() == 0 or bytes[bytes.size() - 1] != 10:
		var read := _peer.get_data(int(max(1, _peer.get_available_bytes())))
		if read[0] != OK:
			return {}
		bytes.append_array(read[1])
	return parse_json(bytes.get_string_from_utf8())


func _answer(message: Dictionary) -> Dictionary:
	match message.type:
		"hello":
			return _hello()
		"view":
			_free_stages()
			_view = message
			_receivers = _receiver_mesh(message.receivers)
		"reset":
			if _stages.has(message.stage):
				_stages[message.stage].free()
			var stage := Stage.new()
			add_child(stage)
			stage.prepare(_view, _receivers, _materials)
			_stages[message.stage] = stage
		"edit":
			_stages[message.stage].edit(message)
		"invalidate":
			_stages[message.stage].invalidate()
		"draw":
			return _stages[message.stage].draw_to(message.file)
		_:
			return {"error": "unknown message"}
	return {}


func _hello() -> Dictionary:
	var version := Engine.get_version_info()
	return {
		"exchange": 1,
		"engine": "Godot",
		"version": "%d.%d.%d" % [version.major, version.minor, version.patch],
		"driver": "GLES3, " + VisualServer.get_video_adapter_name(),
		"fields": FIELDS,
		"max_lights": MAX_LIGHTS,
	}


func _receiver_mesh(receivers: Dictionary) -> ArrayMesh:
	var mesh := ArrayMesh.new()
	if receivers.positions.empty():
		return mesh
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = Stage.points(receivers.positions)
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [], 0)
	mesh.surface_set_material(0, _materials.receiver)
	return mesh


func _free_stages() -> void:
	for stage in _stages.values():
		stage.free()
	_stages.clear()
