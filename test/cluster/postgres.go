package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
)

// Postgres is a private server on loopback, which its owner may crash.
type Postgres struct {
	URL string
	*Process

	programs, dir, port string
	// as is a command's prefix that drops root, which PostgreSQL refuses.
	as []string
}

// NewPostgres makes an empty database and starts its server.
func NewPostgres(ctx context.Context) (*Postgres, error) {
	p := &Postgres{}
	if err := p.create(ctx); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	if err := p.Start(ctx); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func (p *Postgres) create(ctx context.Context) (err error) {
	initdb, err := exec.LookPath("initdb")
	if err != nil {
		return fmt.Errorf("%w. Put scripts/with-postgres.sh before the command", err)
	}
	p.programs = filepath.Dir(initdb)
	if p.port, err = freePort(ctx); err != nil {
		return err
	}
	if p.dir, err = os.MkdirTemp("", "feedwright-postgres-"); err != nil {
		return err
	}
	if os.Geteuid() == 0 {
		if err := p.giveToNobody(); err != nil {
			return err
		}
	}
	password := rand.Text()
	p.URL = "postgres://postgres:" + password + "@127.0.0.1:" + p.port + "/postgres?sslmode=disable"
	if err := os.WriteFile(filepath.Join(p.dir, "password"), []byte(password), 0o644); err != nil { // the folder is private
		return err
	}
	output, err := p.command(ctx, "initdb", "-U", "postgres", "-E", "UTF8", "--no-locale", "--no-sync", "-A", "scram-sha-256", "--pwfile", "password").CombinedOutput()
	if err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}
	return nil
}

func (p *Postgres) giveToNobody() error {
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	uid, err := strconv.Atoi(nobody.Uid)
	if err != nil {
		return err
	}
	p.as = []string{"setpriv", "--reuid=" + nobody.Uid, "--regid=" + nobody.Gid, "--clear-groups"}
	return os.Chown(p.dir, uid, -1)
}

func (p *Postgres) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	line := slices.Concat(p.as, []string{filepath.Join(p.programs, program), "-D", filepath.Join(p.dir, "db")}, args)
	cmd := exec.CommandContext(ctx, line[0], line[1:]...)
	cmd.Dir = p.dir
	return cmd
}

// Start returns when the server answers, which after a crash is when it has recovered.
func (p *Postgres) Start(ctx context.Context) (err error) {
	if p.Process, err = start(p.command(context.WithoutCancel(ctx), "postgres", "-h", "127.0.0.1", "-p", p.port, "-k", ""), p.dir); err != nil {
		return err
	}
	return p.Says(ctx, "ready to accept connections")
}

// Crash ends the server with no checkpoint, and with it every connection and open transaction.
func (p *Postgres) Crash() error {
	_, err := p.Stop(syscall.SIGQUIT)
	return err
}

// Close ends the server and removes its data.
func (p *Postgres) Close() (err error) {
	if p.Process != nil {
		err = p.Crash()
	}
	return errors.Join(err, os.RemoveAll(p.dir))
}
