#!/usr/bin/env bash
# Redraws the pictures in docs/images. They show only arena's own mazes.
#
#   scripts/pictures.sh
#
# ARENA names a binary to use as it is.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ -z ${ARENA-} ]]; then
    cargo build --release --locked --quiet
    ARENA=${CARGO_TARGET_DIR:-target}/release/arena
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Plays the tutorial's spec of that name.
run_tutorial() {
    sed -n "/^# $1.toml/,/^\`\`\`/p" docs/tutorial.md | sed '$d' >"$scratch/$1.toml"
    "$ARENA" run "$scratch/$1.toml" --quiet --out "$scratch/$1" >/dev/null
}

run_tutorial final
"$ARENA" report "$scratch/final" --quiet -o docs/images/chart.svg

run_tutorial mine
"$ARENA" replay "$scratch/mine" --pick first-loss --review -o docs/images/turning_point.svg

cat >"$scratch/pacman.toml" <<'SPEC'
game = "pacman"
runs = 9
setup.layout = "courtyard"
agents = ["expert"]
SPEC
"$ARENA" run "$scratch/pacman.toml" --quiet --out "$scratch/pacman" >/dev/null
"$ARENA" replay "$scratch/pacman" --pick median --speed 8 -o docs/images/pacman.gif
