import * as gcp from "@pulumi/gcp";

// Version 6 stores its `serviceDirectoryRegistrations` as a list, which 7.36.0 to 8.5.0 cannot read.
const rule = new gcp.compute.ForwardingRule("web", {
  name: "web",
  region: "us-central1",
  portRange: "80",
  target: "regions/us-central1/targetPools/web",
});

// Version 7 tracks labels in two new outputs. Without them, it wants to replace the template.
const template = new gcp.compute.InstanceTemplate("worker", {
  name: "worker",
  machineType: "e2-small",
  labels: { team: "web" },
  disks: [{ sourceImage: "debian-cloud/debian-11" }],
  networkInterfaces: [{ network: "default" }],
});

export const ruleName = rule.name;
export const templateName = template.name;
