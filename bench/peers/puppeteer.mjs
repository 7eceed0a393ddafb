import puppeteer from 'puppeteer-core';
import { args, executablePath, readProduct, report, reuse, sandbox, urls } from './job.mjs';

const browser = await puppeteer.launch({
  executablePath,
  args: sandbox ? args : [...args, '--no-sandbox'],
  headless: /headless.shell/.test(executablePath ?? '') ? 'shell' : true,
  pipe: true,
});
try {
  const shared = reuse ? await browser.newPage() : null;
  for (const url of urls) {
    const page = shared ?? await browser.newPage();
    await page.goto(url);
    report(await page.evaluate(readProduct));
    if (!shared) await page.close();
  }
} finally {
  await browser.close();
}
