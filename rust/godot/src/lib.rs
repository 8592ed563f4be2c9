//! The Godot classes of the addon. `docs/architecture.md` tells how they fit together.
//!
//! Doc comments on exported items become the editor's help, so they speak to game makers.

#![allow(unreachable_pub, reason = "gdext makes a public accessor for each property")]

// What the rest needs from the engine.
mod engine;

// What goes in, what comes out, and how a map gets into a scene.
mod results;
mod scene;
mod settings;

// The nodes.
mod companions;
mod generator;
mod overlay;
mod streamer;

// The preview, and what the editor's panels need.
mod editor;

// gdext's entry point must be an unsafe impl.
#[allow(unsafe_code)]
mod entry {
    use godot::init::InitStage;
    use godot::prelude::*;

    struct Addon;

    #[gdextension(entry_symbol = map_generator_init)]
    unsafe impl ExtensionLibrary for Addon {
        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::engine::join_abandoned_tasks();
            }
        }
    }
}
