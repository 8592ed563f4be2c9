extends Node
## One random game. Now and then a player dies, flees, lures an enemy away, or saves and loads.
## Every other game has a second player, and a guest who joins late and may take over as the host.

signal ended

const Fixtures := preload("res://support/fixtures.gd")
const Ground := preload("res://playtest/ground.gd")
const Player := preload("res://playtest/player.gd")
const Settings := preload("res://playtest/settings.gd")

## Longer than a seal waits for an enemy that is out of reach.
const PATIENCE := 400
const LONGEST_GAME := 20_000
const MISHAPS := 10

var number: int
## What went wrong, or "".
var fault := ""
var dice := RandomNumberGenerator.new()
var host: MapGenerator
var guest: MapGenerator
var ground: Ground
## By lock id: the node in a player's hand, or null for a shortcut.
var held_keys := {}
var map: GeneratedMap
var _deeds: Dictionary
var _settings: Dictionary
var _players: Array[Player] = []
var _killed := {}
var _mishaps_left := MISHAPS
var _is_coop: bool


## Each thing that the bots do is counted in `deeds`.
func _init(game_number: int, deeds: Dictionary) -> void:
	number = game_number
	_deeds = deeds
	_is_coop = number % 2 == 1
	dice.seed = hash(number)


func _ready() -> void:
	_choose_level()
	host.generate()
	_take_charge()
	for index in 2 if _is_coop else 1:
		var player := Player.new()
		player.game = self
		add_child(player)
		player.add_to_group(host.viewer_group)
		player.respawn()
		_players.append(player)
	_follow_players()
	await _play()
	if not fault:
		await _check_the_end()
	ended.emit()


func enemies() -> Array:
	return _instances(host).filter(func(node): return node.name.begins_with("Enemy"))


func kill(instance_id: int, cell: Vector2i) -> void:
	var enemy := instance_from_id(instance_id) as Node2D
	var is_there := enemy and host.global_to_cell(enemy.global_position) == cell
	if is_there and not enemy.is_queued_for_deletion():
		_killed[MapGenerator.spawn_of(enemy).id] = true
		enemy.queue_free()
		_count("kills")


func pick_up_key(player: Player, lock_id: int) -> void:
	if held_keys.has(lock_id):
		return
	var is_the_key := func(node):
		return node.name.begins_with("Key") and MapGenerator.spawn_of(node).lock_id == lock_id
	var keys := _instances(host).filter(is_the_key)
	if not keys:
		var is_shortcut := map.get_locks()[lock_id].is_shortcut
		if is_shortcut:
			held_keys[lock_id] = null
		elif not host.paint_radius:
			fault = "lock %d has no key" % lock_id
		return
	held_keys[lock_id] = keys[0]
	keys[0].reparent(player)
	if _is_coop or dice.randf() < 0.5:
		map.remove_spawn(MapGenerator.spawn_of(keys[0]).id)
	_count("keys carried")


func _play() -> void:
	for frame in LONGEST_GAME:
		await get_tree().process_frame
		for player in _players:
			if not ground.fits(player.place):
				fault = "a seal has closed on the player at %s" % player.place
			player.act()
		var has_ended := _players.all(func(player): return player.has_won)
		if _players.all(func(player): return player.frames_stuck > PATIENCE):
			var places := _players.map(func(player): return player.place)
			fault = "stuck at %s in\n%s" % [places, map.to_ascii()]
		if fault or has_ended:
			return
		# Dying would get a player out of any trap, so nothing happens to one who is stuck.
		var player := _players[dice.randi() % _players.size()]
		if _mishaps_left > 0 and player.frames_stuck < 2 and dice.randf() < 0.04:
			_mishaps_left -= 1
			await _have_mishap(player)
	fault = "no end in sight"


func _have_mishap(player: Player) -> void:
	match dice.randi() % (8 if _is_coop else 6):
		0, 1:
			player.respawn()
			_count("deaths")
		2:
			player.flee()
			_count("flights")
		3, 4:
			_lure(player)
		5:
			await _save_and_load()
		_ when guest != null:
			await _hand_over()
		_:
			await _let_guest_join()


## An enemy of an open room comes after the player, along the way that the player went.
func _lure(player: Player) -> void:
	for enemy: Node2D in enemies():
		var cell := player.trail[dice.randi() % player.trail.size()]
		var from := host.global_to_cell(enemy.global_position)
		if map.find_path(from, cell) and dice.randf() < 0.7:
			enemy.global_position = host.cell_to_global(cell)
			_count("enemies lured")


func _save_and_load() -> void:
	if host.load_state(host.save_state()) != OK:
		fault = host.get_last_error()
	_read_map()
	if guest:
		guest.load_state(host.save_state(false))
	_count("loads")
	await _wait()


func _let_guest_join() -> void:
	guest = _generator()
	guest.load_state(host.save_state(false))
	host.delta_ready.connect(_pass_on)
	_count("guests")
	await _wait()


func _hand_over() -> void:
	await _wait()
	host.free()
	host = guest
	guest = null
	_take_charge()
	_follow_players()
	_count("new hosts")
	await _wait()


func _pass_on(delta: String) -> void:
	if guest.apply_delta(delta) != OK:
		fault = guest.get_last_error()


func _check_the_end() -> void:
	await _wait()
	var ids := _instances(host).map(func(node): return MapGenerator.spawn_of(node).id)
	for key in held_keys.values().filter(func(key): return typeof(key) == TYPE_OBJECT):
		if not is_instance_valid(key):
			fault = "a key was freed in the player's hand"
		elif MapGenerator.spawn_of(key).id in ids:
			fault = "a carried key lies on the floor too"
	if ids.any(func(id): return id in _killed):
		fault = "a killed enemy is back"
	if not guest:
		return
	if guest.get_map().to_ascii() != map.to_ascii():
		fault = "the guest has another map"
	# With a radius, an enemy that was lured away on the host may be shown on one machine only.
	if not host.paint_radius and _names(guest) != _names(host):
		fault = "the guest has %s, and the host %s" % [_names(guest), _names(host)]


## Rolls settings until the map meets every wish, as a game that ships would.
func _choose_level() -> void:
	while not host or host.build().get_warnings():
		if host:
			host.free()
		_settings = Settings.roll(dice)
		_settings.viewer_group = "players_%d" % number
		host = _generator()


func _generator() -> MapGenerator:
	var generator: MapGenerator = Fixtures.with(MapGenerator.new(), _settings)
	add_child(generator)
	return generator


func _take_charge() -> void:
	host.cells_changed.connect(func(cells): ground.update(cells))
	_read_map()


func _read_map() -> void:
	map = host.get_map()
	ground = Ground.new(map, host.body_size)


## With a tracker for each player, or one for their group.
func _follow_players() -> void:
	var followed := _players.map(func(player): return {viewer = player})
	if dice.randf() < 0.5:
		followed = [{viewer_group = host.viewer_group}]
	for settings in followed:
		host.add_child(
			Fixtures.with(MapGenRoomTracker.new(), settings.merged({seals_rooms = true}))
		)


func _instances(generator: MapGenerator) -> Array:
	var is_instance := func(node):
		return node.has_meta("spawn") and not node.is_queued_for_deletion()
	return generator.get_children().filter(is_instance)


func _names(generator: MapGenerator) -> Array:
	return Fixtures.sorted(_instances(generator).map(func(node): return str(node.name)))


func _wait() -> void:
	for frame in 4:
		await get_tree().process_frame


func _count(deed: String) -> void:
	_deeds[deed] = _deeds.get(deed, 0) + 1
