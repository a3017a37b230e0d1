# Builds a .vsix, a wheel and an archive for each platform. A tag also drafts a release; a manual run only builds.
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
          - { platform: linux-x64, runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { platform: alpine-x64, runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { platform: alpine-arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { platform: darwin-x64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: darwin-arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { platform: win32-x64, runner: windows-2025, target: x86_64-pc-windows-msvc }
          - { platform: win32-arm64, runner: windows-11-arm, target: aarch64-pc-windows-msvc }
    env:
      FIXLENS_PLATFORM: ${{ matrix.platform }}
      TARGET: ${{ matrix.target }}
      RUSTUP_TOOLCHAIN: "1.95"
      BINARY: target/${{ matrix.target }}/packaged/fixlens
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
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET" --no-self-update
      - name: Build the packages
        run: |
          FIXLENS_SCHEMA_URL="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/raw/$GITHUB_SHA/schemas/fixlens.schema.json" npm run package
          npm run wheel
          npm run archive
      - name: Try the binary on this repository
        run: |
          test "$("$BINARY" --version)" = "fixlens $VERSION"
          "$BINARY" top --as-of tip
          "$BINARY" report --as-of tip -o "$RUNNER_TEMP/report.html"
      - name: Try it on the oldest system that it is for
        if: runner.os == 'Linux'
        env:
          IMAGE: ${{ startsWith(matrix.platform, 'alpine') && 'alpine:3' || 'almalinux:8' }}
        run: docker run --rm --volume "$PWD:/repository" --workdir /repository "$IMAGE" "$BINARY" top --as-of tip
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: |
            dist/*.vsix
            dist/*.whl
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
