// @ts-check
// The pages work without this script. With it, a review is edited or deleted in place, a double
// tap submits once, and a page is hidden when its session ends.

const LOGIN_PATH = "/owner/login";
const SESSION_POLL_MS = 3000;
const RETRAIN_POLL_MS = 1500;
const DOUBLE_TAP_MS = 600;
/** After this long a form may be submitted again, in case its navigation was cancelled. */
const RESUBMIT_DELAY_MS = 10000;

let idleTimer = 0;
let lastTap = { time: -Infinity, key: "" };
let refreshCount = 0;

/** Hides the page at once, since the next one may be slow to load. @param {string} url */
function leavePage(url) {
  document.body.hidden = true;
  location.replace(url);
}

function restartIdleTimer() {
  clearTimeout(idleTimer);
  const timeout = Number(document.body.dataset.idle) * 1000;
  idleTimer = setTimeout(() => leavePage(`${LOGIN_PATH}?why=idle`), timeout);
}

/**
 * Fetches and parses a page. Leaves this page, and throws, if the session has ended.
 * @param {string} url @param {RequestInit} [request]
 */
async function fetchPage(url, request) {
  const response = await fetch(url, request);
  if (new URL(response.url).pathname === LOGIN_PATH) {
    leavePage(response.url);
    throw new Error("the session has ended");
  }
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

function checkSession() {
  // If the kiosk is unreachable, the idle timer still removes the page.
  if (!document.body.hidden) fetchPage("/owner/session").catch(() => {});
}

/** Reloads the elements marked `data-live`, which hold the counts. */
async function refreshCounts() {
  const elements = [...document.querySelectorAll("[data-live]")];
  const refreshIndex = ++refreshCount;
  if (!elements.length) return;
  const page = await fetchPage(location.href);
  if (refreshIndex !== refreshCount) return;
  for (const element of elements) {
    const update = page.getElementById(element.id);
    if (update) element.replaceChildren(...update.childNodes);
  }
}

/**
 * Submits a form of a review's card. The new card, or the notice of its deletion, replaces it.
 * @param {HTMLFormElement} form @param {HTMLButtonElement} button @param {HTMLElement} card
 */
async function updateCard(form, button, card) {
  const fields = [...new FormData(form, button)].map(([name, value]) => [name, String(value)]);
  const page = await fetchPage(form.action, { method: "POST", body: new URLSearchParams(fields) });
  const failure = page.querySelector("#notice.bad");
  const update = page.querySelector(form.closest(".confirm") ? "#notice" : "article");
  if (failure || !(update instanceof HTMLElement)) return showCardError(form, failure?.textContent);
  document.querySelector("#notice")?.removeAttribute("id");
  // The topics stay open, since a review may need several corrections.
  update.querySelector(".correct")?.toggleAttribute("open", Boolean(form.closest(".correct")));
  card.replaceWith(update);
  update.tabIndex = -1;
  const toggle = update.querySelector(`[data-toggle="${CSS.escape(button.dataset.toggle ?? "")}"]`);
  /** @type {HTMLElement} */ (toggle ?? update).focus();
  restartIdleTimer();
  refreshCounts().catch(() => {});
}

/**
 * Shows `message` on the card of `form`, and lets the form be submitted again.
 * @param {HTMLFormElement} form @param {string} [message] By default, that the kiosk is unreachable.
 */
function showCardError(form, message = document.body.dataset.unreachable ?? "") {
  const notice = document.createElement("p");
  notice.className = "notice bad";
  notice.setAttribute("role", "alert");
  notice.textContent = message;
  form.closest("article")?.append(notice);
  form.removeAttribute("aria-busy");
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  const button = event.submitter;
  if (!(form instanceof HTMLFormElement) || form.method !== "post" || event.defaultPrevented) return;
  if (form.matches("[aria-busy]")) return event.preventDefault();
  const card = form.closest("article");
  if (!card || !(button instanceof HTMLButtonElement)) {
    form.setAttribute("aria-busy", "true");
    setTimeout(() => form.removeAttribute("aria-busy"), RESUBMIT_DELAY_MS);
    return;
  }
  event.preventDefault();
  // A second tap on a toggle reverts the first, which a double tap must not.
  const key = `${form.action} ${button.dataset.toggle ?? button.name}`;
  if (key === lastTap.key && event.timeStamp - lastTap.time < DOUBLE_TAP_MS) return;
  lastTap = { time: event.timeStamp, key };
  form.setAttribute("aria-busy", "true");
  card.querySelector(".notice")?.remove();
  updateCard(form, button, card).catch(() => showCardError(form));
});

const printButton = document.querySelector("#print");
printButton?.removeAttribute("hidden");
printButton?.addEventListener("click", () => print());

document.addEventListener("visibilitychange", checkSession);
addEventListener("pageshow", (event) => event.persisted && checkSession());
setInterval(checkSession, SESSION_POLL_MS);
restartIdleTimer();
if (document.querySelector("[data-running]")) setTimeout(() => location.reload(), RETRAIN_POLL_MS);
