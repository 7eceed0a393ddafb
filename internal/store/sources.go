package store

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
)

// Code names a script's exact source together with its libraries'.
type Code string

// CodeOf names sources: the script's, then its libraries'.
func CodeOf(sources [][]byte) Code {
	hashes := make([]string, len(sources))
	for i, source := range sources {
		hashes[i] = fmt.Sprintf("%x", sha256.Sum256(source))
	}
	return Code(strings.Join(hashes, " "))
}

// KeepSources stores sources under [CodeOf]. They are pruned once nothing has named them for a day.
func (q Queries) KeepSources(ctx context.Context, sources [][]byte) (Code, error) {
	code := CodeOf(sources)
	for i, hash := range strings.Fields(string(code)) {
		_, err := q.exec(ctx, `INSERT INTO sources VALUES ($1, {now}, $2)
			ON CONFLICT (hash) DO UPDATE SET kept_at = {now} WHERE sources.kept_at < {now} - 3600000`, hash, append([]byte{}, sources[i]...))
		if err != nil {
			return "", err
		}
	}
	return code, nil
}

// Sources undoes KeepSources.
func (q Queries) Sources(ctx context.Context, code Code) ([][]byte, error) {
	var sources [][]byte
	for hash := range strings.FieldsSeq(string(code)) {
		source, err := one(ctx, q, "script", hash, itself[[]byte], `SELECT content FROM sources WHERE hash = $1`, hash)
		if err != nil {
			return nil, MustExist(err)
		}
		sources = append(sources, source)
	}
	return sources, nil
}

// Library returns what was downloaded from address, or nil.
func (q Queries) Library(ctx context.Context, address string) ([]byte, error) {
	return scalar[[]byte](ctx, q, `SELECT content FROM downloads JOIN sources USING (hash) WHERE address = $1`, address)
}

// KeepLibrary remembers a download for as long as a script or a task uses it.
func (q Queries) KeepLibrary(ctx context.Context, address string, source []byte) error {
	hash, err := q.KeepSources(ctx, [][]byte{source})
	if err != nil {
		return err
	}
	_, err = q.exec(ctx, `INSERT INTO downloads VALUES ($1, $2) ON CONFLICT (address) DO UPDATE SET hash = excluded.hash`, address, hash)
	return err
}
