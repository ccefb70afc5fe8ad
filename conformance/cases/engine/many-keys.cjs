// An object of any size hides an inherited property from code that has read it before.
const keys = Array.from({ length: 1100 }, (_, index) => [`key${index}`, index]);
const inherited = () => ({ name: 'inherited' });
const makers = {
  assigned: () => Object.assign(Object.create(inherited()), Object.fromEntries(keys)),
  defined: () => keys.reduce((object, [key, value]) => Object.defineProperty(object, key, { value }), Object.create(inherited())),
  spread: () => ({ __proto__: inherited(), ...Object.fromEntries(keys) }),
  adopted: () => Object.setPrototypeOf(Object.fromEntries(keys), inherited()),
  'adopted by assignment': () => Object.assign(Object.fromEntries(keys), { ['__proto__']: inherited() }),
  error: () => Object.assign(new RangeError(), Object.fromEntries(keys)),
};
for (const [kind, make] of Object.entries(makers)) {
  const object = make();
  const read = new Function('object', 'return object.name');
  const before = [read(object), read(object)];
  object.name = 'own';
  console.log(kind, before, read(object));
}
