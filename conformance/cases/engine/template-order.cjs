// Each part of a template is converted before the next is evaluated.
const list = [1];
console.log(`${list} ${list.push(2)} ${list}`);
let zero = 0;
zero /= -1;
console.log(zero);
