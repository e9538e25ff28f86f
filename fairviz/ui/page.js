// Runs on every page. Streamlit drops a script in which a "less than" sign touches a letter.

const ASK_EVERY = 1000; // milliseconds, and only while the connection is down

// Streamlit adds a history entry for each new address, which would make Back walk through every slider move.
function keepHistoryShort() {
  history.pushState = (state, title, url) => {
    const samePage = new URL(url ?? "", location.href).pathname === location.pathname;
    History.prototype[samePage ? "replaceState" : "pushState"].call(history, state, title, url);
  };
}

function banner(/** @type {string} */ words) {
  const line = Object.assign(document.createElement("p"), { className: "fv-banner", role: "alert" });
  line.textContent = words;
  return document.body.appendChild(line);
}

// With the address from when the connection broke: a new server may have rewritten it since.
function reload(/** @type {Page} */ page) {
  history.replaceState(history.state, "", page.address);
  location.reload();
}

// Streamlit reconnects to a server that no longer knows the page, and leaves the old result standing.
function reloadWhenForgotten(/** @type {Page} */ page) {
  const app = /** @type {HTMLElement} */ (document.querySelector('[data-testid="stApp"]')),
    connected = () => app.dataset.testConnectionState === "CONNECTED";
  let watching = false;
  async function watch() {
    if (watching || connected()) return;
    watching = true;
    page.address = location.href;
    let notice = null;
    for (let live = false; !live; ) {
      await new Promise((resolve) => setTimeout(resolve, ASK_EVERY));
      const back = connected(),
        status = await fetch(`/status/${page.tab}`, { signal: AbortSignal.timeout(3 * ASK_EVERY) })
          .then((response) => response.json())
          .catch(() => null);
      if (status && (status.run !== page.run || (back && connected() && !status.open))) return reload(page);
      live = status && back && connected();
      if (live) notice?.remove();
      else notice ??= banner("This page is not live: fairviz has stopped or cannot be reached. Waiting for it…");
      document.body.classList.toggle("fv-offline", !live);
    }
    watching = false;
  }
  new MutationObserver(watch).observe(app, { attributeFilter: ["data-test-connection-state"] });
  watch();
}

// Streamlit checks a download by fetching all of it a second time, and shows nothing if that fails.
function reportFailedDownloads() {
  const plainFetch = window.fetch.bind(window);
  window.fetch = async (address, options) => {
    if (!String(address).startsWith("/download/")) return plainFetch(address, options);
    const response = await plainFetch(address, { method: "HEAD" }).catch(() => Response.error());
    if (!response.ok) {
      const notice = banner("The download failed. Refresh the page, then press the button again.");
      setTimeout(() => notice.remove(), 10_000);
    }
    return response;
  };
}

// Streamlit ignores its shortcuts while any input has the focus, even one that has no use for the key.
// A list of options keeps Up and Down.
function passOnPresentersKeys() {
  const choices = "input:is([type=checkbox], [type=radio], [type=file]), [role=radio]",
    closedList = "input[role=combobox][aria-expanded=false]";
  const pass = (/** @type {KeyboardEvent} */ event) => {
    const { key, code, keyCode, repeat, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey || !(target instanceof Element)) return;
    const arrow = key === "ArrowLeft" || key === "ArrowRight";
    if (!(arrow ? target.matches(`${choices}, ${closedList}`) : /^\d$/.test(key) && target.matches(choices))) return;
    if (!getComputedStyle(document.body).getPropertyValue("--fv-presenting")) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.dispatchEvent(
      new KeyboardEvent("keydown", { key, code, keyCode, repeat, bubbles: true, cancelable: true }),
    );
  };
  window.addEventListener("keydown", pass, { capture: true });
}

// Streamlit keeps the address as it is when the menu names the page that is open. A page may have a start to go to.
function letMenuLeadToStart() {
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")?.pathname === location.pathname)
      setTimeout(() => /** @type {HTMLElement?} */ (document.querySelector(".st-key-page-start button"))?.click());
  });
}

// Tells the server which workspace an address typed into this tab should find.
function noteLeaving(/** @type {Page} */ page) {
  // biome-ignore lint/suspicious/noDocumentCookie: the cookie store is asynchronous, and needs HTTPS
  addEventListener("pagehide", () => (document.cookie = `fairviz_last_tab=${page.tab}; path=/; samesite=lax`));
}

// The server takes an address that this workspace once wrote for Back, and ignores it. A pasted one is meant.
function followIfPasted() {
  const [opened] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (opened.type === "navigate") location.replace(`${opened.name}&follow=1`);
}

// biome-ignore lint/correctness/noUnusedVariables: page_script.py calls it, each time Streamlit mounts the script
function start(/** @type {Page} */ { run, tab, unfollowed }) {
  if (window.fairviz)
    return window.fairviz.run === run ? Object.assign(window.fairviz, { tab }) : reload(window.fairviz);
  window.fairviz = { run, tab };
  keepHistoryShort();
  reloadWhenForgotten(window.fairviz);
  reportFailedDownloads();
  passOnPresentersKeys();
  letMenuLeadToStart();
  noteLeaving(window.fairviz);
  if (unfollowed) followIfPasted();
}
