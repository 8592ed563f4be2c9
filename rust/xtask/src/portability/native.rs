//! Checks of ELF, PE and Mach-O libraries.

use anyhow::{Context, Result, ensure};
use object::read::macho::{FatArch, MachOFatFile32, MachOFile64};
use object::{
    Architecture, Endianness, File, ImportFlags, NameOrOrdinal, Object, ObjectSection,
    ObjectSegment, macho,
};

use super::{ENTRY_SYMBOL, check_size};
use crate::platform::{ANDROID_PAGE_SIZE, GLIBC, MACOS};

// For each system, the libraries that it always has, by the start of their names.
const PART_OF_GLIBC: &[&str] = &[
    "libc.so.",
    "libdl.so.",
    "libm.so.",
    "libpthread.so.",
    "ld-linux-",
];
const PART_OF_WINDOWS: &[&str] = &[
    "api-ms-win-",
    "bcryptprimitives.dll",
    "kernel32.dll",
    "ntdll.dll",
    "userenv.dll",
    "ws2_32.dll",
];
const PART_OF_APPLE: &[&str] = &["/usr/lib/"];
const PART_OF_ANDROID: &[&str] = &["libc.so", "libdl.so", "liblog.so", "libm.so"];

pub(super) fn check_linux(library: &[u8], architecture: Architecture) -> Result<()> {
    for import in File::parse(library)?.imports()? {
        if let ImportFlags::Elf {
            version: Some(version),
            ..
        } = import?.flags()
        {
            check_symbol_version(&String::from_utf8_lossy(version))?;
        }
    }
    check_image(library, architecture, PART_OF_GLIBC)
}

pub(super) fn check_windows(library: &[u8]) -> Result<()> {
    check_image(library, Architecture::X86_64, PART_OF_WINDOWS)
}

pub(super) fn check_macos(library: &[u8]) -> Result<()> {
    let universal = MachOFatFile32::parse(library).context("it is not a universal binary")?;
    for architecture in [Architecture::Aarch64, Architecture::X86_64] {
        let slice = universal
            .arches()
            .iter()
            .find(|slice| slice.architecture() == architecture)
            .with_context(|| format!("it has no code for {architecture:?}"))?;
        let image = slice.data(library)?;
        check_image(image, architecture, PART_OF_APPLE)?;
        check_macos_version(image)?;
        check_room_for_signature(image)?;
    }
    Ok(())
}

fn check_macos_version(image: &[u8]) -> Result<()> {
    let file = MachOFile64::<Endianness>::parse(image)?;
    let (version, _) = file
        .build_version()?
        .context("it names no version of macOS")?;
    let needed = version.minos.get(file.endian()).major();
    ensure!(
        u32::from(needed) <= MACOS,
        "it needs macOS {needed}, past {MACOS}"
    );
    Ok(())
}

/// Godot signs a library on export, and needs 16 bytes between the load commands and the code for that.
fn check_room_for_signature(image: &[u8]) -> Result<()> {
    let file = MachOFile64::<Endianness>::parse(image)?;
    let commands = file.macho_header().sizeofcmds.get(file.endian()) as usize;
    let end_of_commands = size_of::<macho::MachHeader64<Endianness>>() + commands;
    let code = file
        .section_by_name("__text")
        .and_then(|code| code.file_range());
    let (start_of_code, _) = code.context("it has no code")?;
    ensure!(
        end_of_commands + 16 <= start_of_code as usize,
        "its header has no room for a signature, so a game with it could not be exported"
    );
    Ok(())
}

pub(super) fn check_android(library: &[u8], architecture: Architecture) -> Result<()> {
    let file = File::parse(library)?;
    // The NDK's start-up code brings this note, so a library that was linked against stubs lacks
    // it.
    ensure!(
        file.section_by_name(".note.android.ident").is_some(),
        "it was not linked with the Android NDK"
    );
    ensure!(
        file.segments()
            .all(|segment| segment.align() >= ANDROID_PAGE_SIZE),
        "it is not aligned to pages of {ANDROID_PAGE_SIZE} bytes"
    );
    check_image(library, architecture, PART_OF_ANDROID)
}

