# Copy this file to .github/workflows/. It fails a change that parts code and rule, marks the
# lines, and reports what a pull request reaches.
#
# Set the repository variable SPECTACKLE_GIT_URL to the clone URL of spectackle, and SPECTACKLE_REV
# to the commit that you want to run.
name: spectackle

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          # The impact report needs the merge base.
          fetch-depth: 0
          persist-credentials: false

      - id: binary
        uses: actions/cache/restore@v5
        with:
          path: ~/.cargo/bin/spectackle
          key: spectackle-${{ runner.os }}-${{ vars.SPECTACKLE_REV }}
      - name: Build spectackle
        if: steps.binary.outputs.cache-hit != 'true'
        env:
          URL: ${{ vars.SPECTACKLE_GIT_URL }}
          REV: ${{ vars.SPECTACKLE_REV }}
        run: cargo install --locked --git "$URL" --rev "$REV" spectackle
      - uses: actions/cache/save@v5
        if: steps.binary.outputs.cache-hit != 'true'
        with:
          path: ~/.cargo/bin/spectackle
          key: ${{ steps.binary.outputs.cache-primary-key }}

      - name: Report the impact
        if: github.event_name == 'pull_request'
        run: |
          spectackle impact "origin/$GITHUB_BASE_REF" --format markdown > "$RUNNER_TEMP/impact.md"
          cat "$RUNNER_TEMP/impact.md" >> "$GITHUB_STEP_SUMMARY"
      - name: Comment on the pull request
        # A pull request from a fork has no token that can write.
        if: github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --edit-last --create-if-none --body-file "$RUNNER_TEMP/impact.md"

      - name: Check the rules
        run: spectackle check --format github
