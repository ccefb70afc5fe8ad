// Commas that start a line in `let` and `const`, and imports whose names are keywords elsewhere.
import { of, async, get } from 'data:text/javascript,const of = 1, async = 2, get = 3; export { of, async, get }';
export { of, async as let };
export { of as again, async } from 'data:text/javascript,export let of, async';

let first = 1
  , second = () => 2 // a comment, with a comma
  /* and, another */ , third
  , [fourth] = [4];
for (const low = 0
  , high = 1; ; ) {
  console.log(of, async, get, first, second.name, third, fourth, low, high);
  break;
}
