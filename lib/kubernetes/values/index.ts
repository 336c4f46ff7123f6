import { SERVER_COMPONENTS } from "../../config/components";
import { mergeTrees, type Tree } from "../../config/tree";
import { literalTree } from "../../terraform/text";
import { bucketValues } from "./bucket";
import type { ValuesContext } from "./context";
import { envValues } from "./env";
import { collectorValues, identityValues } from "./identity";
import { ingressValues } from "./ingress";
import { databaseValues, redisValues, ssoValues, vaultValues, weaveValues } from "./services";

function siteValues({ config, secrets }: ValuesContext): Tree {
  return {
    global: {
      host: config.url,
      size: config.size,
      cloudProvider: "azure",
      licenseSecret: { name: secrets.license.secretName, key: secrets.license.key },
      operator: { namespace: config.app.namespace },
    },
  };
}

function imageValues({ config: { app } }: ValuesContext): Tree {
  const tags = app.version ? SERVER_COMPONENTS.map((component) => [component, { image: { tag: app.version } }]) : [];
  return mergeTrees(Object.fromEntries(tags), {
    global: { repositoryPrefix: app.imageRegistry },
    app: app.image && { image: { repository: app.image } },
  });
}

const PARTS = [
  siteValues,
  databaseValues,
  redisValues,
  bucketValues,
  vaultValues,
  identityValues,
  ingressValues,
  ssoValues,
  weaveValues,
  collectorValues,
  imageValues,
  envValues,
];

const CHART = "operator-wandb";

/** The `spec` of the `WeightsAndBiases` resource. It names Secrets and holds none. */
export function wandbSpec(context: ValuesContext): Tree {
  const { chart, values } = context.config.app;
  const location = chart.repository.startsWith("oci://")
    ? { url: `${chart.repository}/${CHART}` }
    : { url: chart.repository, name: CHART };
  return {
    ...(chart.version && { chart: { ...location, version: chart.version } }),
    values: mergeTrees(...PARTS.map((part) => part(context)), literalTree(values)),
  };
}
