// Taps, drags, pinches and loops, from mouse, pen or finger. Plotly's own click events are
// throttled by its hover timer and lose most fast clicks, so they are not used.

const TAP_SLACK = { mouse: 6, pen: 8, touch: 12 };

export function watchGestures(node, on) {
  const pointers = new Map();
  let gesture = null;
  const at = (event) => {
    const box = node.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };
  const apart = (p, q) => Math.hypot(p[0] - q[0], p[1] - q[1]);

  node.onpointerdown = (event) => {
    if (event.button !== 0) return;
    node.setPointerCapture(event.pointerId);
    const point = at(event);
    pointers.set(event.pointerId, point);
    if (pointers.size > 1) gesture = { type: "pinch" };
    // What was hit is settled now: by the time the button is up, the points may have moved.
    else gesture = { type: "tap", start: point, target: on.target(point, event.pointerType), loops: on.wantsLoop() || event.shiftKey };
  };

  node.onpointermove = (event) => {
    const point = at(event);
    const before = pointers.get(event.pointerId);
    if (!before) return on.hover(point);
    if (gesture.type === "tap") {
      if (apart(point, gesture.start) <= (TAP_SLACK[event.pointerType] ?? 6)) return;
      gesture = gesture.loops ? { type: "loop", path: [gesture.start] } : { type: "pan" };
      on.hover(null);
    }
    pointers.set(event.pointerId, point);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (gesture.type === "loop") on.loop((gesture.path = [...gesture.path, point]), false);
    else if (other) on.zoom(other, (apart(before, other) || 1) / (apart(point, other) || 1));
    else on.pan(point[0] - before[0], point[1] - before[1]);
  };

  node.onpointerup = node.onpointercancel = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    const finished = event.type === "pointerup";
    if (gesture.type === "tap" && finished) on.tap(gesture.target, gesture.start, gesture.loops || event.ctrlKey || event.metaKey);
    else if (gesture.type === "loop") on.loop(finished ? gesture.path : [], true);
  };

  node.onpointerleave = (event) => event.pointerType !== "touch" && on.hover(null);

  const onWheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    on.zoom(at(event), Math.exp(Math.max(-300, Math.min(300, pixels)) / 500));
  };
  node.addEventListener("wheel", onWheel, { passive: false });
}
