#!/usr/bin/env bash
# Installs arena in every way that a user may, and runs it in an empty folder outside the checkout:
# with pip from a git URL, the source package and the wheel, and with cargo from the path, a git URL
# and the `cargo package` archives. It needs maturin.
#
# Arguments go to cargo and to maturin. With --profile=dev and an opt-level of 0 the builds are quick.
set -euo pipefail
cd "$(dirname "$0")/.."

# One target folder lets the builds share what they compile, so all must see the same source.
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}")
uncommitted=$(git stash create)
commit=${uncommitted:-$(git rev-parse HEAD)}
export CARGO_TARGET_DIR MATURIN_PEP517_ARGS="$*" PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

play_snake() {
    arena init snake_10x10 >s.toml
    arena run s.toml --runs 5 --quiet >table.csv
    grep -q '^0,snake,greedy,.*,done$' table.csv
}

play_connect_four() {
    arena init python-game >/dev/null
    arena run connect4.toml --runs 2 --quiet >table.csv
    grep -q ',alphabeta,.*,done$' table.csv
}

# Runs commands with what has been installed in one way.
check() (
    local way=$1
    shift
    cd "$(mktemp -d -p "$scratch")"
    PATH=$scratch/$way/bin:$PATH
    for command; do "$command"; done
    echo "$way: installed, and it runs"
)

# pip builds with the same Python each time, or PyO3 would be compiled for each environment.
with_pip() {
    local way=$1 source=$2
    python3 -m pip wheel --no-deps --wheel-dir "$scratch/$way-built" "$source"
    python3 -m venv --without-pip "$scratch/$way"
    python3 -m pip --python "$scratch/$way" install --no-compile "$scratch/$way-built"/arena_games-*.whl
    check "$way" play_snake play_connect_four
}

with_cargo() {
    local way=$1
    shift
    cargo install --quiet --root "$scratch/$way" "$@"
    check "$way" play_snake
}

with_pip pip-git "git+file://$PWD@$commit"
maturin sdist --out "$scratch/dist"
with_pip pip-source "$scratch"/dist/*.tar.gz
maturin build --quiet --out "$scratch/dist" "$@"
with_pip pip-wheel "$scratch"/dist/*.whl

with_cargo cargo-path --locked --path . "$@"
with_cargo cargo-git --locked --git "file://$PWD" --rev "$(git rev-parse HEAD)" arena "$@"

cargo package --locked --no-verify --allow-dirty --quiet --target-dir "$scratch"
for crate in "$scratch"/package/*.crate; do
    tar -xzf "$crate" -C "$scratch"
done
# The archive of arena takes its other crates to be published, so it is pointed to their archives.
patches=()
for crate in arena-{core,agents,games,lab,report}; do
    patches+=(--config "patch.crates-io.$crate.path='$(echo "$scratch/$crate"-*/)'")
done
with_cargo cargo-archive --path "$scratch"/arena-[0-9]*/ "${patches[@]}" "$@"
