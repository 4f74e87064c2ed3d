// On a phone the pages are listed in Streamlit's sidebar, which would stay over the chosen page.
addEventListener("click", ({ target }) => {
  const sidebar = target.closest("a")?.closest(".stSidebar");
  sidebar?.querySelector("button[kind=headerNoPadding]")?.click();
});
