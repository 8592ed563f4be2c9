//! Cuts and joins the straight pieces as the mitre of a picture frame is. That shows how a missing
//! piece must look, above all at the edges where its neighbours meet it.

use std::rc::Rc;

use super::pieces::PieceChooser;
use crate::grid::{Cell, Rect, Side};
use crate::tiles::example::TilePicture;
use crate::tiles::example::level::Stack;
use crate::tiles::example::picture::{Dot, SIDE, Weights, index_of, steps_to};
use crate::tiles::example::situation::{Borders, Situation};

/// The pictures that a mitre is cut from. A corner is listed under the side that comes before it,
/// going clockwise.
struct MitreSources {
    borders: Borders,
    straights: [Rc<TilePicture>; 4],
    inner_corners: [Option<Rc<TilePicture>>; 4],
    outer_corners: [Option<Rc<TilePicture>>; 4],
}

/// The picture that the situation's piece should have, and how much each dot of it matters. The
/// weights favour the edges, and leave out the cuts.
pub(super) fn mitre(
    pieces: &PieceChooser,
    situation: Situation,
    picture_of: impl Fn(&Stack) -> Rc<TilePicture>,
) -> (TilePicture, Weights) {
    let picture_for = |borders: Borders| {
        pieces
            .piece(situation.with_borders(borders))
            .map(&picture_of)
    };
    let corner_for = |borders: Borders| {
        if situation.borders.has(borders) {
            picture_for(borders)
        } else {
            None
        }
    };
    let sources = MitreSources {
        borders: situation.borders,
        straights: Side::ALL.map(|side| picture_for(Borders::side(side)).unwrap_or_default()),
        inner_corners: Side::ALL.map(|side| corner_for(Borders::corner_after(side))),
        outer_corners: Side::ALL
            .map(|side| corner_for(Borders::side(side).with(Borders::side(side.clockwise())))),
    };

    let places = Rect::of_size(Cell::splat(SIDE)).cells();
    let (dots, weights): (Vec<Dot>, Vec<u8>) =
        places.map(|place| sources.dot_and_weight(place)).unzip();
    (
        TilePicture::from_dots(|place| dots[index_of(place)]),
        Weights::new(|place| weights[index_of(place)]),
    )
}

impl MitreSources {
    /// A dot comes from the piece for the nearest border. It lies on a cut if two are as near.
    fn dot_and_weight(&self, place: Cell) -> (Dot, u8) {
        let by_distance = self.by_distance(place);
        let is_on_cut = matches!(by_distance[..], [(first, _), (second, _), ..] if first == second);
        let is_on_edge = Side::ALL.into_iter().any(|side| steps_to(side, place) == 0);
        let weight = if is_on_cut {
            0
        } else if is_on_edge {
            3
        } else {
            1
        };
        let (_, nearest) = by_distance[0];
        (nearest.dot(place), weight)
    }

    /// The picture for each border, with the border's distance from the dot, nearest first.
    fn by_distance(&self, place: Cell) -> Vec<(i32, &TilePicture)> {
        let mut pictures: Vec<(i32, &TilePicture)> = Vec::new();
        for side in Side::ALL {
            let next = side.clockwise();
            let steps = steps_to(side, place);
            let next_steps = steps_to(next, place);
            let steps_to_corner = steps.max(next_steps);
            // An outer corner's own piece goes before all others in its quarter of the picture.
            if let Some(corner) = &self.outer_corners[side as usize]
                && steps_to_corner < SIDE / 2
            {
                pictures.push((-1, corner));
            }
            if self.borders.has(Borders::side(side)) {
                pictures.push((steps, &self.straights[side as usize]));
            }
            if self.borders.has(Borders::corner_after(side)) {
                let further = if steps > next_steps { side } else { next };
                let picture = self.inner_corners[side as usize]
                    .as_ref()
                    .unwrap_or(&self.straights[further as usize]);
                pictures.push((steps_to_corner, picture));
            }
        }
        pictures.sort_by_key(|&(steps, _)| steps);
        pictures
    }
}
