// Loads timed-out sections, and keeps the URL fragment in the permalink. Every page works without this script.
"use strict";

// Replaces a timed-out section with the one on its standalone page, which has no section timeout.
async function loadSection(section) {
  const status = section.querySelector(".loading");
  status.textContent = "Working…";
  try {
    const response = await fetch(section.dataset.standaloneUrl);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const loadedSection = page.getElementById(section.id);
    if (!loadedSection) {
      throw new Error(page.querySelector("[role=alert]")?.textContent ?? response.statusText);
    }
    const shownText = document.getElementById("diagnostics").textContent;
    const diagnostics = [...page.getElementById("diagnostics").children];
    loadedSection.querySelector(".heading").after(...diagnostics.filter((note) => !shownText.includes(note.textContent)));
    section.replaceWith(loadedSection);
  } catch (error) {
    const retry = Object.assign(document.createElement("a"), { href: section.dataset.standaloneUrl, textContent: "Try again" });
    status.classList.add("warning");
    status.replaceChildren(`This section failed: ${error.message} `, retry);
  }
}

document.querySelectorAll("section[data-standalone-url]").forEach(loadSection);

// The server never receives the URL fragment, which has the line number.
function updatePermalinkFragment() {
  const link = document.getElementById("permalink");
  if (link) {
    link.hash = location.hash;
  }
}

updatePermalinkFragment();
addEventListener("hashchange", updatePermalinkFragment);
