// Sends the editing pages' forms without leaving the page. The server renders every answer; this only puts it in place.
(() => {
  "use strict";

  const PREVIEWED = /^(instance|middleware|task|table|name|rules|filters|children|fields)(\.|$)/;
  const PREVIEW_DELAY_MS = 400;
  let previewTimer;
  let previewRequest;
  let loginHasEnded = false;

  const parse = (html) => new DOMParser().parseFromString(html, "text/html");

  // Inputs have names such as "id", which hide the form's properties. So forms are asked for their attributes.
  async function send(form, url, submitter) {
    if (form.hasAttribute("aria-busy")) {
      return;
    }
    const data = new FormData(form, submitter);
    const focused = document.activeElement.id;
    let leaving = false;
    form.setAttribute("aria-busy", "true");
    submitter?.classList.add("working");
    try {
      if (loginHasEnded) {
        await renewToken(data);
      }
      const response = await fetch(url, {
        method: "POST",
        headers: { "X-Duckula-Form": "1" },
        body: form.hasAttribute("enctype") ? data : new URLSearchParams(data),
      });
      const destination = response.headers.get("X-Duckula-Location") ?? (response.redirected ? response.url : null);
      loginHasEnded = response.redirected && new URL(response.url).pathname.endsWith("/login");
      if (loginHasEnded) {
        complain(form, ...document.getElementById("login-ended").cloneNode(true).childNodes);
        return;
      }
      if (destination) {
        leaving = true;
        location.assign(destination);
        return;
      }
      const answer = parse(await response.text());
      const fresh = answer.getElementById("editing");
      if (fresh) {
        document.getElementById("news").replaceWith(answer.getElementById("news"));
        swap(fresh, submitter?.dataset.then, focused, response.ok);
      } else {
        const lines = (answer.querySelector("main") ?? answer.body).querySelectorAll("h1, p");
        complain(form, [...lines].map((line) => line.textContent).join(" ") || `HTTP ${response.status}`);
      }
    } catch {
      complain(
        form,
        document.documentElement.lang.startsWith("zh")
          ? "控制台没有响应。您填写的内容仍在，请稍后重试。"
          : "The console does not answer. What you typed is still here; try again.",
      );
    } finally {
      if (!leaving) {
        form.removeAttribute("aria-busy");
        submitter?.classList.remove("working");
      }
    }
  }

  // A new login has a new CSRF token, which this page does not know.
  async function renewToken(data) {
    const me = await fetch(`${document.getElementById("main").dataset.root}/api/v1/me`);
    if (me.ok) {
      const token = (await me.json()).csrfToken;
      data.set("_csrf", token);
      document.querySelectorAll("[name=_csrf]").forEach((input) => (input.value = token));
    }
  }

  function swap(fresh, wanted, focused, accepted) {
    const old = document.getElementById("editing");
    const step = fresh.querySelector("[data-step]");
    const moved = step && !document.getElementById(step.id);
    const forward = moved && step.id > (old.querySelector("[data-step]")?.id ?? "");
    old.replaceWith(fresh);
    document.dispatchEvent(new Event("swapped"));
    if (forward && fresh.querySelector("#back")) {
      history.pushState(null, "");
    }
    if (!moved) {
      // No answer holds a secret, so the typed ones are carried over here.
      for (const secret of old.querySelectorAll("[data-secret]")) {
        const input = document.getElementById(secret.id);
        if (input) {
          input.value = secret.value;
        }
      }
      for (const section of old.querySelectorAll("details[open]")) {
        document.getElementById(section.id)?.setAttribute("open", "");
      }
      const shown = old.querySelector("#preview");
      if (shown) {
        fresh.querySelector("#preview")?.replaceWith(shown);
      }
    }
    const news = document.querySelector("#news > .notices, #editing form > fieldset > .notices, .adding > .notices");
    news?.setAttribute("tabindex", "-1");
    const target =
      (moved && step) ||
      fresh.querySelector("[aria-invalid=true]") ||
      (wanted && fresh.querySelector(wanted)) ||
      news ||
      fresh.querySelector("[data-focus]") ||
      (!accepted && fresh.querySelector("#results")) ||
      document.getElementById(focused);
    target?.focus();
    preview();
  }

  function complain(form, ...content) {
    document.getElementById("complaint")?.remove();
    const note = Object.assign(document.createElement("p"), { id: "complaint", className: "field-error" });
    note.append(...content);
    note.setAttribute("role", "alert");
    form.append(note);
    note.scrollIntoView({ block: "nearest" });
  }

  // A GET, since it changes nothing; so it takes only inputs that never hold a secret.
  async function preview() {
    const panel = document.getElementById("preview");
    if (!panel) {
      return;
    }
    const form = document.querySelector("#editing form");
    const query = new URLSearchParams([...new FormData(form)].filter(([name]) => PREVIEWED.test(name)));
    query.set("preview", form.querySelector("fieldset[disabled]") ? "stored" : "inputs");
    previewRequest?.abort();
    const request = (previewRequest = new AbortController());
    try {
      const response = await fetch(`${panel.dataset.url}?${query}`, {
        headers: { "X-Refresh": "true" },
        signal: request.signal,
      });
      panel.replaceChildren(...parse(await response.text()).getElementById("preview").childNodes);
    } catch {
      if (!request.signal.aborted) {
        panel.textContent = panel.dataset.tooLong;
      }
    }
  }

  document.addEventListener("submit", (event) => {
    const form = event.target;
    // console.js has asked any question by now.
    if (!form.hasAttribute("data-swap") || event.defaultPrevented) {
      return;
    }
    event.preventDefault();
    const button = event.submitter;
    send(form, button?.getAttribute("formaction") ?? form.getAttribute("action"), button);
  });

  document.addEventListener("change", ({ target }) => {
    if (target.hasAttribute("data-refresh")) {
      send(target.form, target.form.getAttribute("data-refresh-url"), null);
    } else if (target.dataset.mostBytes) {
      // The server hangs up on a request that is too large, so its answer might never be read.
      target.setCustomValidity(target.files[0]?.size > Number(target.dataset.mostBytes) ? target.dataset.tooLarge : "");
      target.reportValidity();
    }
  });

  document.addEventListener("input", ({ target }) => {
    target.form?.setAttribute("data-edited", "");
    if (target.dataset.sift) {
      const word = target.value.trim().toLowerCase();
      for (const row of document.querySelectorAll(target.dataset.sift)) {
        row.hidden = !row.cells[0].textContent.toLowerCase().includes(word);
      }
    } else if (PREVIEWED.test(target.name)) {
      clearTimeout(previewTimer);
      previewTimer = setTimeout(preview, PREVIEW_DELAY_MS);
    }
  });

  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.dataset?.sift) {
      event.preventDefault();
    }
  });

  document.addEventListener("click", ({ target }) => {
    if (target.dataset?.download) {
      const file = new Blob([document.getElementById(target.dataset.download).value], { type: "application/yaml" });
      Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "duckula.yaml" }).click();
    }
  });

  // The browser's Back goes back one step of the guided flow.
  addEventListener("popstate", () => document.getElementById("back")?.click());

  // A page that the browser brings back from its cache would still be waiting for the answer that led away from it.
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  preview();
})();
