# Runs a program on Pulumi's mocks, and prints what it gives to each resource and function.
import json
import runpy
import sys

import pulumi

program, answers = sys.argv[1:]
given = {}


class Mocks(pulumi.runtime.Mocks):
    def new_resource(self, args):
        given[args.name] = [args.typ, args.inputs]
        return f"{args.name}-id", args.inputs

    def call(self, args):
        given[args.token] = args.args
        return json.loads(answers)[args.token]


pulumi.runtime.set_mocks(Mocks())
pulumi.runtime.test(lambda: runpy.run_path(program) and None)()
print(json.dumps(given))
