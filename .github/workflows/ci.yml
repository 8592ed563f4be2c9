# Tests on the three systems, builds one zip for every platform, and tries that zip on those three.
# A tag such as v1.2.3 also publishes it.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  # A newer clippy may reject what this one accepts, and the web build uses unstable flags.
  RUSTUP_TOOLCHAIN: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/setup
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os != 'Linux'
        run: cargo xtask test

  other-godots:
    strategy:
      fail-fast: false
      matrix:
        godot: [4.4.1, 4.5.1, newest]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - id: godot
        name: Choose the version
        run: |
          version=${{ matrix.godot }}
          if [ "$version" = newest ]; then
            version=$(gh release list --repo godotengine/godot --exclude-pre-releases --json tagName --jq '.[].tagName' |
              sed 's/-stable$//' | sort --version-sort | tail -n 1)
            [[ $version == *.*.* ]] || version=$version.0
          fi
          echo "version=$version" >> "$GITHUB_OUTPUT"
        env:
          GH_TOKEN: ${{ github.token }}
      - uses: ./.github/actions/setup
        with:
          godot: ${{ steps.godot.outputs.version }}
      # This loads every script, the editor's too, which the tests on 4.4 leave out.
      - run: cargo xtask check-types
      - run: cargo xtask test --engine-only

  csharp:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 8.0.x
      - uses: ./.github/actions/setup
        with:
          dotnet: true
      - run: dotnet build tools/csharp_project
      - run: cargo xtask install tools/csharp_project
      - name: Run the example
        run: |
          "$GODOT4_BIN" --headless --path tools/csharp_project --quit-after 5 2>&1 | tee run.log
          grep --quiet --extended-regexp 'The cave has [1-9][0-9]* rooms' run.log
          if grep ERROR run.log; then exit 1; fi

  web:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/setup
      - name: Install the web toolchain
        run: |
          rustup component add rust-src
          git clone --depth 1 --branch 4.0.9 https://github.com/emscripten-core/emsdk "$RUNNER_TEMP/emsdk"
          "$RUNNER_TEMP/emsdk/emsdk" install 4.0.9
          "$RUNNER_TEMP/emsdk/emsdk" activate 4.0.9
          echo "$RUNNER_TEMP/emsdk/upstream/emscripten" >> "$GITHUB_PATH"
      - run: cargo xtask package --only web.wasm32.nothreads web.wasm32.threads
      - name: Play the sample with Godot's official templates
        run: cargo xtask check-web ~/.local/share/godot/export_templates/*/web_dlink_{nothreads_,}release.zip
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: web-screenshots
          path: target/check-web/*.png
      - uses: actions/upload-artifact@v6
        with:
          name: part-web
          path: dist/*.zip
          if-no-files-found: error

  ios:
    runs-on: macos-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/rust
      - run: rustup target add aarch64-apple-ios
      - run: cargo xtask package --only ios.arm64
      - uses: actions/upload-artifact@v6
        with:
          name: part-ios
          path: dist/*.zip
          if-no-files-found: error

  package:
    needs: [web, ios]
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: ./.github/actions/rust
      - name: Install the cross toolchains and emulators
        run: |
          rustup target add aarch64-unknown-linux-gnu x86_64-pc-windows-gnu aarch64-apple-darwin x86_64-apple-darwin
          rustup target add aarch64-linux-android x86_64-linux-android
          pip install cargo-zigbuild "ziglang<0.16"
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends qemu-user libc6-arm64-cross wine wine64
      - uses: actions/download-artifact@v7
        with:
          pattern: part-*
          path: parts
      # The runner comes with the Android NDK, at ANDROID_NDK_HOME.
      - run: cargo xtask package --all --reuse parts/*/*.zip
      - run: cargo xtask cross-check
      - uses: actions/upload-artifact@v6
        with:
          name: package
          path: dist/*.zip
          if-no-files-found: error

  check-package:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/setup
      - uses: actions/download-artifact@v7
        with:
          name: package
          path: dist
      - run: cargo xtask check-package dist/*.zip

  release:
    if: github.ref_type == 'tag'
    needs: [test, other-godots, csharp, check-package]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: package
      # The zip is named after the version in Cargo.toml, so a tag that differs from it fails here.
      - run: gh release create "$GITHUB_REF_NAME" "map_generator-${GITHUB_REF_NAME#v}.zip" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
