# Builds a .vsix and a stand-alone archive on each platform. A tag also drafts a release; a manual run only builds.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          # An older Ubuntu, so that the binary asks for an older glibc.
          - { platform: linux-x64, runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { platform: darwin-x64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: darwin-arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { platform: win32-x64, runner: windows-2025, target: x86_64-pc-windows-msvc }
          - { platform: win32-arm64, runner: windows-11-arm, target: aarch64-pc-windows-msvc }
    env:
      PLATFORM: ${{ matrix.platform }}
      TARGET: ${{ matrix.target }}
      FIXLENS_BIN: target/${{ matrix.target }}/release/fixlens${{ startsWith(matrix.platform, 'win32') && '.exe' || '' }}
      # Windows has no C runtime of its own to rely on.
      RUSTFLAGS: ${{ startsWith(matrix.platform, 'win32') && '-C target-feature=+crt-static' || '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - name: Read the version
        run: |
          version=$(node -p 'require("./package.json").version')
          if [ "$GITHUB_REF_TYPE" = tag ] && [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but package.json says $version."
            exit 1
          fi
          echo "VERSION=$version" >> "$GITHUB_ENV"
      - name: Build the server
        run: |
          rustup toolchain install 1.95 --profile minimal --target "$TARGET" --no-self-update
          cargo +1.95 build --release --locked --target "$TARGET"
      - name: Try it on this repository
        run: |
          test "$("$FIXLENS_BIN" --version)" = "fixlens $VERSION"
          "$FIXLENS_BIN" top --as-of tip
          "$FIXLENS_BIN" report --as-of tip -o "$RUNNER_TEMP/report.html"
      - name: Package the extension
        run: |
          FIXLENS_SCHEMA_URL="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/raw/$GITHUB_SHA/schemas/fixlens.schema.json" npm run package
          test -f "dist/fixlens-$VERSION-$PLATFORM.vsix"
      - name: Archive the binary
        run: |
          name=fixlens-$VERSION-$PLATFORM
          mkdir -p "dist/$name/completions"
          cp "$FIXLENS_BIN" README.md LICENSE-MIT LICENSE-APACHE schemas/fixlens.schema.json "dist/$name"
          for pair in bash:fixlens.bash zsh:_fixlens fish:fixlens.fish powershell:fixlens.ps1; do
            "$FIXLENS_BIN" completions "${pair%:*}" > "dist/$name/completions/${pair#*:}"
          done
          cd dist
          if [ "$RUNNER_OS" = Windows ]; then 7z a "$name.zip" "$name"; else tar -czf "$name.tar.gz" "$name"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: |
            dist/*.vsix
            dist/*.tar.gz
            dist/*.zip
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum fixlens-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes fixlens-* SHA256SUMS
