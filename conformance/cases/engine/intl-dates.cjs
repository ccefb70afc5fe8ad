// env: TZ=Europe/Paris
// env: LC_ALL=C
// Dates are written by each locale's own patterns, names and zones.
const summer = Date.UTC(2026, 6, 1, 12, 4, 5, 67);
const numeric = 'numeric';
const shown = [
  {},
  { dateStyle: 'long', timeStyle: 'short' },
  { dateStyle: 'medium' },
  { weekday: 'long', year: numeric, month: '2-digit', day: '2-digit' },
  { year: numeric, month: 'short', day: numeric },
  { year: numeric, month: 'long', day: numeric, hour: numeric, minute: numeric, timeZoneName: 'short' },
  { minute: '2-digit', second: '2-digit', fractionalSecondDigits: 2 },
];
for (const locale of ['en-US', 'en-GB', 'en-CA', 'fr', 'de', 'nl']) {
  for (const options of shown) console.log(locale, new Intl.DateTimeFormat(locale, options).format(summer));
}
for (const timeZone of ['America/New_York', 'utc', '+05:30']) {
  const names = ['short', 'long', 'longOffset'].map((timeZoneName) => ({ timeZone, timeZoneName }));
  console.log(names.map((options) => new Date(summer).toLocaleTimeString('en-US', options)));
}
console.log(new Date(summer).toString(), '|', new Date(0).toTimeString());
console.log([1.7e15, -1e14, 8.64e15].map((time) => new Date(time).toLocaleDateString('en-US', { timeZone: 'UTC' })));
console.log(...['th', 'ja'].map((locale) => new Date(summer).toLocaleDateString(locale)));
console.log(new Date(summer).toLocaleString('default', { month: 'long' }));

const detailed = new Intl.DateTimeFormat('en-US', { era: 'short', ...shown[3], hour: '2-digit', hourCycle: 'h23' });
console.log(detailed.formatToParts(summer).map(({ type, value }) => `${type}:${value}`).join('|'));
console.log(new Intl.DateTimeFormat('en-GB-u-ca-gregory', { timeStyle: 'short' }).resolvedOptions());

for (const options of [{ timeZone: 'Mars' }, { month: 'tiny' }, { dateStyle: 'long', day: numeric }]) {
  try {
    new Intl.DateTimeFormat('en', options).format(summer);
  } catch (error) {
    console.log(error.name);
  }
}
