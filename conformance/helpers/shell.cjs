// Runs the calling case again in one of its roles, inside a line of shell.
const { spawnSync } = require('child_process');

/** In `line`, `again ROLE` starts the runtime on the case's file. Returns what the line printed, and its errors. */
function shell(line) {
  const script = `again() { "$RUNTIME" "$CASE" "$@"; }; ${line}`;
  const env = { ...process.env, RUNTIME: process.execPath, CASE: require.main.filename };
  return spawnSync('sh', ['-c', script], { env, encoding: 'utf8' });
}

module.exports = { shell };
