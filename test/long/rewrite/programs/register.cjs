// Runs a program on Pulumi's mocks, and prints what it gives to each resource and function.
const pulumi = require(require.resolve("@pulumi/pulumi", { paths: [process.cwd()] }));

const [program, answers] = process.argv.slice(2);
const given = {};
pulumi.runtime.setMocks({
  newResource({ type, name, inputs }) {
    given[name] = [type, inputs];
    return { id: `${name}-id`, state: inputs };
  },
  call({ token, inputs }) {
    given[token] = inputs;
    return JSON.parse(answers)[token];
  },
});
require(program);
process.on("exit", () => console.log(JSON.stringify(given)));
