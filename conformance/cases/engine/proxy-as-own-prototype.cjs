// A chain of prototypes that comes round through a proxy overflows the stack, and that can be caught.
const settings = { own: 1 };
Object.setPrototypeOf(settings, new Proxy(settings, {}));
const uses = [
  () => settings.own,
  () => settings.missing,
  () => (settings.missing = 1),
  () => 'missing' in settings,
  () => settings instanceof Map,
  () => Map.prototype.isPrototypeOf(settings),
  () => Object.defineProperty({}, 'a', settings),
];
for (const use of uses) {
  try {
    console.log(use());
  } catch (error) {
    console.log(error.name);
  }
}
