// Why does the result come after 2, when a plain value would come before 1?
async function wrapped() {
  return Promise.resolve('result');
}
wrapped().then(console.log);
Promise.resolve().then(() => console.log(1)).then(() => console.log(2)).then(() => console.log(3));
