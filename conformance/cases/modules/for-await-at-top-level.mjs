// A `for await` makes a module asynchronous, with no other `await` beside it.
const url = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
const loop = url('export let sum = 0; for await (const n of [1, 2]) console.log(sum += n);');
await import(url(`import { sum } from ${JSON.stringify(loop)}; console.log('importer sees', sum);`));
await import(url('for await (const n of [1]); throw new Error("after the loop");')).catch((error) => console.log(error.message));
await import(url('{ await using it = { async [Symbol.asyncDispose]() { await 0; console.log("disposed"); } }; }'));
console.log('end');
