package notify

import (
	"cmp"
	"fmt"

	"github.com/feedwright/feedwright/internal/kit/language"
)

// Sprintf fills in one of the notifications' own texts, in the message's language.
func (m Message) Sprintf(format string, args ...any) string {
	if m.Language == language.Chinese {
		format = cmp.Or(chinese[format], format)
	}
	return fmt.Sprintf(format, args...)
}

var chinese = map[string]string{
	cutNote: "…［已截断：其余内容见历史记录］",
	"[%d more links or files are in the history]": "［另有 %d 个链接或文件，见历史记录］",
	"save it with '%s'":                           "用“%s”保存",

	"Feedwright test":       "Feedwright 测试",
	"The channel %q works.": "通知渠道 %q 工作正常。",

	"Task succeeded: %s":                 "任务成功：%s",
	"Task failed: %s":                    "任务失败：%s",
	"Task cancelled: %s":                 "任务已取消：%s",
	"Batch finished: %s":                 "批量任务已完成：%s",
	"Batch stopped: %s":                  "批量任务已停止：%s",
	"Batch stopped, and was resumed: %s": "批量任务曾停止，现已继续：%s",
	"%s (%s)":                            "%s（%s）",
	"%d of %d rows succeeded (%s)":       "共 %[2]d 行，成功 %[1]d 行（%[3]s）",
	"failed with %s: %d":                 "失败（%s）：%d",
	"cancelled: %d":                      "已取消：%d",
	"running: %d":                        "运行中：%d",
	"not run: %d":                        "未运行：%d",
	"warnings: %d":                       "警告：%d",
	"Stopped: %s":                        "停止原因：%s",
	"Warnings: %d":                       "警告：%d",
	"See: %s":                            "详情：%s",
	"Results":                            "查看结果",
	"Results: %s":                        "结果：%s",
	"The rest: %s":                       "继续运行：%s",
	"In the attached file, %s":           "附件说明：%s",

	"The profile %s is paused": "浏览器身份 %s 已暂停",
	"Its tasks wait until someone logs in again, or resumes it in the console.":                                                  "它的任务正在等待：请重新登录，或在控制台中恢复它。",
	"Its tasks wait. To release them, log in again (feedwright profile login %[1]q URL) or run: feedwright profile resume %[1]q": "它的任务正在等待：请重新登录（feedwright profile login %[1]q URL），或运行：feedwright profile resume %[1]q",
	"Log in again, or answer the site's check":                                                                                   "重新登录，或完成网站的验证",
	"A schedule cannot run: %s": "定时任务无法运行：%s",

	"This is the first run. From now on, only changes and failures are sent.": "这是首次运行。此后只在有变化或失败时通知。",
	"Changes: %d": "变化：%d 处",
	"and %d more": "另有 %d 处",
	"%s added":    "%s 新增",
	"%s removed":  "%s 已移除",
	"(none)":      "（无）",
}
