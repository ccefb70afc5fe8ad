// Running the hooks of `module.register` for one step, from the latest to the loader's own. Only the last answer is checked.

const { invalidArgType, invalidArgValue, nodeError, received } = internalBinding('errors');
const { checkObject, checkString } = internalBinding('validate');
const { badProperty, checkAttributes, checkFormat, checkSource } = require('internal/module/steps');

/** @param {unknown} url @returns {url is string} */
const isUrl = (url) => typeof url === 'string' && URL.canParse(url);

const STEPS = {
  resolve: {
    next: 'nextResolve',
    /** @param {unknown} specifier @param {string} call */
    checkSubject: (specifier, call) => checkString(specifier, `${call} specifier`),
    /** @param {HookResult} result @param {string} hook */
    checkResult(result, hook) {
      if (!isUrl(result.url)) throw badProperty('a URL string', 'url', hook, result.url);
      checkAttributes(result, hook);
    },
  },
  load: {
    next: 'nextLoad',
    /** @param {unknown} url @param {string} call */
    checkSubject(url, call) {
      if (typeof url !== 'string') throw invalidArgType(`${call} url`, 'a URL string', url);
      if (!isUrl(url)) throw invalidArgValue(`${call} url`, url, 'should be a URL string');
      return url;
    },
    /** @param {HookResult} result @param {string} hook */
    checkResult(result, hook) {
      if (result.responseURL !== undefined && !isUrl(result.responseURL)) {
        throw badProperty('undefined or a fully resolved URL string', 'responseURL', hook, result.responseURL);
      }
      checkSource(result, hook, true);
    },
  },
};

let hasWarned = false;

function warnOfOldName() {
  if (!hasWarned) process.emitWarning('Use `importAttributes` instead of `importAssertions`', 'ExperimentalWarning');
  hasWarned = true;
}

/** Hooks from before import attributes know them as `importAssertions`. @type {PropertyDescriptor & ThisType<HookContext>} */
const OLD_NAME = {
  configurable: true,
  get() {
    warnOfOldName();
    return this.importAttributes;
  },
  set(attributes) {
    warnOfOldName();
    this.importAttributes = attributes;
  },
};

/**
 * @param {keyof typeof STEPS} step
 * @param {Registration[]} registrations
 * @param {HookStep} last
 * @param {string} subject the specifier, or the URL
 * @param {HookContext} context
 * @returns {Promise<HookResult>}
 */
async function runChain(step, registrations, last, subject, context) {
  const { next: nextName, checkSubject, checkResult } = STEPS[step];
  const links = registrations.filter(({ hooks }) => hooks[step]);
  Object.defineProperty(context, 'importAssertions', OLD_NAME);
  let isComplete = false;
  /** The hook that was entered last, and so is the likeliest cause of a fault. @type {string} */
  let culprit = step;

  /** @param {number} index @param {string} asked @returns {Promise<HookResult>} */
  async function enter(index, asked) {
    if (index < 0) {
      isComplete = true;
      return last(asked, context);
    }
    const hook = /** @type {Hook} */ (links[index].hooks[step]);
    culprit = `${links[index].url} '${step}'`;
    const call = `${culprit} hook's ${nextName}()`;
    /** @type {HookStep} */
    const next = async (passed, changes) => {
      const checked = checkSubject(passed, call);
      if (changes) Object.assign(context, checkObject(changes, `${call} context`));
      return enter(index - 1, checked);
    };
    const result = await hook(asked, context, Object.defineProperty(next, 'name', { value: nextName }));
    if (typeof result !== 'object' || result === null) throw nodeError('ERR_INVALID_RETURN_VALUE', 'an object', call, received(result));
    isComplete ||= result.shortCircuit === true;
    return result;
  }

  const result = await enter(links.length - 1, subject);
  if (!isComplete) throw nodeError('ERR_LOADER_CHAIN_INCOMPLETE', culprit);
  checkResult(result, culprit);
  checkFormat(result, culprit);
  const { url, format, importAttributes, source } = result;
  const answer = { url, format, importAttributes, source };
  if (!importAttributes && 'importAssertions' in result) OLD_NAME.set?.call(answer, result.importAssertions);
  return answer;
}

module.exports = { runChain };
