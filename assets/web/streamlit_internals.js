// What our scripts need of Streamlit's markup, which is not public. See pages/parts/streamlit_internals.py.

/** Call back whenever the page has found its server again. */
export function onReconnect(callback) {
  const app = globalThis.document?.querySelector?.('[data-testid="stApp"]');
  if (!app) return;
  const watcher = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") callback();
  });
  watcher.observe(app, { attributeFilter: ["data-test-connection-state"] });
}

export const isConnected = () => Boolean(document.querySelector('[data-test-connection-state="CONNECTED"]'));

/** A menu in the sidebar keeps the focus after a choice, and would take the board's keys. */
export function leaveSidebarMenu() {
  document.activeElement?.closest('[data-testid="stSidebar"] [role="combobox"]')?.blur();
}

/** Whether the page's script is running, or about to. */
export const isRunning = () => !document.querySelector('[data-test-script-state="notRunning"]');

/** Longer than any field waits before it sends a change: the grid 150 ms, and a slider 200. */
export const FIELD_DELAY_MS = 250;

const FIELDS = '[data-testid="stElementContainer"], [data-testid="portal"], [role="option"]';
const PAGE_LINKS = 'a:is([data-testid^="stTopNav"], [data-testid="stSidebarNavLink"], [data-testid="stPageLink-NavLink"])';

export const pageLinkAt = (target) => target.closest?.(PAGE_LINKS) ?? null;

/** Whether that is in one of Streamlit's own fields, or in its menu. */
export const isField = (target) => Boolean(target.closest?.(FIELDS)) && !target.closest(".ll-board, a");
