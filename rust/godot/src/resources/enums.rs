//! The enums that scripts see on the resources.

use mapgen_core::recipe::{FeatureShape, LinkKind, Placement, SketchCell};
use mapgen_core::tiles::WallStyle;

use super::brush::BrushMode;
use super::flow::MapGenFlowLink;
use super::{
    MapGenBrush, MapGenFeature, MapGenFlow, MapGenPrefab, MapGenSketch, MapGenSpawnRule,
    MapGenTheme,
};
use crate::engine::{Enumerator, register_enum};

pub(crate) fn register_enums() {
    super::room_kind::register_placements();
    register_enum::<MapGenBrush>(
        "Mode",
        &[
            Enumerator::new(
                "MODE_TILES",
                BrushMode::Tiles as i64,
                "One of the tiles in [member atlas_coords].",
            ),
            Enumerator::new(
                "MODE_TERRAIN",
                BrushMode::Terrain as i64,
                "The tile of [member terrain] whose peering bits suit the cell's neighbours.",
            ),
            Enumerator::new(
                "MODE_SCENE",
                BrushMode::Scene as i64,
                "The scene tile [member scene_id].",
            ),
            Enumerator::new(
                "MODE_DUAL_GRID",
                BrushMode::DualGrid as i64,
                "For floor or walls: [member terrain], of a set that matches corners, drawn half a \
                 cell off so that each tile lies on the corner between four cells. If the other of \
                 the two has no brush, it draws both.",
            ),
            Enumerator::new(
                "MODE_PATTERN",
                BrushMode::Pattern as i64,
                "For decor: one of the TileSet's [member patterns], painted whole.",
            ),
            Enumerator::new(
                "MODE_MESH",
                BrushMode::Mesh as i64,
                "For a [GridMap]: one of [member items], which fills the cell.",
            ),
            Enumerator::new(
                "MODE_MESH_EDGE",
                BrushMode::MeshEdge as i64,
                "For the walls of a [GridMap]: panels among [member items] stand on each edge between \
                 floor and wall, facing the floor. Posts and L-shaped pieces go in the corners.",
            ),
        ],
    );
    register_enum::<MapGenFeature>(
        "Shape",
        &[
            Enumerator::new(
                "SHAPE_PATCH",
                FeatureShape::Patch as i64,
                "Ragged patches on the floor.",
            ),
            Enumerator::new(
                "SHAPE_LAKE",
                FeatureShape::Lake as i64,
                "Large blobs that eat through walls and rooms alike.",
            ),
            Enumerator::new(
                "SHAPE_RIVER",
                FeatureShape::River as i64,
                "Bands that wind across the whole map.",
            ),
            Enumerator::new(
                "SHAPE_PILLARS",
                FeatureShape::Pillars as i64,
                "Single cells in symmetric rows, in built rooms.",
            ),
            Enumerator::new(
                "SHAPE_NONE",
                FeatureShape::None as i64,
                "Placed only as a shore or a bridge, by a prefab or a sketch, or in play.",
            ),
            Enumerator::new(
                "SHAPE_BIOME",
                FeatureShape::Biome as i64,
                "Outdoors, all cells within its ranges of height, moisture and heat.",
            ),
            Enumerator::new(
                "SHAPE_SCATTER",
                FeatureShape::Scatter as i64,
                "Outdoors, single cells in clumps on a biome, such as trees or rocks.",
            ),
            Enumerator::new(
                "SHAPE_ROAD",
                FeatureShape::Road as i64,
                "Outdoors, the roads between the sites.",
            ),
        ],
    );
    register_enum::<MapGenSketch>(
        "CellKind",
        &[
            Enumerator::new(
                "FREE",
                SketchCell::Free as i64,
                "A cell that is left to the generator's algorithm.",
            ),
            Enumerator::new(
                "FLOOR",
                SketchCell::Floor as i64,
                "Floor that is kept however small it is, and joined to the rest of the map.",
            ),
            Enumerator::new(
                "ROCK",
                SketchCell::Rock as i64,
                "Rock that a tunnel may cut.",
            ),
            Enumerator::new(
                "SOLID",
                SketchCell::Solid as i64,
                "Rock that nothing cuts. Drawn floor that it seals off is an error.",
            ),
        ],
    );
    register_enum::<MapGenSpawnRule>(
        "Placement",
        &[
            Enumerator::new(
                "PLACE_ANYWHERE",
                Placement::Anywhere as i64,
                "Any floor cell of a room.",
            ),
            Enumerator::new(
                "PLACE_DEAD_END",
                Placement::DeadEnd as i64,
                "In a room that has one entrance.",
            ),
            Enumerator::new("PLACE_START", Placement::Start as i64, "On the start cell."),
            Enumerator::new("PLACE_EXIT", Placement::Exit as i64, "On the exit cell."),
            Enumerator::new(
                "PLACE_ROOM_CENTER",
                Placement::RoomCenter as i64,
                "At a room's centre.",
            ),
            Enumerator::new(
                "PLACE_BY_WALL",
                Placement::ByWall as i64,
                "On a room's floor, beside a wall and facing the room. In a [MapGenRoomKind], or \
                 with a [member footprint], they form runs along the walls.",
            ),
            Enumerator::new(
                "PLACE_MARKER",
                Placement::Marker as i64,
                "On a prefab's marker.",
            ),
            Enumerator::new(
                "PLACE_KEY",
                Placement::Key as i64,
                "Where a lock's key lies. A shortcut has none.",
            ),
            Enumerator::new(
                "PLACE_DOOR",
                Placement::Door as i64,
                "On a door cell. A wide doorway has several.",
            ),
            Enumerator::new(
                "PLACE_DOORWAY",
                Placement::Doorway as i64,
                "In the middle of a doorway, however wide it is.",
            ),
            Enumerator::new(
                "PLACE_CORRIDOR",
                Placement::Corridor as i64,
                "In a corridor or, in a cave, in a passage that is one cell wide. [member density] \
                 counts those cells.",
            ),
            Enumerator::new(
                "PLACE_FOCUS",
                Placement::Focus as i64,
                "At a room's far side, facing the way in, as an altar or a throne does.",
            ),
            Enumerator::new(
                "PLACE_CORNER",
                Placement::Corner as i64,
                "In a room's corners, and then along the walls next to them.",
            ),
            Enumerator::new(
                "PLACE_ROWS",
                Placement::Rows as i64,
                "In ranks with aisles, facing the room's far side, as pews do.",
            ),
            Enumerator::new(
                "PLACE_BESIDE",
                Placement::Beside as i64,
                "Next to the spawns of [member beside_rule] and facing them, as chairs do.",
            ),
            Enumerator::new(
                "PLACE_CEILING",
                Placement::Ceiling as i64,
                "In a side view, hanging from the rock above. The other placements stand on ground there.",
            ),
            Enumerator::new(
                "PLACE_AIR",
                Placement::Air as i64,
                "In a side view, above the ground and within reach of a jump from it.",
            ),
            Enumerator::new(
                "PLACE_LOCK",
                Placement::Lock as i64,
                "In the middle of a locked doorway. A lone rule with this placement serves them all.",
            ),
        ],
    );
    register_enum::<MapGenPrefab>(
        "Placement",
        &[
            Enumerator::new(
                "PLACE_ANYWHERE",
                Placement::Anywhere as i64,
                "Wherever it fits.",
            ),
            Enumerator::new(
                "PLACE_DEAD_END",
                Placement::DeadEnd as i64,
                "With only one entrance in use.",
            ),
            Enumerator::new("PLACE_START", Placement::Start as i64, "As the start room."),
            Enumerator::new("PLACE_EXIT", Placement::Exit as i64, "As the exit room."),
        ],
    );
    register_enum::<MapGenTheme>(
        "WallStyle",
        &[
            Enumerator::new(
                "WALL_MASS",
                WallStyle::Mass as i64,
                "Walls are the edge of solid rock, so a wall has an edge only where it faces \
                 floor.",
            ),
            Enumerator::new(
                "WALL_LINE",
                WallStyle::Line as i64,
                "Walls are a line of single cells, with an edge on both sides.",
            ),
        ],
    );
    register_enum::<MapGenFlowLink>(
        "Kind",
        &[
            Enumerator::new(
                "LINK_OPEN",
                LinkKind::Open as i64,
                "A corridor that is always open.",
            ),
            Enumerator::new(
                "LINK_LOCKED",
                LinkKind::Locked as i64,
                "A locked door, whose key lies in [member key_room].",
            ),
            Enumerator::new("LINK_SECRET", LinkKind::Secret as i64, "A secret door."),
            Enumerator::new(
                "LINK_SHORTCUT",
                LinkKind::Shortcut as i64,
                "A lock that opens from the side of [member from], and has no key.",
            ),
        ],
    );
    register_enum::<MapGenFlow>(
        "LinkKind",
        &[
            Enumerator::new(
                "LINK_OPEN",
                LinkKind::Open as i64,
                "A corridor that is always open.",
            ),
            Enumerator::new(
                "LINK_LOCKED",
                LinkKind::Locked as i64,
                "A locked door, whose key lies in [member MapGenFlowLink.key_room].",
            ),
            Enumerator::new("LINK_SECRET", LinkKind::Secret as i64, "A secret door."),
            Enumerator::new(
                "LINK_SHORTCUT",
                LinkKind::Shortcut as i64,
                "A lock that opens from the side of [member MapGenFlowLink.from], and has no key.",
            ),
        ],
    );
}
