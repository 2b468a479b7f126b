// @ts-check
// The Data and import pages work without this script. With it, an oversized file is refused before
// it is uploaded, and the preview follows each change.

const BYTES_PER_MIB = 2 ** 20;
let requestCount = 0;

/** Shows or clears the message about the chosen file's size. @param {HTMLInputElement} input */
function checkFileSize(input) {
  const maxSize = Number(input.dataset.maxBytes) / BYTES_PER_MIB;
  const size = Math.ceil((input.files?.[0]?.size ?? 0) / BYTES_PER_MIB);
  const message = size > maxSize ? (input.dataset.tooLarge ?? "").replace("{size}", String(size)) : "";
  const notice = /** @type {HTMLElement} */ (document.querySelector("#file-error"));
  input.setCustomValidity(message);
  notice.textContent = message;
  notice.hidden = !message;
}

/** Replaces the preview in place, or reloads the page if that fails. @param {HTMLFormElement} form */
async function updatePreview(form) {
  const requestIndex = ++requestCount;
  const fields = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
  const url = `${form.action}?${new URLSearchParams(fields)}`;
  const result = /** @type {HTMLElement} */ (form.querySelector("#result"));
  result.ariaBusy = "true";
  const html = await fetch(url).then((response) => response.text(), () => "");
  if (requestIndex !== requestCount) return;
  const update = new DOMParser().parseFromString(html, "text/html").querySelector("#result");
  if (!update) return location.assign(url);
  const hadFocus = result.contains(document.activeElement);
  result.replaceChildren(...update.childNodes);
  result.ariaBusy = null;
  if (hadFocus) result.querySelector("select")?.focus();
  history.replaceState(null, "", url);
}

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
  if (target instanceof HTMLInputElement && target.type === "file") checkFileSize(target);
  else if (target.form?.id === "mapping") updatePreview(target.form);
  else if (target.form?.id === "read-options") target.form.submit();
});

for (const button of document.querySelectorAll(".refresh")) button.toggleAttribute("hidden", true);
