//go:build wine

package wine

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

func TestATaskGoesThroughThePipeAndLeavesNothing(t *testing.T) {
	u := setup(t)
	u.write("输入.json", "\ufeff"+`{"商品": "台灯", "次数": 500000}`) // many times what a pipe holds
	r := decoded[report](t, u.run(0, "run", "下单.user.js", "--input", "@输入.json", "--out", u.path("结果"), "--json"))
	expect(t, "the message", r.Message, "已下单：台灯")
	expect(t, "the file is whole", u.read(`结果\订单.txt`) == strings.Repeat("台灯", 500000), true)

	started := u.relay.started()[0]
	has(t, strings.Join(started.flags, " "), "--remote-debugging-pipe", "--do-not-de-elevate", "--edge-skip-compat-layer-relaunch")
	has(t, started.localState, "os_password_last_changed")
	u.leavesNoBrowser()
}

func TestDoctorAndTheDemoPass(t *testing.T) {
	u := setup(t)
	has(t, u.run(0, "doctor"), chromeExe)
	u.run(0, "demo")
	u.leavesNoBrowser()
}

func TestABatchWithChinesePaths(t *testing.T) {
	u := setup(t)
	rows, err := simplifiedchinese.GBK.NewEncoder().String("商品,备注\r\n台灯,急\r\n椅子,\r\n") // as a Chinese Excel saves it
	must(t, err)
	u.write("商品 清单.csv", rows)
	u.write("导出 结果.xlsx", "yesterday's export")
	u.run(0, "batch", u.path("下单.user.js"), u.path("商品 清单.csv"), "--encoding", "gb18030", "--out", "文件", "--export", u.path("导出 结果.xlsx"))

	expect(t, "the first row's file", u.read(`文件\row-2\订单.txt`), "台灯")
	book, err := excelize.OpenFile(onLinux(u.path("导出 结果.xlsx")))
	must(t, err)
	defer book.Close()
	cells, err := book.GetRows(book.GetSheetName(0))
	must(t, err)
	has(t, fmt.Sprint(cells), "台灯 急", "已下单：台灯", "已下单：椅子")
	u.leavesNoBrowser()
}

func TestTwoProcessesShareANewDataFolder(t *testing.T) {
	u := setup(t)
	const each = 10
	var batches []*process
	for _, name := range []string{"甲", "乙"} {
		rows := []byte("商品\n慢" + name + "\n")
		for i := 1; i < each; i++ {
			rows = fmt.Append(rows, name, i, "\n")
		}
		u.write(name+".csv", string(rows))
		batches = append(batches, u.start(feedwrightExe, "batch", "下单.user.js", name+".csv", "--delay", "0s"))
	}
	eventually(t, "both first rows", func() bool { return u.ordered("慢甲")+u.ordered("慢乙") == 2 })
	// A third process must not take the other two for dead.
	if running := decoded[[]report](t, u.run(0, "task", "list", "--status", "running", "--json")); len(running) < 2 {
		t.Errorf("the running tasks are %v", running)
	}
	u.release()
	for _, batch := range batches {
		batch.exits(0)
	}
	expect(t, "the number of successes", len(decoded[[]report](t, u.run(0, "task", "list", "--status", "succeeded", "--json"))), 2*each)
	u.leavesNoBrowser()
}

func TestAKilledBatchLosesItsBrowserAndResumesWithoutRepeating(t *testing.T) {
	u := setup(t)
	u.write("清单.csv", "商品\n前\n慢\n后\n")
	batch := u.start(feedwrightExe, "batch", "下单.user.js", "清单.csv", "--concurrency", "1", "--delay", "0s")
	id := batch.await(`Batch (\S+):`)
	eventually(t, "the slow row, the browser and its child", func() bool { return u.ordered("慢") == 1 && u.relay.processes() == 2 })
	batch.kill()
	eventually(t, "the job object to end the browser", func() bool { return u.relay.processes() == 0 })
	_, err := os.Stat(onLinux(u.relay.started()[0].profile))
	must(t, err) // it is for the next start to remove

	u.run(1, "batch", "--resume", id, "--export", "结果.csv")
	has(t, u.read("结果.csv"), "已下单：前", "worker_lost", "已下单：后")
	for _, item := range []string{"前", "慢", "后"} {
		expect(t, "the number of orders of "+item, u.ordered(item), 1)
	}
	u.leavesNoBrowser()
}

func TestAutostartCanBeTurnedOnAndOff(t *testing.T) {
	u := setup(t)
	const key = `HKCU\Software\Microsoft\Windows\CurrentVersion\`
	state := func(args ...string) string {
		t.Helper()
		return decoded[struct{ State string }](t, u.run(0, append([]string{"autostart", "--json"}, args...)...)).State
	}
	expect(t, "at first", state("disable"), "off")
	expect(t, "once enabled", state("enable"), "on")
	u.start("reg", "export", key+"Run", "run.reg").exits(0)
	exported, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().String(u.read("run.reg"))
	must(t, err)
	has(t, exported, fmt.Sprintf(`"Feedwright"=%q`, `"`+feedwrightExe+`" serve --home "`+u.path("数据")+`"`))
	expect(t, "for another data folder", state("status", "--home", "别处"), "other")

	u.start("reg", "add", key+`Explorer\StartupApproved\Run`, "/v", "Feedwright", "/t", "REG_BINARY", "/d", "030000000000000000000000", "/f").exits(0)
	expect(t, "once Task Manager has turned it off", state("status"), "off")
	expect(t, "once enabled again", state("enable"), "on")
	expect(t, "once disabled", state("disable"), "off")
	u.start("reg", "query", key+"Run", "/v", "Feedwright").exits(1)
}
