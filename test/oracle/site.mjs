// Serves the pages, the component libraries that they are made of, and a small API.
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const types = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };
const orders = Array.from({ length: 12 }, (_, i) => ({ id: `A${i + 1}`, price: (i + 1) * 10 }));

async function answer(request) {
  const { pathname, searchParams: query } = new URL(request.url, 'http://site');
  if (pathname === '/orders') {
    await sleep(150); // long enough for a spinner
    const found = orders.filter(({ id }) => id.includes(query.get('word') ?? '')), end = query.get('page') * 5;
    return [{ 'content-type': 'application/json' }, JSON.stringify({ rows: found.slice(end - 5, end), total: found.length })];
  }
  if (pathname === '/upload') {
    const file = (await new Response(request, { headers: request.headers }).formData()).get('file');
    return [{ 'content-type': 'text/plain; charset=utf-8' }, `${file.name} ${file.type} ${await file.text()}`];
  }
  if (pathname === '/export') return [{ 'content-disposition': 'attachment; filename=orders.csv' }, 'id\nA1\n'];
  const path = pathname.startsWith('/lib/') ? `../../node_modules/${pathname.slice('/lib/'.length)}` : `pages${pathname}`;
  return [{ 'content-type': types[extname(path)] ?? 'application/octet-stream' }, await readFile(new URL(path, import.meta.url))];
}

export async function startSite() {
  const server = createServer((request, response) => answer(request).then(
    ([headers, body]) => response.writeHead(200, headers).end(body),
    () => response.writeHead(404).end()));
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  return server;
}
