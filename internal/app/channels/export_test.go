package channels

const ErrLinkInvalid, ErrLinkExpired, ErrLinkPruned = errLinkInvalid, errLinkExpired, errLinkPruned

var FileToken = fileToken
