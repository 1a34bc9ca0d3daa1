package main

import (
	"fmt"

	"fullrestrict/internal/clang"
)

// version is the release, as in CHANGELOG.md. The Makefile reads it from here.
const version = "0.1.1"

type versionCommand struct{}

func (versionCommand) Run() error {
	fmt.Println("fullrestrict", version)
	if c, err := clang.Find(); err != nil {
		fmt.Println(err)
	} else {
		fmt.Printf("%s (%s)\n", c.Version, c.Path)
	}
	return nil
}
