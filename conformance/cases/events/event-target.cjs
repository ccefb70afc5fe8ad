process.on('uncaughtException', (error) => console.log('uncaught', error.message));

const target = new EventTarget();
const controller = new AbortController();
const plain = (event) => console.log('plain', event.eventPhase, event.currentTarget === target, event.detail);
target.addEventListener('x', () => {
  throw new Error('does not stop the others');
}, { once: true });
target.addEventListener('x', plain);
target.addEventListener('x', plain);
target.addEventListener('x', { handleEvent: (event) => event.preventDefault() }, { signal: controller.signal });
target.addEventListener('x', (event) => event.stopImmediatePropagation());
target.addEventListener('x', () => console.log('never'));

const event = new CustomEvent('x', { cancelable: true, detail: 7 });
console.log(target.dispatchEvent(event), event.defaultPrevented, event.currentTarget, event.target === target);
controller.abort();
console.log(target.dispatchEvent(new Event('x', { cancelable: true })));

target.addEventListener('again', (same) => target.dispatchEvent(same));
target.dispatchEvent(new Event('again'));

for (const misuse of [() => new Event(), () => target.dispatchEvent({}), () => target.addEventListener('x', 1),
  () => new Event('x', 1), () => Event.prototype.type, () => EventTarget.prototype.dispatchEvent.call({}, event)]) {
  try {
    misuse();
  } catch (error) {
    console.log(error.code, error.message);
  }
}
console.log(target, String(event), Object.keys(event));
