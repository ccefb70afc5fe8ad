// The messages for a property that cannot be added or has only a getter, and for a private member that an object lacks.
'use strict';
class Account {
  #balance = 0;
  get #owner() { return this.#balance; }
  static uses = [(o) => o.#balance, (o) => { o.#balance = 1; }, (o) => o.#balance++, (o) => o.#owner];
}
const attempts = [
  () => { Object.freeze({}).a = 1; },
  () => { Object.freeze({ a: 0 }).a = 1; },
  () => Object.freeze([]).push(1),
  () => { Object.preventExtensions(new Account())[Symbol('s')] = 1; },
  () => { 'text'.a = 1; },
  () => { ({ get a() { return 1; } }).a = 1; },
  () => { new (class Base { get a() { return 1; } })().a = 1; },
  () => { Object.defineProperty(new Account(), 'a', { get() {} }).a = 1; },
  ...Account.uses.map((use) => () => use({})),
];
for (const attempt of attempts) {
  try { attempt(); } catch (error) { console.log(error.message); }
}
