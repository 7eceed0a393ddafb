package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/feedwright/feedwright/internal/demoshop"
	"github.com/feedwright/feedwright/test/cluster"
)

// releasing is the product for which each task of cart.user.js waits.
const releasing = "A1"

// products returns the ids of some that are in stock.
func products() (ids []string) {
	for number := 2; len(ids) < 20; number++ {
		if p, _ := demoshop.Find(fmt.Sprint("A", number)); p.Stock > 1 {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

func (t *trial) startBatch(ctx context.Context, request map[string]any) (id string, err error) {
	var batch struct{ ID string }
	request["lines"] = products()
	err = t.server.call(ctx, http.MethodPost, "/batches", request, &batch)
	return batch.ID, err
}

// awaitBatch returns how many tasks ended in each way: by error code, or else by status.
func (t *trial) awaitBatch(ctx context.Context, id string) (map[string]int, error) {
	if err := until(ctx, func() error {
		var batch struct{ State string }
		err := t.server.call(ctx, http.MethodGet, "/batches/"+id, nil, &batch)
		if batch.State == "running" {
			return fmt.Errorf("batch %s is still running", id)
		}
		return err
	}); err != nil {
		return nil, err
	}
	var rows struct {
		Items []struct{ Attempts []cluster.Report }
	}
	err := t.server.call(ctx, http.MethodGet, "/batches/"+id+"/rows?limit=100", nil, &rows)
	verdicts := map[string]int{}
	for _, row := range rows.Items {
		for _, attempt := range row.Attempts {
			verdicts[attempt.Verdict()]++
		}
	}
	return verdicts, err
}

func (t *trial) runBatch(ctx context.Context) (err error) {
	if t.batchID, err = t.startBatch(ctx, map[string]any{"script": "Demo shop: product", "field": "productId", "concurrency": 6}); err != nil {
		return err
	}
	return t.checkProducts(ctx)
}

// checkProducts compares the export of that batch with the shop's catalogue.
func (t *trial) checkProducts(ctx context.Context) error {
	verdicts, err := t.awaitBatch(ctx, t.batchID)
	if err != nil {
		return err
	}
	if !maps.Equal(verdicts, map[string]int{"succeeded": len(products())}) {
		return fmt.Errorf("the rows ended as %v", verdicts)
	}
	export, err := t.server.send(ctx, http.MethodGet, "/api/v1/batches/"+t.batchID+"/export?format=csv", nil)
	if err != nil {
		return err
	}
	for _, id := range products() {
		if p, _ := demoshop.Find(id); !strings.Contains(string(export), p.Title) {
			return fmt.Errorf("the export lacks %s, %q:\n%s", id, p.Title, export)
		}
	}
	note("%d rows succeeded, and the export has each product's title", len(products()))
	return nil
}

func (t *trial) killWorker(ctx context.Context) error {
	const atOnce = 6 // more than one worker's four slots, so that both have tasks
	id, err := t.startBatch(ctx, map[string]any{"script": "Fill the cart", "field": "id", "profile": t.profile, "concurrency": atOnce})
	if err != nil {
		return err
	}
	if err := until(ctx, func() error {
		cart, err := t.shop.cart(ctx)
		if err == nil && len(cart) != atOnce {
			return fmt.Errorf("the cart holds %v, want %d products", cart, atOnce)
		}
		return err
	}); err != nil {
		return err
	}
	victim, survivor := t.name+"-worker-1", t.name+"-worker-2"
	listed, err := t.listedAs(ctx, victim)
	if err := cmp.Or(err, t.checkConfinement(ctx, victim, true), t.checkConfinement(ctx, survivor, true)); err != nil {
		return err
	}
	if _, err := t.cli(ctx, "kill", victim); err != nil {
		return err
	}
	if _, err := t.cli(ctx, "wait", victim); err != nil {
		return err
	}
	if err := t.shop.submit(ctx, "/cart", url.Values{"id": {releasing}}); err != nil {
		return err
	}

	verdicts, err := t.awaitBatch(ctx, id)
	if err != nil {
		return err
	}
	if want := map[string]int{"worker_lost": listed.Running, "succeeded": len(products()) - listed.Running}; !maps.Equal(verdicts, want) {
		return fmt.Errorf("the rows ended as %v, want %v", verdicts, want)
	}
	cart, err := t.shop.cart(ctx)
	if err != nil {
		return err
	}
	for _, product := range products() {
		if cart[product] != 1 {
			return fmt.Errorf("the handler for %s ran %d times", product, cart[product])
		}
	}
	note("its %d rows ended as worker_lost, the other %d succeeded, and the shop saw each row once", listed.Running, verdicts["succeeded"])
	return nil
}
