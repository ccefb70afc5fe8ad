// `super` in field initialisers, and a derived constructor that returns a primitive.
class Base { greet() { return 'base'; } static make() { return 'made'; } }
class Derived extends Base {
  greeting = super.greet();
  bound = () => super.greet();
  static made = super.make();
  constructor(result) { super(); this.ready = true; return result; }
}
const derived = new Derived();
console.log(derived.greeting, derived.bound(), derived.bound.name, Derived.made);
try { new Derived(1); } catch (error) { console.log(error.message); }
