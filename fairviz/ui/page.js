// Streamlit adds a history entry for each new address, which would make Back walk through every slider move.
history.pushState = (state, title, url) =>
  History.prototype[new URL(url, location).pathname === location.pathname ? "replaceState" : "pushState"].call(
    history,
    state,
    title,
    url,
  );
