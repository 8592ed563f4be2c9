//! The outlines of generated rooms, each as a list of rectangles of floor.

use crate::foundation::Rng;
use crate::grid::{BitGrid, Cell, Rect, Regions, Side};
use crate::recipe::Shape;

/// The floor of a room that touches all four sides of `rect`.
pub(crate) fn parts_of(shape: Shape, rect: Rect, body: i32, rng: &mut Rng) -> Vec<Rect> {
    // The shape is drawn with a brush as large as a body, so that a body fits in every part.
    let brush = Cell::splat(body - 1);
    let trail = Rect {
        end: rect.end - brush,
        ..rect
    };
    let mut parts = match shape {
        Shape::Rectangle => vec![trail],
        Shape::Round => oval(trail),
        Shape::L => ell(trail, rng),
        Shape::Composite => composite(trail, rng),
        Shape::Cross => cross(trail, rng),
        Shape::Cavern => cavern(trail, rng),
    };
    for part in &mut parts {
        part.end = part.end + brush;
    }
    parts
}

/// A floor cell near the middle of `rect`. If possible it is not on the edge of its part, so that
/// something can stand around it.
pub(crate) fn center_of(parts: &[Rect], rect: Rect) -> Cell {
    let middle = rect.center();
    let cores = parts
        .iter()
        .map(|part| part.grown(-1))
        .filter(|core| !core.is_empty());
    let nearest = cores
        .map(|core| core.clamp(middle))
        .min_by_key(|cell| cell.distance_squared(middle));
    nearest.unwrap_or(parts[parts.len() / 2].center())
}

/// The rows of the ellipse in `rect`.
fn oval(rect: Rect) -> Vec<Rect> {
    let width = i64::from(rect.width());
    let height = i64::from(rect.height());
    let row = |y: i32| {
        // In half cells from the centre, so that cell centres are whole numbers.
        let dy = i64::from(2 * y + 1) - height;
        let reach = (width * width * (height * height - dy * dy) / (height * height)).isqrt();
        let is_middle_row = dy.abs() <= 1;
        let inset = if is_middle_row {
            0
        } else {
            ((width - reach) / 2).min((width - 1) / 2) as i32
        };
        Rect::new(
            rect.min + Cell::new(inset, y),
            Cell::new(rect.width() - 2 * inset, 1),
        )
    };
    (0..rect.height()).map(row).collect()
}

/// The sizes of a bar across `rect` and a bar down it, each about half as thick as `rect`.
fn bars(rect: Rect, rng: &mut Rng) -> [Cell; 2] {
    let mut random_thickness = |side: i32| {
        let half = (side + 1) / 2;
        rng.between(half, (side * 2 / 3).max(half))
    };
    let across = Cell::new(rect.width(), random_thickness(rect.height()));
    let down = Cell::new(random_thickness(rect.width()), rect.height());
    [across, down]
}

/// Two bars that meet in a random corner.
fn ell(rect: Rect, rng: &mut Rng) -> Vec<Rect> {
    let corner = Cell::new(
        rng.between(0, 1) * rect.width(),
        rng.between(0, 1) * rect.height(),
    );
    bars(rect, rng)
        .map(|size| Rect::new(rect.min + corner, size).pushed_into(rect))
        .into()
}

/// Two crossing bars, and up to two blocks that fill out the angles between them.
fn composite(rect: Rect, rng: &mut Rng) -> Vec<Rect> {
    let mut parts: Vec<Rect> = bars(rect, rng).map(|size| rng.rect_in(rect, size)).into();
    for _ in 0..rng.between(0, 2) {
        // More than half of each side, so that it overlaps both bars wherever it lies.
        let size = Cell::new(rect.width() / 2 + 1, rect.height() / 2 + 1);
        parts.push(rng.rect_in(rect, size));
    }
    parts
}

/// Two bars through the middle, with equal arms.
fn cross(rect: Rect, rng: &mut Rng) -> Vec<Rect> {
    let mut random_arm = |side: i32| {
        if side < 3 {
            0
        } else {
            rng.between((side / 4).max(1), ((side - 1) / 3).max(1))
        }
    };
    let arms = Cell::new(random_arm(rect.width()), random_arm(rect.height()));
    vec![
        rect.grown_by(Cell::new(0, -arms.y)),
        rect.grown_by(Cell::new(-arms.x, 0)),
    ]
}

/// Round lobes about a large middle one. One lobe reaches each side of `rect`.
fn cavern(rect: Rect, rng: &mut Rng) -> Vec<Rect> {
    let local = Rect::of_size(rect.size());
    let size = random_lobe(local, 50, 65, rng).size();
    let middle = Rect::new(local.center() - Rect::of_size(size).center(), size).pushed_into(local);

    let mut lobes = Vec::new();
    for side in Side::ALL {
        let beyond_side = side.step() * rect.width().max(rect.height());
        let lobe = random_lobe(local, 35, 60, rng);
        lobes.push(lobe.moved(beyond_side).pushed_into(local));
    }
    let small_lobes = (rect.area() / 70).min(12);
    for _ in 0..small_lobes {
        lobes.push(random_lobe(local, 20, 40, rng));
    }

    let mut floor = BitGrid::new(rect.size());
    for &lobe in lobes.iter().chain([&middle]) {
        for row in oval(lobe) {
            floor.fill(row);
        }
    }
    // A line to the middle keeps each lobe attached.
    for lobe in &lobes {
        draw_thick_line(&mut floor, lobe.center(), middle.center());
    }
    fill_gaps(&mut floor, 1);
    // The rows are too thin for `center_of`, so it gets one thicker part.
    let core = Rect::of_cell(middle.center()).grown(1).intersection(local);
    floor
        .rows()
        .chain([core])
        .map(|part| part.moved(rect.min))
        .collect()
}

/// A rectangle somewhere in `bounds`, whose sides are a random percentage of those of `bounds`.
fn random_lobe(bounds: Rect, least_percent: i32, most_percent: i32, rng: &mut Rng) -> Rect {
    let mut random_side = |whole: i32| {
        let side = rng.between(whole * least_percent / 100, whole * most_percent / 100);
        side.max(3).min(whole)
    };
    let size = Cell::new(random_side(bounds.width()), random_side(bounds.height()));
    rng.rect_in(bounds, size)
}

/// Draws with a brush of 3x3 cells.
fn draw_thick_line(floor: &mut BitGrid, from: Cell, to: Cell) {
    let gap = to - from;
    let steps = gap.x.abs().max(gap.y.abs()).max(1);
    for step in 0..=steps {
        let cell = from + Cell::new(gap.x * step / steps, gap.y * step / steps);
        floor.fill(Rect::of_cell(cell).grown(1));
    }
}

/// Fills the holes of a room's floor, the corners where it touches itself, and the notches thinner
/// than `wall`.
pub(crate) fn fill_gaps(floor: &mut BitGrid, wall: i32) {
    let window = floor.bounds().grown(wall);
    let mut padded = floor.cropped(window);
    loop {
        let rock = Regions::of(&padded.map(|cells| !cells.own));
        // Region 0 is the rock around the room. All others are holes.
        let mut gaps = rock.to_bits(window.size(), |region| region > 0);
        gaps.add(&padded.pinches());
        gaps.add(&padded.gaps_narrower_than(wall));
        if gaps.is_empty() {
            break;
        }
        padded.add(&gaps);
    }
    *floor = padded.cropped(floor.bounds().moved(Cell::splat(wall)));
}
