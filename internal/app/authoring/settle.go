package authoring

// settleSource waits until a page has made its requests and stands still. A page that never does is taken as it is.
const settleSource = `// ==UserScript==
// @name Inspect a page
%s// @sellerfeeds-execution-mode driver
// ==/UserScript==
const standStill = () => new Promise((done) => {
  let timer = setTimeout(done, 500);
  new MutationObserver(() => { clearTimeout(timer); timer = setTimeout(done, 500); }).observe(document, { subtree: true, childList: true });
  setTimeout(done, 3000);
});
SellerFeeds.onTask(async () => {
  const { page } = Feedwright, ignore = () => {};
  const isIdle = () => page.waitForLoadState('networkidle', { timeout: 8000 }).then(() => true, () => false);
  if (await isIdle()) await page.evaluate(standStill).then(isIdle, ignore);
});
`
