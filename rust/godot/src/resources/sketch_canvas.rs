//! Turns a script's drawing and a painted layer into a recipe's sketch. The generator calls it for
//! each map.

use std::cell::RefCell;

use godot::classes::{Engine, RandomNumberGenerator, TileMapLayer};
use godot::prelude::*;
use mapgen_core::grid::{Cell, Grid, Rect};
use mapgen_core::recipe::{Feature, Sketch, SketchCell, SketchRoom};
use mapgen_core::{Error, Recipe, Result};

use super::{MapGenSketch, tile_grid_of};
use crate::engine::{NodeRef, first_error_in, to_cell, to_vector};

/// The columns of the palette that `editor/sketch_palette.gd` makes. The last two are the start and
/// the exit.
const PALETTE: [SketchCell; 5] = [
    SketchCell::Floor,
    SketchCell::Rock,
    SketchCell::Solid,
    SketchCell::Floor,
    SketchCell::Floor,
];
/// The palette's column for the start. The one for the exit follows it.
const START_COLUMN: usize = PALETTE.len() - END_NAMES.len();
/// Indices into a canvas's `ends`.
pub(super) const START: usize = 0;
pub(super) const EXIT: usize = 1;
const END_NAMES: [&str; 2] = ["start", "exit"];

thread_local! {
    /// What each running `_draw` draws on. It is not kept in the resource, which several threads
    /// may use at once.
    static CANVASES: RefCell<Vec<(InstanceId, Canvas)>> = const { RefCell::new(Vec::new()) };
}

impl MapGenSketch {
    /// Runs `work` on the canvas of this sketch's running `_draw`. The canvas keeps the first
    /// error, which later fails the map.
    pub(super) fn on_canvas<T: Default>(&self, work: impl FnOnce(&mut Canvas) -> Result<T>) -> T {
        let id = self.base().instance_id();
        let answer = CANVASES.with_borrow_mut(|all| {
            let (_, canvas) = all.iter_mut().find(|(owner, _)| *owner == id)?;
            match work(canvas) {
                Ok(answer) => Some(answer),
                Err(error) => {
                    canvas.error.get_or_insert(error);
                    Some(T::default())
                }
            }
        });
        answer.unwrap_or_else(|| {
            godot_error!("A MapGenSketch can be drawn on only inside its _draw().");
            T::default()
        })
    }
}

pub(super) struct Canvas {
    pub kinds: Grid<u8>,
    pub features: Option<Grid<u8>>,
    pub rooms: Vec<SketchRoom>,
    ends: [Option<Cell>; 2],
    pub known_features: Vec<Feature>,
    error: Option<Error>,
}

impl Canvas {
    /// The part of the rectangle that lies on the map.
    pub(super) fn clip(&self, rect: Rect2i) -> Rect {
        let min = to_cell(rect.position);
        let size = to_cell(rect.size);
        let end = Cell::new(min.x.saturating_add(size.x), min.y.saturating_add(size.y));
        let clipped = Rect { min, end }.intersection(self.kinds.bounds());
        if clipped.is_empty() {
            Rect::default()
        } else {
            clipped
        }
    }

    /// Sets the kind of these cells, and takes away any feature that was drawn on them.
    pub(super) fn fill(&mut self, rect: Rect, kind: SketchCell) {
        fill_grid(&mut self.kinds, rect, kind as u8);
        if let Some(features) = &mut self.features {
            fill_grid(features, rect, 0);
        }
    }

    /// `end` is [`START`] or [`EXIT`].
    pub(super) fn set_end(&mut self, end: usize, cell: Cell) -> Result<()> {
        let Some(kind) = self.kinds.get(cell) else {
            let name = format!("The {}", END_NAMES[end]);
            return Err(Error::setting(name, cell, "must lie on the map"));
        };
        if kind != SketchCell::Floor as u8 {
            self.fill(Rect::of_cell(cell), SketchCell::Floor);
        }
        self.ends[end] = Some(cell);
        Ok(())
    }

