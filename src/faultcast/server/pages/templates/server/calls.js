// Every change goes to the API with the session's form key.
const one = (selector, within = document) => within.querySelector(selector);
const every = (selector, within = document) => [...within.querySelectorAll(selector)];

async function call(method, address, body) {
  const isFile = body instanceof Blob;
  const response = await fetch(address, {
    method,
    body: isFile ? body : JSON.stringify(body),
    headers: {
      "Content-Type": isFile ? "application/octet-stream" : "application/json",
      "X-Form-Key": one("meta[name=form-key]").content,
    },
  }).catch(() => {
    throw new Error("The server did not answer. Trying again is safe.");
  });
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  const advice = response.status === 409 && address.endsWith("/marks") ? " Reload to see it." : "";
  throw new Error((answer?.detail ?? `The server answered ${response.status}.`) + advice);
}

async function attempt(work, button) {
  const message = one("#message");
  message.hidden = true;
  if (button) button.disabled = true;
  try {
    await work();
  } catch (error) {
    message.textContent = error.message;
    message.hidden = false;
  } finally {
    if (button) button.disabled = false;
  }
}

async function refresh(selector) {
  const text = await (await fetch(location.href)).text();
  const fresh = one(selector, new DOMParser().parseFromString(text, "text/html"));
  if (fresh) one(selector).replaceWith(fresh);
}

const filled = (form) => Object.fromEntries([...new FormData(form)].filter(([, value]) => value));

const forms = {
  async project(form, address) {
    const project = await call("POST", address, filled(form));
    location.assign(`/projects/${encodeURIComponent(project.name)}/components`);
  },
  async token(form, address) {
    one("#made code").textContent = (await call("POST", address, filled(form))).token;
    one("#made").hidden = false;
    await refresh("#tokens");
  },
  async upload(form, address) {
    const { file, component, results, ...options } = filled(form);
    if (file.size > form.dataset.most) throw new Error(`${file.name} is larger than the limit.`);
    const query = new URLSearchParams({ ...options, results: Boolean(results) });
    const page = `${address}/${encodeURIComponent(component)}`;
    await call("POST", `{{ API }}${page}/revisions?${query}`, file).catch((error) => {
      // The table reader names the command line's options, which are fields here.
      error.message = error.message.replace(/--([a-z-]+)/g, (option, name) => {
        const field = form.elements[name.replace("-", "_")];
        if (field) one("details", form).open = true;
        return field ? `“${field.labels[0].textContent.trim()}”` : option;
      });
      throw error;
    });
    location.assign(page);
  },
  async train(form, address) {
    const components = new FormData(form).getAll("components");
    if (!components.length) throw new Error("Choose at least one component.");
    await call("POST", address, { ...filled(form), components });
    location.reload();
  },
};

for (const form of every("[data-form]")) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(() => forms[form.dataset.form](form, form.dataset.address), event.submitter);
  });
}

for (const form of every("[data-filter]")) {
  for (const kind of ["change", "submit"]) {
    form.addEventListener(kind, (event) => {
      event.preventDefault();
      location.search = new URLSearchParams(filled(form));
    });
  }
}

one("[type=file]")?.addEventListener("change", ({ target }) => {
  const name = target.files[0]?.name ?? "";
  target.form.elements.component.value ||= name.replace(/\.[a-z]+(\.gz)?$/i, "");
});

document.addEventListener("click", ({ target }) => {
  const { call: request, body, then, confirm: question, typed } = target.dataset;
  const agreed = () => (typed ? prompt(`${question} Type its name:`) === typed : confirm(question));
  if (!request || (question && !agreed())) return;
  attempt(async () => {
    await call(...request.split(" "), body && JSON.parse(body));
    if (then) location.assign(then);
    else location.reload();
  }, target);
});

if (one("#jobs[data-busy]")) {
  // Not through `attempt`, which would wipe a refusal before it is read. The next turn retries.
  setInterval(() => one("#jobs[data-busy]") && refresh("#jobs").catch(() => {}), 1000);
}
