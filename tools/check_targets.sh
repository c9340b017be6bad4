#!/usr/bin/env bash
# Type-checks the program and its tests for Linux and Windows with the oldest Rust that Cargo.toml allows, and for macOS.
#
# Usage: tools/check_targets.sh
# Needs micromamba. The compilers and what they build stay in $AGENTMD_CACHE/targets (default: .cache/targets).
set -euo pipefail

source=$(cd "$(dirname "$0")/.." && pwd)
cache=${AGENTMD_CACHE:-$source/.cache}/targets
minimum=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' "$source/Cargo.toml")

check() {
  local version=$1 target=$2
  local toolchain=$cache/rust-$version
  if [[ ! -d $toolchain/lib/rustlib/$target ]]; then
    local verb=create
    [[ ! -d $toolchain ]] || verb=install
    micromamba "$verb" --yes --prefix "$toolchain" --channel conda-forge "rust=$version" "rust-std-$target=$version" \
      >/dev/null
  fi
  RUSTC=$toolchain/bin/rustc CARGO_TARGET_DIR=$cache/build-$version CARGO_INCREMENTAL=0 \
    "$toolchain/bin/cargo" check --quiet --locked --all-targets --target "$target" --manifest-path "$source/Cargo.toml"
  echo "ok  $target, $("$toolchain/bin/rustc" --version), after $SECONDS s"
}

check "$minimum" x86_64-pc-windows-msvc
check "$minimum" "$(uname -m)-unknown-linux-gnu"
# The oldest usable version for which a standard library for macOS could be had.
check 1.90 aarch64-apple-darwin
