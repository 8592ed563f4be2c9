//! The stage that keeps a map to its sketch. The layouts fill only the free cells, drawn floor is then joined like
//! any other, and last of all its rooms are set apart from it.

use std::collections::VecDeque;
use std::iter::repeat_n;
use std::rc::Rc;

use super::draft::{Draft, DraftRoom, Joining, middle_gate};
use crate::foundation::{Error, Result, Warning};
use crate::grid::{BitGrid, Cell, Rect, Regions, Side};
use crate::map::{Ends, RoomLabel};
use crate::recipe::{FeatureId, NO_FEATURE, Recipe, SketchRoom, feature_id};

/// A wider opening in a room's wall gets no door.
const WIDEST_DOORWAY: i64 = 5;

/// A sketch, decoded.
pub(crate) struct SketchCells {
    /// All that is not free, and the rectangles of its rooms.
    pub fixed: BitGrid,
    /// What can be walked on.
    pub floor: BitGrid,
    pub solid: BitGrid,
    features: Vec<(Cell, FeatureId)>,
    ends: [Option<Cell>; 2],
    warning: Option<Warning>,
}

/// `None` if the recipe has no sketch to follow. Floor can lie only in `inner`.
pub(crate) fn read(recipe: &Recipe, inner: Rect) -> Option<Rc<SketchCells>> {
    let sketch = recipe.sketch.as_ref().filter(|_| !recipe.uses_flows())?;
    let size = recipe.size();
    let mut kinds = Vec::with_capacity(Rect::of_size(size).area() as usize);
    sketch
        .runs
        .iter()
        .for_each(|run| kinds.extend(repeat_n(*run as u8 % 4, *run as usize / 4)));
    kinds.resize(Rect::of_size(size).area() as usize, 0);
    // Floor has only the low bit of a kind, rock only the high one, and solid both.
    let [low, high] = [0, 1].map(|bit| BitGrid::from_bytes(size, &kinds, bit));
    let mut floor = low.without(&high);
    let solid = low.shared_with(&high);
    let mut fixed = low;
    fixed.add(&high);

    let dropped = floor.without(&BitGrid::filled(size, inner));
    let warning = dropped
        .cells()
        .next()
        .map(|first| Warning::SketchFloorOnBorder {
            count: dropped.count(),
            first,
        });
    floor.remove(&dropped);
    let ids = sketch
        .feature_runs
        .iter()
        .flat_map(|run| repeat_n(*run as FeatureId, (*run / 256) as usize));
    let features: Vec<_> = Rect::of_size(size)
        .cells()
        .zip(ids)
        .filter(|&(cell, id)| id != NO_FEATURE && floor.has(cell))
        .collect();
    features
        .iter()
        .filter(|&&(_, id)| recipe.blocks_walking(id))
        .for_each(|&(cell, _)| floor.set(cell, false));

    widen(&mut floor, &solid, inner, recipe.body_size);
    fixed.add(&floor);
    sketch.rooms.iter().for_each(|room| fixed.fill(room.rect()));
    Some(Rc::new(SketchCells {
        fixed,
        floor,
        solid,
        features,
        ends: [sketch.start, sketch.exit],
        warning,
    }))
}

/// Makes room for a body on each floor cell, where no solid cell is in the way.
fn widen(floor: &mut BitGrid, solid: &BitGrid, inner: Rect, body: i32) {
    if body > 1 {
        for cell in floor
            .without(&floor.clone().square_corners(body).squares(body))
            .cells()
        {
            let squares = Rect::of_cell(cell)
                .overlapping_squares(body)
                .cells()
                .map(|corner| Rect::square(corner, body));
            let possible =
                squares.filter(|&square| inner.encloses(square) && !solid.any_in(square));
            possible
                .max_by_key(|&square| floor.count_in(square))
                .inspect(|&square| floor.fill(square));
        }
    }
}

/// Keeps the layouts and the prefabs off all that is drawn. The sketch's own start and exit win over aligned stairs.
pub(crate) fn reserve(draft: &mut Draft, sketch: Option<Rc<SketchCells>>) {
    let Some(sketch) = sketch else { return };
    draft.keep_out.add(&sketch.fixed);
    for (end, drawn) in draft.fixed_ends.iter_mut().zip(sketch.ends) {
        let is_free = |cell: &Cell| !sketch.solid.has(*cell) && !sketch.ends.contains(&Some(*cell));
        *end = drawn
            .filter(|&cell| sketch.floor.has(cell))
            .or(end.filter(is_free));
    }
    draft.warnings.extend(sketch.warning.clone());
    draft.sketch = Some(sketch);
}

