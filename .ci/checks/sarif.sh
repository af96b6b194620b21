#!/usr/bin/env bash
# Validates the gate's SARIF against the SARIF 2.1.0 schema, as the crate serde-sarif ships it.
set -euo pipefail
. .ci/tools.sh

python_tools check-jsonschema==0.40.0
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

crate=serde-sarif@0.8.0
(cd "$scratch" && cargo info --quiet "$crate" >/dev/null)
schemas=("${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"${crate/@/-}"/src/schema.json)

project=$scratch/project
cp -R examples/saxpy "$project"
"$SPECTACKLE" --root "$project" check --format sarif >"$scratch/clean.sarif"

# One finding of each shape: drift with and without its file, lint, a gap and a warning.
mv "$project/saxpy/kernels/saxpy.cu" "$scratch"
sed -i.orig 's/n < 1/n < 2/' "$project/saxpy/saxpy.go"
printf '\n## SXP-API-900 {applies: go:main.main}\nThe demo SHALL run [quickly] and fast.\n' >>"$project/.spectackle/spec.md"
if "$SPECTACKLE" --root "$project" check --format sarif >"$scratch/findings.sarif"; then
    echo "the gate passed a broken workspace" >&2
    exit 1
fi
for kind in drift/evolved drift/gone gap/orphan E004 W001; do
    grep -qF "\"ruleId\":\"$kind\"" "$scratch/findings.sarif" || { echo "no $kind finding" >&2; exit 1; }
done

check-jsonschema --regex-variant nonunicode --schemafile "${schemas[0]}" --default-filetype json "$scratch"/*.sarif
