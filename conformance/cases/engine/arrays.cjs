// The replaced array and typed array methods.
const list = [1, 2, 3, 4];
console.log(list.unshift(0), list.splice(1, 2, 'a'), list, [3, , undefined, 10, 2].sort(), [2, 1].toSorted((a, b) => a - b));
const pairs = Array.from({ length: 300 }, (_, index) => [(index * 7) % 5, index]).sort((a, b) => a[0] - b[0]);
console.log(pairs.every((pair, index) => !index || pairs[index - 1][0] < pair[0] || pairs[index - 1][1] < pair[1]));
const outer = [1], inner = [2, outer];
outer.push(inner);
console.log(outer.join('-'));
console.log(new Int16Array(5).fill(-2, 1, -1), Uint8Array.of(1, 2, 1).subarray(1).indexOf(1), Int8Array.of(1, 3).toSorted((a, b) => b - a));