/// From here on, only the solid cells are kept from corridors and tunnels.
pub(crate) fn add_floor(draft: &mut Draft) {
    if let Some(sketch) = &draft.sketch {
        draft.keep_out.remove(&sketch.fixed);
        draft.keep_out.add(&sketch.solid);
        draft.organic.add(&sketch.floor);
    }
}

/// Keeps tunnels to the middle of the drawn rooms' walls, and in the second attempt off their corners, where doors
/// look wrong. Returns false if it leaves them free, since no earlier attempt could join the floor.
pub(crate) fn steer_tunnels(draft: &mut Draft, recipe: &Recipe, attempt: i64) -> bool {
    let rooms = recipe.sketch.iter().flat_map(|sketch| &sketch.rooms);
    let Some(sketch) = draft
        .sketch
        .as_ref()
        .filter(|_| attempt <= 2 && rooms.clone().next().is_some())
    else {
        return false;
    };
    let mut walls = BitGrid::new(draft.size());
    for (rect, side) in rooms.flat_map(|room| Side::ALL.map(|side| (room.rect(), side))) {
        let wall = rect.beside(side);
        let along = side.clockwise();
        let width = recipe.passage_width().max(if attempt == 1 {
            0
        } else {
            wall.area() as i32 - 2
        });
        let gap = middle_gate(rect, side, width).span;
        let closed = wall
            .extended(along, 1)
            .cells()
            .filter(|&cell| !gap.contains(cell));
        closed.for_each(|cell| walls.set(cell, true));
    }
    draft.no_tunnels = Some(walls.shared_with(&sketch.fixed).without(&sketch.floor));
    true
}

pub(crate) fn has_all_floor(draft: &Draft) -> bool {
    draft
        .sketch
        .as_ref()
        .is_none_or(|sketch| sketch.floor.without(&draft.floor()).is_empty())
}

/// Fails if joining the floor has lost a part of the sketch's.
pub(crate) fn finish(draft: &mut Draft, recipe: &Recipe) -> Result<()> {
    let (Some(sketch), Some(drawn)) = (draft.sketch.clone(), &recipe.sketch) else {
        return Ok(());
    };
    let lost = sketch.floor.without(&draft.floor());
    if !lost.is_empty() {
        // Nooks that are too small for a body are still joined to the rest.
        let kept = draft.floor().cells().next();
        draft.organic.add(&lost);
        let regions = Regions::of(&draft.floor());
        let main = kept
            .or(lost.cells().next())
            .and_then(|cell| regions.runs.label_at(cell));
        if let Some(cell) = lost
            .cells()
            .find(|&cell| regions.runs.label_at(cell) != main)
        {
            return Err(Error::Sketch(format!(
                "its floor at {cell} is sealed off by SOLID cells. Make one of those ROCK"
            )));
        }
    }
    draft.drawn_features = lay_features(&sketch.features, &draft.floor(), recipe);
    flood_thin_rock(draft, recipe);
    if !drawn.rooms.is_empty() {
        let in_reach = draft.floor_in_reach();
        let built_doorways = draft.doorways();
        let added: Vec<Rect> = drawn
            .rooms
            .iter()
            .filter_map(|room| add_room(draft, room, &sketch.floor, &in_reach))
            .collect();
        set_doorways_apart(draft, &added, built_doorways);
    }
    Ok(())
}

/// Keeps `wall_thickness` beside the drawn features that cannot be walked on, by spreading them over thin rock.
fn flood_thin_rock(draft: &mut Draft, recipe: &Recipe) {
    let mut queue: VecDeque<_> = draft
        .drawn_features
        .iter()
        .copied()
        .filter(|&(_, id)| recipe.blocks_walking(id))
        .collect();
    let mut blocking = BitGrid::new(draft.size());
    let mut open = draft.floor();
    queue.iter().for_each(|&(cell, _)| blocking.set(cell, true));
    open.add(&blocking);
    let mut thin = open
        .gaps_narrower_than(draft.min.wall)
        .without(&draft.keep_out);
    while let Some((cell, id)) = queue.pop_front() {
        for next in cell.ring() {
            if thin.has(next) {
                thin.set(next, false);
                blocking.set(next, true);
                queue.push_back((next, id));
                draft.drawn_features.push((next, id));
            }
        }
    }
    draft.drawn_lakes = Some(blocking);
}

