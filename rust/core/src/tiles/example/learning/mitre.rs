//! Cuts and joins the straight pieces as the mitre of a picture frame is. That shows how a missing piece must look,
//! above all at the edges where its neighbours meet it.

use std::rc::Rc;

use super::pieces::Pieces;
use crate::grid::{Cell, Rect, Side};
use crate::tiles::example::TilePicture;
use crate::tiles::example::level::Stack;
use crate::tiles::example::picture::{SIDE, Weights, steps_to};
use crate::tiles::example::situation::{Borders, Situation};

/// Each dot comes from the piece for the nearest of the borders. The weights favour the edges, and leave out the cuts.
pub(super) fn mitre(
    pieces: &Pieces,
    situation: Situation,
    picture_of: impl Fn(&Stack) -> Rc<TilePicture>,
) -> (TilePicture, Weights) {
    let picture_for = |borders: Borders| {
        let piece = pieces
            .piece(Situation {
                borders,
                ..situation
            })
            .filter(|_| situation.borders.has(borders));
        piece.map(&picture_of)
    };
    let straight = |side: Side| {
        pieces.piece(Situation {
            borders: Borders::side(side),
            ..situation
        })
    };
    let straights = Side::ALL.map(|side| straight(side).map(&picture_of).unwrap_or_default());
    let inner_corners = Side::ALL.map(|side| picture_for(Borders::corner_after(side)));
    let outer_corners = Side::ALL
        .map(|side| picture_for(Borders::side(side).with(Borders::side(side.clockwise()))));

    let dots = Rect::of_size(Cell::splat(SIDE)).cells().map(|place| {
        let mut sources: Vec<(i32, &TilePicture)> = Vec::new();
        for side in Side::ALL {
            let next = side.clockwise();
            let [steps, next_steps] = [side, next].map(|side| steps_to(side, place));
            if let Some(corner) = outer_corners[side as usize]
                .as_ref()
                .filter(|_| steps.max(next_steps) < SIDE / 2)
            {
                sources.push((-1, corner));
            }
            if situation.borders.has(Borders::side(side)) {
                sources.push((steps, &straights[side as usize]));
            }
            if situation.borders.has(Borders::corner_after(side)) {
                let further = if steps > next_steps { side } else { next };
                let picture = inner_corners[side as usize]
                    .as_ref()
                    .unwrap_or(&straights[further as usize]);
                sources.push((steps.max(next_steps), picture));
            }
        }
        sources.sort_by_key(|&(steps, _)| steps);
        let is_on_cut = matches!(sources[..], [(first, _), (second, _), ..] if first == second);
        (sources[0].1.dot(place), is_on_cut)
    });
    let dots: Vec<_> = dots.collect();
    let at = |place: Cell| dots[(place.y * SIDE + place.x) as usize];
    let weight_at = |place: Cell| {
        let is_on_edge = Side::ALL.into_iter().any(|side| steps_to(side, place) == 0);
        match at(place) {
            (_, true) => 0,
            _ if is_on_edge => 3,
            _ => 1,
        }
    };
    (
        TilePicture::from_dots(|place| at(place).0),
        Weights::new(weight_at),
    )
}
