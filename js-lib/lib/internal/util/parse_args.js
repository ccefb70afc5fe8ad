const { invalidArgValue, nodeError, received } = internalBinding('errors');
const { checkArray, checkBoolean, checkObject, checkString } = internalBinding('validate');

/**
 * @typedef {{ type: 'string' | 'boolean', short?: string, multiple?: boolean, default?: unknown }} Option
 * @typedef {{ kind: 'option', index: number, name: string, rawName: string, value?: string, inlineValue?: boolean }} Flag
 * @typedef {Flag | { kind: 'positional' | 'option-terminator', index: number, value?: string }} Token
 * @typedef {Partial<Record<'strict' | 'allowPositionals' | 'allowNegative' | 'tokens', boolean>>} Switches
 * @typedef {{ options: Map<string, Option>, strict: boolean, allowPositionals: boolean, allowNegative: boolean }} Rules
 */

/**
 * Only own properties count, so that a polluted prototype cannot configure anything.
 * @template {object} T @param {T} object @returns {T}
 */
function ownProperties(object) {
  return { __proto__: null, ...object };
}

/** @param {string} name @param {Option} given @returns {Option} */
function checkOption(name, given) {
  const path = `options.${name}`;
  checkObject(given, path);
  const option = ownProperties(given);
  if (option.type !== 'string' && option.type !== 'boolean') {
    const message = `The "${path}.type" property must be ('string|boolean'). Received ${received(option.type)}`;
    throw nodeError('ERR_INVALID_ARG_TYPE', message);
  }
  if ('short' in option) {
    const short = checkString(option.short, `${path}.short`);
    if (short.length !== 1) throw invalidArgValue(`${path}.short`, short, 'must be a single character');
  }
  if ('multiple' in option) checkBoolean(option.multiple, `${path}.multiple`);
  if (option.default === undefined) return option;
  const checkValue = option.type === 'string' ? checkString : checkBoolean;
  if (option.multiple) {
    const values = checkArray(option.default, `${path}.default`);
    for (const [index, value] of values.entries()) checkValue(value, `${path}.default[${index}]`);
  } else {
    checkValue(option.default, `${path}.default`);
  }
  return option;
}

/** @param {string[]} args @param {Rules['options']} options */
function tokenize(args, options) {
  /** @type {Token[]} */
  const tokens = [];
  let index = 0;

  /** @param {string} name @param {string} rawName @param {string | undefined} attached A value in the same argument. */
  function addOption(name, rawName, attached) {
    /** @type {Flag} */
    const token = { kind: 'option', name, rawName, index, value: attached, inlineValue: undefined };
    if (attached === undefined && options.get(name)?.type === 'string') token.value = args[++index];
    if (token.value !== undefined) token.inlineValue = attached !== undefined;
    tokens.push(token);
  }

  /** @param {string} letters */
  function addShortOptions(letters) {
    for (let at = 0; at < letters.length; at++) {
      const name = options.keys().find((long) => options.get(long)?.short === letters[at]) ?? letters[at];
      const takesRest = options.get(name)?.type === 'string';
      addOption(name, `-${letters[at]}`, (takesRest && letters.slice(at + 1)) || undefined);
      if (takesRest) return;
    }
  }

  for (let isTerminated = false; index < args.length; index++) {
    const arg = args[index];
    if (isTerminated || !looksLikeOption(arg)) {
      tokens.push({ kind: 'positional', index, value: arg });
    } else if (arg === '--') {
      tokens.push({ kind: 'option-terminator', index });
      isTerminated = true;
    } else if (arg.startsWith('--')) {
      const equals = arg.indexOf('=', 3);
      const rawName = equals < 0 ? arg : arg.slice(0, equals);
      addOption(rawName.slice(2), rawName, equals < 0 ? undefined : arg.slice(equals + 1));
    } else {
      addShortOptions(arg.slice(1));
    }
  }
  return tokens;
}

