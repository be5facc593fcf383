// Symbol autocompletion, and the "/" shortcut that focuses the search field. Every page works without this script.
"use strict";

const suggestionList = document.getElementById("names");
let pendingRequest;

async function updateSuggestions(input) {
  pendingRequest?.abort();
  pendingRequest = new AbortController();
  const [, before, word] = input.value.match(/^(.*?)([\p{L}\p{N}_$]*)$/su);
  const form = new FormData(input.form);
  const params = new URLSearchParams({ q: word, rev: form.get("rev") ?? form.get("to") ?? "", at: form.get("at") ?? "" });
  const projects = form.getAll("project");
  const currentProject = document.querySelector(".quick-search")?.dataset.project;
  for (const project of projects.length === 0 && currentProject ? [currentProject] : projects) {
    params.append("project", project);
  }
  const response = await fetch(`/api/v1/symhist/suggest?${params}`, { signal: pendingRequest.signal });
  if (response.ok) {
    suggestionList.replaceChildren(...(await response.json()).map((name) => new Option("", before + name)));
  }
}

for (const input of document.querySelectorAll("input[list=names]")) {
  input.addEventListener("input", () => updateSuggestions(input).catch(() => {})); // the next keystroke aborts the request
}

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("input, select")) {
    event.preventDefault();
    document.querySelector("input[name=refs], .quick-search")?.select();
  }
});