/// The largest piece of drawn floor in its rectangle becomes the room. Returns that rectangle, if it has such floor.
fn add_room(
    draft: &mut Draft,
    room: &SketchRoom,
    drawn: &BitGrid,
    in_reach: &BitGrid,
) -> Option<Rect> {
    let rect = room.rect();
    let wall = draft.min.wall;
    let floor = Regions::of(&drawn.cropped(rect)).largest(rect.size());
    let cells = floor
        .cells()
        .map(|cell| cell + rect.min)
        .filter(|&cell| in_reach.has(cell));
    let center = cells.min_by_key(|&cell| {
        (
            draft.fixed_ends.map(|end| end != Some(cell)),
            cell.distance_squared(rect.center()),
        )
    })?;
    draft.room_floor.paste(&floor, rect.min, true);
    draft.organic.paste(&floor, rect.min, false);
    // What a tunnel has cut inside the rectangle is no doorway.
    draft.organic.paste(
        &draft.corridors.cropped(rect).without(&floor),
        rect.min,
        true,
    );
    draft.corridors.erase(rect);
    let label = Some(Box::new(RoomLabel {
        name: String::new(),
        role: room.role.clone(),
    }));
    let zone = draft.zone_at(center).unwrap_or(0);
    draft.add_room(DraftRoom {
        label,
        parts: vec![rect],
        ..DraftRoom::new(rect, wall, center, zone, Joining::Tunnels)
    });
    draft.has_interlocking_rooms = true;
    Some(rect)
}

/// Corridor cells beside a room get doors. So a plain gap in its wall becomes corridor, and any other opening not.
/// `gaps` begins with the doorways of the other rooms.
fn set_doorways_apart(draft: &mut Draft, rooms: &[Rect], mut gaps: BitGrid) {
    let floor = draft.floor();
    let mut others = BitGrid::new(draft.size());
    let mut candidates = Vec::new();
    for (room, side) in rooms
        .iter()
        .flat_map(|room| Side::ALL.map(|side| (room, side)))
    {
        let wall = room
            .beside(side)
            .extended(side.clockwise(), 1)
            .extended(side.clockwise().opposite(), 1);
        let line: Vec<Cell> = wall.cells().collect();
        for rect in line
            .split(|&cell| !floor.has(cell))
            .filter_map(|it| Rect::around(it.iter().copied()))
        {
            let is_gap = (draft.min.body.into()..=WIDEST_DOORWAY).contains(&rect.area())
                && draft.room_floor.all_in(rect.beside(side.opposite()))
                && floor.all_in(rect.beside(side))
                && !draft
                    .drawn_lakes
                    .as_ref()
                    .is_some_and(|lakes| lakes.any_in(rect.grown(1)));
            if is_gap { &mut gaps } else { &mut others }.fill(rect);
            candidates.extend(is_gap.then_some(rect));
            draft.corridors.erase(rect);
            draft.organic.fill(rect);
        }
    }
    // Two rooms may share a gap, but doors must not touch.
    for rect in candidates.into_iter().filter(|&rect| !others.any_in(rect)) {
        if gaps.count_in(rect.grown(1)) == rect.area() {
            draft.corridors.fill(rect);
            draft.organic.erase(rect);
        }
    }
}

/// Where a tunnel has crossed a feature that cannot be walked on, it is that feature's bridge, or else plain floor.
fn lay_features(
    features: &[(Cell, FeatureId)],
    floor: &BitGrid,
    recipe: &Recipe,
) -> Vec<(Cell, FeatureId)> {
    let mut crossed = BitGrid::new(floor.size());
    let blocking = |id| recipe.feature(id).filter(|feature| !feature.walkable);
    features
        .iter()
        .for_each(|&(cell, id)| crossed.set(cell, blocking(id).is_some() && floor.has(cell)));
    let lay = |&(cell, id): &(Cell, FeatureId)| match blocking(id).filter(|_| crossed.has(cell)) {
        None => Some((cell, id)),
        Some(feature) => {
            // A lone cell in a corner only joins two floors that touched diagonally.
            let [up, right, down, left] = cell.neighbors().map(|other| floor.has(other));
            let spans = up && down
                || left && right
                || cell.neighbors().iter().any(|&other| crossed.has(other));
            Some((
                cell,
                feature_id(&recipe.map_features, &feature.bridge).filter(|_| spans)?,
            ))
        }
    };
    features.iter().filter_map(lay).collect()
}

/// Fails if the sketch has left no floor for a start and an exit, and warns if its own are not those.
pub(crate) fn check_ends(draft: &mut Draft, ends: Option<Ends>) -> Result<()> {
    let Some(sketch) = &draft.sketch else {
        return Ok(());
    };
    let ends = ends.ok_or_else(|| {
        Error::Sketch("it leaves too little floor for a start and an exit".into())
    })?;
    for ((end, actual), wanted) in [("start", ends.start), ("exit", ends.exit)]
        .into_iter()
        .zip(sketch.ends)
    {
        draft
            .warnings
            .extend(wanted.filter(|&wanted| wanted != actual).map(|wanted| {
                Warning::SketchEndMoved {
                    end,
                    wanted,
                    actual,
                }
            }));
    }
    Ok(())
}
