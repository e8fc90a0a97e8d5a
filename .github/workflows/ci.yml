# Tests on the three systems. For a tag such as v0.2.0, it also attaches their executables to that release.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Static, so that it runs on any distribution.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with: { go-version: stable, cache: false }
      - run: rustup update stable --no-self-update && rustup default stable && rustup target add "$TARGET"
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools

      - run: cargo test --locked --package judge --test platform
      - run: cargo test --locked --package judge-process
      # These need a POSIX shell, and some of them /proc. .ci/run has the rest.
      - if: runner.os == 'Linux'
        run: cargo test --locked --package judge --test engine --test workflow

      - name: Build the executable
        run: cargo build --locked --release --package judge --target "$TARGET"
        env:
          # So that it needs no Visual C++ runtime.
          CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      - name: Judge this repository's problems with it
        run: '"target/$TARGET/release/judge" test --all-solutions'
      - name: Pack it
        run: |
          mkdir dist
          cp LICENSE README.md "target/$TARGET/release"
          cd "target/$TARGET/release"
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "../../../dist/judge-$TARGET.zip" judge.exe LICENSE README.md
          else
            tar -czf "../../../dist/judge-$TARGET.tar.gz" judge LICENSE README.md
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with: { merge-multiple: true }
      - run: |
          sha256sum judge-* > SHA256SUMS
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" --clobber judge-* SHA256SUMS
