//! Five room kinds that use every arrangement, for tests and benchmarks.

use mapgen_core::Recipe;
use mapgen_core::recipe::Placement::{Beside, ByWall, Corner, Focus, Rows};
use mapgen_core::recipe::{Placement, RoomKind, SpawnRule};

pub(crate) fn furnished(recipe: Recipe) -> Recipe {
    let paired = |rule| SpawnRule {
        mirrored: true,
        ..rule
    };
    let beside = |anchor: &str, rule| SpawnRule {
        beside_rule: anchor.into(),
        ..rule
    };
    let walkable = |rule| SpawnRule {
        blocks_movement: false,
        ..rule
    };
    let mut spawn_rules = vec![
        piece("library", "Lectern", Focus, 1, [1, 1]),
        piece("library", "Shelf", ByWall, 10, [2, 1]),
        piece("library", "Desk", Rows, 2, [2, 1]),
        walkable(beside("Desk", piece("library", "chair", Beside, 2, [1, 1]))),
        piece("chapel", "Altar", Focus, 1, [2, 1]),
        paired(beside("Altar", piece("chapel", "i", Beside, 2, [1, 1]))),
        paired(piece("chapel", "=", Rows, -1, [2, 1])),
        piece("hall", "Fire", Focus, 1, [2, 1]),
        piece("hall", "Table", Rows, -1, [3, 1]),
        walkable(beside("Table", piece("hall", "chair", Beside, -1, [1, 1]))),
        piece("barracks", "Weapons", Corner, 2, [1, 1]),
        SpawnRule {
            spacing: 2,
            ..piece("barracks", "Bed", ByWall, 8, [1, 2])
        },
        piece("storeroom", "X", Corner, 10, [1, 1]),
        piece("storeroom", "O", ByWall, 4, [1, 1]),
    ];
    spawn_rules.extend(recipe.spawn_rules);
    let kind = |role: &str| RoomKind {
        role: role.into(),
        ..RoomKind::default()
    };
    Recipe {
        room_kinds: ["library", "chapel", "hall", "barracks", "storeroom"]
            .map(kind)
            .into(),
        spawn_rules,
        ..recipe
    }
}

fn piece(kind: &str, name: &str, placement: Placement, count: i32, size: [i32; 2]) -> SpawnRule {
    SpawnRule {
        kind: kind.into(),
        name: name.into(),
        placement,
        count,
        footprint: size.into(),
        blocks_movement: true,
        ..SpawnRule::default()
    }
}
