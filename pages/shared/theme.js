// Streamlit sets `color-scheme` on the app alone. Dialogs and menus are drawn outside it, where
// our `light-dark()` colours would stay light on a dark ground.
const app = document.querySelector(".stApp");
const follow = () => (document.body.style.colorScheme = getComputedStyle(app).colorScheme);
new MutationObserver(follow).observe(app, { attributeFilter: ["class"] });
follow();
