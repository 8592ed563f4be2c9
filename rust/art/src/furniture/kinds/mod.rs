//! One kind a file: its art, and its rules from large to small.

mod barracks;
mod camp;
mod crypt;
mod dining_hall;
mod forge;
mod garden;
mod library;
mod prison;
mod shrine;
mod storeroom;
mod throne_room;
mod treasury;

use super::kind::Kind;

pub(crate) fn all() -> [Kind; 12] {
    [
        library::kind(),
        shrine::kind(),
        barracks::kind(),
        dining_hall::kind(),
        storeroom::kind(),
        prison::kind(),
        crypt::kind(),
        forge::kind(),
        treasury::kind(),
        throne_room::kind(),
        garden::kind(),
        camp::kind(),
    ]
}
