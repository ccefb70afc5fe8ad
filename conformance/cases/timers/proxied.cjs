// Reactive state wraps the timers that it holds in proxies.
const wrap = (timer) => new Proxy(timer, {});

clearTimeout(wrap(setTimeout(() => console.log('never'), 1)));
clearInterval(wrap(setInterval(() => console.log('never'), 1)));
console.log(wrap(setTimeout(() => console.log('never'), 1e6)).unref().hasRef());
