// What the built-in reporters share.

const { inspect } = internalBinding('inspect');
const { wantsColors } = require('internal/console/outlet');

/** @param {string} color @param {string} text */
function paint(color, text) {
  return wantsColors(process.stdout) ? require('internal/util/style_text').styleText(color, text) : text;
}

/** What was thrown, rather than the error that stands for it. @param {TestError} error */
const causeOf = (error) => (error.code === 'ERR_TEST_FAILURE' ? error.cause : error);

/** A test's line, with no indent. @param {TestEventData} data */
function titleOf({ name, details, skip, todo, expectFailure }) {
  const { duration_ms: duration, error, passed_on_attempt: attempt } = details ?? {};
  const [mark, color] = skip ? ['﹣', 'gray'] : !error ? ['✔', 'green'] : todo ? ['⚠', 'yellow'] : ['✖', 'red'];
  const reason =
    skip === true ? 'SKIP' : skip || (todo === true ? 'TODO' : todo) || (expectFailure && 'EXPECTED FAILURE');
  const time = duration ? paint('gray', ` (${duration}ms)`) : '';
  const earlier = attempt === undefined ? '' : ` (passed on attempt ${attempt})`;
  return `${paint(color, `${mark} ${name}`)}${time}${earlier}${reason ? ` # ${reason}` : ''}`;
}

/** A failed test's line, with its error below. Frames of the runtime are left out. @param {TestEventData} data */
function failureOf(data) {
  const error = data.details?.error;
  const colors = wantsColors(process.stdout);
  const shown = inspect(error && causeOf(error), { colors, breakLength: Infinity });
  return `${titleOf(data)}\n${shown.replace(/\n[^\n]*    at [^\n]*\bnode:.*?(?=( \{)?$)/gm, '').replace(/^/gm, '  ')}\n`;
}

module.exports = { causeOf, failureOf, paint, titleOf };
