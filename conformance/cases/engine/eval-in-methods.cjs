// A direct eval in any kind of member sees the variables around its object or class.
let local = 1;
class Loader {
  field = eval('local++');
  static {
    console.log(eval('local'), Reflect.ownKeys(this).filter((key) => key.includes('$')));
  }
  load(step = eval('local')) {
    return [eval('require')('node:path').sep, step, this.field];
  }
}
console.log(new Loader().load());
{
  const inner = 'block';
  const object = { get value() { return eval('inner'); }, *each() { yield eval('inner + local'); } };
  const Named = class { read = () => eval('inner'); };
  console.log(object.value, ...object.each(), Named.name, new Named().read());
}
