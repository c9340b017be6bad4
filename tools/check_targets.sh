#!/usr/bin/env bash
# Type-checks the program and its tests with the oldest Rust that Cargo.toml allows, for Linux, Windows and macOS.
#
# Usage: tools/check_targets.sh
# Needs micromamba. The compiler and what it builds stay in $AGENTMD_CACHE/targets (default: .cache/targets).
set -euo pipefail

source=$(cd "$(dirname "$0")/.." && pwd)
cache=${AGENTMD_CACHE:-$source/.cache}/targets
minimum=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' "$source/Cargo.toml")
toolchain=$cache/rust-$minimum
foreign_targets=(x86_64-pc-windows-msvc aarch64-apple-darwin)

if [[ ! -x $toolchain/bin/cargo ]]; then
  packages=("rust=$minimum")
  for target in "${foreign_targets[@]}"; do
    packages+=("rust-std-$target=$minimum")
  done
  micromamba create --quiet --yes --prefix "$toolchain" --channel conda-forge "${packages[@]}"
fi

export PATH=$toolchain/bin:$PATH RUSTC=$toolchain/bin/rustc CARGO_TARGET_DIR=$cache/build CARGO_INCREMENTAL=0
version=$(rustc --version)
if [[ $version != "rustc $minimum."* ]]; then
  echo "check_targets: expected Rust $minimum, and found $version" >&2
  exit 1
fi

host=$(rustc --version --verbose | sed -n 's/^host: //p')
for target in "$host" "${foreign_targets[@]}"; do
  cargo check --quiet --locked --all-targets --target "$target" --manifest-path "$source/Cargo.toml"
  echo "ok  Rust $minimum, $target"
done
