// Imports a graph of 1,500 small ES modules.
const fs = require('fs');
const { dir } = require('../helpers/scratch.cjs');

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const COUNT = 1500 * SCALE;
for (let index = 1; index <= COUNT; index++) {
  const children = [2 * index, 2 * index + 1].filter((child) => child <= COUNT);
  const imports = children.map((child) => `import v${child} from './m${child}.mjs';`).join('');
  fs.writeFileSync(
    `${dir}/m${index}.mjs`,
    `${imports} export default ${[index, ...children.map((child) => `v${child}`)].join('+')};`,
  );
}
import(`${dir}/m1.mjs`).then((module) => console.log(module.default));
