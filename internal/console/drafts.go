package console

func (c *Console) reviewDraft(r *request) error {
	return r.offer(c.app.Scripts.ReviewDraft(r.Context(), r.id()))
}

func (c *Console) discardDraft(r *request) error {
	draft, err := c.app.Scripts.DiscardDraft(r.Context(), r.id())
	if err != nil {
		return err
	}
	return r.goTo("/scripts", r.t("Discarded the draft of %s.", draft.Name))
}