pub(super) fn check_ios(library: &[u8]) -> Result<()> {
    let file = MachOFile64::<Endianness>::parse(library)?;
    let system = file
        .build_version()?
        .map(|(version, _)| version.platform.get(file.endian()));
    ensure!(
        system == Some(macho::PLATFORM_IOS),
        "it was not linked for an iOS device"
    );
    check_image(library, Architecture::Aarch64, PART_OF_APPLE)
}

fn check_image(image: &[u8], architecture: Architecture, system_libraries: &[&str]) -> Result<()> {
    let file = File::parse(image)?;
    ensure!(
        file.architecture() == architecture,
        "it is for {:?}, not {architecture:?}",
        file.architecture()
    );
    for import in file.imports()? {
        check_dependency(
            &String::from_utf8_lossy(import?.library()),
            system_libraries,
        )?;
    }
    let exports: Vec<_> = file.exports()?.collect::<Result<_, _>>()?;
    ensure!(
        exports.iter().any(|export| is_entry_symbol(export.name())),
        "it does not export {ENTRY_SYMBOL}"
    );
    check_size(image)
}

fn is_entry_symbol(symbol: NameOrOrdinal<&[u8]>) -> bool {
    // Only the end is compared, because Mach-O puts an underscore in front of each name.
    matches!(symbol, NameOrOrdinal::Name(name) if name.ends_with(ENTRY_SYMBOL.as_bytes()))
}

/// An empty name passes, because an ELF symbol without a version names no library.
fn check_dependency(library: &str, system_libraries: &[&str]) -> Result<()> {
    let is_present = system_libraries
        .iter()
        .any(|start| library.to_lowercase().starts_with(start));
    ensure!(
        library.is_empty() || is_present,
        "it needs {library}, which players may not have"
    );
    Ok(())
}

fn check_symbol_version(version: &str) -> Result<()> {
    let needed = glibc_number(version);
    ensure!(
        needed.is_some_and(|needed| needed <= GLIBC),
        "it needs {version}, past glibc {}.{}",
        GLIBC.0,
        GLIBC.1
    );
    Ok(())
}

/// The major and minor parts of a symbol's version, such as `GLIBC_2.2.5`.
fn glibc_number(version: &str) -> Option<(u32, u32)> {
    let mut parts = version.trim_start_matches("GLIBC_").split('.');
    let major = parts.next()?.parse().ok()?;
    let minor = parts.next()?.parse().ok()?;
    Some((major, minor))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A Mach-O library of one segment, whose code begins `gap` bytes after the load commands.
    fn macos_image(gap: u32) -> Vec<u8> {
        let words =
            |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
        let name = |name: &str| format!("{name:\0<16}").into_bytes();
        let commands = 72 + 80;
        [
            words(&[0xfeed_facf, 0x0100_0007, 3, 6, 1, commands, 0, 0]),
            words(&[0x19, commands]),
            name("__TEXT"),
            words(&[0, 0, 0, 0, 0, 0, 0, 0, 5, 5, 1, 0]),
            name("__text"),
            name("__TEXT"),
            words(&[0, 0, 4, 0, 32 + commands + gap, 0, 0, 0, 0, 0, 0, 0]),
            vec![0; gap as usize + 4],
        ]
        .concat()
    }

    #[test]
    fn macos_header_needs_room_for_a_signature() -> Result<()> {
        assert!(check_room_for_signature(&macos_image(8)).is_err());
        check_room_for_signature(&macos_image(16))
    }

    #[test]
    fn glibc_versions_compare_as_numbers() {
        let is_accepted = |version| check_symbol_version(version).is_ok();
        assert!(
            ["GLIBC_2.2.5", "GLIBC_2.3", "GLIBC_2.28"]
                .into_iter()
                .all(is_accepted)
        );
        assert!(
            !["GLIBC_2.29", "GLIBC_2.100", "GLIBC_PRIVATE"]
                .into_iter()
                .any(is_accepted)
        );
    }

    #[test]
    fn compiler_runtimes_are_not_part_of_windows() {
        let is_accepted = |library| check_dependency(library, PART_OF_WINDOWS).is_ok();
        assert!(
            ["KERNEL32.dll", "api-ms-win-crt-heap-l1-1-0.dll"]
                .into_iter()
                .all(is_accepted)
        );
        assert!(
            ![
                "VCRUNTIME140.dll",
                "libgcc_s_seh-1.dll",
                "libwinpthread-1.dll"
            ]
            .into_iter()
            .any(is_accepted)
        );
    }
}
