// Serves Pulumi's own Kubernetes provider as the version that its plugin folder is named for.
package main

import (
	_ "embed"
	"os"
	"regexp"

	"github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/provider"
)

var (
	//go:embed schema.json
	schema []byte
	//go:embed terraform-mapping.json
	terraformMapping []byte
)

func main() {
	version := regexp.MustCompile(`resource-kubernetes-v([^/]+)/[^/]+$`).FindStringSubmatch(os.Args[0])[1]
	provider.Serve("kubernetes", version, schema, terraformMapping)
}
