'use strict';
/* global engine */
// Intl.DateTimeFormat and Date's toLocale methods. Boa's formatter knows each locale's names and order of fields, but
// not the local zone, `hour12`, the widths of numbers or parts. Those are added here to the text that it gives.

const { Format } = engine;
const { getTime } = Date.prototype;

const DATE_FIELDS = ['weekday', 'year', 'month', 'day'];
const TIME_FIELDS = ['dayPeriod', 'hour', 'minute', 'second', 'fractionalSecondDigits'];
const OTHER_OPTIONS = ['era', 'timeZoneName', 'dateStyle', 'timeStyle'];
const NUMERIC_DATE = { year: 'numeric', month: 'numeric', day: 'numeric' };
const NUMERIC_TIME = { hour: 'numeric', minute: 'numeric', second: 'numeric' };

/** Each number of this instant is different, so its text shows which number is which field. */
const PROBE = Date.UTC(2033, 10, 22, 13, 44, 55, 666);
const PROBE_FIELDS = {
  2033: 'year',
  33: 'year',
  11: 'month',
  22: 'day',
  13: 'hour',
  1: 'hour',
  44: 'minute',
  55: 'second',
  6: 'fractionalSecond',
  66: 'fractionalSecond',
  666: 'fractionalSecond',
};

/** Languages whose short date is padded with zeros while their numeric date is not. */
const UNPADDED_LANGUAGES = ['cs', 'da', 'de', 'he', 'ja', 'nb', 'nl'];

function withDefaults(given, required, defaults) {
  const options = {};
  for (const name of [...DATE_FIELDS, ...TIME_FIELDS, ...OTHER_OPTIONS]) {
    if (given[name] !== undefined) options[name] = given[name];
  }
  const isSpecified = [...required, 'dateStyle', 'timeStyle'].some((name) => name in options);
  return isSpecified ? options : { ...defaults, ...options };
}

class Formatter {
  #format;
  /** The field of each run of digits. */
  #fields;

  constructor(locales, given = {}, required = [...DATE_FIELDS, ...TIME_FIELDS], defaults = NUMERIC_DATE) {
    this.options = withDefaults(given, required, defaults);
    this.timeZone = given.timeZone === undefined ? engine.zoneName() : `${given.timeZone}`;
    const [requested] = Intl.getCanonicalLocales(engine.locales(locales));
    this.locale = Format.supportedLocalesOf(requested).length > 0 ? requested : 'en-US';
    this.hourCycle = given.hour12 === undefined ? given.hourCycle : given.hour12 ? 'h12' : 'h23';
    this.#format = this.#engineFormat(this.options, this.timeZone);
    const probe = this.#engineFormat(this.options, 'UTC').format(PROBE);
    this.#fields = (probe.match(/\d+/g) ?? []).map((digits) => PROBE_FIELDS[Number(digits)]);
  }