    /// Lets the sketch's `_draw` draw on this canvas. The game's code runs in here.
    fn run_script(self, mut sketch: Gd<MapGenSketch>, recipe: &Recipe) -> Result<Self> {
        check_can_draw(&sketch)?;
        let mut rng = RandomNumberGenerator::new_gd();
        rng.set_seed(recipe.sketch_seed());

        let id = sketch.instance_id();
        CANVASES.with_borrow_mut(|all| all.push((id, self)));
        let mut returned = Ok(Variant::nil());
        let logged = first_error_in(|| {
            returned = sketch.try_call("_draw", vslice![to_vector(recipe.size()), rng])
        });
        let (_, mut canvas) = CANVASES
            .with_borrow_mut(Vec::pop)
            .expect("it was pushed above");

        if let Some(error) = canvas.error.take() {
            if matches!(error, Error::Sketch(_)) {
                return Err(error);
            }
            let text = error.to_string();
            return refuse(&format!("in _draw(): {}", text.trim_end_matches('.')));
        }
        if let Some(error) = logged {
            return refuse(&format!("its _draw() failed: {error}"));
        }
        match returned {
            Err(_) => refuse("its _draw() must take a size and a RandomNumberGenerator"),
            Ok(value) if is_awaiting(&value) => refuse("its _draw() must not await"),
            Ok(_) => Ok(canvas),
        }
    }

    /// Draws what is painted on the layer. Paint outside the map is passed over.
    fn add_paint(&mut self, layer: &Gd<TileMapLayer>) -> Result<()> {
        let grid = tile_grid_of(&layer.get_tile_set().unwrap_or_default())?;
        let mut painted_ends = [None; 2];
        for coords in layer.get_used_cells().iter_shared() {
            let cell = grid.to_cell(to_cell(coords));
            let tile = layer.get_cell_atlas_coords(coords);
            let column = tile.x as usize;
            if tile.y != 0 || column >= PALETTE.len() {
                return refuse(&format!(
                    "sketch_layer has a tile at {cell} that is not of its palette"
                ));
            }
            if !self.kinds.bounds().contains(cell) {
                continue;
            }
            self.fill(Rect::of_cell(cell), PALETTE[column]);
            if column >= START_COLUMN {
                let end = column - START_COLUMN;
                if let Some(other) = painted_ends[end] {
                    let name = END_NAMES[end];
                    return refuse(&format!(
                        "sketch_layer has a second {name}, at {cell} and at {other}. Erase one"
                    ));
                }
                painted_ends[end] = Some(cell);
            }
        }
        self.ends = [START, EXIT].map(|end| painted_ends[end].or(self.ends[end]));
        Ok(())
    }
}

fn fill_grid(grid: &mut Grid<u8>, rect: Rect, value: u8) {
    for y in rect.min.y..rect.end.y {
        for x in rect.min.x..rect.end.x {
            grid[Cell::new(x, y)] = value;
        }
    }
}

fn check_can_draw(sketch: &Gd<MapGenSketch>) -> Result<()> {
    let lacks_tool = sketch.get_script().is_some_and(|script| !script.is_tool());
    if lacks_tool && Engine::singleton().is_editor_hint() {
        return refuse(
            "the editor cannot run its script. Put @tool on its first line, and reload the scene",
        );
    }
    if !sketch.has_method("_draw") {
        return refuse("it needs a working script with _draw(size, rng)");
    }
    let id = sketch.instance_id();
    if CANVASES.with_borrow(|all| all.iter().any(|(owner, _)| *owner == id)) {
        return refuse("its _draw() asks for a map with this same sketch");
    }
    Ok(())
}

/// Whether this is what a GDScript function returns when it stops at an `await`.
fn is_awaiting(returned: &Variant) -> bool {
    returned
        .try_to::<Gd<RefCounted>>()
        .is_ok_and(|state| state.is_class("GDScriptFunctionState"))
}

fn refuse<T>(problem: &str) -> Result<T> {
    Err(Error::Sketch(problem.into()))
}

/// The script draws first, and the paint lies over that. The game's code runs in here.
pub(crate) fn draw_sketch(
    script: Option<Gd<MapGenSketch>>,
    layer: NodeRef<TileMapLayer>,
    recipe: &Recipe,
) -> Result<Sketch> {
    recipe.check()?;
    let kinds = Grid::new(recipe.size(), SketchCell::Free as u8);
    let known_features = recipe.map_features.clone();
    let mut canvas = Canvas {
        kinds,
        features: None,
        rooms: Vec::new(),
        ends: [None; 2],
        known_features,
        error: None,
    };
    if let Some(script) = script {
        canvas = canvas.run_script(script, recipe)?;
    }
    if let Some(layer) = layer.get() {
        canvas.add_paint(&layer)?;
    }
    let features = canvas.features.as_ref().map_or(&[][..], Grid::values);
    let [start, exit] = canvas.ends;
    Ok(Sketch {
        rooms: canvas.rooms,
        start,
        exit,
        ..Sketch::of_cells(canvas.kinds.values(), features)
    })
}
