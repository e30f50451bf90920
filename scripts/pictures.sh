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

"$ARENA" run experiments/pacman_depth.toml --set setup.layout=courtyard --quiet --no-save -o docs/images/chart.svg

cat >"$scratch/pacman.toml" <<'SPEC'
game = "pacman"
runs = 9
setup.layout = "courtyard"
agents = ["expert"]
SPEC
"$ARENA" run "$scratch/pacman.toml" --quiet --out "$scratch/pacman" >/dev/null
"$ARENA" replay "$scratch/pacman" --pick median --speed 8 -o docs/images/pacman.gif

sed s/expert/reflex/ "$scratch/pacman.toml" >"$scratch/reflex.toml"
"$ARENA" run "$scratch/reflex.toml" --quiet --out "$scratch/reflex" >/dev/null
"$ARENA" replay "$scratch/reflex" --pick first-loss --review -o docs/images/turning_point.svg
