package schedules

// These take the time as an argument.
var (
	AddAt    = (*Manager).addSchedule
	ResumeAt = (*Manager).resumeSchedule
	Fire     = (*Manager).fire
)
