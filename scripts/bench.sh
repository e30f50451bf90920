#!/usr/bin/env bash
# Measures arena beside OpenSpiel and RLCard, which it installs under target/.
#
#   scripts/bench.sh [--repeats N] [WORD...]
#
# Words choose benchmarks by a part of their names. Use an idle machine.
set -euo pipefail
cd "$(dirname "$0")/.."

target=${CARGO_TARGET_DIR:-target}
venv=$target/bench-venv
[[ -d $venv ]] || python3 -m venv "$venv"
"$venv/bin/pip" install --quiet --disable-pip-version-check -r scripts/requirements.txt
if [[ -z ${ARENA-} ]]; then
    cargo build --release --locked --quiet
    ARENA=$target/release/arena
fi
exec "$venv/bin/python" scripts/bench.py "$ARENA" "$@"
