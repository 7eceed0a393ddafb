/* exported openJournal */
/* global loggable, stringify, toText */

/**
 * Sends logs and progress at once, until they become a flood; then in bundles, without the
 * lines that would not be kept anyway.
 * @param {Send} send
 * @param {number} keptLines How many lines are kept at each end of the log.
 */
function openJournal(send, keptLines) {
  // Longer than what is kept, so that a secret is masked before the line is cut.
  const maxLength = 1 << 16;
  const bundleMs = 100;
  const { now } = Date;
  const later = setTimeout;
  /** @type {string[]} */
  let lines = [];
  let progress = '';
  let logged = 0, reported = 0, dropped = 0, flushedAt = 0, scheduled = false;

  function trim() {
    dropped += lines.splice(0, Math.max(0, lines.length - keptLines)).length;
  }

  function flush() {
    trim();
    if (lines.length > 0) send('logs', `{"dropped":${dropped},"lines":[${lines.join()}]}`);
    if (progress) send('progress', progress);
    lines = [];
    progress = '';
    dropped = 0;
    flushedAt = now();
  }

  /** @param {number} count How many of its kind there have been. */
  function flushSoon(count) {
    if (count <= keptLines || now() - flushedAt >= bundleMs) {
      flush();
    } else if (!scheduled) {
      scheduled = true;
      later(() => { scheduled = false; flush(); }, bundleMs);
    }
  }

  /**
   * @param {unknown} message
   * @param {unknown} [data]
   */
  function log(message, data) {
    const json = data === undefined ? '' : loggable(data);
    const dataField = json && `,"data":${json.length > maxLength ? stringify(json.slice(0, maxLength)) : json}`;
    lines.push(`{"time":${now()},"message":${stringify(toText(message).slice(0, maxLength))}${dataField}}`);
    if (lines.length >= 2 * keptLines) trim();
    flushSoon(++logged);
  }

  /**
   * @param {unknown} event
   * @param {any} [detail]
   */
  function emit(event, detail) {
    const current = Number(detail?.current), total = Number(detail?.total ?? 0);
    if (event !== 'task-progress' || !Number.isFinite(current + total)) {
      log(event, detail);
      return;
    }
    progress = `{"current":${current},"total":${total}}`;
    flushSoon(++reported);
  }

  return { log, emit, flush };
}
