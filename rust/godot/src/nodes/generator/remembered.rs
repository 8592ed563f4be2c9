//! The maps and worlds that `remember_as` keeps for as long as the game runs.
//!
//! A level that is in play is not copied. Its entry points to it, and gets its text when it goes. So
//! a level that the game has forgotten, or loaded anew, cannot write itself back as it leaves.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use godot::classes::Engine;
use godot::global::Error as Code;
use godot::init::is_main_thread;
use godot::prelude::*;
use mapgen_core::{Error, Result, Save, SaveName, read_collection, write_collection};

use super::MapGenerator;
use crate::engine::log_error;
use crate::engine::to_code;
use crate::results::save_text;
use crate::view::{MapView, SharedWorld};

thread_local! {
    /// Only the main thread's is used.
    static REMEMBERED: RefCell<BTreeMap<SaveName, Remembered>> = RefCell::default();
}

type WriteSave = dyn Fn() -> Result<String>;

#[derive(Clone)]
enum Remembered {
    InPlay(Weak<WriteSave>),
    Left(String),
}

impl Remembered {
    fn text(self) -> Result<String> {
        match self {
            Self::InPlay(write) => write.upgrade().ok_or(Error::Cancelled)?(),
            Self::Left(text) => Ok(text),
        }
    }
}

/// Keeps a level in play remembered. Dropping it stores the level as it is then.
pub(crate) struct Remembering {
    name: SaveName,
    write: Rc<WriteSave>,
    /// Whether nothing was remembered under its name before.
    is_new: bool,
}

impl Remembering {
    pub(super) fn of_map(generator: &Gd<MapGenerator>, view: &Rc<MapView>) -> Option<Self> {
        let map = view.subject.map()?;
        let name = name_for(generator, map.bind().map.recipe().depth.into())?;
        let view = Rc::downgrade(view);
        Some(Self::new(name, move || {
            let freed = view
                .upgrade()
                .map(|view| view.instances.freed_waiting_spawns());
            let save = Save::of(&map.bind().map);
            save.without_spawns(&freed.unwrap_or_default()).to_text()
        }))
    }

    pub(crate) fn of_world(generator: &Gd<MapGenerator>, world: &SharedWorld) -> Option<Self> {
        let name = name_for(generator, world.borrow().recipe().depth.into())?;
        let world = world.clone();
        Some(Self::new(name, move || Save::of(&world.borrow()).to_text()))
    }

    fn new(name: SaveName, write: impl Fn() -> Result<String> + 'static) -> Self {
        let write: Rc<WriteSave> = Rc::new(write);
        let entry = Remembered::InPlay(Rc::downgrade(&write));
        let before = REMEMBERED.with_borrow_mut(|all| all.insert(name.clone(), entry));
        Self {
            name,
            write,
            is_new: before.is_none(),
        }
    }

    pub(super) fn forget_if_new(self) {
        if self.is_new {
            REMEMBERED.with_borrow_mut(|all| all.remove(&self.name));
        }
    }
}

impl Drop for Remembering {
    fn drop(&mut self) {
        let own = Rc::downgrade(&self.write);
        if !matches!(entry_of(&self.name), Some(Remembered::InPlay(write)) if write.ptr_eq(&own)) {
            return;
        }
        let text = (self.write)().inspect_err(log_error);
        REMEMBERED.with_borrow_mut(|all| match text {
            Ok(text) => all.insert(self.name.clone(), Remembered::Left(text)),
            Err(_) => all.remove(&self.name),
        });
    }
}

/// The save that the generator is to show in place of a new map or world.
pub(crate) fn remembered_save(generator: &Gd<MapGenerator>) -> Option<String> {
    let name = name_for(generator, generator.bind().depth)?;
    let text = entry_of(&name)?.text();
    text.inspect_err(log_error).ok()
}

pub(crate) fn forget_all() {
    REMEMBERED.take();
}

#[godot_api(secondary)]
impl MapGenerator {
    /// All maps and worlds that [member remember_as] has kept, the current ones too, as one JSON text
    /// for your game's save. It logs an error and returns "" if that would be larger than 64 MiB.
    #[func]
    fn save_remembered() -> String {
        let text = require_main_thread("save_remembered()").and_then(|()| write_all());
        text.inspect_err(log_error).unwrap_or_default()
    }

    /// Replaces all that is remembered with the text of [method save_remembered]. Then change to the
    /// saved level, or call [method generate]. A damaged text logs an error, and changes nothing.
    #[func]
    fn load_remembered(text: GString) -> Code {
        let result = require_main_thread("load_remembered()").and_then(|()| read_all(&text));
        to_code(result.inspect_err(log_error))
    }

    /// Forgets the maps of this [member remember_as] at every depth or, with no name, all maps. Call
    /// it when a new game begins.
    #[func]
    fn forget_remembered(#[opt(default = "")] name: GString) {
        if let Err(error) = require_main_thread("forget_remembered()") {
            godot_error!("{error}");
        }
        let unwanted = SaveName::new(&name.to_string(), 0).name;
        REMEMBERED
            .with_borrow_mut(|all| all.retain(|own, _| !name.is_empty() && own.name != unwanted));
    }
}

fn write_all() -> Result<String> {
    let mut saves = Vec::new();
    for (name, entry) in REMEMBERED.with_borrow(Clone::clone) {
        saves.push((name, entry.text()?));
    }
    write_collection(saves)
}

fn read_all(text: &GString) -> Result<()> {
    let saves = read_collection(&save_text(text)?)?.into_iter();
    REMEMBERED.set(
        saves
            .map(|(name, save)| (name, Remembered::Left(save)))
            .collect(),
    );
    Ok(())
}

fn entry_of(name: &SaveName) -> Option<Remembered> {
    REMEMBERED.with_borrow(|all| all.get(name).cloned())
}

/// `None` if the generator remembers nothing.
fn name_for(generator: &Gd<MapGenerator>, depth: i64) -> Option<SaveName> {
    let name = SaveName::new(&generator.bind().remember_as.to_string(), depth);
    if name.name.is_empty() || Engine::singleton().is_editor_hint() {
        return None;
    }
    if let Err(error) = require_main_thread("A generator with remember_as") {
        godot_error!("{error}");
        return None;
    }
    Some(name)
}

fn require_main_thread(call: &'static str) -> Result<()> {
    if is_main_thread() {
        return Ok(());
    }
    let demand = "the remembered maps belong to the main thread. Use call_deferred()";
    Err(Error::setting(call, "used on another thread", demand))
}