/** @param {unknown} arg */
function looksLikeOption(arg) {
  return typeof arg === 'string' && arg.length > 1 && arg[0] === '-';
}

/** @param {Flag} token @param {Rules} rules */
function checkUsage({ name, rawName, value, inlineValue }, { options, allowPositionals, allowNegative }) {
  const negated = allowNegative && name.startsWith('no-') ? options.get(name.slice(3)) : undefined;
  const option = options.get(name) ?? (negated?.type === 'boolean' ? negated : undefined);
  if (option === undefined) {
    const advice =
      ". To specify a positional argument starting with a '-', " +
      `place it at the end of the command after '--', as in '-- ${JSON.stringify(rawName)}`;
    throw nodeError('ERR_PARSE_ARGS_UNKNOWN_OPTION', rawName, allowPositionals ? advice : '');
  }
  const spellings = `${option.short ? `-${option.short}, ` : ''}--${name}`;
  let fault;
  if (option.type === 'string' && typeof value !== 'string') {
    fault = `Option '${spellings} <value>' argument missing`;
  } else if (option.type === 'boolean' && value !== undefined) {
    fault = `Option '${spellings}' does not take an argument`;
  } else if (!inlineValue && looksLikeOption(value)) {
    const example = `'--${name}=-XYZ'${rawName.startsWith('--') ? '' : ` or '${rawName}-XYZ'`}`;
    fault =
      `Option '${rawName}' argument is ambiguous.\nDid you forget to specify the option argument for '${rawName}'?\n` +
      `To specify an option argument starting with a dash use ${example}.`;
  }
  if (fault) throw nodeError('ERR_PARSE_ARGS_INVALID_OPTION_VALUE', fault);
}

/** @param {Flag} token @param {Rules} rules @param {Record<string, any>} values */
function store(token, { options, allowNegative }, values) {
  const isNegated = allowNegative && token.value === undefined && token.name.startsWith('no-');
  if (isNegated) token.name = token.name.slice(3);
  if (token.name === '__proto__') return;
  const value = token.value ?? !isNegated;
  if (options.get(token.name)?.multiple) (values[token.name] ??= []).push(value);
  else values[token.name] = value;
}

/** With `-e` or `-p` there is no script name to skip. */
function programArguments() {
  const isEval = process.execArgv.some((flag) => /^(-e|-p|-pe|--eval|--print)(=|$)/.test(flag));
  return process.argv.slice(isEval ? 1 : 2);
}

/** @param {Switches & { args?: string[], options?: Record<string, Option> }} [given] */
function parseArgs(given = {}) {
  const config = ownProperties(given);
  const args = config.args ?? programArguments();
  const strict = config.strict ?? true;
  const switches = {
    strict,
    allowPositionals: config.allowPositionals ?? !strict,
    tokens: config.tokens ?? false,
    allowNegative: config.allowNegative ?? false,
  };
  checkArray(args, 'args');
  for (const [name, value] of Object.entries(switches)) checkBoolean(value, name);
  checkObject(config.options ?? {}, 'options');
  const options = new Map(
    Object.entries(config.options ?? {}).map(([name, option]) => [name, checkOption(name, option)]),
  );
  const rules = { ...switches, options };

  const tokens = tokenize(args, options);
  const values = Object.create(null);
  const positionals = [];
  for (const token of tokens) {
    if (token.kind === 'option') {
      if (strict) checkUsage(token, rules);
      store(token, rules, values);
    } else if (token.kind === 'positional') {
      if (!rules.allowPositionals) {
        throw nodeError('ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL', token.value);
      }
      positionals.push(token.value);
    }
  }
  for (const [name, option] of options) {
    if (name !== '__proto__' && option.default !== undefined) values[name] ??= option.default;
  }
  return rules.tokens ? { values, positionals, tokens } : { values, positionals };
}

module.exports = { parseArgs };
