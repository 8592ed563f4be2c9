extends "res://support/companion_case.gd"
## The base of the tests whose host and guest are two branches of this engine's tree.

const LOOPBACK := "127.0.0.1"

var _machines: Array[NodePath] = []


func _exit_tree() -> void:
	for path in _machines:
		var api := get_tree().get_multiplayer(path)
		if api.has_multiplayer_peer():
			api.multiplayer_peer.close()
		get_tree().set_multiplayer(null, path)


## A node with a MultiplayerAPI of its own.
func add_machine(title: String) -> Node:
	var machine: Node = attach(Node.new(), self, {name = title})
	get_tree().set_multiplayer(SceneMultiplayer.new(), machine.get_path())
	_machines.append(machine.get_path())
	return machine


func connect_by_enet(host: Node, guest: Node) -> void:
	var server := ENetMultiplayerPeer.new()
	server.set_bind_ip(LOOPBACK)
	server.create_server(0)
	host.multiplayer.multiplayer_peer = server
	var client := ENetMultiplayerPeer.new()
	client.create_client(LOOPBACK, server.host.get_local_port())
	guest.multiplayer.multiplayer_peer = client
	await until(func(): return guest.multiplayer.get_peers() and host.multiplayer.get_peers())


func connect_by_websocket(host: Node, guest: Node) -> void:
	# A WebSocket server cannot tell which free port it was given.
	var probe := TCPServer.new()
	probe.listen(0, LOOPBACK)
	var port := probe.get_local_port()
	probe.stop()
	var server := WebSocketMultiplayerPeer.new()
	server.create_server(port, LOOPBACK)
	host.multiplayer.multiplayer_peer = server
	var client := WebSocketMultiplayerPeer.new()
	client.create_client("ws://%s:%d" % [LOOPBACK, port])
	guest.multiplayer.multiplayer_peer = client
	await until(func(): return guest.multiplayer.get_peers() and host.multiplayer.get_peers())
