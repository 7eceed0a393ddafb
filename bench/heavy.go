package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/feedwright/feedwright/internal/demoshop"
)

// heavyAssets are the files of the heavy page, by their names on its site.
var heavyAssets = map[string]string{
	"vue.js":           "node_modules/vue/dist/vue.global.prod.js",
	"element-plus.js":  "node_modules/element-plus/dist/index.full.min.js",
	"element-plus.css": "node_modules/element-plus/dist/index.css",
	"app.js":           "bench/heavy/app.js",
}

// startHeavySite shows the demo shop's products in a single-page app. As on real sites, its
// scripts and styles may be cached, and its page and its data may not.
func startHeavySite() *httptest.Server {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /product/{id}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-cache")
		http.ServeFile(w, r, "bench/heavy/app.html")
	})
	for name, path := range heavyAssets {
		routes.HandleFunc("GET /assets/"+name, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Cache-Control", "max-age=31536000, immutable")
			http.ServeFile(w, r, path)
		})
	}
	routes.HandleFunc("GET /api/products/{id}", serveProduct)
	return httptest.NewServer(routes)
}

func serveProduct(w http.ResponseWriter, r *http.Request) {
	found, exists := demoshop.Find(r.PathValue("id"))
	if !exists {
		http.NotFound(w, r)
		return
	}
	related := make([]demoshop.Product, 10)
	for i := range related {
		related[i], _ = demoshop.Find(fmt.Sprint("A", found.Stock+i+1)) // every such id exists
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	_ = json.NewEncoder(w).Encode(map[string]any{"product": found, "related": related}) // a contender that gets no answer fails
}
