#!/usr/bin/env bash
# Gets the agentmd that belongs to this copy of the Action.
#
#   binary.sh download   Takes the release's binary if the Action's ref has one, and sets the step's outputs.
#   binary.sh build      Builds from source unless the binary is there already, and prints its path.
set -euo pipefail

source=$(cd "$(dirname "$0")/.." && pwd)
sources=(Cargo.toml Cargo.lock build.rs src)

fail() {
  echo "::error title=agentmd::$1" >&2
  exit 2
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum --algorithm 256; fi | cut -d ' ' -f 1
}

source_digest() {
  cd "$source"
  find "${sources[@]}" -type f | LC_ALL=C sort | while read -r path; do
    echo "$path"
    cat "$path"
  done | sha256
}

case ${RUNNER_OS:-}-${RUNNER_ARCH:-} in
  Linux-X64) target=x86_64-unknown-linux-musl ;;
  Linux-ARM64) target=aarch64-unknown-linux-musl ;;
  macOS-X64) target=x86_64-apple-darwin ;;
  macOS-ARM64) target=aarch64-apple-darwin ;;
  Windows-X64) target=x86_64-pc-windows-msvc ;;
  *) target= ;;
esac
suffix=
[[ ${RUNNER_OS:-} != Windows ]] || suffix=.exe
# Named after the source, so that two versions of the Action in one job keep apart.
digest=$(source_digest)
folder=$RUNNER_TEMP/agentmd-$digest
binary=$folder/bin/agentmd$suffix
scratch=$(mktemp -d "$RUNNER_TEMP/agentmd-work.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
tag=v$(sed -n 's/^version = "\(.*\)"$/\1/p' "$source/Cargo.toml")

fetch() {
  curl --silent --fail --location --retry 2 --max-time 120 --output "$scratch/$1" \
    "$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$tag/$1"
}

# A later commit keeps the version number of the last release, so the ref has to be that release's tag or commit.
is_released() {
  [[ -n $target && -n ${ACTION_REPOSITORY:-} ]] || return 1
  [[ $ACTION_REF == "$tag" ]] || { fetch COMMIT && [[ $ACTION_REF == "$(<"$scratch/COMMIT")" ]]; }
}

install_release() {
  local archive=agentmd-$target.tar.gz expected
  [[ -z $suffix ]] || archive=agentmd-$target.zip
  if ! fetch SHA256SUMS || ! fetch "$archive"; then
    return
  fi
  expected=$(awk -v name="$archive" '$2 == name { print $1 }' "$scratch/SHA256SUMS")
  [[ $(sha256 <"$scratch/$archive") == "$expected" ]] || fail "$archive of the release $tag does not match its checksum"
  (cd "$scratch" && if [[ -z $suffix ]]; then tar -xzf "$archive"; else unzip -q "$archive"; fi)
  mkdir -p "$folder/bin"
  mv "$scratch/agentmd-$target/agentmd$suffix" "$binary"
}

download() {
  local found=false
  if is_released; then
    install_release
  fi
  [[ ! -x $binary ]] || found=true
  {
    echo "found=$found"
    echo "folder=$folder"
    # A binary that was built here depends on the image's C library.
    echo "key=agentmd-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-}-$digest"
  } >>"$GITHUB_OUTPUT"
}

build() {
  if [[ ! -x $binary ]]; then
    # From a copy: below a repository, that repository's Cargo and toolchain settings would apply.
    (cd "$source" && cp -R "${sources[@]}" "$scratch")
    (cd "$scratch" && cargo install --quiet --locked --path . --root "$folder") >&2 ||
      fail "agentmd could not be built. The runner needs Rust 1.88 or later"
  fi
  echo "$binary"
}

case ${1:-} in
  download) download ;;
  build) build ;;
  *) fail "usage: binary.sh download|build" ;;
esac
