name: gcp-example
description: A stack that a plain bump of @pulumi/gcp from 6 to 8 breaks. `npm run demo` upgrades a copy of it.
runtime: nodejs
main: examples/gcp/
