//! Reads a built library, to see that it will load on a player's machine.

mod native;

use anyhow::{Result, ensure};
use object::Architecture;

use crate::platform::Platform;
use crate::wasm::Module;

const ENTRY_SYMBOL: &str = "map_generator_init";
/// The size limit of one architecture's library, which every player has to download.
const MOST_BYTES: usize = 12_000_000;

pub(crate) fn check(platform: Platform, library: &[u8]) -> Result<()> {
    match platform {
        Platform::LinuxX86_64 => native::check_linux(library, Architecture::X86_64),
        Platform::LinuxArm64 => native::check_linux(library, Architecture::Aarch64),
        Platform::Windows => native::check_windows(library),
        Platform::Macos => native::check_macos(library),
        Platform::WebNoThreads | Platform::WebThreads => check_web(library, platform),
        Platform::AndroidArm64 => native::check_android(library, Architecture::Aarch64),
        Platform::AndroidX86_64 => native::check_android(library, Architecture::X86_64),
        Platform::Ios => native::check_ios(library),
    }
}

fn check_web(library: &[u8], platform: Platform) -> Result<()> {
    let module = Module::parse(library)?;
    ensure!(module.is_linkable, "it is not a side module");
    ensure!(
        module.platform() == platform,
        "it is for {}",
        module.platform().name()
    );
    ensure!(
        module.exports.contains(&ENTRY_SYMBOL),
        "it does not export {ENTRY_SYMBOL}"
    );
    // Godot's templates are built without exceptions, and refuse to load a library that needs them.
    ensure!(
        !module.imports_exceptions,
        "it needs WebAssembly exceptions"
    );
    check_size(library)
}

fn check_size(image: &[u8]) -> Result<()> {
    ensure!(
        image.len() <= MOST_BYTES,
        "it has {} bytes, and the limit is {MOST_BYTES}",
        image.len()
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A side module that imports a memory and exports it under the entry's name.
    fn side_module(is_shared: bool) -> Vec<u8> {
        let limits = [if is_shared { 3 } else { 1 }, 1, 1];
        let import = [b"\x02\x09\x01\x01e\x01m\x02".as_slice(), &limits].concat();
        [
            b"\0asm\x01\0\0\0\0\x09\x08dylink.0".as_slice(),
            &import,
            b"\x07\x16\x01\x12map_generator_init\x02\0",
        ]
        .concat()
    }

    #[test]
    fn ordinary_program_passes_for_no_platform() -> Result<()> {
        let program = std::fs::read(std::env::current_exe()?)?;
        assert!(
            Platform::ALL
                .into_iter()
                .all(|platform| check(platform, &program).is_err())
        );
        Ok(())
    }

    #[test]
    fn web_library_passes_only_for_its_own_kind_of_template() -> Result<()> {
        check(Platform::WebThreads, &side_module(true))?;
        check(Platform::WebNoThreads, &side_module(false))?;
        assert!(check(Platform::WebThreads, &side_module(false)).is_err());
        assert!(check(Platform::WebNoThreads, &side_module(true)).is_err());
        Ok(())
    }

    #[test]
    fn library_past_the_size_limit_is_refused() {
        assert!(check_size(&vec![0; MOST_BYTES]).is_ok());
        assert!(check_size(&vec![0; MOST_BYTES + 1]).is_err());
    }
}
