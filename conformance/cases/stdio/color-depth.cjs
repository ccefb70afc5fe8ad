// The colour depth follows the environment that it is given.
const { getColorDepth, hasColors } = require('tty').WriteStream.prototype;

const environments = [
  {},
  { TERM: 'dumb' },
  { TERM: 'vt100' },
  { TERM: 'xterm' },
  { TERM: 'xterm-256color' },
  { TERM: 'screen-256color' },
  { TERM: 'xterm', COLORTERM: 'truecolor' },
  { TERM: 'xterm', NO_COLOR: '1' },
  { TERM: 'xterm', NO_COLOR: '' },
  { FORCE_COLOR: '2', NO_COLOR: '' },
  { FORCE_COLOR: '0', TERM: 'xterm' },
  { TMUX: '1' },
  { CI: '1' },
  { CI: '1', GITLAB_CI: '1' },
  { CI: '1', GITHUB_ACTIONS: '1' },
  { TERM_PROGRAM: 'iTerm.app', TERM_PROGRAM_VERSION: '3.1' },
  { TERM_PROGRAM: 'Apple_Terminal' },
];
for (const env of environments)
  console.log(JSON.stringify(env), getColorDepth(env), hasColors(env), hasColors(256, env));
