package main

import "context"

const offscreenScript = "bench/offscreen.user.js"

func benchmarkOffscreen(ctx context.Context, l *lab) error {
	l.script = offscreenScript
	return compareRates(ctx, l, l.peer("Playwright"), l.peer("Puppeteer"), l.batch(), l.batch("--concurrency", "4"))
}
