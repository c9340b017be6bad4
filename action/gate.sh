#!/usr/bin/env bash
# The Action's last step. action.yml describes the inputs, which arrive as variables.
set -euo pipefail

fail() {
  echo "::error title=agentmd::$1"
  exit 2
}

# The merge commit may have been made on a later tip of the target branch than the one that the event names.
default_base() {
  if [[ ${GITHUB_REF:-} == refs/pull/*/merge && $(git rev-parse HEAD) == "${GITHUB_SHA:-}" ]]; then
    git cat-file commit HEAD | sed -n '2s/^parent //p'
  else
    echo "${EVENT_BASE_SHA:-}"
  fi
}

[[ ${GITHUB_EVENT_NAME:-} != pull_request_target || $(git rev-parse HEAD) != "${GITHUB_SHA:-}" ]] ||
  fail "On pull_request_target the checkout is the base itself, so nothing would be compared. Use pull_request"

arguments=(diff)
base=${INPUT_BASE_SHA:-$(default_base)}
if [[ -n $base ]]; then
  [[ $base =~ ^[0-9a-fA-F]{7,64}$ ]] || fail "base-sha has to be 7 to 64 hex digits"
  git cat-file -e "$base^{commit}" 2>/dev/null || git fetch --quiet --no-tags --depth=1 origin "$base" ||
    fail "The base $base could not be fetched. Set fetch-depth: 0 for actions/checkout"
  arguments+=("$base")
fi
# The list may be written with commas, or one a line.
while read -r kind; do
  [[ -z $kind ]] || arguments+=("--fail-on=$kind")
done < <(tr , '\n' <<<"${INPUT_FAIL_ON:-}")
[[ -z ${INPUT_MAX_DROP:-} ]] || arguments+=("--max-drop=$INPUT_MAX_DROP")
case ${INPUT_FAIL_ON_NEW_ERRORS:-} in
  true) arguments+=(--fail-on-new-errors) ;;
  false) arguments+=(--no-fail-on-new-errors) ;;
  '') ;;
  *) fail "fail-on-new-errors has to be true or false" ;;
esac
while read -r glob; do
  [[ -z $glob ]] || arguments+=("--allow-widening=$glob")
done <<<"${INPUT_ALLOW_WIDENING:-}"
while read -r glob; do
  [[ -z $glob ]] || arguments+=("--allow-removal=$glob")
done <<<"${INPUT_ALLOW_REMOVAL:-}"

binary=${INPUT_BINARY:-$(bash "$GITHUB_ACTION_PATH/action/binary.sh" build)}

# Status 1 is a failed gate, which still has a report.
report() {
  local status=0
  "$binary" "${arguments[@]}" --format "$1" || status=$?
  ((status <= 1)) || exit 2
}

report github
report markdown >>"$GITHUB_STEP_SUMMARY"
result=$(report json)
jq -r '{
  "passed": .passed,
  "base-score": .base.score,
  "head-score": .head.score,
  "delta": .delta,
  "new-findings": (.new_findings | length),
  "new-errors": (.new_findings | map(select(.severity == "error")) | length),
  "new-rule-counts": (.new_findings | group_by(.rule) | map({(.[0].rule): length}) | add // {}),
  "resolved-findings": (.resolved_findings | length),
  "widenings": (.permission_changes | map(select(.direction == "wider")) | length)
} | to_entries[] | "\(.key)=\(.value | tojson)"' <<<"$result" >>"$GITHUB_OUTPUT"

if [[ -n ${INPUT_SARIF_FILE:-} ]]; then
  mkdir -p "$(dirname "$INPUT_SARIF_FILE")"
  report sarif >"$INPUT_SARIF_FILE"
fi
if [[ -n ${INPUT_HTML_FILE:-} ]]; then
  mkdir -p "$(dirname "$INPUT_HTML_FILE")"
  report html >"$INPUT_HTML_FILE"
fi
jq -e .passed <<<"$result" >/dev/null
