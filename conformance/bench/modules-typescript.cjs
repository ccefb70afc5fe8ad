// Imports a graph of 500 small TypeScript modules.
const fs = require('fs');
const { dir } = require('../helpers/scratch.cjs');

const COUNT = 500 * Number(process.env.BENCH_SCALE ?? 1);
for (let index = 1; index <= COUNT; index++) {
  const children = [2 * index, 2 * index + 1].filter((child) => child <= COUNT);
  const text = `${children.map((child) => `import part${child} from './m${child}.mts';`).join('\n')}
    interface Weighed<T> { readonly item: T; weight: number }
    function total<T>(parts: Weighed<T>[]): number {
      return parts.reduce((sum: number, { weight }: Weighed<T>) => sum + weight, ${index} as number);
    }
    export default total<string>([${children.map((child) => `{ item: 'm${child}', weight: part${child} }`)}]);`;
  fs.writeFileSync(`${dir}/m${index}.mts`, text);
}
import(`${dir}/m1.mts`).then((module) => console.log(module.default));
