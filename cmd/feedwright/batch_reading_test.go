package main

import "testing"

func TestBatchSaysWhatItLeftAndUsesTheSheetsHeadings(t *testing.T) {
	w := setup(t)
	file := w.script(w.site(200, ""), `({ input }) => ({ data: input })`, rowTool)
	rows := w.write("rows.csv", "id,note\n必填,\nA,x\n")
	w.run(exitOK, "batch", file, rows).stderr.has(t, "only copied to the export: note", "headings or hints: 2")
	w.run(exitRefused, "batch", file, w.write("bad.csv", "商品编号,*Count\nA,many\n,1\n")).stderr.has(t, "row 2: *Count must be", "row 3: 商品编号 is required")

	settings := w.write("settings.yaml", "encoding: gb18030\n")
	w.run(exitOK, "batch", file, w.write("gbk.csv", "id\n\xb1\xb8\xd7\xa2"), "--dry-run", "--config", settings).stdout.has(t, `{"id":"备注"}`)
}

func TestTheChineseConsolesWordsNameAScriptAndItsColumns(t *testing.T) {
	w := setup(t)
	file := w.script("http://shop.test", `() => 1`, "@name:zh-CN 改价",
		`@sellerfeeds-tool {"name":"price","inputSchema":{"properties":{"price":{"type":"number","title":"Price (yuan)"}}}}`,
		`@feedwright-labels:zh-CN {"Price (yuan)":"价格（元）"}`, `@feedwright-labels:ja {"Price":`)
	w.run(exitOK, "script", "install", file, "--yes")
	w.run(exitOK, "batch", "改价", w.write("rows.csv", "价格（元）\n12\n"), "--dry-run").stdout.has(t, `{"price":12}`)
	w.run(exitRefused, "batch", "改价", w.write("fen.csv", "价格（分）\n12\n"), "--dry-run").stderr.has(t, "价格（分）")
	w.run(exitOK, "check", file).stdout.has(t, "@feedwright-labels:ja has no effect")
}
