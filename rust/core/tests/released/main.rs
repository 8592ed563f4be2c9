//! What each release generated and saved, which every later one must keep.

mod describe;
mod first_release;
mod second_release;
