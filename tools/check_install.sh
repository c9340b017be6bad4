#!/usr/bin/env bash
# Builds the wheel and the npm packages, installs them outside the checkout with no Rust on the path, and tries
# `check`, the server and pre-commit with each installation. Last, it installs the packaged crate with Cargo.
#
# Usage: tools/check_install.sh [PROFILE [STEP]...]
# The default profile, dev, reuses what `cargo build` left in target/. Needs cargo, git, python3 and Node.js.
# The tools that it installs stay in $AGENTMD_CACHE/install (default: .cache/install).
set -euo pipefail

repository=$(cd "$(dirname "$0")/.." && pwd)
profile=${1:-dev}
steps=("${@:2}")
((${#steps[@]} > 0)) || steps=(install_tools build_wheel try_wheel try_pre_commit pack_for_npm try_npm try_crate)
tools=${AGENTMD_CACHE:-$repository/.cache}/install
scratch=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$scratch"' EXIT
dist=$scratch/dist
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$repository/target}
export PIP_DISABLE_PIP_VERSION_CHECK=1 GIT_CONFIG_GLOBAL=/dev/null
# Lengths in the protocol count bytes.
export LC_ALL=C

fail() {
  echo "check_install: $*" >&2
  exit 1
}

hide_rust() {
  local folders folder kept=
  IFS=: read -ra folders <<<"$PATH"
  for folder in "${folders[@]}"; do
    [[ -x $folder/cargo || -x $folder/rustc ]] || kept+=${kept:+:}$folder
  done
  PATH=$kept
  hash -r
  if command -v cargo rustc; then fail "Rust is still on the path"; fi
}

# A project whose one agent has a misspelt key.
make_project() {
  mkdir -p "$1/.claude/agents"
  printf -- '---\nname: a\ndescription: d\ndisalowedTools: Write\n---\n# A\n' >"$1/.claude/agents/a.md"
}

finds_the_mistake() {
  local output status=0
  output=$("$@" 2>&1) || status=$?
  [[ $status == 1 && $output == *misspelt-key* ]] || fail "$* ended with status $status: $output"
}

send() {
  local body="{\"jsonrpc\":\"2.0\",$1}"
  printf 'Content-Length: %d\r\n\r\n%s' "${#body}" "$body" >&3
}

# Reads the server's messages until one holds the given text.
expect() {
  local line length body=''
  until [[ $body == *"$1"* ]]; do
    length=0
    while IFS= read -r -t 120 -u 4 line && [[ $line != $'\r' ]]; do
      if [[ $line =~ ^Content-Length:\ ([0-9]+) ]]; then length=${BASH_REMATCH[1]}; fi
    done
    ((length > 0)) || fail "the server never sent $1; its last message was: $body"
    IFS= read -r -t 120 -u 4 -n "$length" body || fail "the server's message was cut short: $body"
  done
}

serve_editor() {
  local project server
  project=$(mktemp -d "$scratch/project.XXXXXX")
  mkfifo "$project.in" "$project.out"
  "$@" server <"$project.in" >"$project.out" &
  server=$!
  exec 3>"$project.in" 4<"$project.out"

  local text='---\nname: a\ndescription: d\ndisalowedTools: Write\n---\n# A\n'
  local document='"uri":"file://'$project'/.claude/agents/a.md","languageId":"markdown","version":1'
  send '"id":1,"method":"initialize","params":{"capabilities":{},"rootUri":"file://'"$project"'"}'
  expect '"capabilities"'
  send '"method":"initialized","params":{}'
  send '"method":"textDocument/didOpen","params":{"textDocument":{'"$document"',"text":"'"$text"'"}}'
  expect '"code":"misspelt-key"'
  send '"id":"bye","method":"shutdown"'
  expect '"id":"bye"'
  send '"method":"exit"'
  exec 3>&-
  wait "$server" || fail "the server ended with status $?"
  exec 4<&-
}

# Takes the command that starts agentmd.
try() {
  finds_the_mistake "$@" check "$scratch/project"
  serve_editor "$@"
}

install_tools() {
  [[ ! -x $tools/bin/maturin ]] || return 0
  python3 -m venv "$tools"
  "$tools/bin/pip" install --quiet maturin==1.17.0 pipx pre-commit uv
}

build_wheel() {
  cd "$repository"
  "$tools/bin/maturin" build --quiet --profile "$profile" --out "$dist"
}

# From the binary that the profile's last build left.
pack_for_npm() {
  local folder=$profile
  [[ $profile != dev ]] || folder=debug
  node "$repository/packaging/npm/pack.mjs" --out "$dist" --binary "$CARGO_TARGET_DIR/$folder/agentmd"
  node "$repository/packaging/npm/pack.mjs" --out "$dist"
  # A package for another platform, which npm has to leave alone.
  node "$repository/packaging/npm/pack.mjs" --out "$dist" --binary "$repository/LICENSE" --platform win32-x64
}

try_wheel() {
  hide_rust
  python3 -m venv venv
  venv/bin/pip install --quiet --no-index --find-links "$dist" agentmd-cli
  try venv/bin/agentmd
  try env UV_CACHE_DIR="$scratch/uv" "$tools/bin/uvx" --quiet --offline --no-index --find-links "$dist" \
    --python "$tools/bin/python" --from agentmd-cli agentmd
  export PIPX_HOME=$scratch/pipx PIPX_BIN_DIR=$scratch/pipx/bin PIPX_MAN_DIR=$scratch/pipx/man
  "$tools/bin/pipx" install --quiet "$dist"/*.whl
  try "$PIPX_BIN_DIR/agentmd"
}

# Overrides stand in for the registry, so that npm itself picks the platform's package.
try_npm() {
  hide_rust
  export npm_config_cache=$scratch/npm-cache npm_config_offline=true
  local host
  host=$(node --print 'process.platform + "-" + process.arch')
  mkdir npm
  cd npm
  cat >package.json <<JSON
{
  "dependencies": { "agentmd-cli": "file:$(echo "$dist"/agentmd-cli-[0-9]*.tgz)" },
  "overrides": {
    "agentmd-cli-$host": "file:$(echo "$dist/agentmd-cli-$host"-*.tgz)",
    "agentmd-cli-win32-x64": "file:$(echo "$dist"/agentmd-cli-win32-x64-*.tgz)"
  }
}
JSON
  npm install --silent --ignore-scripts
  [[ ! -e node_modules/agentmd-cli-win32-x64 ]] || fail "npm installed the package of another platform"
  try npx agentmd-cli

  rm -r "node_modules/agentmd-cli-$host"
  local output status=0
  output=$(node_modules/.bin/agentmd check 2>&1) || status=$?
  [[ $status == 2 && $output == *"--omit=optional"* ]] || fail "without its binary, the launcher said: $output"
}

# The hook that docs/install.md gives for a machine without Rust.
try_pre_commit() {
  hide_rust
  make_project hooked
  cd hooked
  cat >.pre-commit-config.yaml <<YAML
repos:
  - repo: local
    hooks:
      - id: agentmd
        name: agentmd check
        entry: agentmd check
        language: python
        additional_dependencies: [$(echo "$dist"/*.whl)]
        pass_filenames: false
        always_run: true
YAML
  git init --quiet
  git add --all
  PRE_COMMIT_HOME=$scratch/pre-commit finds_the_mistake "$tools/bin/pre-commit" run
}

try_crate() {
  cargo package --quiet --locked --no-verify --allow-dirty --manifest-path "$repository/Cargo.toml" --target-dir packaging
  mkdir unpacked
  tar -xzf packaging/package/agentmd-*.crate -C unpacked --strip-components 1
  cargo install --quiet --locked --profile "$profile" --path unpacked --root crate
  try crate/bin/agentmd
}

cd "$scratch"
make_project project
for step in "${steps[@]}"; do
  started=$SECONDS
  # In a shell of its own, so that its path and folder do not outlast it.
  ("$step")
  echo "ok  $step, $((SECONDS - started)) s"
done
