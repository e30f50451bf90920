#!/usr/bin/env bash
# Writes the committed tables results/NAME.csv and results/NAME.md from experiments/NAME.toml.
#
#   scripts/tables.sh [--check] [NAME...]
#
# Without names it takes every experiment, and tunes those with a [tune].
# --check writes nothing, and fails if a table is stale.
# Pac-Man's tables need the real mazes (`arena mazes get`). ARENA names a binary to use as it is.
set -euo pipefail
cd "$(dirname "$0")/.."

check=false
if [[ ${1-} == --check ]]; then
    check=true
    shift
fi
if (($# == 0)); then
    set -- experiments/*.toml
fi
if [[ -z ${ARENA-} ]]; then
    cargo build --release --locked --quiet
    ARENA=${CARGO_TARGET_DIR:-target}/release/arena
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

mkdir -p results
status=0
for argument; do
    name=$(basename "$argument" .toml)
    echo "$name" >&2
    # An engine's forfeits end a run with 1, yet its table is whole and counts them.
    code=0
    command=$(grep -q '^\[tune' "experiments/$name.toml" && echo tune || echo run)
    "$ARENA" "$command" "experiments/$name.toml" --strict-layouts --quiet --out "$scratch/$name" >/dev/null || code=$?
    if ((code > 1)) || ! grep -q '"finished": true' "$scratch/$name/run.json"; then
        status=1
        continue
    fi
    for ending in csv md; do
        if [[ $name == *_across_mazes ]]; then
            "$ARENA" report "$scratch/$name" --over layout --format $ending >"$scratch/$name/summary.$ending"
        fi
        if $check; then
            diff -u "results/$name.$ending" "$scratch/$name/summary.$ending" || status=1
        else
            cp "$scratch/$name/summary.$ending" "results/$name.$ending"
        fi
    done
done
exit $status
