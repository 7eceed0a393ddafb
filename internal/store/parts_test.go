package store_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
)

func TestALongResultIsKeptWhole(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s := storetest.Open(t, config)
		var text strings.Builder
		for i := 0; text.Len() < 2<<20+100; i++ {
			fmt.Fprint(&text, "台灯台灯台灯台灯", i)
		}
		long := []byte(text.String())
		stored := &store.Task{MaskedInput: []byte(`{}`)}
		stored.Header = task.Header{TaskID: task.NewID(), Source: task.Manual, Status: task.Running, CreatedAt: task.Now()}
		report := &task.Report{Header: stored.Header, Data: fmt.Appendf(nil, `"%s"`, long)}
		report.Status, report.Message = task.Succeeded, text.String()
		report.Files = []task.File{{Content: long[1:]}, {Content: long[:1<<20]}, {Content: long[:1<<20+1]}, {}}
		must(t, s.Update(t.Context(), func(tx *store.Tx) error {
			must(t, tx.AddTask(t.Context(), stored, "me"))
			_, err := tx.FinishTask(t.Context(), report, "me")
			return err
		}))

		read, err := s.Report(t.Context(), report.TaskID)
		must(t, err)
		if !bytes.Equal(read.Data, report.Data) || read.Message != report.Message {
			t.Errorf("the data has %d bytes and the message %d, of %d", len(read.Data), len(read.Message), len(long))
		}
		for i, f := range report.Files {
			content, err := s.Attachment(t.Context(), report.TaskID, i)
			must(t, err)
			if !bytes.Equal(content, f.Content) {
				t.Errorf("file %d has %d bytes, of %d", i, len(content), len(f.Content))
			}
		}
	})
}
