/* exported followLink */
/* global fetchPage, isEnabled, lastPage, nextControl, unseenRows */

// Opening the link would end this script, so its page is fetched, and shown in this one's place.
/** @type {Turn} */
async function followLink(page, rows, total) {
  const link = nextControl(page), address = isEnabled(link) ? link.href : '';
  if (!/^http/.test(address) || address.split('#')[0] === location.href.split('#')[0]) return lastPage(page, rows, total);
  const { status, response } = await fetchPage(address);
  if (status !== 200 || !response) {
    const code = { 401: 'blocked', 403: 'blocked', 429: 'rate_limited' }[status];
    throw Object.assign(new Error(`Page ${page + 1} answered ${status || 'nothing'}.`), { code });
  }
  history.replaceState(null, '', response.URL);
  document.body.replaceChildren(...response.body.childNodes);
  return unseenRows();
}
