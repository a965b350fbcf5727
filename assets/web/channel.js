// The line to Python. A host may merge or drop updates while it is busy, so events are
// numbered and every message repeats those that are not yet acknowledged.

const RETRY_MS = 4000;
// Pairs, examples and names. To apply one of these twice is harmless.
const LASTING = new Set(["add", "type", "rename"]);

export class Channel {
  client = Math.random().toString(36).slice(2);
  cached = {};
  session = null;
  transmit = null;
  complete = true;
  /** Events that Python has taken, and holds in its memory until their data is uploaded again. */
  parked = [];

  /** Under `storedAs`, answers that Python has not applied outlive a refresh. */
  constructor(storedAs = null) {
    this.storedAs = storedAs;
    this.outbox = this.unsent().map((event, index) => ({ ...event, number: index + 1 }));
    this.numbered = this.outbox.length;
  }

  unsent() {
    try {
      return JSON.parse(sessionStorage.getItem(this.storedAs)).filter((event) => LASTING.has(event.type) && event.data);
    } catch {
      return [];
    }
  }

  remember() {
    try {
      if (this.storedAs) sessionStorage.setItem(this.storedAs, JSON.stringify([...this.parked, ...this.outbox].filter((event) => LASTING.has(event.type))));
    } catch {
      // The browser keeps nothing for this page; store.js says so.
    }
    clearTimeout(this.retry);
    if (this.transmit && (this.outbox.length || !this.complete)) this.retry = setTimeout(() => this.flush(), RETRY_MS);
  }

  flush() {
    const cached = Object.fromEntries(Object.entries(this.cached).map(([name, part]) => [name, part.tag]));
    // The time makes each message differ from the last, or Streamlit would not pass it on.
    this.transmit?.({ client: this.client, session: this.session, events: this.outbox, cached, time: Date.now() });
    this.remember();
  }

  send(event) {
    this.outbox = [...this.outbox, { ...event, number: ++this.numbered }];
    this.flush();
  }

  /** Take an update from Python. Returns it with its parts, or false if one has to be asked for again. */
  receive(data, transmit) {
    // Python names its session only once it has the stored work, and takes no events before that.
    const isNewLine = this.transmit === null || data.session !== this.session;
    if (data.session !== this.session) this.outbox = [...this.parked.splice(0), ...this.outbox];
    [this.transmit, this.session] = [transmit, data.session];
    const [who, upTo] = data.acknowledged;
    const isTaken = (event) => who === this.client && event.number <= upTo;
    this.parked = [...this.parked, ...this.outbox.filter(isTaken)].filter((event) => data.waitsFor?.includes(event.data));
    this.outbox = this.outbox.filter((event) => !isTaken(event));

    this.complete = true;
    for (const [name, part] of Object.entries(data.parts)) {
      if (this.cached[name]?.tag === part.tag) continue;
      if ("value" in part) this.cached[name] = part;
      else this.complete = false;
    }
    if (!this.complete || (isNewLine && this.outbox.length)) this.flush();
    else this.remember();
    return this.complete && { ...data, ...Object.fromEntries(Object.keys(data.parts).map((name) => [name, this.cached[name].value])) };
  }

  disconnect() {
    this.transmit = null;
    clearTimeout(this.retry);
  }
}
