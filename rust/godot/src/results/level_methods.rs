//! The methods that scripts call on a GeneratedMap and on a MapGenStreamer alike.
//!
//! gdext cannot give two classes one set of methods, so a macro declares them on each. They only
//! convert their arguments: the work is done by the core's `Level`.

use godot::global::Error as Code;
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::level::Pieces;
use mapgen_core::{Level, Map, Result};

use crate::engine::to_cells;

/// A class that has a level, and so can have [`level_methods`].
pub(crate) trait HoldsLevel: GodotClass {
    type Pieces: Pieces;

    /// Asks about what is loaded. With no level, the answer is the default.
    fn read<T: Default>(this: &Gd<Self>, question: impl FnOnce(&Level<Self::Pieces>) -> T) -> T;

    /// Asks about one cell. `question` gets the map or chunk that holds it, loaded or not, and the
    /// cell in that piece's own coordinates. `None` if the cell is outside the level.
    fn read_cell<T>(
        this: &Gd<Self>,
        cell: Vector2i,
        question: impl FnOnce(&Map, Cell) -> T,
    ) -> Option<T>;

    /// Changes the level and the scene that shows it, and keeps any error for `get_last_error`.
    fn edit(this: &Gd<Self>, change: impl FnOnce(&mut Level<Self::Pieces>) -> Result<()>) -> Code;
}

/// The cells of an array argument, for a method that returns no error code. A bad array is logged,
/// and counts as empty.
pub(crate) fn cells_or_error(array: &AnyArray, argument: &str) -> Vec<Cell> {
    to_cells(array, argument)
        .inspect_err(|error| godot_error!("{error}"))
        .unwrap_or_default()
}

