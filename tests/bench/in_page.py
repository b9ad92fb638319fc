"""Scripts that time a tool call or a click in the page, until the work that it started has been drawn."""

TIMED_CALL = """async ([name, input]) => {
  const tool = (await document.modelContext.getTools()).find((tool) => tool.name === name);
  const started = performance.now();
  const result = JSON.parse(await document.modelContext.executeTool(tool, input));
  await new Promise((resolve) => setTimeout(resolve));
  if (!result.ok) throw new Error(result.error.message);
  return performance.now() - started;
}"""
WATCH_CLICK = """() => {
  window.clickTook = new Promise((resolve) => addEventListener("click", () => {
    const started = performance.now();
    const observer = new MutationObserver(() => {
      observer.disconnect();
      resolve(performance.now() - started);
    });
    observer.observe(document.getElementById("workspace"), { subtree: true, childList: true, characterData: true });
  }, { once: true, capture: true }));
}"""
