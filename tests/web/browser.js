// The little of a browser that channel.js and store.js use: storage, timers and the clock.

/** As in a browser, the entries are the object's own keys. */
export class Storage {
  getItem(name) {
    return Object.hasOwn(this, name) ? this[name] : null;
  }

  setItem(name, value) {
    this[name] = String(value);
  }

  removeItem(name) {
    delete this[name];
  }
}

export class FullStorage extends Storage {
  setItem() {
    throw new Error("QuotaExceededError");
  }
}

/** It holds so many characters of values. */
export function smallStorage(room) {
  return new (class extends Storage {
    setItem(name, value) {
      const others = Object.entries(this).filter(([each]) => each !== name);
      if (others.reduce((sum, [, text]) => sum + text.length, value.length) > room) throw new Error("Quota");
      super.setItem(name, value);
    }
  })();
}

let loads = 0;

let now = 1000;
// Ours, because Node 18 cannot mock Date.
Date.now = () => ++now;

/** Load a module of assets/web afresh, as a new page would. Pass a storage to keep it from before. */
export async function openPage(file, { local = new Storage(), session = new Storage() } = {}) {
  const timers = new Set();
  const replacements = {
    localStorage: local,
    sessionStorage: session,
    setTimeout: (action) => {
      const timer = { action };
      timers.add(timer);
      return timer;
    },
    clearTimeout: (timer) => timers.delete(timer),
  };
  for (const [name, value] of Object.entries(replacements)) {
    Object.defineProperty(globalThis, name, { value, configurable: true, writable: true });
  }
  const messages = [];
  return {
    module: await import(`../../assets/web/${file}?load=${++loads}`),
    local,
    session,
    messages,
    setStateValue: (_, message) => messages.push(structuredClone(message)),
    /** Let every timer that is set run out. */
    wait() {
      const due = [...timers];
      timers.clear();
      for (const { action } of due) action();
    },
  };
}
