package demoshop

import "testing"

func TestTheOffice(t *testing.T) {
	t.Parallel()
	v := visitor{t: t, shop: New(Config{})}
	v.request("GET /office", 200, `"Heron Freight"`)
	v.request("GET /office/label/SO-1002", 200, "<address>成都</address>")
	v.request("GET /office/label/SO-1", 404)
	v.request("GET /api/parcels?page=9", 200, `"page":4,"pages":4`, `"id":"SO-1034"`)
	v.request("GET /api/parcels?page=0", 400, "1 to 4")
	v.request("GET /api/parcels?q=piano", 200, `"parcels":[],"total":0`)
	v.request("GET /api/parcels.csv?status=Shipped", 200, "status\r\nSO-1004,")
	v.request("POST /api/ship/SO-1001", 401)
	v.redirected(logIn, "/orders")
	v.request("POST /api/ship/SO-1001", 400, "Attach an invoice")
}
