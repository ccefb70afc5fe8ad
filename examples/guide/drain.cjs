setTimeout(() => {
  Promise.resolve().then(() => {
    process.nextTick(() => console.log('tick'));
    Promise.resolve().then(() => console.log('promise'));
  });
  console.log('first timer');
}, 10);
setTimeout(() => console.log('second timer'), 10);
