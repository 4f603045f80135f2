// What every page shares: the narrow menu, confirmations, and regions that update by themselves.
"use strict";

(() => {
  const REFRESH_MILLIS = 2000;
  const PATIENCE_MILLIS = 15000;
  const KEPT = "duckula-kept";

  document.addEventListener("click", (event) => {
    const toggle = event.target.closest(".menu-toggle");
    toggle?.setAttribute("aria-expanded", toggle.getAttribute("aria-expanded") !== "true");
  });

  document.addEventListener("submit", (event) => {
    const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
    if (question && !confirm(question)) {
      event.preventDefault();
    } else if (event.target.hasAttribute("data-keep")) {
      const fields = event.target.querySelectorAll("input[id][type=text], select[id]");
      sessionStorage.setItem(KEPT, JSON.stringify([...fields].map((field) => [field.id, field.value])));
    }
  });

  // A form with data-keep gets back what was typed or chosen in it, if the answer to it is a refusal.
  function restoreKept() {
    const kept = JSON.parse(sessionStorage.getItem(KEPT) ?? "[]");
    sessionStorage.removeItem(KEPT);
    if (document.querySelector("#news .error, [data-keep] :is(.field-error, [role=alert])")) {
      kept.forEach(([id, value]) => Object.assign(document.getElementById(id) ?? {}, { value }));
    }
  }

  document.addEventListener("swapped", restoreKept);
  restoreKept();

  // Changes only what differs, so that focus, selection and open details survive. A form whose action differs is
  // replaced instead, or the focus would stay on a button that now does something else.
  function patch(old, fresh) {
    const isElement = old.nodeType === Node.ELEMENT_NODE;
    if (old.nodeName !== fresh.nodeName || (isElement && identity(old) !== identity(fresh))) {
      old.replaceWith(fresh);
    } else if (!isElement) {
      if (old.nodeValue !== fresh.nodeValue) {
        old.nodeValue = fresh.nodeValue;
      }
    } else if (!old.isEqualNode(fresh)) {
      patchAttributes(old, fresh);
      const olds = [...old.childNodes];
      const freshes = [...fresh.childNodes];
      freshes.forEach((child, index) => (index < olds.length ? patch(olds[index], child) : old.append(child)));
      olds.slice(freshes.length).forEach((child) => child.remove());
    }
  }

  function identity(element) {
    return `${element.getAttribute("id")} ${element.getAttribute("action")}`;
  }

  function patchAttributes(old, fresh) {
    for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
      const value = fresh.getAttribute(name);
      if (name !== "open" && value !== old.getAttribute(name)) {
        value === null ? old.removeAttribute(name) : old.setAttribute(name, value);
      }
    }
  }

  async function refresh() {
    const response = await fetch(location.href, {
      headers: { "X-Refresh": "true" },
      cache: "no-store",
      signal: AbortSignal.timeout(PATIENCE_MILLIS),
    });
    if (response.redirected || response.status === 401 || response.status === 404) {
      // A reload would lead to the login page, and lose a form that is being filled in.
      if (response.status === 404 || !document.querySelector("[data-edited]")) {
        location.reload();
      }
      return;
    }
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!page.getElementById("outage")) {
      throw new Error("Something else than the console answered.");
    }
    if (response.ok && document.getElementById("awaiting-zookeeper")) {
      location.reload();
      return;
    }
    for (const region of document.querySelectorAll("[data-live], #outage")) {
      const fresh = page.getElementById(region.id);
      if (fresh) {
        patch(region, fresh);
      }
    }
    document.dispatchEvent(new Event("refreshed"));
  }

  async function keepFresh() {
    if (!document.hidden && document.querySelector("[data-live]")) {
      document.getElementById("unreachable").hidden = await refresh().then(() => true, () => false);
    }
    setTimeout(keepFresh, REFRESH_MILLIS);
  }

  setTimeout(keepFresh, REFRESH_MILLIS);
})();
