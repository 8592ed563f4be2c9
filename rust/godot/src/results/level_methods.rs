//! The methods that scripts call on a GeneratedMap and on a MapGenStreamer alike.
//!
//! gdext cannot give two classes one set of methods, so a macro declares them on each. They only
//! convert their arguments: the work is done by the core's `Level`.

use godot::global::Error as Code;
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::level::Pieces;
use mapgen_core::{Level, Map, Result};

use crate::engine::log_error;
use crate::engine::to_cells;

/// What [`level_methods`] asks its questions of.
pub(crate) trait ReadsLevel {
    type Pieces: Pieces;

    /// Asks about what is loaded. With no level, the answer is the default.
    fn read<T: Default>(&self, question: impl FnOnce(&Level<Self::Pieces>) -> T) -> T;

    /// Asks the piece that holds a cell, loaded or not, about its local cell. `None` outside.
    fn read_cell<T>(&self, cell: Vector2i, question: impl FnOnce(&Map, Cell) -> T) -> Option<T>;
}

/// What becomes of the instance of a spawn that an edit removes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Removal {
    FreesInstance,
    LeavesInstance,
}

/// A class that can have [`level_methods`].
pub(crate) trait EditsLevel: GodotClass {
    type Pieces: Pieces;

    /// Changes the level and the scene that shows it, and keeps any error for `get_last_error`.
    fn edit(this: Gd<Self>, change: impl FnOnce(&mut Level<Self::Pieces>) -> Result<()>) -> Code {
        Self::edit_with(this, Removal::FreesInstance, change)
    }

    fn edit_with(
        this: Gd<Self>,
        removal: Removal,
        change: impl FnOnce(&mut Level<Self::Pieces>) -> Result<()>,
    ) -> Code;
}

/// The cells of an array argument, for a method that returns no error code. A bad array is logged,
/// and counts as empty.
pub(crate) fn cells_or_error(array: &AnyArray, argument: &str) -> Vec<Cell> {
    to_cells(array, argument)
        .inspect_err(log_error)
        .unwrap_or_default()
}

