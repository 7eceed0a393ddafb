package inject

// DrawDropdowns makes a document draw its drop-down lists inside itself. Evaluating it again in the same world does nothing.
func DrawDropdowns() string {
	return function("", "drawDropdowns()", "dropdowns") + "()" + shimTrailer
}
