name: Release

# A tag drafts a release. A manual run only builds, and leaves the files as artifacts. Neither uploads to a registry.
on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

env:
  MATURIN: maturin==1.17.0
  RUSTUP_TOOLCHAIN: stable

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      matrix:
        include:
          # Linked statically, so one binary serves every distribution, Alpine included.
          - runner: ubuntu-24.04
            target: x86_64-unknown-linux-musl
            npm: linux-x64
            vsix: linux-x64 alpine-x64
          - runner: ubuntu-24.04-arm
            target: aarch64-unknown-linux-musl
            npm: linux-arm64
            vsix: linux-arm64 alpine-arm64
          - { runner: macos-15-intel, target: x86_64-apple-darwin, npm: darwin-x64, vsix: darwin-x64 }
          - { runner: macos-15, target: aarch64-apple-darwin, npm: darwin-arm64, vsix: darwin-arm64 }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, npm: win32-x64, vsix: win32-x64, suffix: .exe }
    env:
      TARGET: ${{ matrix.target }}
      BINARY: target/${{ matrix.target }}/release/agentmd${{ matrix.suffix }}
      # Users then need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false

      - name: Build the binary and its wheel
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET" --no-self-update
          options=(--release --target "$TARGET" --out dist)
          if [[ $RUNNER_OS == Linux ]]; then
            # The allocator is written in C.
            sudo apt-get update && sudo apt-get install --yes musl-tools
            export "CC_${TARGET//-/_}=musl-gcc"
            options+=(--compatibility manylinux2014 musllinux_1_1)
          fi
          pipx run "$MATURIN" build "${options[@]}"

      - name: Pack the binary for npm
        env:
          PLATFORM: ${{ matrix.npm }}
        run: |
          node packaging/npm/pack.mjs --out dist --binary "$BINARY" --platform "$PLATFORM"
          node packaging/npm/pack.mjs --out launcher

      - name: Run the example with the binary, the wheel and the npm packages
        run: |
          run_example() {
            status=0
            output=$("$@" check examples/seven-agents) || status=$?
            echo "$output"
            [[ $status == 1 && $output == *misspelt-key* ]] || exit 1
          }
          run_example "$BINARY"
          run_example pipx run --spec dist/*.whl agentmd
          npm install --offline --prefix installed ./launcher/*.tgz ./dist/*.tgz
          run_example installed/node_modules/.bin/agentmd

      - name: Compare the versions with the tag
        if: github.ref_type == 'tag'
        run: |
          version=${GITHUB_REF_NAME#v}
          test "$("$BINARY" --version)" = "agentmd $version"
          test "$(node --print 'require("./editors/vscode/package.json").version')" = "$version"

      - name: Archive the binary
        run: |
          name=agentmd-$TARGET
          mkdir "$name"
          cp "$BINARY" README.md LICENSE "$name"
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "dist/$name.zip" "$name"
          else
            tar -czf "dist/$name.tar.gz" "$name"
          fi

      - name: Package the VS Code extension
        working-directory: editors/vscode
        env:
          PLATFORMS: ${{ matrix.vsix }}
        run: |
          npm ci
          for platform in $PLATFORMS; do
            npm run package -- --binary "../../$BINARY" --target "$platform" --out "../../dist/agentmd-$platform.vsix"
          done

      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.target }}
          path: dist/
          if-no-files-found: error

  assemble:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v6
        with:
          path: dist
          merge-multiple: true
      - name: Add what all platforms share, and the checksums
        run: |
          node packaging/npm/pack.mjs --out dist
          pipx run "$MATURIN" sdist --out dist
          # By this, the Action knows the release when it is pinned to a commit.
          git rev-parse HEAD >dist/COMMIT
          cd dist
          sha256sum agentmd* COMMIT >SHA256SUMS
      - uses: actions/upload-artifact@v5
        with:
          name: release
          path: dist/

  draft:
    if: github.event_name == 'push'
    needs: assemble
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: release
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes agentmd* COMMIT SHA256SUMS
