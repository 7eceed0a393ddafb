// Notices writes the licences of all that is linked into feedwright for one platform.
//
//	go run ./packaging/notices GOOS GOARCH FILE
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const program = "github.com/feedwright/feedwright/cmd/feedwright"

const preface = `Feedwright for %s/%s contains the works below, each under its own licence.
The Go modules are unmodified, and 'go mod download PATH@VERSION' gives the source of each.
`

var licenceName = regexp.MustCompile(`(?i)licen[cs]e|^(copying|copyright|notice|patents)`)

// linked is what go list says of a package.
type linked struct {
	Dir, Root  string
	Standard   bool
	EmbedFiles []string
	Module     struct {
		Path, Version, Dir string
		Main               bool
	}
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 4 {
		log.Fatal("usage: notices GOOS GOARCH FILE")
	}
	text, err := notices(context.Background(), os.Args[1], os.Args[2])
	if err == nil {
		err = errors.Join(os.MkdirAll(filepath.Dir(os.Args[3]), 0o777), os.WriteFile(os.Args[3], []byte(text), 0o666))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func notices(ctx context.Context, goos, goarch string) (string, error) {
	packages, err := list(ctx, goos, goarch)
	if err != nil {
		return "", err
	}
	texts := map[string]string{}
	for _, p := range packages {
		if err := p.addLicences(texts); err != nil {
			return "", err
		}
	}
	var all strings.Builder
	fmt.Fprintf(&all, preface, goos, goarch)
	for _, title := range slices.Sorted(maps.Keys(texts)) {
		fmt.Fprintf(&all, "\n%s\n%s\n%[1]s\n\n%[3]s\n", strings.Repeat("=", 80), title, strings.Trim(texts[title], "\r\n"))
	}
	return all.String(), nil
}

func list(ctx context.Context, goos, goarch string) ([]linked, error) {
	cmd := exec.CommandContext(ctx, "go", "list", "-deps", "-json=Dir,Root,Standard,EmbedFiles,Module", program)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0"), os.Stderr
	output, err := cmd.Output()
	var packages []linked
	for decoder := json.NewDecoder(bytes.NewReader(output)); err == nil && decoder.More(); {
		packages = append(packages, linked{})
		err = decoder.Decode(&packages[len(packages)-1])
	}
	return packages, err
}

// addLicences adds the texts that cover the package, each under a title that says where it is from.
func (p linked) addLicences(texts map[string]string) error {
	name, root := p.Module.Path+"@"+p.Module.Version, p.Module.Dir
	if p.Standard {
		name, root = "Go", p.Root
	} else if p.Module.Main {
		name = "Feedwright"
	}
	files := licencesIn(os.DirFS(root), p.folders(root)...)
	if len(files) == 0 {
		return fmt.Errorf("%s has no licence file, so it cannot be shipped", name)
	}
	for _, file := range files {
		text, err := os.ReadFile(filepath.Join(root, file))
		if err != nil {
			return err
		}
		texts[name+": "+file] = string(text)
	}
	return nil
}

// folders lists the package's own, those of the files that it embeds, and all above them up to root.
func (p linked) folders(root string) []string {
	folders := []string{"."}
	own, _ := filepath.Rel(root, p.Dir) // both are absolute
	climb := func(folder string) {
		for folder = filepath.ToSlash(folder); !slices.Contains(folders, folder); folder = path.Dir(folder) {
			folders = append(folders, folder)
		}
	}
	climb(own)
	for _, file := range p.EmbedFiles {
		climb(filepath.Dir(filepath.Join(own, file)))
	}
	return folders
}

func licencesIn(tree fs.FS, folders ...string) (files []string) {
	for _, folder := range folders {
		entries, _ := fs.ReadDir(tree, folder) // a missing folder has none
		for _, entry := range entries {
			if name := entry.Name(); !entry.IsDir() && licenceName.MatchString(name) && path.Ext(name) != ".go" {
				files = append(files, path.Join(folder, name))
			}
		}
	}
	return files
}
