// Names the keys in what a terminal sends.

/** The keys that end in a letter, after `ESC [` or `ESC O`. @type {Record<string, string>} */
const LETTERS = { A: 'up', B: 'down', C: 'right', D: 'left', E: 'clear', F: 'end', H: 'home' };
Object.assign(LETTERS, { P: 'f1', Q: 'f2', R: 'f3', S: 'f4' });

/** The keys sent as `ESC [ number ~`. @type {Record<string, string>} */
const NUMBERS = { 1: 'home', 2: 'insert', 3: 'delete', 4: 'end', 5: 'pageup', 6: 'pagedown', 7: 'home', 8: 'end' };
Object.assign(NUMBERS, { 200: 'paste-start', 201: 'paste-end' });
[11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24].forEach((number, index) => (NUMBERS[number] = `f${index + 1}`));

/** What each code means, without its modifier. @type {Map<string, Key>} */
const CODES = new Map([['[Z', { name: 'tab', shift: true }]]);
for (const [letter, name] of Object.entries(LETTERS)) CODES.set(`[${letter}`, { name }).set(`O${letter}`, { name });
for (const [number, name] of Object.entries(NUMBERS)) CODES.set(`[${number}~`, { name });
[...'ABCDE'].forEach((letter, index) => {
  // The Linux console's function keys, then rxvt's arrows with shift and with control.
  CODES.set(`[[${letter}`, { name: `f${index + 1}` });
  CODES.set(`[${letter.toLowerCase()}`, { name: LETTERS[letter], shift: true });
  CODES.set(`O${letter.toLowerCase()}`, { name: LETTERS[letter], ctrl: true });
});
for (const number of '235678') {
  CODES.set(`[${number}$`, { name: NUMBERS[number], shift: true });
  CODES.set(`[${number}^`, { name: NUMBERS[number], ctrl: true });
}
CODES.set('[[5~', { name: 'pageup' }).set('[[6~', { name: 'pagedown' });

/** @type {Record<string, string>} */
const CONTROLS = { '\r': 'return', '\n': 'enter', '\t': 'tab', '\b': 'backspace', '\x7f': 'backspace', ' ': 'space' };
CONTROLS['\x1b'] = 'escape';

/** A sequence that needs at least one more character. */
const UNFINISHED = /^\x1b\x1b?(O\d?|\[\[?(\d{0,3})(;\d?)?)?$/;
const FUNCTION_KEY = /^\x1b\x1b?(O|\[\[?)(.*)$/s;

/**
 * Splits the parameters and last character of a sequence into the key's own code and its modifier.
 * @param {string} introducer @param {string} rest @returns {[string, string | undefined]}
 */
function splitModifier(introducer, rest) {
  const parts = (introducer === 'O' ? /^(\d?)(.*)$/s : /^(?:(?:\d;)?(\d))?([A-Za-z])$/).exec(rest);
  if (parts) return [parts[2], parts[1]];
  const numbered = /^(\d\d?)(?:;(\d))?([~^$])$/.exec(rest);
  return numbered ? [numbered[1] + numbered[3], numbered[2]] : [rest, undefined];
}

/** @param {string} introducer @param {string} rest @returns {Key} */
function functionKey(introducer, rest) {
  const [own, modifier] = splitModifier(introducer, rest);
  const code = introducer + own;
  const held = Number(modifier || 1) - 1;
  const modifiers = { ctrl: (held & 4) !== 0, meta: (held & 10) !== 0, shift: (held & 1) !== 0 };
  return { ...modifiers, code, name: 'undefined', ...CODES.get(code) };
}

/** @param {string} character @param {boolean} meta @returns {Key} */
function plainKey(character, meta) {
  if (Object.hasOwn(CONTROLS, character)) return { name: CONTROLS[character], meta };
  if (!meta && character <= '\x1a') return { name: String.fromCharCode(character.charCodeAt(0) + 96), ctrl: true };
  if (!/^[0-9A-Za-z]$/.test(character)) return { meta };
  return { name: character.toLowerCase(), meta, shift: character >= 'A' && character <= 'Z' };
}

/**
 * @param {string} sequence one character, or a whole escape sequence
 * @returns {Key}
 */
function describeKey(sequence) {
  const key = { sequence, name: undefined, ctrl: false, meta: false, shift: false };
  const parts = FUNCTION_KEY.exec(sequence);
  if (parts) return Object.assign(key, functionKey(parts[1], parts[2]));
  return Object.assign(key, plainKey([...sequence].pop() ?? '', sequence[0] === '\x1b'));
}

module.exports = { describeKey, isUnfinished: (/** @type {string} */ sequence) => UNFINISHED.test(sequence) };
