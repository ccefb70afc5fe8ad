#!/usr/bin/env bash
# Installs minode from a clone, in each of the two ways, deletes the clone, and tries the binary. Also packages it.
#   conformance/checks/install.sh [git] [path] [package]      (all three by default)
# Each way is a release build. Set CARGO_TARGET_DIR to share the dependencies between them.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$checkout/examples" .

try_binary() {
  [ "$(ls "$1/bin")" = minode ]
  "$1/bin/minode" conform examples/quiz-?.cjs
  "$1/bin/minode" explain --html quiz.html examples/quiz-2.cjs >/dev/null
  grep -q '<script' quiz.html
  "$1/bin/minode" explore examples/quiz-1.cjs | grep ' COMPLETE'
}

for way in ${@:-git path package}; do
  git clone -q "$checkout" clone
  # Cargo would take the last build of our crates for this clone's.
  rm -rf "${CARGO_TARGET_DIR:-target}"/release/.fingerprint/minode*
  case $way in
    git) cargo install --locked --root "$way" --git "file://$work/clone" ;;
    path) cargo install --locked --root "$way" --path clone/runtime/cli ;;
    package) (cd clone && cargo package --locked --workspace) ;;
    *) echo "unknown way: $way" >&2; exit 2 ;;
  esac
  rm -rf clone
  [ "$way" = package ] || try_binary "$way"
  echo "$way: ok"
done