/// Declares the methods on a class that implements [`HoldsLevel`].
macro_rules! level_methods {
    ($class:ident) => {
        mod shared_methods {
            use godot::global::Error as Code;
            use godot::prelude::*;
            use mapgen_core::Map;
            use mapgen_core::level::Pieces;
            use mapgen_core::map::{CellKind, CellState};
            use mapgen_core::search::Ground;

            use super::$class;
            use crate::engine::{OptionalArray, to_cell, to_cells, to_kind, to_text, to_vectors};
            use crate::results::{HoldsLevel, cells_or_error};

            #[godot_api(secondary)]
            impl $class {
                /// The cell's [enum GeneratedMap.CellKind].
                #[func(gd_self)]
                fn get_cell(this: Gd<Self>, cell: Vector2i) -> i64 {
                    let state = Self::read_cell(&this, cell, Map::state);
                    state.map_or(CellKind::Empty, CellState::kind) as i64
                }

                /// The [member MapGenFeature.feature_name] of what lies on the cell, or `&""`.
                #[func(gd_self)]
                fn get_feature(this: Gd<Self>, cell: Vector2i) -> StringName {
                    let name_at = |map: &Map, local| Some(to_text(&map.feature(local)?.name));
                    let name = Self::read_cell(&this, cell, name_at).flatten();
                    StringName::from(&name.unwrap_or_default())
                }

                /// Whether the cell is a door that is not locked, or floor with no feature that
                /// forbids it.
                #[func(gd_self)]
                fn is_walkable(this: Gd<Self>, cell: Vector2i) -> bool {
                    Self::read_cell(&this, cell, Map::is_walkable) == Some(true)
                }

                /// What a step onto the cell costs in [method find_path]: its feature's
                /// [member MapGenFeature.move_cost], or else 1. It is -1 if the cell is not
                /// walkable.
                #[func(gd_self)]
                fn get_move_cost(this: Gd<Self>, cell: Vector2i) -> i64 {
                    match Self::read_cell(&this, cell, Map::cost) {
                        Some(cost) if cost > 0 => cost.into(),
                        _ => -1,
                    }
                }

                /// Whether the cell is a door that is open.
                #[func(gd_self)]
                fn is_door_open(this: Gd<Self>, cell: Vector2i) -> bool {
                    Self::read_cell(&this, cell, Map::state) == Some(CellState::OpenDoor)
                }

                /// Whether the cell has been marked as explored.
                #[func(gd_self)]
                fn is_explored(this: Gd<Self>, cell: Vector2i) -> bool {
                    Self::read_cell(&this, cell, Map::is_explored) == Some(true)
                }

                /// What [method set_spawn_state] was given for this spawn, or "".
                #[func(gd_self)]
                fn get_spawn_state(this: Gd<Self>, spawn_id: i64) -> GString {
                    Self::read(&this, |level| {
                        to_text(Pieces::spawn_state(&**level, spawn_id))
                    })
                }

                /// The cells of a cheapest path, with both ends, or an empty array if there is
                /// none. Locked doors and features that are not walkable block it, and it goes by
                /// each [member MapGenFeature.move_cost]. With [param diagonal] it may step across
                /// corners, but never cuts one. It enters no cell of [param avoid]. In an endless
                /// world, it keeps to the loaded chunks.
                #[func(gd_self)]
                fn find_path(
                    this: Gd<Self>,
                    from: Vector2i,
                    to: Vector2i,
                    #[opt(default = false)] diagonal: bool,
                    #[opt(default = OptionalArray::empty())] avoid: OptionalArray,
                ) -> Array<Vector2i> {
                    let avoid = cells_or_error(&avoid.0, "avoid");
                    to_vectors(Self::read(&this, |level| {
                        level.find_path(to_cell(from), to_cell(to), diagonal, &avoid)
                    }))
                }

                /// The cells seen from [param origin] within [param radius], with the walls, closed
                /// doors and features that end the view. Sight is symmetric: if one floor cell sees
                /// another, the other sees it too. In an endless world, it ends with the loaded
                /// chunks.
                #[func(gd_self)]
                fn compute_fov(this: Gd<Self>, origin: Vector2i, radius: i64) -> Array<Vector2i> {
                    let radius = radius.clamp(-1, i32::MAX.into()) as i32;
                    to_vectors(Self::read(&this, |level| {
                        level.field_of_view(to_cell(origin), radius)
                    }))
                }

                /// Whether [param to] is in the field of view from [param from], at any distance.
                #[func(gd_self)]
                fn has_line_of_sight(this: Gd<Self>, from: Vector2i, to: Vector2i) -> bool {
                    Self::read(&this, |level| {
                        level.has_line_of_sight(to_cell(from), to_cell(to))
                    })
                }

                /// Changes a cell to another [enum GeneratedMap.CellKind], and repaints it if it is
                /// shown. New wall grows around a dug hole. Digging the map's border or a locked
                /// door is refused.
                #[func(gd_self)]
                fn set_cell(this: Gd<Self>, cell: Vector2i, kind: i64) -> Code {
                    Self::edit(&this, |level| level.set_cell(to_cell(cell), to_kind(kind)?))
                }

                /// Opens or closes a door, and with it the whole of a wide doorway. A locked door
                /// is refused.
                #[func(gd_self)]
                fn set_door_open(this: Gd<Self>, cell: Vector2i, open: bool) -> Code {
                    Self::edit(&this, |level| level.set_door_open(to_cell(cell), open))
                }

                /// Lays the feature of this name on a floor cell, or with `&""` takes the cell's
                /// feature away. That feature must have been in [member MapGenerator.map_features]
                /// when generating.
                #[func(gd_self)]
                fn set_feature(this: Gd<Self>, cell: Vector2i, name: StringName) -> Code {
                    Self::edit(&this, |level| {
                        level.set_feature(to_cell(cell), &name.to_string())
                    })
                }

                /// Turns a secret door into a closed door, through the wall's whole thickness. Any
                /// other cell is refused.
                #[func(gd_self)]
                fn reveal(this: Gd<Self>, cell: Vector2i) -> Code {
                    Self::edit(&this, |level| level.reveal(to_cell(cell)))
                }

                /// Frees a spawn's instance for good, so that it stays gone in a save. In an
                /// endless world, its chunk must be loaded, or the spawn must have been changed
                /// before.
                #[func(gd_self)]
                fn remove_spawn(this: Gd<Self>, spawn_id: i64) -> Code {
                    Self::edit(&this, |level| level.remove_spawn(spawn_id))
                }

                /// Keeps any text with a spawn, such as "open" for a chest. It is saved, and
                /// outlasts the spawn's instance.
                #[func(gd_self)]
                fn set_spawn_state(this: Gd<Self>, spawn_id: i64, text: String) -> Code {
                    Self::edit(&this, |level| level.set_spawn_state(spawn_id, &text))
                }

                /// Records that the player has seen these cells. [MapGenFog] does this by itself.
                #[func(gd_self)]
                fn mark_explored(this: Gd<Self>, cells: AnyArray) -> Code {
                    Self::edit(&this, |level| {
                        level.mark_explored(to_cells(&cells, "cells")?);
                        Ok(())
                    })
                }
            }
        }
    };
}

pub(crate) use level_methods;
