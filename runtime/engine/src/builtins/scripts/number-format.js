'use strict';
/* global engine */
// Intl.NumberFormat and Number's toLocaleString. Boa formats plain decimals; percentages and currencies are added here.

const { Format } = engine;
const { valueOf } = Number.prototype;

const SPACE = '\u00a0';
const SYMBOLS = {
  AUD: 'A$',
  BRL: 'R$',
  CAD: 'CA$',
  CNY: 'CN¥',
  EUR: '€',
  GBP: '£',
  INR: '₹',
  JPY: '¥',
  KRW: '₩',
  USD: '$',
};
/** What a currency is written as in its own country. */
const LOCAL_SYMBOLS = {
  'en-AU AUD': '$',
  'en-CA CAD': '$',
  'ja-JP JPY': '￥',
  'pl-PL PLN': 'zł',
  'ru-RU RUB': '₽',
  'sv-SE SEK': 'kr',
  'zh-CN CNY': '¥',
};
const WHOLE_CURRENCIES = ['CLP', 'ISK', 'JPY', 'KRW', 'VND'];
const CURRENCY_AFTER = ['cs', 'da', 'de', 'es', 'fi', 'fr', 'it', 'nb', 'pl', 'ru', 'sv'];
const CURRENCY_SPACED = ['nl', 'pt'];
const PERCENT_SPACED = ['cs', 'da', 'de', 'es', 'fi', 'fr', 'nb', 'ru', 'sv'];

function notBuilt(what) {
  return new RangeError(`minode does not implement ${what} in Intl.NumberFormat`);
}

function currencyCode({ currency, currencyDisplay }) {
  if (currency === undefined) throw new TypeError('Currency code is required with currency style.');
  if (!/^[a-z]{3}$/i.test(currency)) throw new RangeError(`Invalid currency code : ${currency}`);
  if (currencyDisplay === 'name') throw notBuilt('the names of currencies');
  return `${currency}`.toUpperCase();
}

/** The options for a decimal with `digits` places, unless others have been asked for. */
function withPlaces(options, digits) {
  const minimum = options.minimumFractionDigits ?? Math.min(digits, options.maximumFractionDigits ?? digits);
  const maximum = options.maximumFractionDigits ?? Math.max(digits, minimum);
  const places = { minimumFractionDigits: minimum, maximumFractionDigits: maximum };
  return { ...options, ...(options.notation === 'compact' ? {} : places), style: 'decimal' };
}

/** Moves the decimal point in the digits, since multiplying would round. */
function toPercent(value) {
  if (typeof value === 'bigint') return value * 100n;
  const [digits, exponent = 0] = String(Number(value)).split('e');
  return Number(`${digits}e${Number(exponent) + 2}`);
}

class Formatter {
  #format;
  #style;
  #before = '';
  #after = '';

  constructor(locales, options = {}) {
    const [locale] = Intl.getCanonicalLocales(engine.locales(locales));
    const language = locale.split('-')[0];
    this.#style = { style: options.style ?? 'decimal' };
    if (options.style === 'unit') throw notBuilt('units');
    if (options.style === 'percent') {
      this.#after = PERCENT_SPACED.includes(language) ? `${SPACE}%` : '%';
      options = withPlaces(options, 0);
    } else if (options.style === 'currency') {
      const currency = (this.#style.currency = currencyCode(options));
      const symbol = LOCAL_SYMBOLS[`${locale} ${currency}`] ?? SYMBOLS[currency];
      this.#placeCurrency((options.currencyDisplay !== 'code' && symbol) || currency, language);
      options = withPlaces(options, WHOLE_CURRENCIES.includes(currency) ? 0 : 2);
    }
    this.#format = new Format(locale, options);
  }

  #placeCurrency(symbol, language) {
    if (CURRENCY_AFTER.includes(language)) this.#after = SPACE + symbol;
    else this.#before = CURRENCY_SPACED.includes(language) || /[A-Z]$/.test(symbol) ? symbol + SPACE : symbol;
  }

  format(value) {
    const number = typeof value === 'bigint' ? 0 : Number(value);
    const text = Number.isFinite(number)
      ? this.#format.format(this.#style.style === 'percent' ? toPercent(value) : value)
      : String(number).replace('Infinity', '∞');
    const signLength = '-+\u2212'.includes(text[0]) ? 1 : 0;
    return text.slice(0, signLength) + this.#before + text.slice(signLength) + this.#after;
  }

  resolvedOptions() {
    return { ...this.#format.resolvedOptions(), ...this.#style };
  }
}

const NumberFormat = engine.publish(Formatter, engine.Format);

let defaultFormatter;

function toLocaleString(locales, options) {
  const isDefault = locales === undefined && options === undefined;
  const formatter = isDefault ? (defaultFormatter ??= new Formatter()) : new Formatter(locales, options);
  return formatter.format(Reflect.apply(valueOf, this, []));
}

return { NumberFormat, toLocaleString };
