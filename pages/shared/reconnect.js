// The browser's half of coming back after a lost connection: reconnect.py has the reasons.
const app = document.querySelector(".stApp");
new MutationObserver(() => {
  if (app.dataset.testConnectionState !== "CONNECTED") return;
  document.querySelector(".st-key-redraw button")?.click();
}).observe(app, { attributeFilter: ["data-test-connection-state"] });

// A connection can die unnoticed, and swallow what is sent next. So whatever was followed by
// silence is sent again on the new connection, after its first message, which asks for the redraw.
const send = WebSocket.prototype.send;
let socket;
let unanswered = [];
WebSocket.prototype.send = function (message) {
  send.call(this, message);
  if (this !== socket) {
    for (const lost of unanswered.splice(0)) send.call(this, lost);
    this.addEventListener("message", () => (unanswered = []));
    socket = this;
  }
  unanswered.push(message.slice());
};
