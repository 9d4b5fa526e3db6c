import { expect, test } from "vitest";
import { shippedPlans } from "../../scripts/shipped-plans.mjs";
import { patchConfig } from "../../src/core/patch/patch-config.js";
import { computePath } from "../../src/core/path/compute-path.js";
import { releasesIn } from "../../src/core/path/requests.js";
import { narrowToTypes, rulesFor } from "../../src/core/rules/rules.js";

const plans = shippedPlans().map(({ plan }) => plan);

function route(provider: string, from: string, to: string, types: string[] = []) {
  const rules = narrowToTypes(rulesFor(plans, { name: provider }), types);
  const releases = releasesIn(rules);
  return computePath({ provider, versions: [from], to, via: [], allowDowngrade: false, rules, releases });
}

const SERVICE = "fastly:index/servicev1:Servicev1";
const ACTIVATION = "akamai:index/propertyActivation:PropertyActivation";

test.each([
  ["gcp", "6.67.1", "8.3.1", [], ["7.0.0"]],
  ["gcp", "6.67.1", "10.0.0", [], ["7.0.0", "8.41.1", "9.37.0"]],
  ["gcp", "7.38.0", "8.3.1", [], []],
  ["aws", "6.50.0", "7.2.0", [], ["6.83.4"]],
  ["azure-native", "1.70.0", "3.2.0", [], ["1.104.0", "2.92.3"]],
  ["azuread", "5.53.4", "6.10.0", ["azuread:index/servicePrincipal:ServicePrincipal"], ["6.9.1"]],
  ["fastly", "2.15.0", "5.1.0", [SERVICE], ["3.4.0", "4.0.4"]],
  ["fastly", "2.15.0", "4.0.2", ["fastly:index/userv1:Userv1"], ["3.13.0"]],
])("%s %s to %s, holding %j, stops at %j", (provider, from, to, types, stops) => {
  expect(route(provider, from, to, types).stops.map(({ version }) => version)).toEqual([...stops, to]);
});

test.each([
  ["fastly", "3.4.0", "3.5.0", SERVICE, "4.0.3"],
  ["fastly", "3.4.0", "4.0.2", "fastly:index/serviceCompute:ServiceCompute", "4.0.3"],
  ["cloudflare", "6.12.0", "6.15.0", "cloudflare:index/argoTieredCaching:ArgoTieredCaching", "6.16.0"],
  ["gcp", "7.7.0", "7.7.1", "pulumi:providers:gcp", "7.8.0"],
  ["gcp", "7.9.0", "7.11.0", "gcp:storage/bucket:Bucket", "7.30.2"],
  ["gcp", "7.9.0", "7.14.0", "gcp:cloudrun/service:Service", "7.30.2"],
  ["gcp", "8.7.0", "8.8.0", "gcp:compute/instance:Instance", "8.8.1"],
  ["gcp", "8.7.0", "8.9.2", "gcp:vertex/aiEndpoint:AiEndpoint", "8.9.3"],
  ["gcp", "8.22.0", "8.24.0", "gcp:compute/subnetwork:Subnetwork", "8.25.0"],
  ["gcp", "8.40.0", "8.41.0", "gcp:secretmanager/secretVersion:SecretVersion", "8.41.1"],
  ["gcp", "9.3.0", "9.4.0", "gcp:compute/instance:Instance", "9.5.0"],
  ["kubernetes", "3.17.0", "3.18.1", "kubernetes:helm.sh/v3:Release", "3.18.2"],
  ["kubernetes", "3.21.4", "3.22.0", "pulumi:providers:kubernetes", "3.22.1"],
  ["kubernetes", "3.27.1", "3.28.1", "kubernetes:helm.sh/v3:Release", "3.30.2"],
  ["kubernetes", "3.30.2", "4.0.1", "kubernetes:core/v1:Secret", "4.8.1"],
  ["kubernetes", "3.30.2", "4.3.0", "kubernetes:networking.k8s.io/v1:NetworkPolicy", "4.8.1"],
  ["kubernetes", "3.30.2", "4.5.1", "kubernetes:apps/v1:DaemonSetPatch", "4.8.1"],
  ["kubernetes", "4.4.0", "4.5.0", "pulumi:providers:kubernetes", "4.8.1"],
  ["kubernetes", "4.4.0", "4.5.3", "kubernetes:helm.sh/v3:Release", "4.8.1"],
  ["kubernetes", "4.16.0", "4.17.0", "kubernetes:core/v1:ServiceAccount", "4.17.1"],
  ["random", "4.8.2", "4.9.0", "random:index/randomPassword:RandomPassword", "4.10.0"],
])("%s %s to %s is refused for a %s, in favour of %s", (provider, from, to, type, instead) => {
  expect(route(provider, from, to, [type]).anomalies).toMatchObject([
    { kind: "blocked-release", hint: `Use ${instead} instead.` },
  ]);
});

test("akamai's activation advisory starts at 8.0.0, and needs an activation", () => {
  const advised = (to: string, types: string[]) =>
    route("akamai", "7.3.0", to, types).advisories.some(({ id }) => id === "unpreviewed-activation");

  expect([advised("7.6.1", [ACTIVATION]), advised("8.0.0", [ACTIVATION]), advised("8.0.0", [])]).toEqual([
    false,
    true,
    false,
  ]);
});

test.each(["{ roleArn: deploy }", `'{"roleArn":"deploy"}'`])("aws:assumeRole: %s becomes a list in config", (value) => {
  const { patches } = rulesFor(plans, { name: "aws" });
  const move = { provider: "aws", from: "6.83.4", version: "7.2.0" };

  const { text } = patchConfig(`config:\n  aws:assumeRole: ${value}\n`, patches, move);

  expect(text).toBe("config:\n  aws:assumeRoles:\n    - roleArn: deploy\n");
});
