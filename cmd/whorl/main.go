// Whorl explores every behaviour of a protocol model, and either proves its
// requirements or shows a short run that breaks them.
package main

import (
	"os"

	"whorl.example/whorl/internal/cli"
)

func main() { os.Exit(cli.Main()) }
