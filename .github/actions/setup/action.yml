name: Set up
description: Installs Rust and Godot, and on Linux Godot's export templates.

inputs:
  godot:
    description: The version of Godot
    default: 4.6.3
  dotnet:
    description: Whether to take the .NET build, which is for Linux only here
    default: "false"

runs:
  using: composite
  steps:
    - uses: ./.github/actions/rust
    - name: Install Godot
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        VERSION: ${{ inputs.godot }}
        DOTNET: ${{ inputs.dotnet }}
      run: |
        # Godot calls 4.7.0 "4.7".
        version=${VERSION%.0}
        name=Godot_v$version-stable
        case $RUNNER_OS-$DOTNET in
          Linux-true) zip=${name}_mono_linux_x86_64 binary=$zip/${name}_mono_linux.x86_64 ;;
          Linux-*) zip=${name}_linux.x86_64 binary=$zip ;;
          Windows-*) zip=${name}_win64.exe binary=${name}_win64_console.exe ;;
          macOS-*) zip=${name}_macos.universal binary=Godot.app/Contents/MacOS/Godot ;;
        esac
        download() { gh release download "$version-stable" --repo godotengine/godot --pattern "$1"; }
        cd "$RUNNER_TEMP"
        download "$zip.zip"
        unzip -q "$zip.zip"
        echo "GODOT4_BIN=$RUNNER_TEMP/$binary" >> "$GITHUB_ENV"
        if [ "$RUNNER_OS-$DOTNET" = Linux-false ]; then
          download "${name}_export_templates.tpz"
          unzip -q "${name}_export_templates.tpz"
          mkdir -p ~/.local/share/godot/export_templates
          mv templates ~/.local/share/godot/export_templates/"$version.stable"
        fi
