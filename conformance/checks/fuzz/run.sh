#!/bin/sh
# Fuzzes the HTTP decoder for the given number of seconds (600). It needs only stable
# Rust and a C++ compiler. An input that fails is saved in artifacts/.
set -eu
cd "$(dirname "$0")"
host=$(rustc -vV | sed -n 's/^host: //p')
# Naming the target keeps these flags away from build scripts.
RUSTFLAGS='--cfg fuzzing -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4
  -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table
  -Cllvm-args=-sanitizer-coverage-trace-compares'
RUSTFLAGS=$(echo $RUSTFLAGS) cargo build --release --examples --target "$host" --target-dir target
mkdir -p corpus artifacts
exec "target/$host/release/examples/http_framing" corpus -dict=http.dict -artifact_prefix=artifacts/ -max_len=1024 \
  -max_total_time="${1:-600}" -timeout=5
