// env: LC_ALL=C
// Numbers, amounts, measures and relative times are written by each locale's own patterns.
const money = (currency, more) => ({ style: 'currency', currency, ...more });
const styles = [
  { style: 'percent', signDisplay: 'exceptZero' },
  money('EUR'),
  money('KWD'),
  money('JPY', { currencySign: 'accounting' }),
  { notation: 'compact', compactDisplay: 'long' },
  { notation: 'engineering', maximumSignificantDigits: 3 },
  { style: 'unit', unit: 'hour', unitDisplay: 'long' },
];
for (const locale of ['en-US', 'hi', 'pt-PT', 'nl', 'tr', 'ru']) {
  for (const options of styles) {
    console.log(locale, [1, -1234.567, 999999.9].map(new Intl.NumberFormat(locale, options).format).join(' | '));
  }
  const relative = new Intl.RelativeTimeFormat(locale, { numeric: 'auto' });
  console.log(relative.format(-1, 'day'), '|', relative.format(2.5, 'hours'), '|', relative.format(-1000, 'year'));
}

const plain = new Intl.NumberFormat('en', { maximumFractionDigits: 1, roundingMode: 'halfEven' });
console.log([0.25, -0, NaN, -Infinity, 10n ** 21n + 1n, '12345678901234567890.75'].map(plain.format));
console.log((1.23).toLocaleString('en', { minimumFractionDigits: 2, maximumFractionDigits: 2, roundingIncrement: 5 }));
console.log((12345n).toLocaleString('de'), (12).toLocaleString('en', { numberingSystem: 'deva' }));
console.log(new Intl.NumberFormat('de', money('usd')).formatToParts(-1234.5));
console.log(new Intl.NumberFormat('de', money('usd')).resolvedOptions());
console.log(new Intl.RelativeTimeFormat('en').formatToParts(-2, 'weeks'));

for (const options of [{ style: 'currency' }, money('dollar'), { minimumFractionDigits: 3, maximumFractionDigits: 1 }]) {
  try {
    (1).toLocaleString('en', options);
  } catch (error) {
    console.log(`${error}`);
  }
}
