//! Reads a built library, to see that it will load on a player's machine.

use anyhow::{Context, Result, ensure};
use object::read::macho::{FatArch, MachOFatFile32};
use object::{Architecture, File, ImportFlags, NameOrOrdinal, Object};

use crate::platform::{GLIBC, Platform};

const ENTRY_SYMBOL: &str = "map_generator_init";

/// How the names of the libraries that every such system has begin.
const PART_OF_GLIBC: &[&str] = &["libc.so.", "libdl.so.", "libm.so.", "libpthread.so.", "ld-linux-"];
const PART_OF_WINDOWS: &[&str] =
    &["api-ms-win-", "bcryptprimitives.dll", "kernel32.dll", "ntdll.dll", "userenv.dll", "ws2_32.dll"];
const PART_OF_MACOS: &[&str] = &["/usr/lib/"];

pub(crate) fn check(platform: Platform, library: &[u8]) -> Result<()> {
    match platform {
        Platform::LinuxX86_64 => check_image(library, Architecture::X86_64, PART_OF_GLIBC),
        Platform::LinuxArm64 => check_image(library, Architecture::Aarch64, PART_OF_GLIBC),
        Platform::Windows => check_image(library, Architecture::X86_64, PART_OF_WINDOWS),
        Platform::Macos => {
            let universal = MachOFatFile32::parse(library).context("it is not a universal binary")?;
            [Architecture::Aarch64, Architecture::X86_64].into_iter().try_for_each(|architecture| {
                let slice = universal.arches().iter().find(|slice| slice.architecture() == architecture);
                let slice = slice.with_context(|| format!("it has no code for {architecture:?}"))?;
                check_image(slice.data(library)?, architecture, PART_OF_MACOS)
            })
        }
    }
}

fn check_image(image: &[u8], architecture: Architecture, system_libraries: &[&str]) -> Result<()> {
    let file = File::parse(image)?;
    ensure!(file.architecture() == architecture, "it is for {:?}, not {architecture:?}", file.architecture());
    for import in file.imports()? {
        let import = import?;
        check_dependency(&String::from_utf8_lossy(import.library()), system_libraries)?;
        if let ImportFlags::Elf { version: Some(version), .. } = import.flags() {
            check_symbol_version(&String::from_utf8_lossy(version))?;
        }
    }
    // Mach-O puts an underscore in front.
    let is_entry =
        |name| matches!(name, NameOrOrdinal::Name::<&[u8]>(name) if name.ends_with(ENTRY_SYMBOL.as_bytes()));
    let exports: Vec<_> = file.exports()?.collect::<Result<_, _>>()?;
    ensure!(exports.iter().any(|export| is_entry(export.name())), "it does not export {ENTRY_SYMBOL}");
    Ok(())
}

/// An ELF symbol without a version names no library.
fn check_dependency(library: &str, system_libraries: &[&str]) -> Result<()> {
    let is_present = system_libraries.iter().any(|start| library.to_lowercase().starts_with(start));
    ensure!(library.is_empty() || is_present, "it needs {library}, which players may not have");
    Ok(())
}

fn check_symbol_version(version: &str) -> Result<()> {
    let mut numbers = version.trim_start_matches("GLIBC_").split('.').map(|number| number.parse().ok());
    let needed = numbers.next().flatten().zip(numbers.next().flatten());
    ensure!(
        needed.is_some_and(|needed| needed <= GLIBC),
        "it needs {version}, past glibc {}.{}",
        GLIBC.0,
        GLIBC.1
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn glibc_versions_compare_as_numbers() {
        let is_accepted = |version| check_symbol_version(version).is_ok();
        assert!(["GLIBC_2.2.5", "GLIBC_2.3", "GLIBC_2.28"].into_iter().all(is_accepted));
        assert!(!["GLIBC_2.29", "GLIBC_2.100", "GLIBC_PRIVATE"].into_iter().any(is_accepted));
    }

    #[test]
    fn compiler_runtimes_are_not_part_of_windows() {
        let is_accepted = |library| check_dependency(library, PART_OF_WINDOWS).is_ok();
        assert!(["KERNEL32.dll", "api-ms-win-crt-heap-l1-1-0.dll"].into_iter().all(is_accepted));
        assert!(
            !["VCRUNTIME140.dll", "libgcc_s_seh-1.dll", "libwinpthread-1.dll"].into_iter().any(is_accepted)
        );
    }

    #[test]
    fn ordinary_program_passes_for_no_platform() -> Result<()> {
        let program = std::fs::read(std::env::current_exe()?)?;
        assert!(Platform::ALL.into_iter().all(|platform| check(platform, &program).is_err()));
        Ok(())
    }
}
