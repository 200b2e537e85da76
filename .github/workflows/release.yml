# A tag such as v0.2.0 builds everything, and leaves a draft release for a person to look at and publish.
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
  page:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable && rustup target add wasm32-unknown-unknown
      - run: src/hosts/web/build-page
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: target/page/

  extension:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: npm ci && npm run package
        working-directory: grammar/vscode
      - uses: actions/upload-artifact@v4
        with:
          name: extension
          path: grammar/vscode/*.vsix

  programs:
    needs: page
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x86_64, runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { platform: linux-aarch64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { platform: macos-x86_64, runner: macos-15-intel }
          - { platform: macos-aarch64, runner: macos-15 }
          - { platform: windows-x86_64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
      TARGET: ${{ matrix.target }}
    steps:
      # The shipped games are built in, and must be the same everywhere.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v5
        with:
          name: page
          path: target/page/
      - run: rustup update stable
      - name: Build the program, with the page inside it
        run: |
          if [ "$RUNNER_OS" = Linux ]; then
            # Linked against the same glibc as the wheel, and not the runner's, so that it runs on older systems.
            python -m pip install cargo-zigbuild
            cargo zigbuild --release --locked --features page --target "$TARGET.2.28"
            cp "target/$TARGET/release/houserules" target/release/
          else
            cargo build --release --locked --features page
          fi
          target/release/houserules test
          mkdir dist "houserules-$PLATFORM"
          cp README.md LICENSE-* "houserules-$PLATFORM"
          if [ "$RUNNER_OS" = Windows ]; then
            cp target/release/houserules.exe "houserules-$PLATFORM"
            7z a "dist/houserules-$PLATFORM.zip" "houserules-$PLATFORM"
          else
            cp target/release/houserules "houserules-$PLATFORM"
            tar czf "dist/houserules-$PLATFORM.tar.gz" "houserules-$PLATFORM"
          fi
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --locked --features python,page --target-dir target/wheel --out wheel
          manylinux: "2_28"
      - name: Try the wheel
        run: |
          cp wheel/*.whl dist/
          python -m pip install pytest wheel/*.whl
          cd "$RUNNER_TEMP"
          python -m pytest "$GITHUB_WORKSPACE/tests/python/test_module.py"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist/

  draft:
    if: github.ref_type == 'tag'
    needs: [page, extension, programs]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist/
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
