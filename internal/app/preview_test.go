package app_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/script"
)

const orderScript = `// ==UserScript==
// @name Orders
// @match https://shop.example/*
// @sellerfeeds-execution-mode offscreen
// @sellerfeeds-tool {"name":"order","inputSchema":{"type":"object","required":["orderId"],"properties":{"orderId":{"type":"string"},"name":{"type":"string"},"price":{"type":"number"},"qty":{"type":"integer","default":1},"date":{"type":"string","format":"date"},"active":{"type":"boolean"}}}}
// ==/UserScript==
SellerFeeds.onTask(({ input }) => ({ data: input }));`

func orderRecords(yield func(sheet.Record, error) bool) {
	for i := range sheet.MaxRows {
		cells := []sheet.Cell{
			{Text: fmt.Sprint("A", i)}, {Text: fmt.Sprint("台灯 ", i)}, {Text: fmt.Sprint(i%500, ".5"), Kind: sheet.Number},
			{Text: "3", Kind: sheet.Number}, {Text: "2026-03-01", Kind: sheet.Date}, {Text: "true", Kind: sheet.Boolean},
		}
		if !yield(sheet.Record{Row: sheet.Row{Number: i + 2, Cells: cells}, Status: "pending"}, nil) {
			return
		}
	}
}

// BenchmarkDryRun reads and checks a file of the most rows that a batch may have.
func BenchmarkDryRun(b *testing.B) {
	parsed, err := script.Parse([]byte(orderScript))
	if err != nil {
		b.Fatal(err)
	}
	s, err := store.OpenInMemory(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	defer s.Close()
	a := app.New(app.Config{Store: s})
	defer a.Close()
	for _, format := range []sheet.Format{sheet.CSV, sheet.XLSX} {
		b.Run(string(format), func(b *testing.B) {
			var file bytes.Buffer
			if _, err := sheet.Export(&file, format, []string{"orderId", "name", "price", "qty", "date", "active"}, orderRecords, sheet.Wording{}); err != nil {
				b.Fatal(err)
			}
			b.ReportAllocs()
			for b.Loop() {
				request := runner.BatchRequest{Program: &scripts.Program{Script: parsed}, File: runner.File{Content: bytes.NewReader(file.Bytes())}}
				if preview, err := a.Batches.Preview(b.Context(), request); err != nil || preview.Total != sheet.MaxRows {
					b.Fatal(preview, err)
				}
			}
		})
	}
}
