/**
 * Sets up a constructor that, unlike a class, may also be called without `new` or applied to another object.
 * The `@this` tag of `Child` names the type of its instances, which is where `members` get their types from.
 * @template T @template {unknown[]} Args @param {(this: T, ...args: Args) => unknown} Child @param {Function} [Parent]
 * @param {Partial<NoInfer<T>> & ThisType<NoInfer<T>>} [members] @returns {Class<T, Args>}
 */
function inherit(Child, Parent, members) {
  if (Parent) Object.setPrototypeOf(Child.prototype, Parent.prototype);
  if (members) Object.defineProperties(Child.prototype, Object.getOwnPropertyDescriptors(members));
  return Object.setPrototypeOf(Child, Parent ?? Function.prototype);
}

module.exports = inherit;
