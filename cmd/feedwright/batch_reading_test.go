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
