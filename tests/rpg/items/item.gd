extends Resource

@export var title: String
