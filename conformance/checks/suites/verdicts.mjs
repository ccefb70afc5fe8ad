// A reporter for `--test` that prints one line of JSON for each test. Node and minode both run it.
export default async function* verdicts(events) {
  const open = new Map();
  for await (const { type, data } of events) {
    if (type === 'test:start') open.set(data.nesting, data.name);
    if ((type !== 'test:pass' && type !== 'test:fail') || data.details.type === 'suite') continue;
    const titles = [...Array.from({ length: data.nesting }, (_, level) => open.get(level)), data.name];
    const verdict = data.skip || data.todo ? 'skipped' : type === 'test:pass' ? 'passed' : 'failed';
    const { error } = data.details;
    yield `${JSON.stringify({ name: titles.join(' '), verdict, error: error && `${error.cause?.stack ?? error.message}` })}\n`;
  }
}
