//! Turns a script's drawing and a painted layer into a recipe's sketch. The generator calls it for each map.

use std::cell::RefCell;

use godot::classes::{Engine, RandomNumberGenerator, TileMapLayer};
use godot::prelude::*;
use mapgen_core::grid::{Cell, Grid, Rect};
use mapgen_core::recipe::{Feature, Sketch, SketchCell, SketchRoom};
use mapgen_core::{Error, Recipe, Result};

use super::{MapGenSketch, tile_grid_of};
use crate::engine::{NodeRef, first_error_in, to_cell, to_vector};

/// The columns of the palette that `editor/sketch_palette.gd` makes. The last two are the start and the exit.
const PALETTE: [SketchCell; 5] = [
    SketchCell::Floor,
    SketchCell::Rock,
    SketchCell::Solid,
    SketchCell::Floor,
    SketchCell::Floor,
];
pub(super) const START: usize = 0;
pub(super) const EXIT: usize = 1;
const END_NAMES: [&str; 2] = ["start", "exit"];

thread_local! {
    /// What each running `_draw` draws on. It is not kept in the resource, which several threads may use at once.
    static CANVASES: RefCell<Vec<(InstanceId, Canvas)>> = const { RefCell::new(Vec::new()) };
}

impl MapGenSketch {
    /// The first error is kept, and fails the map.
    pub(super) fn on_canvas<T: Default>(&self, work: impl FnOnce(&mut Canvas) -> Result<T>) -> T {
        let id = self.base().instance_id();
        let answer = CANVASES.with_borrow_mut(|all| {
            let (_, canvas) = all.iter_mut().find(|(owner, _)| *owner == id)?;
            Some(
                work(canvas)
                    .map_err(|error| _ = canvas.error.get_or_insert(error))
                    .unwrap_or_default(),
            )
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
    pub(super) fn clip(&self, rect: Rect2i) -> Rect {
        let min = to_cell(rect.position);
        let size = to_cell(rect.size);
        let end = Cell::new(min.x.saturating_add(size.x), min.y.saturating_add(size.y));
        Some(Rect { min, end }.intersection(self.kinds.bounds()))
            .filter(|rect| !rect.is_empty())
            .unwrap_or_default()
    }

    /// What is drawn later replaces a feature.
    pub(super) fn fill(&mut self, rect: Rect, kind: SketchCell) {
        rect.cells().for_each(|cell| self.kinds[cell] = kind as u8);
        self.features
            .iter_mut()
            .for_each(|features| rect.cells().for_each(|cell| features[cell] = 0));
    }

    pub(super) fn set_end(&mut self, end: usize, cell: Cell) -> Result<()> {
        let kind = self.kinds.get(cell).ok_or_else(|| {
            Error::setting(
                format!("The {}", END_NAMES[end]),
                cell,
                "must lie on the map",
            )
        })?;
        if kind != SketchCell::Floor as u8 {
            self.fill(Rect::of_cell(cell), SketchCell::Floor);
        }
        self.ends[end] = Some(cell);
        Ok(())
    }

    fn run_script(self, mut sketch: Gd<MapGenSketch>, recipe: &Recipe) -> Result<Self> {
        let id = sketch.instance_id();
        let refuse = |problem: &str| Err(Error::Sketch(problem.into()));
        let script = sketch.get_script();
        if script.as_ref().is_some_and(|script| !script.is_tool())
            && Engine::singleton().is_editor_hint()
        {
            return refuse(
                "the editor cannot run its script. Put @tool on its first line, and reload the scene",
            );
        } else if !sketch.has_method("_draw") {
            return refuse("it needs a working script with _draw(size, rng)");
        } else if CANVASES.with_borrow(|all| all.iter().any(|(owner, _)| *owner == id)) {
            return refuse("its _draw() asks for a map with this same sketch");
        }
        let mut rng = RandomNumberGenerator::new_gd();
        let mut returned = Ok(Variant::nil());
        rng.set_seed(recipe.sketch_seed());
        CANVASES.with_borrow_mut(|all| all.push((id, self)));
        let logged = first_error_in(|| {
            returned = sketch.try_call("_draw", vslice![to_vector(recipe.size()), rng])
        });
        let (_, mut canvas) = CANVASES
            .with_borrow_mut(Vec::pop)
            .expect("it was pushed above");
        let is_waiting = |value: Variant| {
            value
                .try_to::<Gd<RefCounted>>()
                .is_ok_and(|state| state.is_class("GDScriptFunctionState"))
        };
        match (canvas.error.take(), logged, returned.map(is_waiting)) {
            (Some(error @ Error::Sketch(_)), ..) => Err(error),
            (Some(error), ..) => refuse(&format!(
                "in _draw(): {}",
                error.to_string().trim_end_matches('.')
            )),
            (_, Some(error), _) => refuse(&format!("its _draw() failed: {error}")),
            (.., Err(_)) => refuse("its _draw() must take a size and a RandomNumberGenerator"),
            (.., Ok(true)) => refuse("its _draw() must not await"),
            (.., Ok(false)) => Ok(canvas),
        }
    }

    /// Paint outside the map is passed over.
    fn add_paint(&mut self, layer: &Gd<TileMapLayer>) -> Result<()> {
        let grid = tile_grid_of(&layer.get_tile_set().unwrap_or_default())?;
        let mut ends = [None; 2];
        for coords in layer.get_used_cells().iter_shared() {
            let cell = grid.to_cell(to_cell(coords));
            let tile = layer.get_cell_atlas_coords(coords);
            let kind = PALETTE.get(tile.x as usize).filter(|_| tile.y == 0);
            let kind = kind.ok_or_else(|| {
                Error::Sketch(format!(
                    "sketch_layer has a tile at {cell} that is not of its palette"
                ))
            })?;
            if self.kinds.bounds().contains(cell) {
                self.fill(Rect::of_cell(cell), *kind);
                let end = (tile.x as usize).checked_sub(PALETTE.len() - END_NAMES.len());
                if let Some((name, other)) =
                    end.and_then(|end| Some((END_NAMES[end], ends[end].replace(cell)?)))
                {
                    return Err(Error::Sketch(format!(
                        "sketch_layer has a second {name}, at {cell} and at {other}. Erase one"
                    )));
                }
            }
        }
        self.ends = [START, EXIT].map(|end| ends[end].or(self.ends[end]));
        Ok(())
    }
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
    layer
        .get()
        .map_or(Ok(()), |layer| canvas.add_paint(&layer))?;
    let features = canvas.features.as_ref().map_or(&[][..], Grid::values);
    let [start, exit] = canvas.ends;
    Ok(Sketch {
        rooms: canvas.rooms,
        start,
        exit,
        ..Sketch::of_cells(canvas.kinds.values(), features)
    })
}
