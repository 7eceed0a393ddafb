/* exported watchPlatform */
/* global absolute */

/**
 * Puts wrapper in front of a function of the platform, which keeps its name and looks native.
 * @param {any} owner
 * @param {string} name
 * @param {(call: () => any, args: any[], self: any) => any} wrapper
 */
function wrap(owner, name, wrapper) {
  if (typeof owner?.[name] !== 'function') return;
  Reflect.set(owner, name, new Proxy(owner[name], { apply: (target, self, args) => wrapper(() => Reflect.apply(target, self, args), args, self) }));
}

/**
 * Counts the script's own requests as work, and declines the questions that it asks itself.
 * @param {ReturnType<typeof openWork>} work
 * @param {ReturnType<typeof openCallers>} callers
 * @param {(message: string) => void} log
 */
function watchPlatform(work, callers, log) {
  /** @type {WeakMap<XMLHttpRequest, [WorkKind, string]>} */
  const opened = new WeakMap();
  /** @type {WeakMap<Response, string>} */
  const replies = new WeakMap();

  /**
   * @param {unknown} method
   * @param {string} url
   * @returns {[WorkKind, string]}
   */
  function request(method, url) {
    const verb = String(method).toUpperCase();
    return [verb === 'GET' || verb === 'HEAD' ? 'read' : 'write', `${verb} ${absolute(url)}`];
  }

  const unwatchedReaders = ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text'];
  function watchReplies() {
    for (const reader of unwatchedReaders.splice(0)) {
      wrap(Response.prototype, reader, (call, _, reply) => (replies.has(reply) ? work.track('read', String(replies.get(reply)), call) : call()));
    }
  }

  wrap(globalThis, 'fetch', (call, [resource, options]) => {
    if (!callers.beganInScript()) return call();
    const [kind, name] = request(options?.method ?? resource?.method ?? 'GET', resource?.url ?? resource);
    return work.track(kind, name, async () => {
      const reply = await call();
      watchReplies();
      replies.set(reply, name);
      return reply;
    });
  });

  wrap(XMLHttpRequest.prototype, 'open', (call, [method, url], xhr) => {
    call();
    opened.set(xhr, request(method, url));
  });
  wrap(XMLHttpRequest.prototype, 'send', (call, _, xhr) => {
    call();
    const sent = opened.get(xhr);
    if (sent && xhr.readyState !== XMLHttpRequest.DONE && callers.beganInScript()) xhr.addEventListener('loadend', work.begin(...sent), { once: true });
  });

  // A request that is signed begins only when the signature is there.
  for (const step of ['digest', 'encrypt', 'importKey', 'sign']) {
    wrap(globalThis.SubtleCrypto?.prototype, step, (call) => (callers.beganInScript() ? work.track('busy', step, call) : call()));
  }

  for (const [dialog, declined] of Object.entries({ confirm: false, prompt: null })) {
    wrap(globalThis, dialog, (call, [message]) => {
      if (!callers.calledByScript()) return call();
      log(`declined the script's own ${dialog} dialog: ${message ?? ''}`);
      return declined;
    });
  }
}
