//! The Godot classes of the addon. `docs/architecture.md` tells how they fit together.
//!
//! Doc comments on exported items become the editor's help, so they speak to game makers.

#![allow(
    unreachable_pub,
    reason = "gdext makes a public accessor for each property"
)]

// Each module imports only those above it.
mod engine;

mod resources;
mod results;

mod view;

mod nodes;

mod editor;

// gdext's entry point must be an unsafe impl.
#[allow(unsafe_code)]
mod entry {
    use godot::init::InitStage;
    use godot::prelude::*;

    struct Addon;

    #[gdextension(entry_symbol = map_generator_init)]
    unsafe impl ExtensionLibrary for Addon {
        fn on_stage_init(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::resources::register_enums();
                crate::results::register_enums();
                crate::nodes::generator::register_enums();
                crate::nodes::generator::NEW_PREVIEW.get_or_init(|| crate::editor::new_preview);
            }
        }

        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::engine::join_abandoned_tasks();
                crate::nodes::generator::forget_all();
            }
        }
    }
}
