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

/** A menu in the sidebar keeps the focus after a choice, and would take the board's keys. */
export function leaveSidebarMenu() {
  document.activeElement?.closest('[data-testid="stSidebar"] [role="combobox"]')?.blur();
}

/** Whether the page's script is running, or about to. */
export const isRunning = () => !document.querySelector('[data-test-script-state="notRunning"]');
