package profiles_test

import (
	"context"
	"fmt"
	"log"

	"github.com/feedwright/feedwright/profiles"
)

// Two browsers start from one login. Each saves only its own changes, so a logout sticks.
func Example() {
	ctx := context.Background()
	session := profiles.Cookie{Name: "session", Value: "1", Domain: "shop.example", Path: "/"}
	theme := profiles.Cookie{Name: "theme", Value: "dark", Domain: "shop.example", Path: "/"}
	start := profiles.State{Cookies: []profiles.Cookie{session}}
	shop := profiles.New("shop", start)

	loggedOut := profiles.State{}
	themed := profiles.State{Cookies: []profiles.Cookie{session, theme}}
	for _, browser := range []profiles.State{loggedOut, themed} {
		if err := shop.Store.Save(ctx, start.Diff(browser)); err != nil {
			log.Fatal(err)
		}
	}

	state, err := shop.Store.Load(ctx)
	if err != nil {
		log.Fatal(err)
	}
	for _, cookie := range state.Cookies {
		fmt.Println(cookie.Name, cookie.Value)
	}
	// Output: theme dark
}
