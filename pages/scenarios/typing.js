// Streamlit sends a field's text when the focus leaves it, so a refresh would lose what is being
// typed. This sends it as it is typed, and holds a refresh back until the server has had it.
if (!window.sendsTyping) {
  window.sendsTyping = true;
  const FIELDS = '[class*="st-key-field-"] :is(textarea, input[type=text]:not([role=combobox]))';
  const EVERY_MS = 400;
  let unsent, timer;

  const send = () => {
    const apply = { key: "Enter", keyCode: 13, ctrlKey: true, bubbles: true };
    for (const type of ["keydown", "keypress"]) unsent?.dispatchEvent(new KeyboardEvent(type, apply));
    clearTimeout(timer);
    unsent = timer = undefined;
  };
  const typed = ({ target, isComposing }) => {
    if (isComposing || !target.matches(FIELDS)) return;
    unsent = target;
    timer ??= setTimeout(send, EVERY_MS);
  };
  addEventListener("input", typed, true);
  addEventListener("compositionend", typed, true);
  addEventListener("beforeunload", (event) => {
    if (unsent) event.preventDefault();
    send();
  });
}
