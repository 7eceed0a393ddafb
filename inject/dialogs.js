/* exported askScriptFirst */

/**
 * Runs in the main world of a page-mode script that listens for dialogs. The script's world hears the event at once,
 * and may answer before it returns. If it does not, the real dialog opens.
 * @param {string} eventName
 */
function askScriptFirst(eventName) {
  for (const dialog of ['alert', 'confirm', 'prompt']) {
    Reflect.set(globalThis, dialog, new Proxy(Reflect.get(globalThis, dialog), {
      apply(open, self, args) {
        /** @type {{accept: boolean, text: string} | undefined} */
        let answer;
        const hear = (/** @type {Event} */ event) => { answer = JSON.parse(/** @type {CustomEvent} */ (event).detail); };
        addEventListener(`${eventName}-answer`, hear);
        dispatchEvent(new CustomEvent(eventName, { detail: JSON.stringify({ dialog, message: String(args[0] ?? ''), text: String(args[1] ?? '') }) }));
        removeEventListener(`${eventName}-answer`, hear);
        if (!answer) return Reflect.apply(open, self, args);
        return { confirm: answer.accept, prompt: answer.accept ? answer.text : null }[dialog];
      },
    }));
  }
}
