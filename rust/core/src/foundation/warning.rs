//! Every warning and its wording. The stages, endless worlds and the binding's themes raise them.

use crate::grid::Cell;

/// A wish that could not be fully met. The text is for the game maker, and gives the numbers and
/// the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Warning {
    // About a generated map.
    #[error("These settings leave no floor, so the map is one small chamber.")]
    NoFloor,
    #[error(
        "Only {placed} of {wanted} rooms fit in {}. Enlarge the map, or lower max_rooms or the \
         room sizes.",
        zone.as_ref().map_or("the map".into(), |name| format!("zone \"{name}\""))
    )]
    TooFewRooms {
        placed: usize,
        wanted: usize,
        zone: Option<String>,
    },
    #[error(
        "The map has {placed} rooms, though max_rooms allows {wanted}, as prefabs or the way \
         between aligned stairs needed more. Lower the prefabs' max_count, or raise max_rooms."
    )]
    TooManyRooms { placed: usize, wanted: usize },
    #[error(
        "{loose} of the {total} prefabs found no place on the room grid, so corridors join them. \
         Raise max_rooms, or lower their max_count."
    )]
    PrefabsOffGrid { loose: usize, total: usize },
    #[error(
        "The exit prefab \"{name}\" is 1 room from the start, though others are {farthest} away. \
         No other layout that was tried did better. Add rooms."
    )]
    ExitBesideStart { name: String, farthest: i32 },
    #[error("Only {made} of the {wanted} extra links of loop_ratio found a route.")]
    TooFewLoops { made: usize, wanted: usize },
    #[error(
        "Spawn rule \"{0}\" places nothing, since only a side view has a ceiling and air. Change its placement."
    )]
    RuleNeedsSideView(String),
    #[error(
        "Only {made} of {wanted} locks fit between start and exit. Add rooms, or lower loop_ratio \
         or lock_count."
    )]
    TooFewLocks { made: usize, wanted: usize },
    #[error(
        "{0} of the flow's locks found no place on a side that lock_sides allows. Give their rooms \
         entrances on more sides, or fewer links, or enlarge the map."
    )]
    LocksOnOtherSides(usize),
    #[error(
        "Only {made} of {wanted} secret doors found a place. Enlarge the map, or lower \
         secret_doors."
    )]
    TooFewSecrets { made: usize, wanted: usize },
    #[error(
        "Feature \"{name}\" found a place for only {placed} of its {wanted} cells. Lower its size \
         or its coverage."
    )]
    TooFewFeatureCells {
        name: String,
        placed: i64,
        wanted: i64,
    },
    #[error("Feature \"{name}\" is not placed: {reason}.")]
    FeatureUnused { name: String, reason: &'static str },
    #[error(
        "align_stairs wants the {end} at {wanted}, but a prefab, a flow, a sketch or a gate puts \
         it at {actual}."
    )]
    StairsNotAligned {
        end: &'static str,
        wanted: Cell,
        actual: Cell,
    },
    #[error("Spawn rule \"{rule}\" places nothing: no {owner} matches its {property} \"{value}\".")]
    UnmatchedFilter {
        rule: String,
        owner: &'static str,
        property: &'static str,
        value: String,
    },
    #[error("Spawn rule \"{rule}\" stopped at the limit of {limit} spawns in a map.")]
    SpawnLimit { rule: String, limit: usize },
    #[error("Spawn rule \"{rule}\" found a place for only {placed} of its {wanted} spawns.")]
    TooFewSpawns {
        rule: String,
        placed: i64,
        wanted: i64,
    },

    #[error(
        "Room kind \"{role}\" found only {placed} of the {wanted} rooms of its min_count. Add \
         rooms, or widen its placement, min_cells and max_cells."
    )]
    TooFewRoomsOfKind {
        role: String,
        placed: usize,
        wanted: usize,
    },
    #[error("Room kind \"{role}\" never appears: {reason}.")]
    KindUnused { role: String, reason: &'static str },
    #[error(
        "Spawn rule \"{rule}\" places nothing, as its footprint {footprint} fits in none of its \
         rooms. Make it smaller, or the rooms larger."
    )]
    FootprintTooLarge { rule: String, footprint: Cell },
    #[error(
        "Flow {0} found no layout for this seed, so the map has the one that all such seeds \
         share. Enlarge the map."
    )]
    FlowIsCramped(u32),
    #[error(
        "The gates found no way into the layout of this seed, so the map has the one that all such \
         seeds share. Enlarge the map."
    )]
    GatesAreCramped,
    #[error(
        "This seed left no room for the footholds that the player needs, so the map has the layout \
         of seed 0, or is one hall. Enlarge the map, its rooms or its chunks."
    )]
    SideViewIsCramped,
    #[error(
        "A chunk has no room for the footholds that the player needs, and may trap them. Raise \
         chunk_size, lower wall_thickness, or let them jump higher."
    )]
    ChunkLacksFootholds,
    #[error(
        "No layout had space to reach a prefab by its way in, so it is entered by another entrance. \
         Enlarge the map, or allow the prefab's rotation."
    )]
    PrefabEnteredBackwards,
    #[error("Prefab \"{name}\" never appears, as no room of a flow has its role \"{role}\".")]
    PrefabNotInFlow { name: String, role: String },
    #[error("ALGORITHM_FLOW plans the whole map, so {0} is ignored.")]
    FlowIgnores(&'static str),

    #[error(
        "The longest main path of {tries} tries has {longest} rooms, though min_main_path is \
         {wanted}. Add rooms, or lower loop_ratio or min_main_path."
    )]
    MainPathTooShort {
        longest: usize,
        wanted: usize,
        tries: i64,
    },
    #[error(
        "The sketch has {count} floor cells on the map's solid border, which are dropped. The \
         first is {first}."
    )]
    SketchFloorOnBorder { count: i64, first: Cell },
    #[error(
        "The sketch wants the {end} at {wanted}, but it is at {actual}. It needs floor that a \
         body can get to, and no prefab or gate as the {end}."
    )]
    SketchEndMoved {
        end: &'static str,
        wanted: Cell,
        actual: Cell,
    },

    // About settings that an endless world ignores. The texts are the names of prefabs and spawn
    // rules.
    #[error("An endless world has no locks, so lock_count is ignored. Set it to 0.")]
    WorldIgnoresLocks,
    #[error(
        "An endless world cannot follow a flow, so it uses ALGORITHM_ROOMS. Choose another \
         algorithm."
    )]
    WorldIgnoresFlow,
    #[error("An endless world has no edge and no main path, so {0} is ignored.")]
    WorldIgnores(&'static str),
    #[error("Prefab \"{0}\" has a way in, which is ignored: an endless world has no start.")]
    WorldIgnoresDirection(String),
    #[error(
        "Some saved changes of chunk {chunk} do not fit it. The rest were made, any gap was closed \
         with wall, and the next save still has them. {cause}"
    )]
    UnfitChunkChanges { chunk: Cell, cause: String },
    #[error(
        "Spawn rule \"{0}\" has waits_for_entry or waits_for_clear, which is ignored: no MapGenRoomTracker follows \
         an endless world."
    )]
    WorldIgnoresWaiting(String),
    #[error("An endless world has no start or exit, so align_stairs is ignored. Turn it off.")]
    WorldIgnoresStairs,
    #[error("An endless world has no zones, so they are ignored. Empty the zones array.")]
    WorldIgnoresZones,
    #[error(
        "Prefab \"{0}\" never appears, as an endless world has no start or exit. Change its \
         placement."
    )]
    PrefabNeedsEnds(String),
    #[error(
        "Prefab \"{0}\" never appears, as it does not fit in a chunk. Raise chunk_size to {1}."
    )]
    PrefabExceedsChunk(String, i32),
    #[error(
        "Prefab \"{0}\" has a min_count, which is ignored: each chunk gets from 0 to max_count. \
         Set it to 0."
    )]
    WorldIgnoresMinCount(String),
    #[error(
        "Spawn rule \"{0}\" places nothing, as an endless world has no start, exit or key. Change \
         its placement."
    )]
    RuleNeedsEnds(String),
    #[error(
        "Spawn rule \"{0}\" places nothing, as an endless world has no zones. Empty its zone_name."
    )]
    RuleNeedsZone(String),
    #[error(
        "Spawn rule \"{0}\" has a min_start_distance, which is ignored: an endless world has no \
         start. Set it to 0."
    )]
    WorldIgnoresStartDistance(String),

    // About themes and painted rooms.
    #[error(
        "The TileSet does not say which tiles to use, so the map has {0}. For the look that you \
         want, paint a room and make it the theme's example, or give the theme brushes."
    )]
    GuessedTiles(String),
    #[error("Terrain {name} {shortfall}.")]
    IncompleteTerrain { name: String, shortfall: String },
    #[error(
        "Godot turns scene tiles only from 4.6 on, so all doors lie one way. Use a spawn rule \
         with PLACE_DOORWAY, which tells each door its direction."
    )]
    SceneDoorsCannotTurn,
    #[error(
        "The {example} has layer \"{layer}\" on another grid than the rest, so it is left out."
    )]
    ExampleLayerOffGrid { example: String, layer: String },
    #[error(
        "The {example} may have been misread, as {doubt}. Open the theme in the inspector to see \
         how it was read, and mark what is wrong."
    )]
    DoubtfulExample { example: String, doubt: String },
    #[error(
        "The theme's walls are {wanted} cells thick, but only {has} fit, so they may overlap. \
         {cause}"
    )]
    NoRoomForWalls {
        wanted: i32,
        has: i32,
        cause: String,
    },
    #[error(
        "Prefab \"{0}\" has another shape than when the map was saved, so the theme paints it."
    )]
    PaintedRoomChanged(String),
    #[error("The example of room kind \"{0}\" has no furniture. Put tiles or nodes on its floor.")]
    ExampleWithoutFurniture(String),
    #[error("The {0} has no tiles yet, so it is left out. Pick some.")]
    EmptyBrush(String),
    #[error("Feature \"{0}\" has no brush, so it cannot be seen. Give it one.")]
    FeatureWithoutBrush(String),
    #[error("The map has the feature \"{0}\", which cannot be seen. Add it to map_features.")]
    FeatureNotOnGenerator(String),
    #[error(
        "Spawn rule \"{0}\" has a 3D scene, which is placed at one unit for each cell. To scale \
         that, set spawn_parent to a Node3D."
    )]
    SceneIs3d(String),
    #[error(
        "Item \"{item}\" is {length} m long, but the GridMap's cells are {cell} m wide, so there are \
         gaps or overlaps. Set its cell_size to that of your items."
    )]
    ItemMissesCell {
        item: String,
        length: String,
        cell: String,
    },
    #[error("{0} is made of tiles, which a GridMap cannot show. It is left out.")]
    TilesIn3d(String),
    #[error(
        "The map needs more {what} than the {limit} that Godot has room for, so {outcome}. Set \
         paint_radius, make the map smaller, or turn off fill_solid."
    )]
    EngineLimit {
        what: &'static str,
        limit: usize,
        outcome: &'static str,
    },
}
