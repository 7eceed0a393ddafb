package store

import (
	"context"
	"crypto/sha256"
	"fmt"
)

// InputFile is a file, and the text that stands for it in an input.
type InputFile struct {
	Text    string
	Content []byte
}

func hashOf(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// AddInputFiles keeps files for as long as their owner: a task, a batch or a schedule that is already stored.
// Equal content is stored once. If secret is set, it is encrypted.
func (tx *Tx) AddInputFiles(ctx context.Context, owner string, files []InputFile, secret bool) error {
	for _, f := range files {
		hash := hashOf(f.Content)
		if secret {
			hash = "sealed " + hash
		}
		if err := tx.addContent(ctx, hash, f.Content, secret); err != nil {
			return err
		}
		if _, err := tx.exec(ctx, `INSERT INTO input_files VALUES ($1, $2, $3)`, owner, hashOf([]byte(f.Text)), hash); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) addContent(ctx context.Context, hash string, content []byte, secret bool) error {
	if err := tx.Lock(ctx, "input file "+hash); err != nil { // against a pruning
		return err
	}
	if n, err := scalar[int](ctx, tx.Queries, `SELECT count(*) FROM input_contents WHERE hash = $1`, hash); n > 0 || err != nil {
		return err
	}
	stored, err := tx.sealBytes(ctx, "input file "+hash, content, secret)
	if err != nil {
		return err
	}
	_, err = tx.exec(ctx, `INSERT INTO input_contents VALUES ($1, $2)`, hash, stored)
	return err
}

// InputFile returns the content that an owner keeps for a text of its input.
func (q Queries) InputFile(ctx context.Context, owner, text string) ([]byte, error) {
	var hash string
	stored, err := one(ctx, q, "file", text, func(content *[]byte) []any { return []any{&hash, content} },
		`SELECT hash, content FROM input_files JOIN input_contents USING (hash) WHERE owner = $1 AND text_hash = $2`, owner, hashOf([]byte(text)))
	if err != nil {
		return nil, err
	}
	return q.unsealBytes(ctx, "input file "+hash, stored)
}

// pruneInputFiles removes the files whose owners have all been removed.
func (s *Store) pruneInputFiles(ctx context.Context) error {
	_, err := s.exec(ctx, `DELETE FROM input_files WHERE NOT EXISTS (SELECT 1 FROM tasks WHERE id = input_files.owner)
		AND NOT EXISTS (SELECT 1 FROM batches WHERE id = input_files.owner) AND NOT EXISTS (SELECT 1 FROM schedules WHERE id = input_files.owner)`)
	if err != nil {
		return err
	}
	const unused = `NOT EXISTS (SELECT 1 FROM input_files WHERE input_files.hash = input_contents.hash)`
	hashes, err := all(ctx, s.Queries, itself[string], `SELECT hash FROM input_contents WHERE `+unused)
	if err != nil {
		return err
	}
	for _, hash := range hashes {
		err := s.Update(ctx, func(tx *Tx) error {
			if err := tx.Lock(ctx, "input file "+hash); err != nil {
				return err
			}
			_, err := tx.exec(ctx, `DELETE FROM input_contents WHERE hash = $1 AND `+unused, hash)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// RemoveInputFiles takes an owner's files from it. Their content goes at the next pruning.
func (tx *Tx) RemoveInputFiles(ctx context.Context, owner string) error {
	_, err := tx.exec(ctx, `DELETE FROM input_files WHERE owner = $1`, owner)
	return err
}
