//! Reading the libraries back from a package.

use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use super::FOLDER;
use crate::platform::Platform;
use crate::{files, portability};

/// The libraries in an earlier package. Each is checked as if it had been built here.
pub(crate) fn libraries_in(zip: &Path) -> Result<Vec<(Platform, Vec<u8>)>> {
    let mut archive = ZipArchive::new(Cursor::new(files::read(zip)?))?;
    let mut libraries = Vec::new();
    for platform in Platform::ALL {
        let path = format!("{FOLDER}/{}", platform.library_path());
        if let Some(index) = archive.index_for_name(&path) {
            let mut library = Vec::new();
            archive.by_index(index)?.read_to_end(&mut library)?;
            portability::check(platform, &library).context(platform.name())?;
            libraries.push((platform, library));
        }
    }
    ensure!(!libraries.is_empty(), "it holds no library");
    Ok(libraries)
}