  #engineFormat(options, timeZone) {
    const hourCycle = this.hourCycle === 'h24' ? 'h23' : this.hourCycle;
    // Boa's data has Canadian English with a date order that it no longer uses.
    const isCanadianDate = this.locale === 'en-CA' && /numeric|2-digit/.test(options.month) && !options.hour;
    const locale = new Intl.Locale(isCanadianDate ? 'sv-SE' : this.locale, { hourCycle });
    return new Format(locale.toString(), { ...options, timeZone });
  }

  #field(time, name, width) {
    return this.#engineFormat({ [name]: width }, this.timeZone).format(time);
  }

  #resize(field, digits, time) {
    const width = this.options[field];
    if (field === 'year' && width === 'numeric' && digits.length <= 2) {
      return this.#field(time, 'year', 'numeric').replace(/^\d\d$/, (year) => fullYear(year, time)).match(/\d+/)[0];
    }
    if (width === '2-digit') return digits.padStart(2, '0').slice(-2);
    const isUnpadded = field !== 'year' && UNPADDED_LANGUAGES.includes(this.locale.slice(0, 2));
    return width === 'numeric' && isUnpadded && DATE_FIELDS.includes(field) ? String(Number(digits)) : digits;
  }

  /** The text, split into numbers with their fields and everything else as literals. */
  #pieces(date) {
    const time = date === undefined ? Date.now() : Number(date);
    if (!(Math.abs(time) <= 8.64e15)) throw new RangeError('Invalid time value');
    const runs = this.#format.format(time).replaceAll('\u202f', ' ').split(/(\d+)/);
    const pieces = runs.map((value, index) => {
      const type = (index % 2 === 1 && this.#fields[index >> 1]) || 'literal';
      return { type, value: type === 'literal' ? value : this.#resize(type, value, time) };
    });
    return { time, pieces: pieces.filter((piece) => piece.value !== '') };
  }

  format(date) {
    return this.#pieces(date).pieces.map((piece) => piece.value).join('');
  }

  formatToParts(date) {
    const { time, pieces } = this.#pieces(date);
    const names = (field) => ['long', 'short'].map((width) => this.#field(time, field, width));
    const namesOf = { weekday: names('weekday'), month: names('month'), dayPeriod: ['AM', 'PM', 'am', 'pm'] };
    const parts = pieces.flatMap((piece) => (piece.type === 'literal' ? splitNames(piece.value, namesOf) : piece));
    return this.options.timeZoneName ? splitZoneName(parts) : parts;
  }

  resolvedOptions() {
    const { calendar, numberingSystem } = this.#format.resolvedOptions();
    const { locale, timeZone, options } = this;
    const clock = {};
    if (options.hour || options.timeStyle) {
      clock.hourCycle = this.hourCycle ?? (this.#field(PROBE, 'hour', 'numeric').match(/^\d+$|13/) ? 'h23' : 'h12');
      clock.hour12 = clock.hourCycle < 'h2';
    }
    return { locale, calendar, numberingSystem, timeZone, ...clock, ...options };
  }
}

/** The year that ends in `digits` and is within one of the UTC year. */
function fullYear(digits, time) {
  const year = new Date(time).getUTCFullYear();
  return [year, year - 1, year + 1].find((candidate) => candidate % 100 === Number(digits)) ?? digits;
}

function splitNames(text, namesOf) {
  for (const [type, names] of Object.entries(namesOf)) {
    const value = names.find((name) => text.includes(name));
    if (!value) continue;
    const start = text.indexOf(value);
    const [before, after] = [text.slice(0, start), text.slice(start + value.length)];
    return [...splitNames(before, namesOf), { type, value }, ...splitNames(after, namesOf)];
  }
  return text === '' ? [] : [{ type: 'literal', value: text }];
}

/** A zone's name is whatever follows the last field and its separator. */
function splitZoneName(parts) {
  const start = parts.findLastIndex((part) => part.type !== 'literal') + 1;
  const rest = parts.splice(start).map((part) => part.value);
  const [, separator, value] = /^([\s,]*)(.*)$/.exec(rest.join(''));
  parts.push({ type: 'literal', value: separator }, { type: 'timeZoneName', value });
  return parts.filter((part) => part.value !== '');
}

const DateTimeFormat = engine.publish(Formatter, engine.Format);

function dateMethod(required, defaults) {
  let last;
  return function (locales, options) {
    const time = Reflect.apply(getTime, this, []);
    if (Number.isNaN(time)) return 'Invalid Date';
    if (options !== undefined || Object(locales) === locales) {
      return new Formatter(locales, options, required, defaults).format(time);
    }
    const key = `${locales} ${engine.zoneName()}`;
    if (last?.key !== key) last = { key, formatter: new Formatter(locales, options, required, defaults) };
    return last.formatter.format(time);
  };
}

return {
  DateTimeFormat,
  toLocaleString: dateMethod([...DATE_FIELDS, ...TIME_FIELDS], { ...NUMERIC_DATE, ...NUMERIC_TIME }),
  toLocaleDateString: dateMethod(DATE_FIELDS, NUMERIC_DATE),
  toLocaleTimeString: dateMethod(TIME_FIELDS, NUMERIC_TIME),
};
