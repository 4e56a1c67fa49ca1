# shellcheck shell=bash
# Puts the oldest Rust that we support on the PATH, with the target wasm32-unknown-unknown.
# To be sourced, in the repository's root.

oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
toolchain=${OLDEST_RUST:-$PWD/target/rust-$oldest}

if [ ! -x "$toolchain/bin/rustc" ]; then
    if command -v micromamba >/dev/null; then
        micromamba create --quiet --yes --prefix "$toolchain" --channel conda-forge \
            "rust=$oldest" "rust-std-wasm32-unknown-unknown=$oldest"
    else
        rustup toolchain install "$oldest" --profile minimal --target wasm32-unknown-unknown
        toolchain=$(rustup run "$oldest" rustc --print sysroot)
    fi
fi

export PATH="$toolchain/bin:$PATH"
export CARGO_TARGET_DIR="$PWD/target/oldest"
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false
rustc --version
