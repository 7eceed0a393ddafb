package store_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pressly/goose/v3"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
)

// tablesInOrder has each table after those that it refers to.
var tablesInOrder = strings.Fields(`settings sources downloads scripts presets profiles tasks task_orders task_results task_files
	batches batch_plans batch_rows submissions blocks workers schedules channels deliveries`)

// restore makes a database, not yet upgraded, of the format and content of a SQLite file.
func restore(t *testing.T, file string, onPostgres bool) store.Config {
	t.Helper()
	content, err := os.ReadFile(file)
	must(t, err)
	config := store.Config{Home: t.TempDir(), SecretKey: testdataKey}
	copied := filepath.Join(config.Home, "feedwright.db")
	must(t, os.WriteFile(copied, content, 0o600))
	if !onPostgres {
		return config
	}
	config.Database = storetest.Postgres(t)
	from, to := openSQL(t, "sqlite", copied), openSQL(t, "pgx", config.Database)
	provider, err := goose.NewProvider(goose.DialectPostgres, to, os.DirFS("migrations"), goose.WithTableName("feedwright_format"))
	must(t, err)
	_, err = provider.UpTo(t.Context(), formatOf(t, from))
	must(t, err)
	for _, table := range tablesInOrder {
		types := rowsOf(t, from, `SELECT type FROM pragma_table_info('`+table+`') ORDER BY cid`)
		for _, row := range rowsOf(t, from, `SELECT * FROM `+table) {
			places := make([]string, len(row))
			for i, value := range row {
				places[i] = fmt.Sprint("$", i+1)
				if number, ok := value.(int64); ok && types[i][0] == "BOOLEAN" {
					row[i] = number != 0
				}
			}
			_, err := to.ExecContext(t.Context(), `INSERT INTO `+table+` VALUES (`+strings.Join(places, ",")+`)`, row...)
			must(t, err)
		}
	}
	return config
}

func openSQL(t *testing.T, driver, address string) *sql.DB {
	t.Helper()
	db, err := sql.Open(driver, address)
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func formatOf(t *testing.T, db *sql.DB) (format int64) {
	t.Helper()
	must(t, db.QueryRowContext(t.Context(), `SELECT max(version_id) FROM feedwright_format`).Scan(&format))
	return format
}

func rowsOf(t *testing.T, db *sql.DB, query string) (all [][]any) {
	t.Helper()
	rows, err := db.QueryContext(t.Context(), query)
	must(t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	must(t, err)
	for rows.Next() {
		row, into := make([]any, len(columns)), make([]any, len(columns))
		for i := range row {
			into[i] = &row[i]
		}
		must(t, rows.Scan(into...))
		all = append(all, row)
	}
	must(t, rows.Err())
	return all
}
