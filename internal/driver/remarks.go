package driver

func (u *Unit) renderRemarks(stderr []byte) ([]byte, bool) { return nil, len(stderr) > 0 }

func mergeRemarks(front, remarks []byte) []byte { return append(front, remarks...) }
