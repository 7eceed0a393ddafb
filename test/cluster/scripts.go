package cluster

import "fmt"

// Script is the name of a script that works on the [Site].
type Script string

// The probes take an [Input], and return its name. Two of them read that from the site's page.
const (
	Probe       Script = "Probe"
	PageProbe   Script = "Page probe"
	DriverProbe Script = "Driver probe"
	// Watch returns the price of the item that its input names, and throws if the site refuses to tell it.
	Watch Script = "Watch"
)

const header = `// ==UserScript==
// @name  %[1]s
// @match %[2]s/*
// @sellerfeeds-execution-mode %[3]s
// @sellerfeeds-entry-url %[2]s/page?name={input.name}
// @sellerfeeds-tool {"name":"probe","description":"Visits the site.","inputSchema":{"type":"object","properties":{"name":{"type":"string","description":"What the site counts."}}}}
// ==/UserScript==
// POST, which no HTTP client repeats by itself.
const post = (path) => SellerFeeds.fetch('%[2]s/' + path, { method: 'POST' });
`

const probeHandler = `SellerFeeds.onTask(async ({ input }) => {
  const visit = (path) => post(path + '?' + input.name);
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  await visit('begin');
  const data = await read(input);
  if (input.waitMs) await sleep(input.waitMs);
  while (input.held && !(await visit('released')).ok) await sleep(500);
  await visit('end');
  if (input.blocked) throw Object.assign(new Error('Sign in first.'), { code: 'blocked' });
  return { data };
});
`

func (s Script) source(site string) string {
	mode, code := "offscreen", ""
	switch s {
	case Probe:
		code = "const read = (input) => input.name;\n" + probeHandler
	case PageProbe:
		mode, code = "page", "const read = () => document.querySelector('h1').textContent;\n"+probeHandler
	case DriverProbe:
		mode, code = "driver", `async function read() {
  await Feedwright.page.getByRole('button', { name: 'Show' }).click();
  return Feedwright.page.getByRole('heading').innerText();
}
`+probeHandler
	case Watch:
		code = `SellerFeeds.onTask(async ({ input, taskId }) => {
  const price = Number(await (await post('price?name=' + input.name + '&task=' + taskId)).text());
  if (price === 0) throw new Error('The site refused.');
  return { data: { price } };
});
`
	}
	return fmt.Sprintf(header, s, site, mode) + code
}
