//! What a WebAssembly module says about itself.

use anyhow::Result;
use wasmparser::{Parser, Payload, TypeRef};

use crate::platform::Platform;

/// The addon's library, or the engine of a template.
#[derive(Default)]
pub(crate) struct Module<'a> {
    /// Whether it is a library that can be loaded, or an engine that can load one.
    pub is_linkable: bool,
    pub imports_exceptions: bool,
    pub exports: Vec<&'a str>,
    shares_memory: bool,
}

impl<'a> Module<'a> {
    pub(crate) fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut module = Self::default();
        for payload in Parser::new(0).parse_all(bytes) {
            match payload? {
                Payload::CustomSection(section) => {
                    module.is_linkable |= section.name() == "dylink.0"
                }
                Payload::ImportSection(section) => {
                    for import in section.into_imports() {
                        match import?.ty {
                            TypeRef::Memory(memory) => module.shares_memory |= memory.shared,
                            TypeRef::Tag(_) => module.imports_exceptions = true,
                            _ => {}
                        }
                    }
                }
                Payload::ExportSection(section) => {
                    for export in section {
                        module.exports.push(export?.name);
                    }
                }
                _ => {}
            }
        }
        Ok(module)
    }

    /// The web platform with threads if the memory is shared, or else the one without. An engine
    /// and its libraries must agree on this.
    pub(crate) fn platform(&self) -> Platform {
        if self.shares_memory {
            Platform::WebThreads
        } else {
            Platform::WebNoThreads
        }
    }
}
