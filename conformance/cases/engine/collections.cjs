// Maps and sets that change while they are iterated, set algebra, and symbols as weak keys.
const map = new Map([[1, 1]]), seen = [];
for (const [key] of map) { seen.push(key); if (key === 1) { map.clear(); map.set(2, 2); } }
const queue = new Set(Array(100).keys());
for (const item of queue) { queue.delete(item); queue.delete(item + 1); if (item === 98) queue.add(-0); seen.push(item); }
console.log(seen.length, seen.slice(0, 4), seen.at(-1), queue.size);
const [a, b] = [new Set([1, 2, 3]), new Set([3, 4])];
console.log(a.union(b), a.intersection(b), a.difference(b), a.symmetricDifference(b), a.isSupersetOf(b), a.isDisjointFrom(b));
console.log(Map.groupBy([1, 2, 3], (n) => n % 2));
const key = Symbol();
console.log(new WeakMap([[key, 1]]).get(key), new WeakSet([key]).has(Symbol()));
try { switch (1) { case 0: let early = 1; case 1: console.log(early); } } catch (error) { console.log(error.message); }
