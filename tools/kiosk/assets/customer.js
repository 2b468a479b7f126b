// @ts-check
// The page works without this script. With it, submissions stay out of the browser's history, a
// connection failure shows an error, a change of language keeps the input, and abandoned input is
// cleared.

/** How long each step is shown; for the form, since the last interaction. */
const STEP_TIMEOUT_SECONDS = { form: 60, warning: 25, thanks: 8, other: 20 };

const homePath = document.body.dataset.home ?? "/";
/** A cached empty form, used when the server is unreachable. @type {HTMLElement | undefined} */
let cachedForm;
let idleTimer = 0;
let isSubmitting = false;
let isWarningShown = false;

function getMain() {
  return /** @type {HTMLElement} */ (document.querySelector("main"));
}

/** @param {string} message */
function showProblem(message) {
  getMain().querySelector(".problem")?.replaceChildren(...(message ? [message] : []));
}

/** Shows the text's length, counted as the server counts it. Returns whether it is over the limit. */
function updateCounter() {
  const textarea = getMain().querySelector("textarea");
  if (!textarea) return false;
  const length = [...textarea.value.trim()].length;
  const maxLength = Number(textarea.dataset.maxLength);
  const { format } = new Intl.NumberFormat(document.documentElement.lang);
  const counter = /** @type {HTMLElement} */ (getMain().querySelector("#counter"));
  counter.textContent = `${format(length)} / ${format(maxLength)}`;
  textarea.setAttribute("aria-invalid", String(length > maxLength));
  return length > maxLength;
}

/** @param {number} seconds @param {() => void} action */
function setIdleTimer(seconds, action) {
  clearTimeout(idleTimer);
  idleTimer = setTimeout(action, seconds * 1000);
}

function restartIdleTimer() {
  const step = getMain().dataset.step;
  if (step !== "form") return setIdleTimer(step === "thanks" ? STEP_TIMEOUT_SECONDS.thanks : STEP_TIMEOUT_SECONDS.other, resetForm);
  setIdleTimer(STEP_TIMEOUT_SECONDS.form, () => {
    // An empty textarea still has an undo history, so the form is replaced anyway.
    if (!getMain().querySelector("textarea")?.value && !getMain().querySelector(".stars :checked")) return resetForm();
    isWarningShown = true;
    showProblem(getMain().dataset.idle ?? "");
    setIdleTimer(STEP_TIMEOUT_SECONDS.warning, resetForm);
  });
}

/** Fetches a page, and returns its `main` element. @param {string} url @param {RequestInit} [request] */
async function fetchStep(url, request) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), request ? 20000 : 2000);
  const response = await fetch(url, { ...request, signal: controller.signal });
  // Only the owner's preview redirects, when its session has ended.
  if (response.redirected) location.replace(response.url);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const nextStep = page.querySelector("main[data-step]");
  if (!(nextStep instanceof HTMLElement)) throw new Error(response.statusText);
  return nextStep;
}

/** @param {HTMLElement} nextStep */
function showStep(nextStep) {
  const problem = nextStep.querySelector(".problem")?.textContent ?? "";
  getMain().replaceWith(nextStep);
  document.documentElement.lang = nextStep.lang;
  document.title = nextStep.dataset.title ?? "";
  isWarningShown = false;
  // A screen reader announces the focused element, and an alert whose content changes.
  nextStep.querySelector("h1")?.focus();
  showProblem(problem);
  updateCounter();
  restartIdleTimer();
}

/** Shows the form at `url`, which is in another language, with the current input. @param {string} url */
async function switchLanguage(url) {
  const previousStep = getMain();
  const nextStep = await fetchStep(url).catch(() => undefined);
  if (isSubmitting || getMain() !== previousStep) return;
  if (!nextStep) return showProblem(previousStep.dataset.offline ?? "");
  const [previousForm, nextForm] = [previousStep, nextStep].map((step) => /** @type {HTMLFormElement} */ (step.querySelector("form")));
  for (const name of ["ticket", "text", "stars"]) nextForm[name].value = previousForm[name].value;
  nextForm.dataset.stars = previousForm.dataset.stars;
  showStep(nextStep);
}

/** Shows an empty form for the next customer, at the same station and in the default language. */
async function resetForm() {
  const nextStep = await fetchStep(homePath).catch(() => cachedForm);
  if (!nextStep) return location.replace(homePath);
  cachedForm = nextStep;
  const copy = /** @type {HTMLElement} */ (nextStep.cloneNode(true));
  const ticket = crypto.getRandomValues(new Uint32Array(4)).join("-");
  copy.querySelector("[name=ticket]")?.setAttribute("value", ticket);
  showStep(copy);
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (isSubmitting) return;
  if (updateCounter()) return showProblem(getMain().dataset.long ?? "");
  isSubmitting = true;
  clearTimeout(idleTimer);
  form.setAttribute("aria-busy", "true");
  const body = new URLSearchParams();
  new FormData(form).forEach((value, name) => body.append(name, String(value)));
  try {
    const nextStep = await fetchStep(form.action, { method: "POST", body });
    // The second half of a double tap must not land on the next step's button.
    nextStep.style.pointerEvents = "none";
    setTimeout(() => nextStep.style.removeProperty("pointer-events"), 500);
    showStep(nextStep);
  } catch {
    form.removeAttribute("aria-busy");
    showProblem(getMain().dataset.offline ?? "");
    restartIdleTimer();
  }
  isSubmitting = false;
});

document.addEventListener("click", (event) => {
  const link = event.target;
  if (!(link instanceof HTMLAnchorElement && link.matches("main a"))) return;
  event.preventDefault();
  if (link.hreflang) switchLanguage(link.href);
  else resetForm();
});

// A second tap on the selected star clears the rating; the second half of a double tap does not.
document.addEventListener("click", (event) => {
  const input = event.target;
  if (!(input instanceof HTMLInputElement && input.name === "stars" && input.form)) return;
  if (input.form.dataset.stars === input.value && event.detail === 1) input.checked = false;
  input.form.dataset.stars = input.checked ? input.value : "";
});

document.addEventListener("input", (event) => {
  if (!(event.target instanceof HTMLTextAreaElement)) return;
  const wasTooLong = event.target.getAttribute("aria-invalid") === "true";
  const isTooLong = updateCounter();
  if (isTooLong !== wasTooLong) showProblem(isTooLong ? (getMain().dataset.long ?? "") : "");
});

for (const eventType of ["input", "keydown", "pointerdown", "click"]) {
  document.addEventListener(eventType, () => {
    // Removing the warning moves the button, so it must not happen on `pointerdown`.
    if (isWarningShown && eventType !== "pointerdown") {
      showProblem("");
      isWarningShown = false;
    }
    if (!isSubmitting) restartIdleTimer();
  });
}

// Returning to this tab sets the customer cookie, which ends an owner session left in another tab.
document.addEventListener("visibilitychange", () => document.hidden || fetchStep(homePath).catch(() => {}));

updateCounter();
if (getMain().matches("[data-step=form]:not([data-switched])") && !getMain().querySelector(".problem")?.textContent) {
  cachedForm = /** @type {HTMLElement} */ (getMain().cloneNode(true));
} else {
  restartIdleTimer();
}
