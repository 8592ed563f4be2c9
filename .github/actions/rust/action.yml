name: Set up Rust
description: Installs the version of Rust in RUSTUP_TOOLCHAIN, and restores Cargo's cache.

runs:
  using: composite
  steps:
    - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      shell: bash
    - uses: Swatinem/rust-cache@v2
