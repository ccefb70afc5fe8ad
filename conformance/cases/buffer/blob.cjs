const part = Buffer.from('bc');
const blob = new Blob(['a', part, new Blob(['dé'])], { type: 'Text/Plain' });
part.fill(0);
const file = new File([blob], 'name.txt', { lastModified: 5 });
console.log(blob, file, `${file}`);

(async () => {
  console.log(await blob.text(), await blob.slice(1, -2).bytes(), await file.slice(-1).arrayBuffer());
  const copy = structuredClone(file);
  console.log(copy, await copy.text());
})();