/// Declares the methods on a class. The other arguments say how a question gets its object.
///
/// A map is asked through `&self`, which costs half as much as taking a `Gd`. A streamer must take
/// a `Gd`, since its first question may start its world, and so run the game's code.
macro_rules! level_methods {
    ($class:ident, #[$($func:tt)+], ($($receiver:tt)+), $this:ident) => {
        mod shared_methods {
            use godot::global::Error as Code;
            use godot::prelude::*;
            use mapgen_core::Map;
            use mapgen_core::level::Pieces;
            use mapgen_core::map::{CellKind, CellState};

            use super::$class;
            use crate::engine::{OptionalArray, to_cell, to_cells, to_kind, to_text, to_vectors};
            use crate::results::{EditsLevel, GeneratedMove, ReadsLevel, Removal, cells_or_error};

            #[godot_api(secondary)]
            impl $class {
                /// The cell's [enum GeneratedMap.CellKind].
                #[$($func)+]
                fn get_cell($($receiver)+, cell: Vector2i) -> i64 {
                    let state = $this.read_cell(cell, Map::state);
                    state.map_or(CellKind::Empty, CellState::kind) as i64
                }

                /// The [member MapGenFeature.feature_name] of what lies on the cell, or `&""`.
                #[$($func)+]
                fn get_feature($($receiver)+, cell: Vector2i) -> StringName {
                    let name_at = |map: &Map, local| Some(to_text(&map.feature(local)?.name));
                    let name = $this.read_cell(cell, name_at).flatten();
                    StringName::from(&name.unwrap_or_default())
                }

                /// Whether the cell is a door that is not locked, or floor with no feature that
                /// forbids it. What stands on the cell does not count: see [method get_move_cost].
                #[$($func)+]
                fn is_walkable($($receiver)+, cell: Vector2i) -> bool {
                    $this.read_cell(cell, Map::is_walkable) == Some(true)
                }

                /// What a step onto the cell costs in [method find_path]: its feature's
                /// [member MapGenFeature.move_cost], or else 1. It is -1 if the cell is not
                /// walkable, or if a solid spawn or solid decor stands on it.
                #[$($func)+]
                fn get_move_cost($($receiver)+, cell: Vector2i) -> i64 {
                    match $this.read_cell(cell, Map::move_cost) {
                        Some(cost) if cost > 0 => cost.into(),
                        _ => -1,
                    }
                }

                /// Whether the cell is a door that is open.
                #[$($func)+]
                fn is_door_open($($receiver)+, cell: Vector2i) -> bool {
                    $this.read_cell(cell, Map::state) == Some(CellState::OpenDoor)
                }

                /// Whether the cell has been marked as explored.
                #[$($func)+]
                fn is_explored($($receiver)+, cell: Vector2i) -> bool {
                    $this.read_cell(cell, Map::is_explored) == Some(true)
                }

                /// What [method set_spawn_state] was given for this spawn, or "".
                #[$($func)+]
                fn get_spawn_state($($receiver)+, spawn_id: i64) -> GString {
                    $this.read(|level| {
                        to_text(Pieces::spawn_state(&**level, spawn_id))
                    })
                }

                /// The cells of a cheapest path, with both ends, or an empty array if there is
                /// none. Locked doors and features that are not walkable block it, and it goes by
                /// each [member MapGenFeature.move_cost]. It may begin or end at a solid spawn,
                /// solid decor or a cell of [param avoid], but leads through none. With
                /// [param diagonal] it may step across corners, but never cuts one. On hexagons it
                /// steps to the six neighbours either way. In an endless world, it keeps to the
                /// loaded chunks.
                #[$($func)+]
                fn find_path(
                    $($receiver)+,
                    from: Vector2i,
                    to: Vector2i,
                    #[opt(default = false)] diagonal: bool,
                    #[opt(default = OptionalArray::empty())] avoid: OptionalArray,
                ) -> Array<Vector2i> {
                    let avoid = cells_or_error(&avoid.0, "avoid");
                    to_vectors($this.read(|level| {
                        level.find_path(to_cell(from), to_cell(to), diagonal, &avoid)
                    }))
                }

                /// In a side view, whether the player's body can stand with its feet in the cell, on
                /// ground right beneath it. In an endless world, the cell must be loaded.
                #[$($func)+]
                fn is_standable($($receiver)+, cell: Vector2i) -> bool {
                    $this.read(|level| level.is_standable(to_cell(cell)))
                }

                /// In a side view, the moves that take the player's body from one cell to another,
                /// or an empty array if there are none or it is there already. An end in the air
                /// counts as the ground beneath it. It follows digging, locks and solid spawns. In
                /// an endless world, it keeps to the loaded chunks.
                #[$($func)+]
                fn find_jump_path(
                    $($receiver)+,
                    from: Vector2i,
                    to: Vector2i,
                ) -> Array<Gd<GeneratedMove>> {
                    let path = $this.read(|level| level.find_jump_path(to_cell(from), to_cell(to)));
                    path.into_iter().map(GeneratedMove::of).collect()
                }

                /// The cells seen from [param origin] within [param radius], with the walls, closed
                /// doors and features that end the view. Sight is symmetric: if one floor cell sees
                /// another, the other sees it too. In an endless world, it ends with the loaded
                /// chunks.
                #[$($func)+]
                fn compute_fov($($receiver)+, origin: Vector2i, radius: i64) -> Array<Vector2i> {
                    let radius = radius.clamp(-1, i32::MAX.into()) as i32;
                    to_vectors($this.read(|level| {
                        level.field_of_view(to_cell(origin), radius)
                    }))
                }

                /// Whether [param to] is in the field of view from [param from], at any distance.
                #[$($func)+]
                fn has_line_of_sight($($receiver)+, from: Vector2i, to: Vector2i) -> bool {
                    $this.read(|level| {
                        level.has_line_of_sight(to_cell(from), to_cell(to))
                    })
                }

                /// Changes a cell to another [enum GeneratedMap.CellKind], and repaints it if it is
                /// shown. New wall grows around a dug hole. Digging the map's border or a locked
                /// door is refused.
                #[func(gd_self)]
                fn set_cell(this: Gd<Self>, cell: Vector2i, kind: i64) -> Code {
                    Self::edit(this, |level| level.set_cell(to_cell(cell), to_kind(kind)?))
                }

                /// Opens or closes a door, and with it the whole of a wide doorway. A locked door
                /// is refused.
                #[func(gd_self)]
                fn set_door_open(this: Gd<Self>, cell: Vector2i, open: bool) -> Code {
                    Self::edit(this, |level| level.set_door_open(to_cell(cell), open))
                }

                /// Lays the feature of this name on a floor cell, or with `&""` takes the cell's
                /// feature away. That feature must have been in [member MapGenerator.map_features]
                /// when generating.
                #[func(gd_self)]
                fn set_feature(this: Gd<Self>, cell: Vector2i, name: StringName) -> Code {
                    Self::edit(this, |level| {
                        level.set_feature(to_cell(cell), &name.to_string())
                    })
                }

                /// Turns a secret door into a closed door, through the wall's whole thickness. Any
                /// other cell is refused.
                #[func(gd_self)]
                fn reveal(this: Gd<Self>, cell: Vector2i) -> Code {
                    Self::edit(this, |level| level.reveal(to_cell(cell)))
                }

                /// Frees a spawn's instance for good, so that it stays gone in a save. An instance
                /// that the game has given another parent, such as an item in the player's hand, is
                /// not freed. In an endless world, the spawn must be in a loaded chunk, have a living
                /// instance, or have been changed before.
                ///
                /// Turn [param frees_instance] off to record a kill while the death animation plays.
                /// The instance then stays until the game frees it, or its map goes.
                #[func(gd_self)]
                fn remove_spawn(
                    this: Gd<Self>,
                    spawn_id: i64,
                    #[opt(default = true)] frees_instance: bool,
                ) -> Code {
                    let removal = if frees_instance {
                        Removal::FreesInstance
                    } else {
                        Removal::LeavesInstance
                    };
                    Self::edit_with(this, removal, |level| level.remove_spawn(spawn_id))
                }

                /// Keeps any text with a spawn, such as "open" for a chest. It is saved, and
                /// outlasts the spawn's instance.
                #[func(gd_self)]
                fn set_spawn_state(this: Gd<Self>, spawn_id: i64, text: String) -> Code {
                    Self::edit(this, |level| level.set_spawn_state(spawn_id, &text))
                }

                /// Records that the player has seen these cells. [MapGenFog] does this by itself.
                #[func(gd_self)]
                fn mark_explored(this: Gd<Self>, cells: AnyArray) -> Code {
                    Self::edit(this, |level| {
                        level.mark_explored(to_cells(&cells, "cells")?);
                        Ok(())
                    })
                }
            }
        }
    };
}

pub(crate) use level_methods;
