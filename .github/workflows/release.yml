name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup default stable && rustup update stable
      - name: The tag names the crate's version
        run: test "v$(cargo pkgid | sed 's/.*[#@]//')" = "$GITHUB_REF_NAME"
      - run: cargo test --workspace --locked

  build:
    needs: test
    # Each binary is built on its own kind of machine, since the grammars and SQLite are C.
    # The Linux image is the oldest on offer, so that the binary runs on an older glibc.
    strategy:
      matrix:
        include:
          - { os: linux, arch: amd64, runner: ubuntu-22.04 }
          - { os: linux, arch: arm64, runner: ubuntu-22.04-arm }
          - { os: darwin, arch: amd64, runner: macos-15-intel }
          - { os: darwin, arch: arm64, runner: macos-15 }
          - { os: windows, arch: amd64, runner: windows-2025 }
          - { os: windows, arch: arm64, runner: windows-11-arm }
    runs-on: ${{ matrix.runner }}
    env:
      ARCHIVE: spectackle_${{ matrix.os }}_${{ matrix.arch }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup default stable && rustup update stable
      - run: cargo build --release --locked
      - name: The binary indexes and checks an example
        run: target/release/spectackle --root examples/saxpy check
      - name: Pack
        run: |
          mkdir dist
          cp LICENSE README.md target/release
          cd target/release
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "../../dist/$ARCHIVE.zip" spectackle.exe LICENSE README.md
          else
            tar -czf "../../dist/$ARCHIVE.tar.gz" spectackle LICENSE README.md
          fi
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ env.ARCHIVE }}
          path: dist/*
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - name: Write the checksums and the Homebrew formula
        run: |
          (cd dist && sha256sum spectackle_* > checksums.txt)
          .github/homebrew-formula.sh "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$GITHUB_REF_NAME" \
            dist/checksums.txt > dist/spectackle.rb
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
      - name: Update the tap
        if: vars.HOMEBREW_TAP != ''
        env:
          GH_TOKEN: ${{ secrets.HOMEBREW_TAP_TOKEN }}
          FORMULA: repos/${{ vars.HOMEBREW_TAP }}/contents/Formula/spectackle.rb
        run: |
          replaces=()
          if blob=$(gh api "$FORMULA" --jq .sha); then replaces=(-f "sha=$blob"); fi
          gh api --method PUT "$FORMULA" "${replaces[@]}" \
            -f "message=Update spectackle to $GITHUB_REF_NAME" \
            -f "content=$(base64 --wrap=0 dist/spectackle.rb)"
