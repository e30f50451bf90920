#!/usr/bin/env bash
# Installs arena from the path, from a git URL and from the `cargo package` archives, and checks
# that each binary plays a bundled experiment in an empty folder.
#
# Arguments go to `cargo install`. With --debug and an opt-level of 0 the builds are quick.
set -euo pipefail
cd "$(dirname "$0")/.."

# One target folder lets the builds share their dependencies.
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}")
export CARGO_TARGET_DIR
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cargo package --locked --no-verify --allow-dirty --quiet --target-dir "$scratch"
for crate in "$scratch"/package/*.crate; do
    tar -xzf "$crate" -C "$scratch"
done

check() {
    local way=$1
    shift
    cargo install --quiet --root "$scratch/$way" "$@"
    mkdir "$scratch/$way/empty"
    (
        cd "$scratch/$way/empty"
        PATH=$scratch/$way/bin:$PATH
        arena init snake_10x10 >s.toml && arena run s.toml --runs 5 --quiet >table.csv
        grep -q '^0,snake,greedy,.*,done$' table.csv
    )
    echo "installed from the $way, and it runs"
}

check path --locked --path . "$@"
check repository --locked --git "file://$PWD" --rev "$(git rev-parse HEAD)" arena "$@"
# The archive of arena takes its other crates to be published, so it is pointed to their archives.
patches=()
for crate in arena-{core,agents,games,lab,report}; do
    patches+=(--config "patch.crates-io.$crate.path='$(echo "$scratch/$crate"-*/)'")
done
check archive --path "$scratch"/arena-[0-9]*/ "${patches[@]}" "$@"
