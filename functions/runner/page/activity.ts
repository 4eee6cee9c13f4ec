/**
 * Runs before the page's scripts, and keeps track of what they still mean to do. The probe asks
 * by DOM event, the one channel between worlds; a cancelled event means yes.
 */
export function trackActivity(): void {
  /** A timer that has fired this often is a clock or a poll, and the page is never done with it. */
  const REPEATING = 2;
  const pending = new Map<string, { key: string; delay: number }>();
  const fired = new Map<string, number>();
  const listening = new WeakSet<EventTarget>();
  const scrolledByScript = new WeakSet<EventTarget>();
  let used = false;

  function spy<Owner extends object>(owner: Owner, name: keyof Owner, handler: ProxyHandler<() => unknown>) {
    Reflect.set(owner, name, new Proxy(owner[name] as () => unknown, handler));
  }

  const schedulers = [
    ['setTimeout', 'clearTimeout', 'clearInterval'],
    ['requestIdleCallback', 'cancelIdleCallback'],
    ['requestAnimationFrame', 'cancelAnimationFrame'],
  ] as const;
  for (const [scheduler, ...cancellers] of schedulers) {
    spy(window, scheduler, {
      apply(original, self, [callback, ...rest]) {
        if (typeof callback !== 'function') return Reflect.apply(original, self, [callback, ...rest]);
        const delay = Number(rest[0]) || 0;
        const key = `${delay} ${String(callback).slice(0, 200)}`;
        const run = (...values: unknown[]) => {
          pending.delete(scheduler + id);
          if (fired.size < 1000 || fired.has(key)) fired.set(key, (fired.get(key) ?? 0) + 1);
          return Reflect.apply(callback, window, values);
        };
        const id = Number(Reflect.apply(original, self, [run, ...rest]));
        pending.set(scheduler + id, { key, delay });
        return id;
      },
    });
    for (const canceller of cancellers) {
      spy(window, canceller, {
        apply(original, self, values) {
          pending.delete(scheduler + values[0]);
          return Reflect.apply(original, self, values);
        },
      });
    }
  }

  for (const type of ['pointerdown', 'keydown', 'beforeinput']) {
    const restart = () => {
      used = true;
      for (const [key, count] of fired) if (count <= REPEATING) fired.delete(key);
    };
    addEventListener(type, restart, true);
  }

  addEventListener('proof:timer', (event) => {
    const longest = event instanceof CustomEvent ? Number(event.detail) : 0;
    for (const { key, delay } of pending.values()) {
      if (delay <= longest && (fired.get(key) ?? 0) < REPEATING) event.preventDefault();
    }
  });

  const inputs = ['click', 'mousedown', 'mouseup', 'pointerdown', 'pointerup', 'submit', 'input', 'change'];
  const askedIfWired = (event: Event) => {
    // Analytics listens at the top of every page, so that counts only once the page has proved to be alive.
    const anywhere = used || (event instanceof CustomEvent && event.detail === 'anywhere');
    const top: unknown[] = anywhere ? [] : [window, document, document.documentElement, document.body];
    const reacts = (target: EventTarget) =>
      listening.has(target) || inputs.some((type) => Reflect.get(target, `on${type}`));
    if (event.composedPath().some((target) => !top.includes(target) && reacts(target)))
      event.preventDefault();
  };
  addEventListener('proof:wired', askedIfWired, true);

  const askedIfScrolled = (event: Event) => {
    const [box] = event.composedPath();
    if (box && (scrolledByScript.has(box) || Reflect.get(box, 'onwheel'))) event.preventDefault();
  };
  addEventListener('proof:wheel', askedIfScrolled, true);

  spy(EventTarget.prototype, 'addEventListener', {
    apply(original, self, values) {
      if (self instanceof EventTarget && inputs.includes(values[0])) listening.add(self);
      if (self instanceof EventTarget && values[0] === 'wheel') scrolledByScript.add(self);
      return Reflect.apply(original, self, values);
    },
  });
}
