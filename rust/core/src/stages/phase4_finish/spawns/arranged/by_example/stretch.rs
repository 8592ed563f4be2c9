//! Carries a place along one axis over to a room of another size, as a nine-patch does.

use super::groups::PlaceInRow;

/// A thing with no more cells between it and a wall keeps that distance.
const NEAR_A_WALL: i32 = 1;

/// The lengths of the example's room and of the new one.
#[derive(Clone, Copy)]
pub(super) struct AxisStretch {
    pub old: i32,
    pub new: i32,
}

impl AxisStretch {
    /// Where a group begins in the new room. One of a row may get several places, or none.
    pub(super) fn places(self, from: i32, length: i32, row: Option<PlaceInRow>) -> Vec<i32> {
        let Some(PlaceInRow { index, count, step }) = row else {
            return vec![self.start(from, length, length)];
        };
        let old_span = (count - 1) * step + length;
        let wanted_span = if 2 * old_span >= self.old {
            (old_span + self.new - self.old).max(old_span * self.new / self.old)
        } else {
            old_span.min(self.new)
        };
        let gaps = (wanted_span - length).max(0) / step;
        // A loose row from one corner to the other still ends in both.
        let span = if old_span == self.old && step > length && gaps > 0 {
            self.new
        } else {
            gaps * step + length
        };
        let first = self.start(from - index * step, old_span, span);
        // The ends stay the ends, and those between take turns.
        let member_at = |place: i32| match place {
            0 => 0,
            _ if place == gaps => count - 1,
            _ => 1 + (place - 1) % (count - 2),
        };
        let own = (0..=gaps).filter(|&place| member_at(place) == index);
        own.map(|place| first + place * (span - length) / gaps.max(1))
            .collect()
    }

    fn start(self, before: i32, old_length: i32, new_length: i32) -> i32 {
        let after = self.old - before - old_length;
        let free = self.new - new_length;
        let nearer = before.min(after);
        let is_centered = before == after || (nearer > 0 && (before - after).abs() == 1);
        if is_centered || free <= 0 {
            return free / 2;
        }
        // Measuring from the nearer wall keeps a pair symmetric.
        let gap = if nearer <= NEAR_A_WALL {
            nearer
        } else {
            ((2 * nearer * free + before + after) / (2 * (before + after))).max(1)
        };
        let gap = gap.min(free / 2);
        if before < after { gap } else { free - gap }
    }
}
